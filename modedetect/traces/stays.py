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
EDGE_SHARE = 0.35
"""A stay begins and ends where the traveller is within this share of its width from where they settled."""
DRIFTS = ((2, 3, 0.0), (5, 6, 0.3))
"""A position that drifts may take more room over more time: so many times the shortest stay, so many
widths, and the most that a step may be correlated with the one before."""
SLEEP_WIDTHS = 3
"""A receiver that wakes takes a while to find itself, so the ends of a gap may be this far apart."""
WANDER_WIDTHS = (0.5, 1, 2)
"""Movement is no trip if it stays within this many widths, by whether it borders 0, 1 or 2 stays."""
WANDER_S = 1800
LONGEST_JAM_S = 1200
RIDE_S, RIDE_M = 90, 180


def episodes(trace: pd.DataFrame, limits: TraceLimits) -> pd.DataFrame:
    """`start`, `end` and `mode` (stationary, gap or TRAVEL), filling the time from first fix to last."""
    t = trace["t"].to_numpy(float)
    if len(t) < 2:
        return pd.DataFrame({"start": np.zeros(0, np.int64), "end": np.zeros(0, np.int64), "mode": TRAVEL})
    t, place = _blurred(t, unrolled(trace["lat"].to_numpy(float), trace["lon"].to_numpy(float)), limits)

    # From here on a flag speaks of the step from one point to the next.
    silent = np.diff(t) > limits.gap_s
    in_place = np.abs(np.diff(place)) <= limits.stay_m * SLEEP_WIDTHS
    gap = silent & ~(in_place & (np.diff(t) <= limits.sleep_h * 3600))
    still = silent & ~gap & (np.diff(t) >= limits.stay_s)
    still |= _settled(t, place, gap, limits.stay_s, limits.stay_m, np.inf)
    for times, widths, persistence in DRIFTS:
        still |= _settled(t, place, silent, limits.stay_s * times, limits.stay_m * widths, persistence)
    still &= ~_held_up(t, place, still, silent)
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
    number = np.floor(t / BLUR_S)
    number[edge[:-1] | edge[1:]] = np.nan  # Which equals nothing.
    first, after = runs(number)
    offset = np.add.reduceat(place - np.repeat(place[first], after - first), first) / (after - first)
    return (t[first] + t[after - 1]) / 2, place[first] + np.round(offset * 16) / 16


def _box_width(place: Places, first: Ints, after: Ints) -> Floats:
    sides = [
        reduced(np.maximum, axis, first, after) - reduced(np.minimum, axis, first, after)
        for axis in (place.real, place.imag)
    ]
    return np.asarray(np.maximum(*sides))


def _settled(t: Floats, place: Places, barred: Bools, seconds: float, width_m: float, persistence: float) -> Bools:
    """The steps of every stretch of this length that fits in the square, less the walk in and the walk out."""
    first = np.flatnonzero(t + seconds <= t[-1])
    last = np.searchsorted(t, t[first] + seconds)
    bars_before = np.append(0, np.cumsum(barred))
    likely = (np.abs(place[last] - place[first]) <= width_m * 2**0.5) & (bars_before[first] == bars_before[last])
    first, last = first[likely], last[likely]
    if persistence < 1:
        erratic = _persistence(place, first, last) < persistence
        first, last = first[erratic], last[erratic]
    fits = _box_width(place, first, last + 1) <= width_m
    first, last = true_runs(covered(first[fits], last[fits], len(barred)))

    end = len(t) - 1
    arrival = _first_near(place, first, np.searchsorted(t, t[first] + seconds / 2), width_m)
    halfway = np.searchsorted(t, t[last] - seconds / 2, "right") - 1
    departure = end - _first_near(place[::-1], end - last, end - halfway, width_m)
    return covered(arrival, np.maximum(arrival, departure), len(barred))


def _persistence(place: Places, first: Ints, last: Ints) -> Floats:
    """The correlation of each step with the next: near 1 for someone on their way, and 0 or less for noise."""
    step = np.diff(place, append=place[-1])
    # The square root keeps a few long steps from deciding. Whole numbers keep the sums exact.
    step = step / np.sqrt(np.abs(step) + 1)
    alike, size = (
        np.append(0, np.cumsum(np.rint(64 * (step * other.conj()).real))) for other in (np.roll(step, -1), step)
    )
    return np.asarray((alike[last - 1] - alike[first]) / (size[last] - size[first] + 1))


def _first_near(place: Places, first: Ints, settled: Ints, width_m: float) -> Ints:
    """The first point from each `first` on that is close to the point `settled`."""
    rows, owner = spread(first, settled + 1)
    near = np.abs(place[rows] - place[settled][owner]) <= width_m * EDGE_SHARE
    return np.asarray(rows[near][runs(owner[near])[0]])


def _held_up(t: Floats, place: Places, still: Bools, silent: Bools) -> Bools:
    """A jam or a level crossing: the traveller rides up, waits, and rides on in the same direction."""
    first, last = true_runs(still)
    arriving = place[first] - np.interp(t[first] - RIDE_S, t, place)
    leaving = np.interp(t[last] + RIDE_S, t, place) - place[last]
    held = np.minimum(np.abs(arriving), np.abs(leaving)) > RIDE_M
    held &= np.abs(np.angle(leaving * arriving.conj(), deg=True)) < 60
    held &= (t[last] - t[first] < LONGEST_JAM_S) & ~reduced(np.logical_or, silent, first, last)
    return covered(first[held], last[held], len(still))


def _wandering(t: Floats, place: Places, still: Bools, gap: Bools, limits: TraceLimits) -> Bools:
    """Movement that gets nowhere: a position that strays indoors, or a few fixes between two gaps."""
    first, last = true_runs(~still & ~gap)
    beside_stays = np.append(still, False)[first - 1].astype(int) + np.append(still, False)[last]
    idle = _box_width(place, first, last + 1) <= limits.stay_m * np.array(WANDER_WIDTHS)[beside_stays]
    idle &= t[last] - t[first] <= WANDER_S
    return covered(first[idle], last[idle], len(gap))
