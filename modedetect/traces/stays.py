"""Cuts a trace into stays, gaps and the travel between them."""

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.modes import GAP, STATIONARY
from modedetect.traces.geometry import Points, box_width, to_plane
from modedetect.traces.limits import TraceLimits
from modedetect.traces.runs import expand_ranges, mask_ranges, reduce_ranges, runs, true_runs
from modedetect.traces.silences import Step, Steps

TRAVEL = "travel"
AVERAGE_S = 10
"""Fixes are averaged over stretches of the clock this long."""
EDGE_SHARE = 0.45
"""A stay begins and ends where the traveller is within this share of its width from where they settled."""
DRIFTS = ((2, 3, 0.1), (8, 6, 0.3))
"""A position that drifts may take more room over more time: so many times the shortest stay, so many
widths, and the most that a step may be correlated with the one before."""
DRIFT_STEPS = 30
"""It strays no further than this many of its usual steps, so a short walk between two quiet stays is kept."""
LONGEST_DRIFT_S = 2400
WALKING_CORRELATION = 0.5
WANDER_WIDTHS = (0.4, 0.6, 1.6)
"""Movement is no trip if it stays within this many widths, by whether it borders 0, 1 or 2 stays."""
WANDER_S = 1800
SHORTEST_ROUND_TRIP_S = 130
"""Away from a stay and back within this time is a stray fix or two, however far off."""
SHORTEST_TRIP_S = 50
"""From one stay to another close by within this time is a position that shifts."""
LONGEST_JAM_S = 1200
RIDE_S, RIDE_M = 90, 180


def segment_trace(trace: pd.DataFrame, limits: TraceLimits) -> pd.DataFrame:
    """Return `start`, `end` and `mode` (stationary, gap or TRAVEL), filling the time from first fix to last."""
    t = trace["t"].to_numpy(float)
    if len(t) < 2:
        return pd.DataFrame({"start": np.zeros(0, np.int64), "end": np.zeros(0, np.int64), "mode": TRAVEL})
    points = to_plane(trace["lat"].to_numpy(float), trace["lon"].to_numpy(float))
    t, points, steps = _average_fixes(t, points, trace["step"].to_numpy())

    # From here on a flag is about the step from one point to the next.
    silent, gap = steps != Step.RECORDED, steps >= Step.ELSEWHERE
    still = (steps == Step.IN_PLACE) & (np.diff(t) >= limits.stay_s)
    still |= _is_within_square(t, points, gap, limits)
    still |= _is_drift(t, points, silent, still, limits)
    still &= ~_is_jam(t, points, still, silent)
    still |= _is_wander(t, points, still, gap, limits)

    kind = np.where(gap, 2, still)
    first, after = runs(kind)
    edges = np.floor(t[np.append(first, after[-1])]).astype(np.int64)
    edges[-1] = np.ceil(t[-1])
    table = pd.DataFrame(
        {"start": edges[:-1], "end": edges[1:], "mode": np.array([TRAVEL, STATIONARY, GAP])[kind[first]]}
    )
    return table[table["end"] > table["start"]].reset_index(drop=True)


def _average_fixes(t: Floats, points: Points, step: Steps) -> tuple[Floats, Points, Steps]:
    """Return at most a point for each AVERAGE_S, and the steps between them. The ends of a silence stand alone."""
    edge = np.concatenate([[True], step[1:] != Step.RECORDED, [True]])
    number = np.floor(t / AVERAGE_S)
    number[edge[:-1] | edge[1:]] = np.nan  # Which equals nothing.
    first, after = runs(number)
    offset = np.add.reduceat(points - np.repeat(points[first], after - first), first) / (after - first)
    return (t[first] + t[after - 1]) / 2, points[first] + np.round(offset * 16) / 16, step[first[1:]]


def _candidate_windows(t: Floats, points: Points, barred: Bools, seconds: float, width_m: float) -> tuple[Ints, Ints]:
    """The first and last point of every stretch of this length whose ends might fit in the square."""
    first = np.flatnonzero(t + seconds <= t[-1])
    last = np.searchsorted(t, t[first] + seconds)
    likely = np.abs(points[last] - points[first]) <= width_m * 2**0.5
    first, last = first[likely], last[likely]
    unbroken = _range_sums(barred, first, last) == 0
    return first[unbroken], last[unbroken]


def _range_sums(steps: Floats | Bools, first: Ints, last: Ints) -> Floats:
    """Sums over ranges. Rounding the steps keeps them exact, wherever the trace began."""
    running = np.append(0, np.cumsum(np.rint(steps * 64.0)))
    return np.asarray((running[last] - running[first]) / 64)


def _is_within_square(t: Floats, points: Points, gap: Bools, limits: TraceLimits) -> Bools:
    """The steps of every stretch of `stay_s` that fits in the square, less the walk in and the walk out."""
    first, last = _candidate_windows(t, points, gap, limits.stay_s, limits.stay_m)
    fits = box_width(points, first, last + 1) <= limits.stay_m
    first, last = true_runs(mask_ranges(first[fits], last[fits], len(gap)))
    return mask_ranges(*_trim_edges(t, points, first, last, limits.stay_s, limits.stay_m), len(gap))


