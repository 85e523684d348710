"""A grid over the Earth, for looking up what lies near millions of points."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from modedetect.arrays import Floats, Ints
from modedetect.traces.geometry import METRES_PER_DEGREE, wrap_degrees
from modedetect.traces.runs import expand_ranges, runs

_COLUMN_BITS, _ITEM_BITS = 20, 24
"""A cell and an item share one int64, which allows cells of 40 m and 16 million items."""


@dataclass(frozen=True)
class Grid:
    """For each square cell, the items that come within half a cell of it."""

    size_m: float
    keys: Ints
    bounds: Ints
    items: Ints

    @classmethod
    def of(cls, lat: Floats, lon: Floats, items: Ints, size_m: float) -> "Grid":
        pairs = []
        for north in (-0.5, 0.5):
            for key in _keys(lat, lon, size_m, north, (-0.5, 0.5)):
                pair = key << _ITEM_BITS | items
                pairs.append(pair[runs(pair)[0]])
        pair = np.sort(np.concatenate(pairs))
        pair = pair[runs(pair)[0]]
        first, _ = runs(pair >> _ITEM_BITS)
        return cls(size_m, pair[first] >> _ITEM_BITS, np.append(first, len(pair)), pair & (2**_ITEM_BITS - 1))

    def around(self, lat: Floats, lon: Floats) -> tuple[Ints, Ints]:
        """The range of `items` for each point."""
        [key] = _keys(lat, lon, self.size_m, 0, (0,))
        cell = np.searchsorted(self.keys, key)
        filled = self.keys.take(cell, mode="clip") == key if len(self.keys) else False
        return self.bounds[cell], self.bounds[cell + filled]

    def pairs(self, lat: Floats, lon: Floats) -> tuple[Ints, Ints]:
        """Return each item around each point: the point's position, and the item."""
        rows, point = expand_ranges(*self.around(lat, lon))
        return point, self.items[rows]


def _keys(lat: Floats, lon: Floats, size_m: float, north: float, easts: tuple[float, ...]) -> Iterator[Ints]:
    """Yield the cells of the points, moved `north` and by each of `easts`, in cells."""
    per_degree = METRES_PER_DEGREE / size_m
    row = np.floor((lat + 90) * per_degree + north).clip(0)
    # Each row holds a whole number of cells, so the grid closes across the date line.
    columns = np.ceil(np.sin((row * (np.pi / 180 / per_degree)).astype(np.float32)) * (360 * per_degree)).clip(1)
    along, row_key = (wrap_degrees(lon) / 360 + 0.5) * columns, row.astype(np.int64) << _COLUMN_BITS
    for east in easts:
        column = np.floor(along + east)
        beyond = np.flatnonzero((column < 0) | (column >= columns))
        column[beyond] %= columns[beyond]
        yield row_key | column.astype(np.int64)
