"""The squares in which OpenStreetMap's data was kept, and for whom. They show where people go, so a withdrawal
erases those that were kept for nobody else."""

import sqlite3
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from modedetect.formats.contents import StopFile
from modedetect.formats.transit.map_grid import Selection
from modedetect.store.folder import IN_STUDY, Folder
from modedetect.store.maps import stops
from modedetect.store.tables import from_bytes

_LIVE_KEYS = f"(SELECT key FROM stop_sources WHERE {IN_STUDY})"


def read(folder: Folder) -> pd.DataFrame:
    """Return a row for each `source`, `square` that was kept of it, and key of a `participant` whom it was kept for."""
    rows = folder.rows(f"SELECT source, square, participant FROM kept_squares WHERE source IN {_LIVE_KEYS}")
    return pd.DataFrame(map(tuple, rows), columns=["source", "square", "participant"], dtype="int64")


def read_whole(folder: Folder) -> list[tuple[int, int]]:
    """Return each source that was kept whole, with each square in which it has streets."""
    rows = folder.rows(
        f"""SELECT DISTINCT source, square FROM street_cells JOIN street_sources USING (source)
            WHERE NOT near_traces AND source IN {_LIVE_KEYS}"""
    )
    return [(source, square) for source, square in rows]


def count(folder: Folder) -> int:
    return int(folder.rows("SELECT count(*) FROM kept_squares")[0][0])


def add(folder: Folder, rows: Iterable[tuple[int, int, int]]) -> None:
    """Add rows like those of `read`."""
    with folder.writing() as db:
        db.executemany("INSERT OR IGNORE INTO kept_squares VALUES (?, ?, ?)", rows)


def erase(db: sqlite3.Connection, participant: int) -> None:
    """Erase the stops, lines and streets that were kept for this participant alone, in removed sources too."""
    theirs = db.execute(
        "SELECT DISTINCT source FROM kept_squares GROUP BY source, square HAVING count(*) = 1 AND max(participant) = ?",
        (participant,),
    ).fetchall()
    db.execute("DELETE FROM kept_squares WHERE participant = ?", (participant,))
    for (source,) in theirs:
        kept = frozenset(row[0] for row in db.execute("SELECT square FROM kept_squares WHERE source = ?", (source,)))
        db.execute(
            """DELETE FROM street_cells WHERE source = :source
               AND square NOT IN (SELECT square FROM kept_squares WHERE source = :source)""",
            {"source": source},
        )
        if not kept:
            db.execute("DELETE FROM street_sources WHERE source = ?", (source,))
            db.execute("DELETE FROM stop_sources WHERE key = ?", (source,))
            continue
        tables = db.execute("SELECT stops, lines, calls FROM stop_sources WHERE key = ?", (source,)).fetchone()
        db.execute(
            """UPDATE stop_sources SET (digest, stop_count, line_count, stops, lines, calls) = (?, ?, ?, ?, ?, ?)
               WHERE key = ?""",
            (*stops.pack(crop(StopFile("", *(from_bytes(table) for table in tables)), Selection(kept))), source),
        )
        cells = db.execute("SELECT digest FROM street_cells WHERE source = ? ORDER BY cell, major", (source,))
        digest = stops.map_digest([row[0] for row in cells], kept)
        db.execute("UPDATE street_sources SET digest = ? WHERE source = ?", (digest, source))


def crop(file: StopFile, selection: Selection) -> StopFile:
    """Return the stops, and the points of lines, that lie in a selection."""
    inside = selection.holds(file.stops["lat"], file.stops["lon"])
    lines = file.lines[selection.holds(file.lines["lat"], file.lines["lon"])]
    lines = lines[lines["line"].duplicated(keep=False)]
    calls = file.calls[inside[file.calls["stop"]] & file.calls["line"].isin(lines["line"])]
    numbers, kept = np.unique(lines["line"]), file.stops[inside]
    return replace(
        file,
        stops=kept,
        lines=lines.assign(line=np.searchsorted(numbers, lines["line"])),
        calls=calls.assign(line=np.searchsorted(numbers, calls["line"]), stop=(np.cumsum(inside) - 1)[calls["stop"]]),
        repeats=int(kept.duplicated(["name", "lat", "lon"]).sum()),
    )
