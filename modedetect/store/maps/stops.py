"""Stops, lines and streets, stored by the file that they came from."""

import hashlib
import sqlite3
import time
from collections.abc import Collection, Mapping

import pandas as pd

from modedetect.formats.contents import StopFile
from modedetect.store.folder import IN_STUDY, Folder
from modedetect.store.maps import streets
from modedetect.store.tables import from_bytes, to_bytes

KeptFor = Mapping[int, Collection[int]]
"""For each square that was kept, the keys of the participants whose traces come near it."""
_SOURCES = (
    "(SELECT key, at, removed_at, digest AS stops_digest FROM stop_sources) LEFT JOIN street_sources ON source = key"
)


def pack(file: StopFile) -> tuple[str, int, int, bytes, bytes, bytes]:
    """Return the columns `digest`, `stop_count`, `line_count`, `stops`, `lines` and `calls` of a source."""
    stops, lines, calls = (to_bytes(table) for table in (file.stops, file.lines, file.calls))
    digest = hashlib.sha256(stops + lines + calls).hexdigest()
    return digest, len(file.stops) - file.repeats, int(file.lines["line"].nunique()), stops, lines, calls


def map_digest(cell_digests: list[str], kept_squares: Collection[int]) -> str:
    return hashlib.sha256(repr((cell_digests, sorted(kept_squares))).encode()).hexdigest()


def add(folder: Folder, name: str, file: StopFile, kept_for: KeptFor | None = None) -> bool:
    """Store a file that was kept whole, or only in some squares. Return False if the study has the same already."""
    packed = pack(file)
    cells = [] if file.streets is None else streets.pack_cells(file.streets, kept_for)
    has_map = bool(cells or kept_for)
    digest = map_digest([cell.digest for cell in cells], kept_for or ()) if has_map else None
    with folder.writing() as db:
        same = db.execute(
            f"SELECT key FROM {_SOURCES} WHERE stops_digest = ? AND digest IS ? AND removed_at IS NULL",
            (packed[0], digest),
        ).fetchone()
        [key] = (
            same
            or db.execute(
                """INSERT INTO stop_sources (name, format, at, digest, stop_count, line_count, stops, lines, calls)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING key""",
                (name, file.format, time.time(), *packed),
            ).fetchone()
        )
        db.executemany(
            "INSERT OR IGNORE INTO kept_squares VALUES (?, ?, ?)",
            [(key, square, participant) for square, people in (kept_for or {}).items() for participant in people],
        )
        if has_map and not same:
            db.execute("INSERT INTO street_sources VALUES (?, ?, ?)", (key, digest, kept_for is not None))
            streets.add_cells(db, key, cells)
            _remove_superseded(db, key)
    return not same


def _remove_superseded(db: sqlite3.Connection, key: int) -> None:
    """Remove the sources that a new one repeats: those of the same name or stops whose streets it has too."""
    candidates = db.execute(
        """SELECT old.key FROM stop_sources old JOIN stop_sources new ON new.key = :key
           WHERE old.key != :key AND old.removed_at IS NULL
           AND (old.digest = new.digest OR (old.name = new.name AND old.key IN (SELECT source FROM street_cells)))""",
        {"key": key},
    ).fetchall()
    db.executemany(
        "UPDATE stop_sources SET removed_at = (SELECT at FROM stop_sources WHERE key = ?) WHERE key = ?",
        [(key, old) for (old,) in candidates if streets.repeats(db, key, old)],
    )


def remove(folder: Folder, key: int) -> None:
    with folder.writing() as db:
        db.execute("UPDATE stop_sources SET removed_at = ? WHERE key = ? AND removed_at IS NULL", (time.time(), key))


def sources(folder: Folder) -> pd.DataFrame:
    """Return a row for each file of stops in the study."""
    rows = folder.rows(
        f"SELECT key, name, format, stop_count, line_count, at FROM stop_sources WHERE {IN_STUDY} ORDER BY key"
    )
    return pd.DataFrame(map(tuple, rows), columns=["key", "name", "format", "stops", "lines", "at"])


def fingerprint(folder: Folder) -> str:
    """Return a text that changes whenever the stops, lines or streets do."""
    rows = folder.rows(f"SELECT stops_digest || coalesce(digest, '') FROM {_SOURCES} WHERE {IN_STUDY} ORDER BY key")
    return ",".join(row[0] for row in rows)


def read(folder: Folder) -> list[StopFile]:
    """Return the stops and lines of each source. Streets are read by the cell."""
    rows = folder.rows(f"SELECT format, stops, lines, calls FROM stop_sources WHERE {IN_STUDY} ORDER BY key")
    return [
        StopFile(kind, from_bytes(stops), from_bytes(lines), from_bytes(calls)) for kind, stops, lines, calls in rows
    ]
