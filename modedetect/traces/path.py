"""The thinned line from which every distance is measured. Summing raw steps would count jitter as travel."""

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats
from modedetect.traces.geometry import Points, distance_m, to_plane, wrap_degrees
from modedetect.traces.runs import mask_ranges, runs

SPACING_S = 5
SMOOTH_S = 16
"""At low speed a point is the mean of the points this close in time."""
FAST = 3.0
HALTS = ((20, 5), (50, 14), (120, 20))
"""No distance is covered in so many seconds whose beginning, middle and end lie within so many metres."""
SILENCE_S = 60
STILL_SPACING_S = 120
LONGEST_THINNED_S = STILL_SPACING_S + SILENCE_S
"""Halts are thinned, but never to a step longer than this. A longer one is time without fixes."""
SHORT_STEP_M = 50
LONG_STEP_M = 2000


def build_path(trace: pd.DataFrame) -> pd.DataFrame:
    """`t`, `lat`, `lon`, and `step_m` from the point before, which is 0 during a halt."""
    t, lat, lon = (trace[name].to_numpy(float) for name in ("t", "lat", "lon"))
    if len(t) < 2:
        return pd.DataFrame({"t": t, "lat": lat, "lon": lon, "step_m": np.zeros(len(t))})
    t, lat, lon = _average_fixes(t, lat, lon)
    points = to_plane(lat, lon)
    step = _step_lengths(t, points)
    far = np.flatnonzero(step > LONG_STEP_M)
    step[far] = distance_m(lat[far], lon[far], lat[far + 1], lon[far + 1])
    step[_is_halted(t, points)] = 0

    kept = np.ones(len(t), bool)
    needed = (step > 0) | (np.diff(t) > SILENCE_S)
    kept[1:-1] = needed[1:] | needed[:-1] | (np.diff(np.floor(t[:-1] / STILL_SPACING_S)) > 0)
    return pd.DataFrame({"t": t[kept], "lat": lat[kept], "lon": lon[kept], "step_m": np.append(0, step)[kept]})


def _average_fixes(t: Floats, lat: Floats, lon: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean of the fixes in each SPACING_S. Those at the ends of a silence keep their own time and place."""
    edge = np.diff(t, prepend=-np.inf, append=np.inf) > LONGEST_THINNED_S
    number = np.floor(t / SPACING_S)
    number[edge[:-1] | edge[1:]] = np.nan
    first, after = runs(number)
    size = after - first
    east = np.add.reduceat(wrap_degrees(lon - np.repeat(lon[first], size)), first) / size
    return np.add.reduceat(t, first) / size, np.add.reduceat(lat, first) / size, wrap_degrees(lon[first] + east)


def _step_lengths(t: Floats, points: Points) -> Floats:
    """Slow steps are smoothed. That would cut the corners of fast ones, so those only lose their sideways part."""
    first, after = np.searchsorted(t, t - SMOOTH_S), np.searchsorted(t, t + SMOOTH_S, "right")
    # A lopsided window would drag the point along the line.
    rows = np.arange(len(t))
    reach = np.minimum(rows - first, after - 1 - rows)
    total = points.copy()
    for shift in range(1, int(reach.max()) + 1):
        total[shift:-shift] += (points[: -2 * shift] + points[2 * shift :]) * (reach[shift:-shift] >= shift)
    smooth = total / (2 * reach + 1)
    fast = np.abs(points[after - 1] - points[first]) > FAST * 2 * SMOOTH_S
    step = np.diff(np.where(fast, points, smooth))
    length = np.abs(step)
    short = np.flatnonzero((fast[1:] & (length < SHORT_STEP_M))[1:-1]) + 1
    heading = points[short + 2] - points[short - 1]
    length[short] = np.abs((step[short] * heading.conj()).real) / np.maximum(np.abs(heading), 1e-9)
    return length


def _is_halted(t: Floats, points: Points) -> Bools:
    halted = np.zeros(len(t) - 1, bool)
    for seconds, metres in HALTS:
        last = np.searchsorted(t, t + seconds)
        first = np.flatnonzero(last < len(t))
        first = first[np.abs(points[last[first]] - points[first]) < metres]
        last = last[first]
        middle = points[(first + last) // 2]
        close = np.maximum(np.abs(points[first] - middle), np.abs(points[last] - middle)) < metres
        # Three points cannot vouch for a stretch that a gap has made much longer.
        close &= (t[last] - t[first] < 3 * seconds) | (last == first + 1)
        halted |= mask_ranges(first[close], last[close], len(halted))
    return halted
