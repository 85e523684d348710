"""How often `export legs` names the right line and stops.

    python benchmarks/lines.py [STUDY] [--people N] [--days N]

Without STUDY, on simulated travellers whose lines share streets, and whose every ride is known. A true ride is compared
with the exported leg that overlaps it most: as detected, and again once its true mode and times are labelled.

STUDY is a labelled study with lines, such as GeoLife after `modedetect import` and `modedetect stops`. Its labels name
no lines, so this counts the legs that get one. Its car legs, taken for bus legs, show how many would by chance.
"""

import argparse
import tempfile

import numpy as np
import pandas as pd

from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.intervals import spans_of
from modedetect.study.access import open_study, visible_participants
from modedetect.study.edits import save_edits
from modedetect.study.importing.imports import store_fixes
from modedetect.study.importing.stops import store_stops
from modedetect.study.labels.imported import imported_edits
from modedetect.study.modelling.method_inputs import read_network
from modedetect.study.reporting.exports import table
from modedetect.study.timelines import read_path
from modedetect.transit.matching import find_candidates
from modedetect.transit.network import BUS_KINDS
from modedetect.transit.rides import measure_rides


def exported_legs(study):
    legs = table(study, "legs")
    return legs.assign(**{edge: legs[edge].dt.as_unit("s").astype("int64") for edge in ("start", "end")})


def compare(rides, legs, stops_of):
    """Return for each true ride how its leg's line and stops compare with the truth."""
    rows = []
    for ride in rides.itertuples():
        own = legs[legs["participant"] == ride.participant]
        leg = own.iloc[np.argmax(np.minimum(own["end"], ride.end) - np.maximum(own["start"], ride.start))]
        row = {"mode": ride.mode, "mode right": leg["mode"] == ride.mode, "line right": leg["line"] == ride.line}
        row["line wrong"] = leg["line"] not in ("", ride.line)
        for end in ("board_stop", "alight_stop"):
            names = stops_of[ride.line]
            at = names.index(getattr(ride, end))
            row[f"{end} within one"] = leg[end] in names[max(at - 1, 0) : at + 2]
        rows.append(row)
    return pd.DataFrame(rows)


def summarise(compared):
    groups = {"all": compared, **dict(list(compared.groupby("mode"))), "mode right": compared[compared["mode right"]]}
    rows = {name: {"rides": len(own), **100 * own.drop(columns="mode").mean()} for name, own in groups.items()}
    return pd.DataFrame(rows).T.round(1).to_string()


def simulated(folder, people, days):
    town, study = build_town(), open_study(folder)
    store_stops(study, "Simulated lines", town.stops)
    names = town.stops.lines.groupby("line")["name"].first()
    stops_of = {
        names[line]: list(town.stops.stops["name"][calls["stop"]]) for line, calls in town.stops.calls.groupby("line")
    }
    travellers = [simulate(town, number, days) for number in range(1, people + 1)]
    for one in travellers:
        store_fixes(study, one.id, one.id, one.fixes)
    rides = pd.concat(one.legs.assign(participant=one.id) for one in travellers).query("line != ''")
    print(f"As detected, in %:\n{summarise(compare(rides, exported_legs(study), stops_of))}\n")
    for one in travellers:
        save_edits(study, one.id, list(imported_edits(one.truth.rename(columns={"mode": "wording"}))))
    print(f"With the true modes and times, in %:\n{summarise(compare(rides, exported_legs(study), stops_of))}")


def labelled(path):
    study = open_study(path, create=False)
    legs = exported_legs(study).query("source == 'imported'")
    traced = legs[legs["unobserved_s"] < legs["duration_s"] / 2]
    for title, some in (("All labelled legs", legs), ("Those with fixes for most of their time", traced)):
        named = some[["line", "board_stop", "alight_stop"]].ne("").groupby(some["mode"])
        print(f"{title}, in %:\n{(100 * named.mean()).assign(legs=named.size()).loc[['bus', 'train']].round(1)}\n")
    for mode in ("bus", "car"):
        own, best = traced[traced["mode"] == mode], []
        for id in set(visible_participants(study)) & set(own["participant"]):
            rides = measure_rides(read_path(study, id), spans_of(own[own["participant"] == id]))
            best.append(find_candidates(read_network(study), BUS_KINDS, rides).drop_duplicates("ride"))
        fitting = pd.concat(best).query("fits")
        halts = fitting.dropna(subset="halts")[["halts", "stops"]].sum()
        print(
            f"Of {len(own)} {mode} legs with fixes, {len(fitting) / len(own):.1%} fit a bus line. "
            f"Those halt at {halts['halts'] / halts['stops']:.1%} of its stops."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("study", nargs="?")
    parser.add_argument("--people", type=int, default=36)
    parser.add_argument("--days", type=int, default=5)
    args = parser.parse_args()
    if args.study:
        labelled(args.study)
    else:
        with tempfile.TemporaryDirectory() as folder:
            simulated(folder, args.people, args.days)


if __name__ == "__main__":
    main()
