"""A study's folder: its layout, its transactions and locks, and making and opening one."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock

from modedetect.errors import Refusal, Unavailable, error_message
from modedetect.files import atomic_write
from modedetect.formats.sources.file_names import is_system_file
from modedetect.intervals import FOREVER
from modedetect.store.database import DERIVED_DB, STUDY_DB, Damaged, connect
from modedetect.store.migrations import DERIVED_MIGRATIONS, MIGRATIONS, migrate, read_version

FIXES_DIR, IMAGERY_DIR, LOCKS_DIR, SCRATCH_DIR = "fixes", "imagery", "locks", "scratch"
_NOT_CONTENT = (LOCKS_DIR, "lost+found", "Icon\r")
"""What a first start that was killed, a new Linux disk and a macOS folder icon leave in an empty folder."""
IN_STUDY = "at <= :as_of AND (removed_at IS NULL OR removed_at > :as_of)"
"""SQL for whether a row that can be removed is in the study at the time `:as_of`."""
Transaction = sqlite3.Connection
"""An open transaction, which `study` passes to several functions of the store to make them all or nothing."""


@dataclass(frozen=True)
class Folder:
    """A study's folder. With `as_of`, reads return the study as it was at that time."""

    path: Path
    as_of: float = FOREVER
    unusable: str = ""
    """Why it could not be opened, such as a full or read-only disk. It can then only be backed up."""

    @property
    def fixes_dir(self) -> Path:
        return self.path / FIXES_DIR

    @property
    def scratch_dir(self) -> Path:
        return self.path / SCRATCH_DIR

    def require_usable(self) -> None:
        if self.unusable:
            raise Unavailable(self.unusable)

    @contextmanager
    def _transaction(self, name: str, begin: str) -> Iterator[sqlite3.Connection]:
        self.require_usable()
        with connect(self.path / name) as db:
            db.executescript(begin)
            yield db
            db.commit()

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """Start a read transaction on the study's database."""
        return self._transaction(STUDY_DB, "BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """Start a write transaction, which is on disk when it ends."""
        if self.as_of != FOREVER:
            raise Refusal("A study cannot be changed as of an earlier time.")
        return self._transaction(STUDY_DB, "PRAGMA synchronous = FULL; BEGIN IMMEDIATE")

    def derived(self, write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        """Start a transaction on the database of cached results and jobs."""
        begin = "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE" if write else "BEGIN"
        return self._transaction(DERIVED_DB, begin)

    def rows(self, sql: str, **values: Any) -> list[sqlite3.Row]:
        """Return the rows of one query, which may use `:as_of`."""
        with self.reading() as db:
            return db.execute(sql, {"as_of": self.as_of, **values}).fetchall()

    def lock(self, name: str = "data") -> BaseFileLock:
        """Return a lock between processes. The thread that holds it may acquire it again."""
        return FileLock(self.path / LOCKS_DIR / f"{name}.lock", is_singleton=True)

    def uid(self) -> str:
        """Return the study's random ID, which stays the same in its backups."""
        return str(self.rows("SELECT uid FROM study")[0]["uid"])


def is_study(path: Path) -> bool:
    return (path / STUDY_DB).is_file()


def is_vacant(path: Path) -> bool:
    """Return whether a study can be made here without mixing with anybody's files."""
    if not path.is_dir():
        return not path.exists()
    return all(is_system_file([entry.name]) or entry.name in _NOT_CONTENT for entry in path.iterdir())


def check_version(db: sqlite3.Connection, path: Path) -> None:
    """Refuse a database that is no study's, or is of a later format. `path` names the study in the message."""
    version = read_version(db)
    if version > len(MIGRATIONS):
        raise Refusal(
            f"{path} has format version {version}, and this modedetect reads up to {len(MIGRATIONS)}. "
            "Upgrade modedetect. The study was not changed."
        )
    if version < 1:
        raise Damaged(path / STUDY_DB, "it holds no study")


def open_folder(path: Path, create: bool) -> Folder:
    """Open a study, and migrate it to the current format version."""
    folder = Folder(path.resolve())
    if not is_study(path):
        if not create:
            raise Refusal(f"{path} is not a study.", hint="Make one with `modedetect import` or `modedetect open`.")
        if not is_vacant(path) and not is_study(path):  # Another process may have just made it.
            raise Refusal(f"{path} holds other files and is not a study. Name a new or empty folder.")
        _create(folder)
    try:
        _prepare(folder)
    except Damaged:
        raise
    except (Unavailable, OSError) as error:
        return replace(folder, unusable=error_message(error))
    return folder


def _create(folder: Folder) -> None:
    """Make the study's database under another name first, so that an empty one always means damage."""
    folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder.path / LOCKS_DIR).mkdir(exist_ok=True)
    with folder.lock("schema"):
        if not is_study(folder.path):
            with atomic_write(folder.path / STUDY_DB) as draft, connect(draft) as db:
                migrate(db, MIGRATIONS)


def _prepare(folder: Folder) -> None:
    with connect(folder.path / STUDY_DB) as db:
        check_version(db, folder.path)
    if folder.path.stat().st_mode & 0o077:
        folder.path.chmod(0o700)
    for name in (FIXES_DIR, LOCKS_DIR, SCRATCH_DIR):
        (folder.path / name).mkdir(exist_ok=True)
    for name, steps in ((STUDY_DB, MIGRATIONS), (DERIVED_DB, DERIVED_MIGRATIONS)):
        with connect(folder.path / name) as db:
            if read_version(db) < len(steps):
                with folder.lock("schema"):
                    migrate(db, steps)
