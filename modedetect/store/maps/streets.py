"""The street map, stored in cells beside the source of stops that it came with."""

import hashlib
import sqlite3
from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

from modedetect.formats.transit.map_grid import square_of
from modedetect.formats.transit.streets import MAJOR_KINDS, split_into_cells, street_table
from modedetect.store.folder import IN_STUDY, Folder
from modedetect.store.tables import from_bytes, to_bytes

_CELLS_COMPARED, _SHARE_REPEATED = 20, 0.9


class CellRow(NamedTuple):
    """The major kinds of one cell, or all its others, as they are stored."""

    cell: int
    major: bool
    square: int
    ways: int
    digest: str
    data: bytes


def pack_cells(streets: pd.DataFrame, squares: Collection[int] | None) -> list[CellRow]:
    """Return the rows that store a street map: all of it, or the cells in some squares."""
    rows = []
    for cell, table in split_into_cells(streets):
        if squares is None or square_of(cell) in squares:
            for major, part in table.groupby(table["kind"].isin(MAJOR_KINDS)):
                data = to_bytes(part)
                rows.append(
                    CellRow(cell, bool(major), square_of(cell), len(part), hashlib.sha256(data).hexdigest(), data)
                )
    return rows


def add_cells(db: sqlite3.Connection, source: int, rows: list[CellRow]) -> None:
    db.executemany("INSERT INTO street_cells VALUES (?, ?, ?, ?, ?, ?, ?)", ((source, *row) for row in rows))


def repeats(db: sqlite3.Connection, new: int, old: int) -> bool:
    """Return whether a source has all the cells of an older one, and nearly all the ways of a sample of them."""
    query = "SELECT cell, major FROM street_cells WHERE source = ?"
    new_cells, old_cells = (set(map(tuple, db.execute(query, (source,)))) for source in (new, old))
    if not old_cells <= new_cells:
        return False
    query, found = "SELECT data FROM street_cells WHERE source = ? AND cell = ? AND major = ?", []
    for cell in sorted(old_cells)[:: len(old_cells) // _CELLS_COMPARED + 1]:
        ids, old_ids = (from_bytes(db.execute(query, (source, *cell)).fetchone()[0])["id"] for source in (new, old))
        found += old_ids.isin(ids).tolist()
    return sum(found) >= _SHARE_REPEATED * len(found)


def list_cells(folder: Folder) -> list[int]:
    """Return the cells that hold something."""
    query = f"SELECT DISTINCT cell FROM street_cells WHERE source IN (SELECT key FROM stop_sources WHERE {IN_STUDY})"
    return [row["cell"] for row in folder.rows(query)]


def read_cell(
    folder: Folder, cell: int, sources: Collection[int] | None = None, major_only: bool = False
) -> pd.DataFrame:
    """Return a cell's streets, from all sources or some. Of a way that several hold, the newest is taken."""
    rows = folder.rows(
        f"""SELECT source, data FROM street_cells WHERE cell = :cell AND major >= :major
            AND source IN (SELECT key FROM stop_sources WHERE {IN_STUDY}) ORDER BY source""",
        cell=cell,
        major=major_only,
    )
    tables = [from_bytes(data) for source, data in rows if sources is None or source in sources]
    return pd.concat(tables or [street_table()]).drop_duplicates(["id", "kind"], keep="last")
