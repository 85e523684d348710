"""Halts of a minute or more, which are taken off active minutes."""

import numpy as np
import pandas as pd

from modedetect.arrays import Ints
from modedetect.traces.geometry import distance_m
from modedetect.traces.runs import true_runs

SHORTEST_S = 60
SHUFFLE_M = 15
"""A position that strays less than this between two stills does not end the halt."""
STANDING_SPEED = 0.3
APPROACH_SPEED, LONGEST_APPROACH_S = 1.3, 15


def find_halts(path: pd.DataFrame, silence_s: float) -> tuple[Ints, Ints]:
    """Return the starts and ends of the halts: the path covers no distance, or hardly any while it has no fixes."""
    t, lat, lon, step = (path[name].to_numpy(float) for name in ("t", "lat", "lon", "step_m"))
    seconds, odometer = np.diff(t), np.cumsum(step)
    first, last = true_runs(step[1:] <= STANDING_SPEED * seconds * (seconds > silence_s))
    apart = odometer[first[1:]] - odometer[last[:-1]] >= SHUFFLE_M
    first, last = np.append(first[:1], first[1:][apart]), np.append(last[:-1][apart], last[-1:])
    # The path is still from a few steps before the halt until a few steps after it.
    walked_m = distance_m(lat[first], lon[first], lat[last], lon[last])
    approach_s = np.minimum(np.nan_to_num(walked_m) / 2 / APPROACH_SPEED, LONGEST_APPROACH_S)  # NaN where masked.
    start, end = np.rint(t[first] + approach_s).astype(np.int64), np.rint(t[last] - approach_s).astype(np.int64)
    return start[end - start >= SHORTEST_S], end[end - start >= SHORTEST_S]
