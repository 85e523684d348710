"""Rebuilds assets/starter.model from MobilityNet and simulated travel.

    python benchmarks/build_starter.py mobilitynet.zip

The zip holds traces/<recording>.csv (time, lat, lon, speed_ms, accuracy_m) and labels.csv (recording,
start, end, mode). assets/starter.NOTICE.txt says where its data comes from.
"""

import argparse
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from starter_trips import trip

from modedetect.demo.phones import PHONES
from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.methods import context
from modedetect.methods.context.features import FEATURES, LEVELS
from modedetect.methods.context.novelty import find_typical
from modedetect.methods.context.perceptron import Perceptron, train_network
from modedetect.methods.context.training import batch_sampler
from modedetect.methods.interface import MethodInputs
from modedetect.methods.mode_hierarchy import STARTER_MODES
from modedetect.methods.model import Model
from modedetect.modes import Modes
from modedetect.traces.cleaning import clean
from modedetect.traces.limits import TraceLimits
from modedetect.transit.network import Network

TRIPS = 3000
TOWN_SEED = 1
"""Not the demo's, so the starter has never seen the demo's streets or travellers."""
SHARES = {"mobilitynet": 0.25, "town": 0.15, "trips": 0.6}
BIKE_WEIGHT = 3
"""Cycling is the only mode of its group, and slow traffic would crowd it out."""
SPARSE_MOBILITYNET_WEIGHT = 0.5
"""Over half of it is sparse, and most of that is of the same few trains."""
HIDDEN, ROUNDS, RATE, PENALTY = (48, 32), 160, 0.002, 2.5
STARTER_NAMES = {"ebike": "bike", "motorcycle": "car", "subway": "train", "light_rail": "train"}


def examples_of(fixes, legs, stop_files=()):
    inputs = MethodInputs(Modes(), Network.of(stop_files), TraceLimits())
    legs = legs.assign(mode=legs["mode"].replace(STARTER_NAMES))
    trace = clean(fixes.assign(device=0), inputs.limits)
    return context.examples(trace, legs[legs["mode"].isin(STARTER_MODES)], inputs)


def seconds(times):
    return (pd.to_datetime(times, utc=True, format="ISO8601") - pd.Timestamp(0, tz="UTC")).dt.total_seconds()


def mobilitynet_recordings(path):
    """The name, fixes and labels of each recording."""
    with zipfile.ZipFile(path) as archive:
        labels = pd.read_csv(archive.open("labels.csv"))
        labels[["start", "end"]] = labels[["start", "end"]].apply(seconds).astype(np.int64)
        for name, legs in labels.groupby("recording"):
            fixes = pd.read_csv(archive.open(f"traces/{name}.csv"))
            fixes = fixes.rename(columns={"speed_ms": "logged_speed", "accuracy_m": "accuracy"})
            yield name, fixes.assign(t=seconds(fixes["time"])), legs


def all_examples(mobilitynet):
    town = build_town(TOWN_SEED)
    travellers = [simulate(town, number, days=4, seed=TOWN_SEED) for number in range(1, 34)]
    travellers += [simulate(town, 34 + n, 4, TOWN_SEED, phone=phone) for n, phone in enumerate(PHONES.values())]
    sources = {
        # Its stationary labels are all waits for a vehicle, which count with the walk to it.
        "mobilitynet": [
            examples_of(fixes, legs.replace({"mode": {"stationary": "walk"}}))
            for _, fixes, legs in mobilitynet_recordings(mobilitynet)
        ],
        "town": [examples_of(one.fixes, one.truth, [town.stops]) for one in travellers],
        "trips": [examples_of(*trip(np.random.default_rng(number))) for number in range(TRIPS)],
    }
    return {name: pd.concat(tables, ignore_index=True) for name, tables in sources.items()}


def weigh(name, table):
    weight = table["weight"].copy()
    if name == "trips":
        weight[table["mode"] == "bike"] *= BIKE_WEIGHT
    if name == "mobilitynet":
        weight[table["long_silence@8min"] > 0.2 * LEVELS] *= SPARSE_MOBILITYNET_WEIGHT
    return table.assign(weight=weight / weight.sum() * SHARES[name], person=0)


def starter(sources):
    examples = pd.concat([weigh(name, table) for name, table in sources.items()], ignore_index=True)
    table = examples[list(FEATURES)].to_numpy(np.float32) / LEVELS
    centre, scale = (
        table.mean(axis=0, dtype=float).astype(np.float32),
        table.std(axis=0, dtype=float).astype(np.float32) + 0.05,
    )
    start = Perceptron.random([len(FEATURES), *HIDDEN, len(STARTER_MODES)], np.random.default_rng(0))
    examples = examples.sort_values(["start", "end", "mode"], kind="stable")
    network = train_network(start, batch_sampler(examples, STARTER_MODES, centre, scale), ROUNDS, RATE, PENALTY)
    arrays = network.rescale(-centre / scale, 1 / scale).arrays("starter") | {"centre": centre, "scale": scale}
    arrays["typical"] = find_typical(examples, pd.Index(STARTER_MODES).get_indexer(examples["mode"]))
    details = {"starter": "Fitted to simulated travel and to MobilityNet (BSD-3-Clause, copyright 2019 e-mission)."}
    return Model("context", STARTER_MODES, FEATURES, details, arrays)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("mobilitynet", type=Path)
    parser.add_argument("--out", type=Path, default=context.STARTER)
    arguments = parser.parse_args()
    arguments.out.write_bytes(starter(all_examples(arguments.mobilitynet)).to_bytes())


if __name__ == "__main__":
    main()
