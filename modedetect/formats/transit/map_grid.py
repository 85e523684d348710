"""The fixed grids in degrees by which OpenStreetMap's data is kept: large squares, each of 25 cells."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from modedetect.arrays import Bools, Ints
from modedetect.errors import Refusal
from modedetect.progress import Progress, silent

Box = tuple[float, float, float, float]
"""West, south, east and north, as shapely orders them."""


@dataclass(frozen=True)
class MapGrid:
    """Numbers the Earth's surface row by row, from the south-west."""

    per_degree: int

    @property
    def columns(self) -> int:
        return 360 * self.per_degree

    def _row(self, lat: ArrayLike) -> Ints:
        return np.asarray(np.floor((np.asarray(lat) + 90) * self.per_degree), np.int64).clip(0, self.columns // 2 - 1)

    def _column(self, lon: ArrayLike) -> Ints:
        return np.asarray(np.floor((np.asarray(lon) + 180) * self.per_degree), np.int64)

    def at(self, lat: ArrayLike, lon: ArrayLike) -> Ints:
        """Return the number of the box that holds each position."""
        return self._row(lat) * self.columns + self._column(lon) % self.columns

    def box(self, number: int) -> Box:
        row, column = divmod(number, self.columns)
        west, south = column - self.columns // 2, row - self.columns // 4
        step = self.per_degree
        return west / step, south / step, (west + 1) / step, (south + 1) / step

    def touching(self, boxes: ArrayLike) -> tuple[Ints, Ints]:
        """Return a pair for each of some boxes and each number that it touches: the box's row, and that number."""
        west, south, east, north = np.asarray(boxes, float).reshape(-1, 4).T
        row, column = self._row(south), self._column(west)
        width = self._column(east) - column + 1
        count = (self._row(north) - row + 1) * width
        box = np.repeat(np.arange(len(count)), count)
        up, along = np.divmod(np.arange(len(box)) - (np.cumsum(count) - count)[box], width[box])
        return box, (row[box] + up) * self.columns + (column[box] + along) % self.columns


SQUARES = MapGrid(4)
"""What is kept of an extract, or downloaded: 28 km from south to north."""
CELLS = MapGrid(20)
"""What is stored and read at once: 5.6 km from south to north."""


def square_of(cell: int) -> int:
    west, south, east, north = CELLS.box(cell)
    return int(SQUARES.at((south + north) / 2, (west + east) / 2))


@dataclass(frozen=True)
class Selection:
    """The part of an OpenStreetMap file that is to be read, and where its reader reports progress."""

    squares: frozenset[int] | None = None
    """None selects the whole file."""
    progress: Progress = silent

    def holds(self, lat: ArrayLike, lon: ArrayLike) -> Bools:
        if self.squares is None:
            return np.ones(np.shape(lat), bool)
        lat, lon = (np.nan_to_num(np.asarray(degrees, float)).clip(-180, 180) for degrees in (lat, lon))
        return np.isin(SQUARES.at(lat, lon), list(self.squares), kind="table" if self.squares else None)


class NothingSelected(Refusal):
    """A file holds nothing in the selected squares."""
