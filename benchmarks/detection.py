"""How well the methods do from raw traces to legs, on people whom they were not fitted to.

python benchmarks/detection.py GEOLIFE.zip GTFS.zip [--only PART]...
"""

import argparse
import time
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from held_out import FOLDS, examples, load, models, outcome, scores

from modedetect.analysis.scoring.boundaries import align_with_labels, leg_scores
from modedetect.methods import context, registry
from modedetect.modes import NOT_TRAVEL
from modedetect.traces.cleaning import thin
from modedetect.transit.network import Network

BUS_SHARE = 0.035
DRAWS = 2


def legs_of(table):
    return table.drop_duplicates(["person", "start"])[["person", "start", "mode"]]


def only(table, legs):
    return table.merge(legs[["person", "start"]])


def some_legs(table, count, seed):
    legs = legs_of(table)
    return only(table, legs.sample(min(count, len(legs)), random_state=seed))


def few_buses(table, seed):
    legs = legs_of(table)
    others, buses = legs[legs["mode"] != "bus"], legs[legs["mode"] == "bus"]
    count = round(len(others) * BUS_SHARE / (1 - BUS_SHARE))
    return only(table, pd.concat([others, buses.sample(count, random_state=seed)]))


def methods(people, inputs, table):
    bare = replace(inputs, network=Network.of())
    runs = {
        "rules": ([registry.get_method("rules").untrained(inputs)] * FOLDS, inputs),
        "forest": (models("forest", examples("forest", people, inputs), inputs), inputs),
        "context, no labels": ([context.untrained(inputs)] * FOLDS, inputs),
        "context, no stops": (models("context", examples("context", people, bare), bare), bare),
        "context": (models("context", table, inputs), inputs),
    }
    return {name: scores(outcome(fitted, people, where)[0], inputs) for name, (fitted, where) in runs.items()}


def spacing(people, inputs, table):
    fitted = models("context", table, inputs)
    return {
        f"a fix in {s} s": scores(
            outcome(fitted, people, inputs, partial(thin, spacing_s=s, limits=inputs.limits))[0], inputs
        )
        for s in (15, 60, 300)
    }


def rare_bus(people, inputs, table):
    """Score bus legs when few are labelled. As in the Hanoi study, the legs are given and counted."""
    results = {}
    for name, rows in (("forest", examples("forest", people, inputs)), ("context", table)):
        true, named = [], []
        for seed in range(DRAWS):
            fitted = models(name, rows, inputs, partial(few_buses, seed=seed))
            for one in people:
                modes = registry.get_method(name).classify(fitted[one.fold], one.trace, one.legs, inputs)["mode"]
                true += list(one.legs["mode"][modes != "unsure"] == "bus")
                named += list(modes[modes != "unsure"] == "bus")
        hits = np.sum(np.logical_and(true, named))
        results[name] = {"bus recall": hits / np.sum(true), "bus precision": hits / np.sum(named)}
    return results


def learning(people, inputs, table):
    results = {"0 legs": scores(outcome([context.untrained(inputs)] * FOLDS, people, inputs)[0], inputs)}
    for count in (50, 200, 1000):
        drawn = []
        for seed in range(DRAWS):
            fitted = models("context", table, inputs, partial(some_legs, count=count, seed=seed))
            drawn.append(scores(outcome(fitted, people, inputs)[0], inputs))
        results[f"{count} legs"] = pd.DataFrame(drawn).mean()
    return results


def changes(people, inputs, table):
    """Score the changes of mode as Compare does: on all recorded and labelled time, moving or not."""
    runs = {
        "rules": [registry.get_method("rules").untrained(inputs)] * FOLDS,
        "context, no labels": [context.untrained(inputs)] * FOLDS,
        "context": models("context", table, inputs),
    }
    tables = []
    for one in people:
        found = {
            name: registry.get_method(fitted[one.fold].method).detect(fitted[one.fold], one.scored, inputs)
            for name, fitted in runs.items()
        }
        aligned = align_with_labels(one.legs, found, one.scored["t"].to_numpy(), inputs.limits.gap_s)
        tables.append(aligned.assign(participant=one.id))
    return {name: leg_scores(pd.concat(tables), name) for name in runs}


def confidence(people, inputs, table):
    """A detected leg is right when most of its scored time is. The queue is Review's: most wrong minutes first."""
    results = {}
    for name, fitted in (
        ("no labels", [context.untrained(inputs)] * FOLDS),
        ("trained", models("context", table, inputs)),
    ):
        scored, legs = outcome(fitted, people, inputs)
        scored["wrong_s"] = scored["seconds"] * (scored["mode"] != scored["detected"])
        legs = legs.join(scored.groupby("leg")[["seconds", "wrong_s"]].sum(), how="inner")
        legs = legs[~legs["mode"].isin(NOT_TRAVEL)]
        queue = ((legs["end"] - legs["start"]) * (1 - legs["confidence"])).nlargest(len(legs) // 5).index
        right = legs["wrong_s"] < legs["seconds"] / 2
        results[name] = {"error in first fifth": legs.loc[queue, "wrong_s"].sum() / scored["wrong_s"].sum()}
        for sure in (0.5, 0.6, 0.7, 0.8, 0.9):
            results[name][f"right at {sure:.0%}"] = right[(legs["confidence"] - sure).abs() <= 0.05].mean()
    return results


def retraining(people, inputs, table):
    rows, started = some_legs(table, 1000, 0), time.perf_counter()
    context.fit(rows, inputs)
    fit_s, started = time.perf_counter() - started, time.perf_counter()
    examples("context", people, inputs)
    return {"1,000 legs": {"fit_s": fit_s, "measure_s": (time.perf_counter() - started) * 1000 / len(legs_of(table))}}


PARTS = {part.__name__: part for part in (methods, spacing, rare_bus, learning, changes, confidence, retraining)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("traces")
    parser.add_argument("stops")
    parser.add_argument("--only", action="append", choices=PARTS)
    options = parser.parse_args()
    people, inputs = load(options.traces, options.stops)
    table = examples("context", people, inputs)
    for name in options.only or PARTS:
        print(f"\n{name}\n{pd.DataFrame(PARTS[name](people, inputs, table)).T.round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main()
