"""The default method, which finds boundaries and modes together. docs/methods.md explains it."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Floats, Ints, Singles
from modedetect.errors import Refusal
from modedetect.locations import ASSETS
from modedetect.methods import stay_width
from modedetect.methods.along_ways import adjust_by_ways
from modedetect.methods.context.decoder import decode
from modedetect.methods.context.features import FEATURES, Features
from modedetect.methods.context.novelty import MOST_DOUBT, tick_doubts
from modedetect.methods.context.probabilities import leg_probabilities, tick_probabilities
from modedetect.methods.context.signals import TickSignals, measure_ticks, number_outings
from modedetect.methods.context.top_speeds import enforce_top_speeds
from modedetect.methods.context.training import fine_tune, sample_ticks
from modedetect.methods.interface import MethodInputs
from modedetect.methods.mode_hierarchy import families
from modedetect.methods.model import Model
from modedetect.methods.predictions import add_stays_and_gaps, allowed_modes, prediction_table
from modedetect.traces.cleaning import thin
from modedetect.traces.limits import TraceLimits
from modedetect.traces.runs import reduce_ranges, runs
from modedetect.traces.stays import TRAVEL, segment_trace

STARTER = ASSETS / "starter.model"
SPARSE_SHARES = {20: 0.3, 240: 0.12}
"""Labelled legs are also learnt at these fix spacings, with these weights, so that a model suits sparser devices."""


@cache
def _starter() -> Model:
    return Model.from_bytes(STARTER.read_bytes())


def untrained(inputs: MethodInputs) -> Model:
    return replace(_starter(), modes=inputs.modes.names)


def examples(trace: pd.DataFrame, legs: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    """Features come from the trips as detected, so they know nothing of a label's edges."""
    travel = _travel_around(trace, legs, stay_width.narrow_limits(inputs.limits))
    none = legs[["start", "end", "mode"]].iloc[:0].assign(weight=0.0)
    tables = [none.join(pd.DataFrame(columns=list(FEATURES), dtype=np.uint8))]
    fixes = trace
    for spacing_s, share in {0: 1, **SPARSE_SHARES}.items():
        fixes = thin(fixes, spacing_s, inputs.limits) if spacing_s else trace
        if len(travel) and len(fixes) > 1:
            tables.append(sample_ticks(measure_ticks(fixes, travel, inputs.network), legs, share))
    return stay_width.add_evidence(pd.concat(tables, ignore_index=True), trace, legs, inputs.limits)


def fit(examples: pd.DataFrame, inputs: MethodInputs) -> Model:
    if len(examples):
        examples = examples[examples["mode"].isin(inputs.modes.names)]
    if examples.empty:
        raise Refusal("There are no labelled legs with movement to train on. Confirm or correct some in Review.")
    return fine_tune(_starter(), examples, inputs)


def detect(model: Model, trace: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    parts = segment_trace(trace, stay_width.limits_for_model(model, inputs.limits))
    travel = parts[parts["mode"] == TRAVEL]
    if travel.empty:
        legs = travel[["start", "end"]].join(
            prediction_table(np.zeros((0, len(inputs.modes.names))), inputs.modes.names)
        )
    else:
        measured = measure_ticks(trace, travel, inputs.network)
        scored = _score_ticks(model, trace, measured, inputs)
        modes = decode(scored.probabilities, measured, inputs.modes)
        first, after = runs(measured.ticks.owner, modes)
        edges = pd.DataFrame({"start": measured.ticks.start[first], "end": measured.ticks.end[after - 1]})
        probabilities, doubt = _score_legs(model, scored, first, after, inputs)
        legs = edges.join(prediction_table(probabilities, inputs.modes.names, chosen=modes[first]))
        legs.loc[doubt > MOST_DOUBT / 2, "reason"] += " It is unlike the legs that the model knows."
        legs = enforce_top_speeds(legs, measured, first, after, inputs)
    return add_stays_and_gaps(legs, parts)


def classify(model: Model, trace: pd.DataFrame, legs: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    t = trace["t"].to_numpy()
    known = np.searchsorted(t, legs["end"]) - np.searchsorted(t, legs["start"]) >= 2
    probabilities = np.zeros((len(legs), len(inputs.modes.names)))
    travel = _travel_around(trace, legs[known], stay_width.limits_for_model(model, inputs.limits))
    moving = np.zeros(len(legs), bool)
    if len(travel):
        measured = measure_ticks(trace, travel, inputs.network)
        first, after = measured.ticks.within(legs)
        moving = after > first
        scored = _score_ticks(model, trace, measured, inputs)
        probabilities[moving], _ = _score_legs(model, scored, first[moving], after[moving], inputs)
    # An interval inside what was taken for a stay is judged by itself.
    if (still := known & ~moving).any():
        measured = measure_ticks(trace, legs[still], inputs.network)
        scored = _score_ticks(model, trace, measured, inputs)
        probabilities[still], _ = _score_legs(model, scored, *runs(measured.ticks.owner), inputs)
    return prediction_table(probabilities, inputs.modes.names, known).set_axis(legs.index)


class _ScoredTicks(NamedTuple):
    probabilities: Singles
    doubts: Floats


def _score_ticks(model: Model, trace: pd.DataFrame, measured: TickSignals, inputs: MethodInputs) -> _ScoredTicks:
    features = Features(measured)
    probabilities = adjust_by_ways(tick_probabilities(model, features, inputs), trace, measured.ticks, inputs)
    return _ScoredTicks(probabilities, tick_doubts(model, features))


def _score_legs(
    model: Model, ticks: _ScoredTicks, first: Ints, after: Ints, inputs: MethodInputs
) -> tuple[Floats, Floats]:
    """Return the probabilities of the legs with these ticks, and the share of them that doubt spread evenly."""
    probabilities = leg_probabilities(ticks.probabilities, first, after, model, inputs)
    doubts = reduce_ranges(np.add, ticks.doubts, first, after) / (after - first)[:, None]
    doubt = doubts[np.arange(len(first)), families(inputs.modes)[probabilities.argmax(axis=1)]]
    allowed = allowed_modes(inputs.modes, inputs.never)
    return probabilities + doubt[:, None] * (allowed / allowed.sum() - probabilities), doubt


def _travel_around(trace: pd.DataFrame, legs: pd.DataFrame, limits: TraceLimits) -> pd.DataFrame:
    """The travel of the outings that overlap these legs."""
    parts = segment_trace(trace, limits)
    travel = parts[parts["mode"] == TRAVEL]
    start, end = travel["start"].to_numpy(), travel["end"].to_numpy()
    overlaps = np.searchsorted(np.sort(legs["start"]), end) > np.searchsorted(np.sort(legs["end"]), start, "right")
    outing = number_outings(start, end)
    return travel[np.isin(outing, outing[overlaps])]
