"""The thinned line from which every distance is measured."""

import numpy as np
import pandas as pd

from modedetect.traces.geometry import Floats, distance_m, unrolled
from modedetect.traces.runs import runs

SPACING_S = 5
LOOK_S = 20
HALT_M = 10
BREAK_S = 120


def path(trace: pd.DataFrame) -> pd.DataFrame:
    """`t`, `lat`, `lon`, and `step_m` from the point before, which is 0 during a halt."""
    t, lat, lon = (trace[name].to_numpy(float) for name in ("t", "lat", "lon"))
    first, after = runs(np.floor(t / SPACING_S))
    rows = np.union1d(first, after[np.diff(t[after - 1], append=np.inf) > BREAK_S] - 1)
    t, lat, lon = t[rows], lat[rows], lon[rows]
    step: Floats = np.zeros(len(t))
    if len(t) > 1:
        place = unrolled(lat, lon)
        middle = (t[1:] + t[:-1]) / 2
        moved = np.abs(np.interp(middle + LOOK_S, t, place) - np.interp(middle - LOOK_S, t, place))
        step[1:] = np.where(moved > HALT_M, distance_m(lat[:-1], lon[:-1], lat[1:], lon[1:]), 0)
    return pd.DataFrame({"t": t, "lat": lat, "lon": lon, "step_m": step})
