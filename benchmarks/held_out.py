"""Loading labelled people into memory, and scoring detections for those whom a model was not fitted to."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from modedetect.analysis.scoring import duplicate_traces
from modedetect.analysis.scoring.agreement import kappa
from modedetect.analysis.scoring.boundaries import align_with_labels, leg_scores
from modedetect.intervals import DAY_S
from modedetect.methods import registry
from modedetect.study.access import open_study, visible_participants
from modedetect.study.fixes import read_trace
from modedetect.study.importing.imports import import_traces
from modedetect.study.importing.stops import import_stops
from modedetect.study.modelling.method_inputs import read_method_inputs
from modedetect.study.modelling.training import true_legs
from modedetect.traces.geometry import to_plane

FOLDS = 3
MOST_DAYS = 60
"""At most this many evenly spaced days of a person are scored, so that a few long recorders do not decide."""
MOVED_M, MOVED_S = 50, 150
LONGEST_STEP_S = 120


@dataclass
class Person:
    id: str
    fold: int
    trace: pd.DataFrame
    legs: pd.DataFrame
    scored: pd.DataFrame
    """The part of the trace that is scored."""


def load(traces, stops):
    """Return the people of a data set, with those who share a recording in one fold, and the methods' inputs."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        study = open_study(Path(folder) / "study")
        import_traces(study, [traces])
        import_stops(study, [stops])
        found = {id: (read_trace(study, id, 0, 2**32), true_legs(study, id)) for id in visible_participants(study)}
        inputs = read_method_inputs(study)
    ids = sorted((id for id in found if len(found[id][1])), key=lambda id: -len(found[id][0]))
    prints = pd.concat(duplicate_traces.fingerprints(found[id][0]).assign(participant=id) for id in ids)
    groups = pd.factorize(pd.Series(duplicate_traces.group_people(ids, duplicate_traces.find_shared_fixes(prints))))[0]
    people = []
    for id, group in zip(ids, groups, strict=True):
        trace, legs = found[id]
        day = trace["t"] // DAY_S
        days = day.unique()
        chosen = days[np.linspace(0, len(days) - 1, MOST_DAYS).astype(int)]
        scored = trace[day.isin(chosen)].reset_index(drop=True)
        people.append(Person(id, group % FOLDS, trace, legs[["start", "end", "mode"]], scored))
    return people, inputs


def examples(name, people, inputs):
    method = registry.get_method(name)
    tables = [
        method.examples(one.trace, one.legs, inputs).assign(person=n, fold=one.fold) for n, one in enumerate(people)
    ]
    return pd.concat(tables, ignore_index=True)


def models(name, table, inputs, choose=lambda rows: rows):
    """Return, for each fold, a model fitted to the chosen examples of the other folds."""
    return [registry.get_method(name).fit(choose(table[table["fold"] != fold]), inputs) for fold in range(FOLDS)]


def moving_times(trace):
    """Return the times of the fixes that are moving. Labels often run on through long rests."""
    t, place = trace["t"].to_numpy(), to_plane(trace["lat"].to_numpy(), trace["lon"].to_numpy())
    moved = [np.abs(np.interp(t + shift, t, place) - place) > MOVED_M for shift in (-MOVED_S, MOVED_S)]
    return t[moved[0] | moved[1]]


def outcome(fitted, people, inputs, seen=lambda trace: trace):
    """Return the scored pieces of time, with their true `mode`, `detected` mode and `leg` number, and the legs."""
    tables, legs = [], []
    for one in people:
        model = fitted[one.fold]
        rows = registry.get_method(model.method).detect(model, seen(one.scored), inputs)
        table = align_with_labels(one.legs, {"detected": rows}, moving_times(one.scored), LONGEST_STEP_S)
        row = np.searchsorted(rows["start"], table["start"], "right") - 1
        tables.append(table.assign(participant=one.id, leg=row.clip(0) + sum(map(len, legs))))
        legs.append(rows)
    return pd.concat(tables, ignore_index=True), pd.concat(legs, ignore_index=True)


def scores(table, inputs):
    groups = [table[side].map(inputs.modes.groups).fillna("none") for side in ("mode", "detected")]
    confusion = pd.crosstab(*groups, table["seconds"], aggfunc="sum")
    confusion = confusion.reindex(
        index=confusion.columns.union(confusion.index), columns=confusion.columns.union(confusion.index)
    )
    return {
        "accuracy": np.average(table["mode"] == table["detected"], weights=table["seconds"]),
        "group kappa": float(kappa(confusion.fillna(0).to_numpy())),
        "leg F1": leg_scores(table, "detected")["leg_f1"],
    }
