"""A study's folder: its two databases, its format version, and the lock on changing its data."""

import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock

from modedetect.errors import DISK_FULL, Refusal, Unavailable
from modedetect.intervals import FOREVER
from modedetect.store.migrations import DERIVED_MIGRATIONS, MIGRATIONS, Step, migrate, read_version

STUDY_DB, DERIVED_DB = "study.sqlite", "derived.sqlite"
Transaction = sqlite3.Connection
"""An open transaction, which `study` passes to several functions of the store to make them all or nothing."""
_BUSY_S = 60


@dataclass(frozen=True)
class Folder:
    """A study's folder. With `as_of`, reads return the study as it was at that time."""

    path: Path
    as_of: float = FOREVER

    @property
    def fixes_dir(self) -> Path:
        return self.path / "fixes"

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """Start a read transaction on the study's database."""
        return _transaction(self.path / STUDY_DB, "BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """Start a write transaction, which is on disk when it ends."""
        if self.as_of != FOREVER:
            raise Refusal("A study cannot be changed as of an earlier time.")
        return _transaction(self.path / STUDY_DB, "PRAGMA synchronous = FULL; BEGIN IMMEDIATE")

    def derived(self, write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        """Start a transaction on the database of cached results and jobs."""
        begin = "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE" if write else "BEGIN"
        return _transaction(self.path / DERIVED_DB, begin)

    def rows(self, sql: str, **values: Any) -> list[sqlite3.Row]:
        """Return the rows of one query, which may use `:as_of`."""
        with self.reading() as db:
            return db.execute(sql, {"as_of": self.as_of, **values}).fetchall()

    def lock(self, name: str = "data") -> BaseFileLock:
        """Return a lock between processes. The thread that holds it may acquire it again."""
        return FileLock(self.path / "locks" / f"{name}.lock", is_singleton=True)

    def scratch(self) -> Path:
        """Make a private temporary folder inside the study. A withdrawal deletes these too."""
        return Path(tempfile.mkdtemp(dir=self.path / "scratch"))

    def uid(self) -> str:
        """Return the study's random ID, which stays the same in its backups."""
        return str(self.rows("SELECT uid FROM study")[0]["uid"])


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a database. A full disk or a damaged file raises `Unavailable`."""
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
            remedy = "Delete it: it is rebuilt." if path.name == DERIVED_DB else "Restore a backup."
            raise Unavailable(f"{path} is damaged ({error}). {remedy}") from error
        raise


@contextmanager
def _transaction(path: Path, begin: str) -> Iterator[sqlite3.Connection]:
    with connect(path) as db:
        db.executescript(begin)
        yield db
        db.commit()


def _version(path: Path) -> int:
    with connect(path) as db:
        return read_version(db)


def _migrate(folder: Folder, name: str, steps: Sequence[Step]) -> None:
    path = folder.path / name
    if _version(path) >= len(steps):
        return
    with folder.lock("schema"), connect(path) as db:
        migrate(db, steps)


def is_study(path: Path) -> bool:
    return (path / STUDY_DB).is_file()


def is_vacant(path: Path) -> bool:
    """Return whether a study can be made here without mixing with other files."""
    return not path.exists() or (path.is_dir() and all(e.name.startswith(".") for e in path.iterdir()))


def open_folder(path: Path, create: bool) -> Folder:
    """Open a study, and migrate it to the current format version."""
    if not is_study(path):
        if not create:
            raise Refusal(f"{path} is not a study. Make one with `modedetect import` or `modedetect open`.")
        if not is_vacant(path) and not is_study(path):
            raise Refusal(f"{path} holds other files and is not a study. Name a new or empty folder.")
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = Folder(path.resolve())
    if (version := _version(folder.path / STUDY_DB)) > len(MIGRATIONS):
        raise Refusal(
            f"{path} has format version {version}, and this modedetect reads up to {len(MIGRATIONS)}. "
            "Upgrade modedetect. The study was not changed."
        )
    if folder.path.stat().st_mode & 0o077:
        folder.path.chmod(0o700)
    for name in ("fixes", "locks", "scratch"):
        (folder.path / name).mkdir(exist_ok=True)
    _migrate(folder, STUDY_DB, MIGRATIONS)
    _migrate(folder, DERIVED_DB, DERIVED_MIGRATIONS)
    return folder
