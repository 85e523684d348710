"""The thinned line from which every distance is measured. Summing raw steps would count jitter as travel."""

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats
from modedetect.traces.geometry import Points, distance_m, to_plane, wrap_degrees
from modedetect.traces.runs import mask_ranges, runs
from modedetect.traces.silences import Step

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
    """Return `t`, `lat`, `lon`, `device`, the kind of `step` from the point before, and its `step_m`: 0 in a halt."""
    if len(trace) < 2:
        return trace[["t", "lat", "lon", "device", "step"]].assign(step_m=0.0).reset_index(drop=True)
    path = _average_fixes(trace)
    t, lat, lon = path["t"], path["lat"], path["lon"]
    points = to_plane(lat, lon)
    metres = _step_lengths(t, points)
    far = np.flatnonzero(metres > LONG_STEP_M)
    metres[far] = distance_m(lat[far], lon[far], lat[far + 1], lon[far + 1])
    metres[_is_halted(t, points)] = 0

    kept = np.ones(len(t), bool)
    needed = (metres > 0) | (np.diff(t) > SILENCE_S) | (path["step"][1:] != Step.RECORDED)
    kept[1:-1] = needed[1:] | needed[:-1] | (np.diff(np.floor(t[:-1] / STILL_SPACING_S)) > 0)
    return pd.DataFrame({name: values[kept] for name, values in {**path, "step_m": np.append(0, metres)}.items()})


def _average_fixes(trace: pd.DataFrame) -> dict[str, np.ndarray]:
    """Return the mean of the fixes in each SPACING_S. Those at the ends of a silence keep their time and place."""
    t, lat, lon, step, device = (trace[name].to_numpy() for name in ("t", "lat", "lon", "step", "device"))
    edge = (np.diff(t, prepend=-np.inf, append=np.inf) > LONGEST_THINNED_S) | np.append(step != Step.RECORDED, True)
    number = np.floor(t / SPACING_S)
    number[edge[:-1] | edge[1:]] = np.nan
    first, after = runs(number)
    size = after - first
    east = np.add.reduceat(wrap_degrees(lon - np.repeat(lon[first], size)), first) / size
    means = {"t": np.add.reduceat(t, first) / size, "lat": np.add.reduceat(lat, first) / size}
    return {**means, "lon": wrap_degrees(lon[first] + east), "device": device[first], "step": step[first]}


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
