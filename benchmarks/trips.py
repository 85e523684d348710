"""Scores trips, homes and workplaces on simulated travellers, with a logger and with each kind of phone.

    python benchmarks/trips.py FOLDER [--people 8] [--days 5] [--no-stops]

FOLDER keeps the study, whose travellers have transfers and errands. Nobody has labelled anything.
"""

import argparse

import numpy as np
import pandas as pd

from modedetect import api
from modedetect.demo.phones import PHONES
from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.study.importing.imports import store_fixes
from modedetect.study.importing.stops import store_stops
from modedetect.traces.geometry import distance_m

RIGHT_M = 200
FIRST_WITH_ERRANDS = 5


def build(study, people, days, stops):
    """Store the travellers, unless they are there, and return their truth."""
    town, truth, known = build_town(), [], api.participants(study)
    if not known:
        api.change_settings(study, api.Modes, common_motor="motorcycle")
        if stops:
            store_stops(study, "Simulated stops", town.stops)
    devices = [name for name in ("logger", *PHONES) for _ in range(people)]
    for number, device in enumerate(devices, FIRST_WITH_ERRANDS):
        one = simulate(town, number, days, spacing_s=5, phone=PHONES.get(device))
        if one.id not in known:
            store_fixes(study, one.id, f"{one.id} (simulated)", one.fixes)
        works = (one.trips["destination"] == "work").any()
        truth.append((one.id, device, len(one.trips), one.home, one.work if works else None))
    return pd.DataFrame(truth, columns=["participant", "device", "true_trips", "home", "work"]).set_index("participant")


def is_right(places, true_position):
    if true_position is None or places.empty:
        return true_position is None and places.empty
    return bool(np.all(distance_m(places["lat"], places["lon"], *true_position) <= RIGHT_M))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--people", type=int, default=8, help="for each device")
    parser.add_argument("--days", type=int, default=5)
    parser.add_argument("--no-stops", action="store_true")
    args = parser.parse_args()
    study = api.open_study(args.folder)
    people = build(study, args.people, args.days, not args.no_stops)
    stays, places = api.table(study, "stays"), api.table(study, "places", coordinates=True)
    people["trips"] = api.table(study, "trips").groupby("participant").size()
    waits = stays[(stays["kind"] == "wait") & (stays["duration_s"] >= api.TraceLimits().stay_s)]
    people["waits"] = waits.groupby("participant").size()
    for kind in ("home", "work"):
        own = places[places["kind"] == kind]
        people[kind] = [is_right(own[own["participant"] == id], true) for id, true in people[kind].items()]
    totals = people.assign(people=1).groupby("device", sort=False).sum()
    totals.loc["all"] = totals.sum()
    totals["trips_off_%"] = (100 * (totals["trips"] / totals["true_trips"] - 1)).round(1)
    print(totals[["people", "true_trips", "trips", "trips_off_%", "waits", "home", "work"]].to_string())


if __name__ == "__main__":
    main()
