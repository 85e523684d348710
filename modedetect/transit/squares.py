"""The squares of the fixed grid that a trace comes near."""

import numpy as np
import pandas as pd

from modedetect.formats.transit.map_grid import SQUARES
from modedetect.traces.geometry import METRES_PER_DEGREE, distance_m

MARGIN_M = 2000
_FASTEST_ON_LAND = 100


def squares_near(fixes: pd.DataFrame) -> pd.DataFrame:
    """Return each `square` within `MARGIN_M` of fixes, and the number of `fixes` in it, without flights and leaps."""
    t, lat, lon = (fixes[name].to_numpy(float) for name in ("t", "lat", "lon"))
    slow = distance_m(lat[:-1], lon[:-1], lat[1:], lon[1:]) <= _FASTEST_ON_LAND * np.diff(t)
    on_land = np.r_[slow, False] | np.r_[False, slow] if len(t) > 1 else np.ones(len(t), bool)
    lat, lon = lat[on_land], lon[on_land]
    north = MARGIN_M / METRES_PER_DEGREE
    east = north / np.cos(np.radians(lat)).clip(0.05)
    near = pd.unique(SQUARES.touching(np.column_stack([lon - east, lat - north, lon + east, lat + north]))[1])
    counts = pd.Series(SQUARES.at(lat, lon)).value_counts().reindex(near, fill_value=0)
    return pd.DataFrame({"square": near, "fixes": counts.to_numpy()})
