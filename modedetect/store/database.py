"""Opening a study's SQLite databases, with their failures put into words."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from modedetect.errors import DISK_FULL, Unavailable

STUDY_DB, DERIVED_DB = "study.sqlite", "derived.sqlite"
_BUSY_S = 60
_SMALLEST_BYTES = 512


class Damaged(Unavailable):
    """A database is damaged. The arguments are its path and the cause."""

    def __str__(self) -> str:
        path, cause = self.args
        return f"{path} is damaged ({cause}). " + (
            "Delete it: it is rebuilt." if path.name == DERIVED_DB else "Restore a backup."
        )


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a database. A full or read-only disk raises `Unavailable`, and a damaged file `Damaged`."""
    # SQLite would take a missing or empty file for a new database, and delete its write-ahead log.
    if path.name == STUDY_DB and not (path.is_file() and path.stat().st_size >= _SMALLEST_BYTES):
        raise Damaged(path, "it is empty" if path.is_file() else "it is missing")
    try:
        with closing(sqlite3.connect(path, timeout=_BUSY_S, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA fullfsync = ON")
            yield db
    except sqlite3.DatabaseError as error:
        kind = getattr(error, "sqlite_errorname", "")
        if kind.startswith("SQLITE_FULL"):
            raise Unavailable(DISK_FULL) from error
        if kind.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")):
            raise Unavailable(f"{path.name} cannot be used ({error}). Is the disk full, or read-only?") from error
        if kind.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise Damaged(path, str(error)) from error
        raise