def _is_drift(t: Floats, points: Points, silent: Bools, still: Bools, limits: TraceLimits) -> Bools:
    """Stays where reception is poor. Someone on their way keeps a direction, and noise does not."""
    # Roots keep a few long steps from deciding.
    step = np.diff(points)
    root = step / np.sqrt(np.abs(step) + 1)
    size, correlation = np.abs(root), (root * np.roll(root, -1).conj()).real
    drifting, plain = np.zeros(len(silent), bool), np.concatenate([[0], np.flatnonzero(still), [len(still)]])
    for times, widths, most_correlation in DRIFTS:
        seconds, width_m = min(limits.stay_s * times, LONGEST_DRIFT_S), limits.stay_m * widths
        first, last = _candidate_windows(t, points, silent, seconds, width_m)
        aimless = _range_sums(correlation, first, last - 1) < most_correlation * _range_sums(size**2, first, last)
        aimless &= _range_sums(~still, first, last) > 0
        first, last = first[aimless], last[aimless]
        usual_step = (_range_sums(size, first, last) / (last - first)) ** 2
        fits = box_width(points, first, last + 1) <= np.minimum(width_m, DRIFT_STEPS * usual_step)
        first, last = true_runs(mask_ranges(first[fits], last[fits], len(silent)))
        arrival, departure = _trim_edges(t, points, first, last, seconds, width_m)
        # Where someone walks on to a plain stay, or off from one, that knows the edge better.
        begins, ends = plain[np.searchsorted(plain[1:], first) + 1], plain[np.searchsorted(plain, last) - 1] + 1
        walks_in, walks_out = (
            (t[b] - t[a] < limits.stay_s)
            & (_range_sums(correlation, a, b) >= WALKING_CORRELATION * _range_sums(size**2, a, b))
            for a, b in ((first, begins), (ends, last))
        )
        arrival, departure = np.where(walks_in, begins, arrival), np.where(walks_out, ends, departure)
        drifting |= mask_ranges(arrival, np.maximum(arrival, departure), len(silent))
    return drifting


def _trim_edges(
    t: Floats, points: Points, first: Ints, last: Ints, seconds: float, width_m: float
) -> tuple[Ints, Ints]:
    """The points at which the traveller has arrived, and at which they leave."""
    end = len(t) - 1
    arrival = _first_near(points, first, np.searchsorted(t, t[first] + seconds / 2), width_m)
    halfway = np.searchsorted(t, t[last] - seconds / 2, "right") - 1
    return arrival, np.maximum(arrival, end - _first_near(points[::-1], end - last, end - halfway, width_m))


def _first_near(points: Points, first: Ints, settled: Ints, width_m: float) -> Ints:
    """The first point from each `first` on that is close to the point `settled`."""
    rows, owner = expand_ranges(first, settled + 1)
    near = np.abs(points[rows] - points[settled][owner]) <= width_m * EDGE_SHARE
    return np.asarray(rows[near][runs(owner[near])[0]])


def _is_jam(t: Floats, points: Points, still: Bools, silent: Bools) -> Bools:
    """A jam or a level crossing: the traveller rides up, waits, and rides on in the same direction."""
    first, last = true_runs(still)
    arriving = points[first] - np.interp(t[first] - RIDE_S, t, points)
    leaving = np.interp(t[last] + RIDE_S, t, points) - points[last]
    held = np.minimum(np.abs(arriving), np.abs(leaving)) > RIDE_M
    held &= np.abs(np.angle(leaving * arriving.conj(), deg=True)) < 60
    held &= (t[last] - t[first] < LONGEST_JAM_S) & ~reduce_ranges(np.logical_or, silent, first, last)
    return mask_ranges(first[held], last[held], len(still))


def _is_wander(t: Floats, points: Points, still: Bools, gap: Bools, limits: TraceLimits) -> Bools:
    """Movement that gets nowhere: a position that strays indoors, or a few fixes between two gaps."""
    first, last = true_runs(~still & ~gap)
    beside_stays = np.append(still, False)[first - 1].astype(int) + np.append(still, False)[last]
    is_wander = box_width(points, first, last + 1) <= limits.stay_m * np.array(WANDER_WIDTHS)[beside_stays]
    is_wander &= t[last] - t[first] <= WANDER_S
    returns = (beside_stays == 2) & (np.abs(points[last] - points[first]) <= limits.stay_m * WANDER_WIDTHS[2])
    is_wander |= returns & (t[last] - t[first] <= SHORTEST_ROUND_TRIP_S)
    shifts = (beside_stays == 2) & (np.abs(points[last] - points[first]) <= limits.sleep_m)
    is_wander |= shifts & (t[last] - t[first] <= SHORTEST_TRIP_S)
    return mask_ranges(first[is_wander], last[is_wander], len(gap))
