"""Cuts a trace into stays, gaps and the travel between them."""

import numpy as np
import pandas as pd

from modedetect.modes import GAP, STATIONARY
from modedetect.traces.geometry import Bools, Floats, Ints, Places, unrolled
from modedetect.traces.limits import TraceLimits
from modedetect.traces.runs import covered, reduced, runs, spread, true_runs

TRAVEL = "travel"
BLUR_S = 10
"""Fixes are averaged over stretches of the clock this long."""
EDGE_SHARE = 0.3
"""A stay begins and ends where the traveller is within this share of its width from where they settled."""
WANDER_WIDTHS, WANDER_S = 1.5, 1800
"""Movement that stays within this many widths, and is over within this time, is no trip."""


def episodes(trace: pd.DataFrame, limits: TraceLimits) -> pd.DataFrame:
    """`start`, `end` and `mode` (stationary, gap or TRAVEL), filling the time from first fix to last."""
    t = trace["t"].to_numpy(float)
    if len(t) < 2:
        return pd.DataFrame({"start": np.zeros(0, np.int64), "end": np.zeros(0, np.int64), "mode": TRAVEL})
    t, place = _blurred(t, unrolled(trace["lat"].to_numpy(float), trace["lon"].to_numpy(float)), limits)

    # From here on a flag speaks of the step from one point to the next.
    silent = np.diff(t) > limits.gap_s
    in_place = _width(np.diff(place)) <= limits.stay_m * WANDER_WIDTHS
    gap = silent & ~(in_place & (np.diff(t) <= limits.sleep_h * 3600))
    still = _settled(t, place, gap, limits) | (silent & ~gap & (np.diff(t) >= limits.stay_s))
    still |= _wandering(t, place, still, gap, limits)

    kind = np.where(gap, 2, still)
    first, after = runs(kind)
    edges = np.floor(t[np.append(first, after[-1])]).astype(np.int64)
    edges[-1] = np.ceil(t[-1])
    table = pd.DataFrame(
        {"start": edges[:-1], "end": edges[1:], "mode": np.array([TRAVEL, STATIONARY, GAP])[kind[first]]}
    )
    return table[table["end"] > table["start"]].reset_index(drop=True)


def _blurred(t: Floats, place: Places, limits: TraceLimits) -> tuple[Floats, Places]:
    """At most a point for each BLUR_S. The fixes at both ends of a gap, and of the trace, stand alone."""
    edge = np.diff(t, prepend=-np.inf, append=np.inf) > limits.gap_s
    first, after = runs(np.floor(t / BLUR_S), np.cumsum(edge[:-1]), np.cumsum(edge[1:]), edge[:-1])
    offset = np.add.reduceat(place - np.repeat(place[first], after - first), first) / (after - first)
    return (t[first] + t[after - 1]) / 2, place[first] + np.round(offset * 16) / 16


def _width(offset: Places) -> Floats:
    return np.asarray(np.maximum(np.abs(offset.real), np.abs(offset.imag)))


def _box_width(place: Places, first: Ints, after: Ints) -> Floats:
    sides = [
        reduced(np.maximum, axis, first, after) - reduced(np.minimum, axis, first, after)
        for axis in (place.real, place.imag)
    ]
    return np.asarray(np.maximum(*sides))


def _settled(t: Floats, place: Places, gap: Bools, limits: TraceLimits) -> Bools:
    """The steps of every stretch of `stay_s` that fits in the square, less the walk in and the walk out."""
    first = np.flatnonzero(t + limits.stay_s <= t[-1])
    last = np.searchsorted(t, t[first] + limits.stay_s)
    gaps_before = np.append(0, np.cumsum(gap))
    likely = (_width(place[last] - place[first]) <= limits.stay_m) & (gaps_before[first] == gaps_before[last])
    first, last = first[likely], last[likely]
    fits = _box_width(place, first, last + 1) <= limits.stay_m
    first, last = true_runs(covered(first[fits], last[fits], len(gap)))

    half = limits.stay_s / 2
    arrival = _first_near(place, first, np.searchsorted(t, t[first] + half), limits)
    halfway = np.searchsorted(t, t[last] - half, "right") - 1
    departure = len(t) - 1 - _first_near(place[::-1], len(t) - 1 - last, len(t) - 1 - halfway, limits)
    return covered(arrival, np.maximum(arrival, departure), len(gap))


def _first_near(place: Places, first: Ints, settled: Ints, limits: TraceLimits) -> Ints:
    """The first point from each `first` on that is close to the point `settled`."""
    rows, owner = spread(first, settled + 1)
    near = np.abs(place[rows] - place[settled][owner]) <= limits.stay_m * EDGE_SHARE
    return np.asarray(rows[near][runs(owner[near])[0]])


def _wandering(t: Floats, place: Places, still: Bools, gap: Bools, limits: TraceLimits) -> Bools:
    """Movement that gets nowhere: a position that drifts indoors, or a few fixes between two gaps."""
    first, last = true_runs(~still & ~gap)
    beside_stay = np.append(still, False)[first - 1].astype(int) + np.append(still, False)[last]
    allowed = limits.stay_m * np.array([EDGE_SHARE, EDGE_SHARE * 2, WANDER_WIDTHS])[beside_stay]
    idle = (_box_width(place, first, last + 1) <= allowed) & (t[last] - t[first] <= WANDER_S)
    return covered(first[idle], last[idle], len(gap))
