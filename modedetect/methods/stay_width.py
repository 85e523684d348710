"""Choosing the width of a stay from a study's labels.

Studies differ on whether moving about a market or a platform is travel. Time is disputed if it is a stay at the
study's width, but travel at a narrower one. A model uses the narrow width if the labels call that time travel.
"""

import numpy as np
import pandas as pd

from modedetect.arrays import Floats
from modedetect.methods.model import Model
from modedetect.traces.limits import TraceLimits
from modedetect.traces.stays import TRAVEL, segment_trace

NARROW = 0.6
BESIDE_S = 300
"""Time this close to a labelled leg is taken to have been looked at."""
LEAST_S = 3600
COLUMNS = ["pottering_labelled_s", "pottering_beside_s"]


def narrow_limits(limits: TraceLimits) -> TraceLimits:
    return limits.model_copy(update={"stay_m": limits.stay_m * NARROW})


def limits_for_model(model: Model, limits: TraceLimits) -> TraceLimits:
    """Return the limits with which this model finds stays."""
    return narrow_limits(limits) if model.details.get("pottering_is_travel") else limits


def add_evidence(examples: pd.DataFrame, trace: pd.DataFrame, legs: pd.DataFrame, limits: TraceLimits) -> pd.DataFrame:
    """Add COLUMNS to the examples: the disputed seconds in each row's leg, and the unlabelled ones beside it."""
    legs = legs.sort_values("start")
    start, end = legs["start"].to_numpy(), legs["end"].to_numpy()
    after = np.minimum(end + BESIDE_S, np.append(start[1:], np.inf))
    before = np.maximum(start - BESIDE_S, np.append(-np.inf, after[:-1]))
    edges = np.column_stack([before, start, end, after])
    disputed = np.diff(
        _cumulative_travel_s(edges, trace, narrow_limits(limits)) - _cumulative_travel_s(edges, trace, limits)
    ).clip(0)
    evidence = np.column_stack([disputed[:, 1], disputed[:, 0] + disputed[:, 2]])
    rows = np.searchsorted(start, examples["start"])
    return examples.join(pd.DataFrame(evidence[rows], examples.index, COLUMNS))


def prefers_narrow(examples: pd.DataFrame) -> bool:
    """Return whether the labels call clearly most of the disputed time travel."""
    labelled, beside = examples.drop_duplicates(["person", "start"])[COLUMNS].sum()
    return bool(labelled > 2 * beside + LEAST_S)


def _cumulative_travel_s(times: Floats, trace: pd.DataFrame, limits: TraceLimits) -> Floats:
    """Return the seconds of detected travel from the start of the trace to each time."""
    parts = segment_trace(trace, limits)
    if parts.empty:
        return np.zeros(times.shape)
    travelled = np.cumsum((parts["end"] - parts["start"]) * (parts["mode"] == TRAVEL))
    return np.asarray(np.interp(times, np.append(parts["start"].iloc[0], parts["end"]), np.append(0, travelled)))
