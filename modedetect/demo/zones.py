"""The simulated town's zones: four districts, and a park that lies within them."""

import numpy as np
import pandas as pd
import shapely

from modedetect.demo.streets import COLUMNS, ROWS, lake_shore, warp
from modedetect.demo.town import to_degrees

_PARK_M = 200
_WEST, _EAST = (-1.5, COLUMNS // 2 + 0.5), (COLUMNS // 2 + 0.5, COLUMNS + 0.5)
_SOUTH, _NORTH = (-1.5, ROWS // 2 + 0.5), (ROWS // 2 + 0.5, ROWS + 0.5)
_DISTRICTS = {
    "Tây Bắc": (_WEST, _NORTH),
    "Đông Bắc": (_EAST, _NORTH),
    "Tây Nam": (_WEST, _SOUTH),
    "Đông Nam": (_EAST, _SOUTH),
}
"""The columns and rows of the street grid between which each lies."""


def town_zones() -> pd.DataFrame:
    """Return the `name` and `shape` (WKB in degrees) of each zone."""
    shapes = {
        name: shapely.transform(shapely.box(west, south, east, north).segmentize(1), lambda grid: warp(*grid.T))
        for name, ((west, east), (south, north)) in _DISTRICTS.items()
    }
    shapes["Công viên Hồ"] = shapely.Polygon(lake_shore()).buffer(_PARK_M)
    in_degrees = shapely.transform(list(shapes.values()), lambda points: np.column_stack(to_degrees(points)[::-1]))
    return pd.DataFrame({"name": list(shapes), "shape": shapely.to_wkb(in_degrees)})
