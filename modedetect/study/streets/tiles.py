"""The study's own street map, a tile at a time."""

from functools import lru_cache
from typing import Any

import pandas as pd

from modedetect.figures.street_tiles import MINOR_FROM_ZOOM, ZOOMS, draw_tile, project, tile_box
from modedetect.formats.transit.map_grid import CELLS, square_of
from modedetect.store.folder import Folder
from modedetect.store.maps import stops, streets
from modedetect.study.access import Study
from modedetect.study.streets.area import visible_sources


def read_street_tile(study: Study, z: int, x: int, y: int) -> dict[str, Any]:
    """Return what the actor may see of an XYZ tile. Where that is nothing, it is like a tile that was never kept."""
    visible, tables = visible_sources(study), []
    if visible and z in ZOOMS and max(x, y) < 2**z:
        version = stops.fingerprint(study.folder)
        read = _read_all if z >= MINOR_FROM_ZOOM else _read_major
        for cell in sorted(_cells(study.folder, version).intersection(CELLS.touching(tile_box(z, x, y))[1].tolist())):
            if sources := visible.get(square_of(cell)):
                tables.append(read(study.folder, version, cell, sources))
    return draw_tile(tables, z, x, y)


@lru_cache(maxsize=1)
def _cells(folder: Folder, version: str) -> frozenset[int]:
    return frozenset(streets.list_cells(folder))


@lru_cache(maxsize=40)
def _read_all(folder: Folder, version: str, cell: int, sources: frozenset[int]) -> pd.DataFrame:
    return project(streets.read_cell(folder, cell, sources), CELLS.box(cell))


@lru_cache(maxsize=600)
def _read_major(folder: Folder, version: str, cell: int, sources: frozenset[int]) -> pd.DataFrame:
    return project(streets.read_cell(folder, cell, sources, major_only=True), CELLS.box(cell))
