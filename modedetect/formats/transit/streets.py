"""The table of a street map, and its division into cells.

A row has an `id`, a `kind`, a `name` and a `shape`: WKB in longitude and latitude.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from modedetect.formats.transit.map_grid import CELLS

ROADS = ("motorway", "main", "street", "service")
PATHS = ("cycleway", "footway")
RAILS = ("rail", "tram", "subway")
WATERS = ("water", "river", "shore")
"""An area, a river or canal drawn as a line, and a coast or the bank of a lake that the file holds only part of."""
PLACES = ("town", "village")
"""Points that only carry a name."""
STREET_KINDS = (*ROADS, *PATHS, *RAILS, *WATERS, *PLACES)
MAJOR_KINDS = ("motorway", "main", "rail", *WATERS, *PLACES)
"""What a map of a whole region shows."""
CELL_MARGIN = 0.002
"""A cell also holds what lies this many degrees outside it, so that a distance can be measured within one cell."""
_ROWS_AT_ONCE = 100_000


def street_table(
    ids: ArrayLike = (), kinds: ArrayLike = (), names: ArrayLike = (), shapes: ArrayLike = ()
) -> pd.DataFrame:
    """Return the table of some shapely geometries."""
    import shapely

    wkb = pd.Series(shapely.to_wkb(np.asarray(shapes, object)), dtype=object)
    table = pd.DataFrame({"id": ids, "kind": kinds, "name": names, "shape": wkb})
    return table.astype({"id": "int64", "kind": "str", "name": "str"})


def split_into_cells(streets: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
    """Yield each cell that holds something, in order, with its rows cut off at its margin."""
    import shapely

    wkb, margin = streets["shape"].to_numpy(), CELL_MARGIN * np.array([-1, -1, 1, 1])
    parts = np.split(wkb, range(_ROWS_AT_ONCE, len(wkb), _ROWS_AT_ONCE))
    rows, cells = CELLS.touching(np.concatenate([shapely.bounds(shapely.from_wkb(part)) for part in parts]) + margin)
    for cell, pairs in sorted(pd.Series(rows).groupby(cells).indices.items()):
        number = int(np.asarray(cell))
        shapes = shapely.clip_by_rect(shapely.from_wkb(wkb[rows[pairs]]), *(CELLS.box(number) + margin))
        if (inside := ~shapely.is_empty(shapes)).any():
            yield number, streets.iloc[rows[pairs][inside]].assign(shape=shapely.to_wkb(shapes[inside]))
