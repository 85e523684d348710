"""What a street map changes in the detections of simulated travellers, with the starter model.

    python benchmarks/ways.py [--people N] [--days N] [--slower FACTOR]

Each figure is the share of the true time in a mode that is detected as that mode. Car and motorcycle count as one.
`--slower` stretches the time of each train ride: at 2.5 it has the pace of a tram.
"""

import argparse

import numpy as np
import pandas as pd

from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.intervals import partition, spans_of
from modedetect.methods import context
from modedetect.methods.interface import MethodInputs
from modedetect.modes import STATIONARY, Modes
from modedetect.traces.cleaning import clean
from modedetect.traces.limits import TraceLimits
from modedetect.transit.network import Network
from modedetect.transit.ways import Ways


def seconds_by_mode(truth, detected):
    edges, rows = partition(spans_of(truth), spans_of(detected))
    true, found = (
        np.append(table["mode"].replace("motorcycle", "car").to_numpy(object), STATIONARY)[row]
        for table, row in zip((truth, detected), rows, strict=True)
    )
    cells = pd.DataFrame({"mode": true, "all": np.diff(edges), "right": np.diff(edges) * (true == found)})
    return cells[true != STATIONARY].groupby("mode").sum()


def slow_trains(traveller, factor):
    """Return the fixes and the truth, on a clock on which train rides take `factor` times as long."""
    truth, fixes = traveller.truth, traveller.fixes
    edges = np.append(truth["start"], truth["end"].iloc[-1])
    stretch = np.where(truth["mode"] == "train", factor, 1)
    moved = edges[0] + np.append(0, np.cumsum(np.diff(edges) * stretch)).round().astype(np.int64)
    row = (np.searchsorted(edges, fixes["t"], "right") - 1).clip(0, len(truth) - 1)
    t = moved[row] + (fixes["t"] - edges[row]) * stretch[row]
    fixes = fixes.assign(t=t, logged_speed=fixes["logged_speed"] / stretch[row], device=0)
    return fixes, truth.assign(start=moved[:-1], end=moved[1:])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--people", type=int, default=36)
    parser.add_argument("--days", type=int, default=5)
    parser.add_argument("--slower", type=float, default=1)
    args = parser.parse_args()
    town, limits = build_town(), TraceLimits()
    ways = Ways.of(town.stops.streets)
    networks = {
        "nothing": Network.of(),
        "ways": Network.of([], ways),
        "lines": Network.of([town.stops]),
        "lines and ways": Network.of([town.stops], ways),
    }
    sums = {name: [] for name in networks}
    for number in range(1, args.people + 1):
        fixes, truth = slow_trains(simulate(town, number, args.days), args.slower)
        trace = clean(fixes, limits)
        for name, network in networks.items():
            inputs = MethodInputs(Modes(), network, limits)
            detected = context.detect(context.untrained(inputs), trace, inputs)
            sums[name].append(seconds_by_mode(truth, detected))
    totals = {name: pd.concat(tables).groupby("mode").sum() for name, tables in sums.items()}
    print(pd.DataFrame({name: 100 * total["right"] / total["all"] for name, total in totals.items()}).T.round(1))


if __name__ == "__main__":
    main()
