"""Halts of a minute or more within legs: waiting for a bus is not exercise."""

import numpy as np
import pandas as pd

from modedetect.traces.geometry import Floats, Ints, Places, unrolled
from modedetect.traces.runs import covered, reduced, true_runs

SHORTEST_S = 60
WIDTH_M = 20
"""A halt fits in a square this wide, which leaves room for a wandering position."""
APPROACH_S = 20
SLOWEST_APPROACH = 1.0


def halts(path: pd.DataFrame, start: Ints, end: Ints, gap_s: float) -> tuple[Ints, Ints]:
    """The starts and ends of the halts in and around ordered intervals. Nothing is assumed of a gap."""
    t = path["t"].to_numpy(float)
    near = covered(np.searchsorted(t, start - SHORTEST_S), np.searchsorted(t, end + SHORTEST_S, "right"), len(t))
    if near.sum() < 2:
        return start[:0], end[:0]
    t, place = t[near], unrolled(path["lat"].to_numpy(float)[near], path["lon"].to_numpy(float)[near])
    first, last = _confined(t, place, gap_s)
    arrival = t[first] + _approach_s(t, place, t[first], 1)
    departure = t[last] - _approach_s(t, place, t[last], -1)
    long = departure - arrival >= SHORTEST_S
    return np.rint(arrival[long]).astype(np.int64), np.rint(departure[long]).astype(np.int64)


def _confined(t: Floats, place: Places, gap_s: float) -> tuple[Ints, Ints]:
    """The first and last point of each stretch in which every minute fits in the square."""
    first = np.flatnonzero(t + SHORTEST_S <= t[-1])
    last = np.searchsorted(t, t[first] + SHORTEST_S)
    likely = (np.abs(place[last] - place[first]) <= WIDTH_M) & (t[last] - t[last - 1] <= gap_s)
    first, last = first[likely], last[likely]
    fits = np.ones(len(first), bool)
    for axis in (place.real, place.imag):
        fits &= reduced(np.maximum, axis, first, last + 1) - reduced(np.minimum, axis, first, last + 1) <= WIDTH_M
    return true_runs(covered(first[fits], last[fits], len(t) - 1))


def _approach_s(t: Floats, place: Places, edge: Floats, inward: int) -> Floats:
    """How long it takes from the edge of such a stretch to where the person stood."""
    outside, at_edge, stood = (
        np.interp(edge + inward * seconds, t, place) for seconds in (-APPROACH_S, 0, SHORTEST_S / 2)
    )
    return np.asarray(np.abs(stood - at_edge) / np.maximum(np.abs(at_edge - outside) / APPROACH_S, SLOWEST_APPROACH))
