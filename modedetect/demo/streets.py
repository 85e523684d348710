"""The town's street graph: a grid, bent and thinned until it looks grown rather than planned."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from modedetect.arrays import Bools, Floats, Ints

COLUMNS, ROWS = 49, 37
_BLOCK = 210.0
_MAIN_EVERY = 6
_LAKE_COLUMN, _LAKE_ROW = 21.0, 15.0


@dataclass(frozen=True)
class Streets:
    """The first nodes are the grid's crossings. Each block adds one more, halfway along it."""

    points: Floats
    blocks: Ints
    """Three nodes a row: a crossing, the halfway node and the next crossing."""
    is_main: Bools
    has_light: Bools
    has_stop: Bools
    """Where a bus stops, if a line passes."""

    def crossing(self, column: int, row: int) -> int:
        return row * COLUMNS + column

    def nearest(self, point: Floats) -> int:
        """The closest halfway node. Front doors and stations open onto those."""
        halfway = self.blocks[:, 1]
        return int(halfway[np.argmin(np.hypot(*(self.points[halfway] - point).T))])

    def route(self, origin: int, destination: int, side_street_cost: float) -> Ints:
        """The nodes of the cheapest way, where a metre of main road costs 1."""
        ends, halfway = self.blocks[:, ::2].ravel(), self.blocks[:, 1].repeat(2)
        cost = np.hypot(*(self.points[ends] - self.points[halfway]).T)
        cost *= np.where(self.is_main[halfway], 1, side_street_cost)
        links = csr_array((cost, (ends, halfway)), shape=(len(self.points),) * 2)
        _, towards = dijkstra(links, directed=False, indices=destination, return_predecessors=True)
        path = [origin]
        while path[-1] != destination:
            path.append(towards[path[-1]])
        return np.array(path)


def warp(column: Floats, row: Floats) -> Floats:
    """From the grid to metres, so that no road is straight for long."""
    east = column - COLUMNS // 2 + 1.5 * np.sin(row / 6.5 + 1) + 0.7 * np.sin(column / 4.3 + row / 9)
    north = row - ROWS // 2 + 1.7 * np.sin(column / 8.5) + 0.6 * np.sin(row / 3.7 - column / 7)
    return _BLOCK * np.column_stack([east + 0.12 * north, north - 0.12 * east])


def river_row(column: Floats) -> Floats:
    return 9 + 1.7 * np.sin(column / 4.5) + 0.5 * np.sin(column / 1.9)


def lake_shore() -> Floats:
    angle = np.arange(49) % 48 * np.pi / 24
    radius = 1.5 + 0.25 * np.sin(2 * angle + 1) + 0.15 * np.sin(3 * angle)
    return warp(_LAKE_COLUMN + radius * np.cos(angle), _LAKE_ROW + radius * np.sin(angle))


def lay_streets(rng: np.random.Generator) -> Streets:
    row, column = np.divmod(np.arange(ROWS * COLUMNS, dtype=float), COLUMNS)
    on_main_row, on_main_column = row % _MAIN_EVERY == 0, column % _MAIN_EVERY == 0
    on_main = on_main_row | on_main_column
    crossings = warp(column, row) + rng.normal(size=(len(row), 2)) * np.where(on_main, 7, 30)[:, None]

    west, south = np.flatnonzero(column < COLUMNS - 1), np.flatnonzero(row < ROWS - 1)
    first, last = np.r_[west, south], np.r_[west + 1, south + COLUMNS]
    main = np.r_[on_main_row[west], on_main_column[south]]

    # Only main roads have bridges, and side streets thin out towards the edge of town.
    from_river = row - river_row(column)
    wet = (np.abs(from_river) < 0.5) | (np.hypot(column - _LAKE_COLUMN, row - _LAKE_ROW) < 2.2)
    dry = ~wet[first] & ~wet[last] & (from_river[first] * from_river[last] > 0)
    remoteness = np.hypot(column / COLUMNS - 0.5, row / ROWS - 0.5)[first]
    kept = main | (dry & (rng.random(len(first)) > 0.08 + 1.1 * remoteness**2))
    links = csr_array((np.ones(kept.sum()), (first[kept], last[kept])), shape=(len(row),) * 2)
    _, island = connected_components(links, directed=False)
    kept &= island[first] == island[0]
    first, last, main = first[kept], last[kept], main[kept]

    bends = rng.normal(size=(len(first), 2)) * np.where(main, 2, 11)[:, None]
    lights = (on_main_row & on_main_column) | (on_main & (rng.random(len(row)) < 0.1))
    return Streets(
        points=np.vstack([crossings, (crossings[first] + crossings[last]) / 2 + bends]),
        blocks=np.column_stack([first, len(row) + np.arange(len(first)), last]),
        is_main=np.r_[on_main, main],
        has_light=np.r_[lights, np.zeros(len(first), dtype=bool)],
        has_stop=np.r_[np.zeros(len(row), dtype=bool), main & ((row + column)[first] % 2 == 0)],
    )
