"""Stops and lines, stored by the file that they came from."""

import hashlib
import time

import pandas as pd

from modedetect.formats.contents import StopFile
from modedetect.store.folder import Folder
from modedetect.store.tables import from_bytes, to_bytes

_LIVE = "at <= :as_of AND (removed_at IS NULL OR removed_at > :as_of)"


def add(folder: Folder, name: str, file: StopFile) -> bool:
    """Store a file's stops and lines. Return False if the study has the same ones already."""
    tables = [to_bytes(table) for table in (file.stops, file.lines, file.calls)]
    digest = hashlib.sha256(b"".join(tables)).hexdigest()
    with folder.writing() as db:
        if db.execute("SELECT 1 FROM stop_sources WHERE digest = ? AND removed_at IS NULL", (digest,)).fetchone():
            return False
        db.execute(
            """INSERT INTO stop_sources (name, digest, format, stop_count, line_count, at, stops, lines, calls)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            (
                name,
                digest,
                file.format,
                len(file.stops) - file.repeats,
                int(file.lines["line"].nunique()),
                time.time(),
                *tables,
            ),
        )
    return True


def remove(folder: Folder, key: int) -> None:
    with folder.writing() as db:
        db.execute("UPDATE stop_sources SET removed_at = ? WHERE key = ? AND removed_at IS NULL", (time.time(), key))


def sources(folder: Folder) -> pd.DataFrame:
    """Return a row for each file of stops in the study."""
    rows = folder.rows(
        f"SELECT key, name, format, stop_count, line_count, at FROM stop_sources WHERE {_LIVE} ORDER BY key"
    )
    return pd.DataFrame(map(tuple, rows), columns=["key", "name", "format", "stops", "lines", "at"])


def fingerprint(folder: Folder) -> str:
    """Return a text that changes whenever the stops do."""
    return ",".join(row[0] for row in folder.rows(f"SELECT digest FROM stop_sources WHERE {_LIVE} ORDER BY key"))


def read(folder: Folder) -> list[StopFile]:
    rows = folder.rows(f"SELECT format, stops, lines, calls FROM stop_sources WHERE {_LIVE} ORDER BY key")
    return [
        StopFile(kind, from_bytes(stops), from_bytes(lines), from_bytes(calls)) for kind, stops, lines, calls in rows
    ]
