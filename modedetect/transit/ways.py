"""A study's roads, paths and rails, and distances to them. They are read a cell at a time, as they are needed."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.formats.transit.map_grid import CELLS
from modedetect.formats.transit.streets import split_into_cells
from modedetect.traces.geometry import METRES_PER_DEGREE

REACH_M = 100
"""Distances are measured up to this."""
_INDEXES_KEPT = 200


class Ways:
    """`read_cell` returns the table (see `formats.transit.streets`) of one of `cells`. Indexes are not pickled."""

    def __init__(self, cells: Collection[int] = (), read_cell: Callable[[int], pd.DataFrame] | None = None) -> None:
        self.cells, self._read_cell = frozenset(cells), read_cell
        self._index = lru_cache(_INDEXES_KEPT)(self._build_index)

    @classmethod
    def of(cls, streets: pd.DataFrame) -> "Ways":
        """Return the ways of a table in memory."""
        tables = dict(split_into_cells(streets))
        return cls(tables, tables.__getitem__)

    def __reduce__(self) -> tuple[Any, ...]:
        return Ways, (self.cells, self._read_cell)

    def __bool__(self) -> bool:
        return bool(self.cells)

    def covers(self, lat: Floats, lon: Floats) -> Bools:
        """Return whether each position lies among known side streets, so that a road's absence means something."""
        covered = np.zeros(len(lat), bool)
        for cell, rows in self._by_cell(lat, lon):
            _, (west, south, east, north) = self._index(cell, frozenset(["street"]))
            covered[rows] = (west <= lon[rows]) & (lon[rows] <= east) & (south <= lat[rows]) & (lat[rows] <= north)
        return covered

    def distance_m(self, lat: Floats, lon: Floats, kinds: Collection[str]) -> Floats:
        """Return the distance from each position to the nearest way of these kinds, or inf past `REACH_M`."""
        import shapely

        distance = np.full(len(lat), np.inf)
        for cell, rows in self._by_cell(lat, lon):
            tree, _ = self._index(cell, frozenset(kinds))
            points = shapely.points(np.column_stack([lon[rows], lat[rows]]) * _metres_per_degree(cell))
            (found, _), apart = tree.query_nearest(points, REACH_M, return_distance=True, all_matches=False)
            distance[rows[found]] = apart
        return distance

    def _by_cell(self, lat: Floats, lon: Floats) -> Iterator[tuple[int, Ints]]:
        known = np.flatnonzero(np.isfinite(lat + lon))
        cells = CELLS.at(lat[known], lon[known])
        for cell in self.cells.intersection(np.unique(cells).tolist()):
            yield cell, known[cells == cell]

    def _build_index(self, cell: int, kinds: frozenset[str]) -> tuple[Any, Floats]:
        """Return a tree of a cell's ways of some kinds in metres, and their bounds in degrees."""
        import shapely

        assert self._read_cell
        table = self._read_cell(cell)
        shapes = shapely.from_wkb(table["shape"][table["kind"].isin(kinds)].to_numpy())
        tree = shapely.STRtree(shapely.transform(shapes, lambda points: points * _metres_per_degree(cell)))
        return tree, shapely.total_bounds(shapes) if len(shapes) else np.full(4, np.nan)


def _metres_per_degree(cell: int) -> Floats:
    _, south, _, north = CELLS.box(cell)
    return np.array([METRES_PER_DEGREE * np.cos(np.radians((south + north) / 2)), METRES_PER_DEGREE])
