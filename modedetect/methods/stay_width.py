"""Choosing the width of a stay from a study's labels.

Studies differ on whether moving about a market or a platform is travel. Time is disputed if it is a stay at the
study's width, but travel at a narrower one. A model narrows the width, a step at a time, while the labels call
that time travel.
"""

import numpy as np
import pandas as pd

from modedetect.arrays import Floats
from modedetect.methods.model import Model
from modedetect.traces.limits import TraceLimits
from modedetect.traces.stays import TRAVEL, segment_trace

WIDTHS = (1, 0.6, 0.3)
"""The share of the study's width after each step."""
BESIDE_S = 300
"""Time this close to a labelled leg is taken to have been looked at."""
LEAST_S = 3600
COLUMNS = [f"pottering_{step}_{where}_s" for step in range(1, len(WIDTHS)) for where in ("labelled", "beside")]


def narrow_limits(limits: TraceLimits, steps: int = 1) -> TraceLimits:
    return limits.model_copy(update={"stay_m": limits.stay_m * WIDTHS[steps]})


def limits_for_model(model: Model, limits: TraceLimits) -> TraceLimits:
    """Return the limits with which this model finds stays."""
    steps = model.details.get("pottering_is_travel", 0)
    return narrow_limits(limits, int(steps)) if steps in range(len(WIDTHS)) else limits


def add_evidence(examples: pd.DataFrame, trace: pd.DataFrame, legs: pd.DataFrame, limits: TraceLimits) -> pd.DataFrame:
    """Add COLUMNS to the examples: the disputed seconds in each row's leg, and the unlabelled ones beside it."""
    legs = legs.sort_values("start")
    start, end = legs["start"].to_numpy(), legs["end"].to_numpy()
    after = np.minimum(end + BESIDE_S, np.append(start[1:], np.inf))
    before = np.maximum(start - BESIDE_S, np.append(-np.inf, after[:-1]))
    edges = np.column_stack([before, start, end, after])
    travelled = [_cumulative_travel_s(edges, trace, narrow_limits(limits, steps)) for steps in range(len(WIDTHS))]
    disputed = np.diff(np.diff(travelled, axis=0)).clip(0)
    evidence = np.column_stack([part for step in disputed for part in (step[:, 1], step[:, 0] + step[:, 2])])
    rows = np.searchsorted(start, examples["start"])
    return examples.join(pd.DataFrame(evidence[rows], examples.index, COLUMNS))


def choose_narrowing(examples: pd.DataFrame) -> int:
    """Return the number of steps in a row at which the labels call clearly most of the disputed time travel."""
    labelled, beside = examples.drop_duplicates(["person", "start"])[COLUMNS].sum().to_numpy().reshape(-1, 2).T
    return int(np.cumprod(labelled > 2 * beside + LEAST_S).sum())


def _cumulative_travel_s(times: Floats, trace: pd.DataFrame, limits: TraceLimits) -> Floats:
    """Return the seconds of detected travel from the start of the trace to each time."""
    parts = segment_trace(trace, limits)
    if parts.empty:
        return np.zeros(times.shape)
    travelled = np.cumsum((parts["end"] - parts["start"]) * (parts["mode"] == TRAVEL))
    return np.asarray(np.interp(times, np.append(parts["start"].iloc[0], parts["end"]), np.append(0, travelled)))
