"""Files that are written for the user, such as exports and backups: where they may go, and their leftovers."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from modedetect.errors import Refusal
from modedetect.files import remove_drafts
from modedetect.store.database import DERIVED_DB, STUDY_DB
from modedetect.store.folder import FIXES_DIR, IMAGERY_DIR, LOCKS_DIR, Folder, is_study

_STUDY_ENTRIES = {
    FIXES_DIR,
    IMAGERY_DIR,
    LOCKS_DIR,
    *(name + suffix for name in (STUDY_DB, DERIVED_DB) for suffix in ("", "-wal", "-shm", "-journal")),
}
_NOTE = "unfinished-output"


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return STUDY_DB in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def refuse_study_file(path: Path) -> None:
    """Refuse a path that is one of the files of a study, this one or any other."""
    resolved = path.resolve()
    for entry in (resolved, *resolved.parents):
        if entry.name.casefold() in _STUDY_ENTRIES and is_study(entry.parent):
            raise Refusal(f"{path} belongs to the study {entry.parent}. Name another file.")


def check_export_path(path: Path) -> None:
    """Refuse a path at which an export would replace part of a study, or a backup."""
    refuse_study_file(path)
    if path.is_file() and is_backup(path):
        raise Refusal(f"{path} is a backup of a study. Name another file.")


@contextmanager
def tracking_drafts(folder: Folder, path: Path) -> Iterator[None]:
    """Note that `path` is being written, so that its drafts are found after a kill. The caller holds the data lock."""
    note = folder.scratch_dir / _NOTE
    with suppress(OSError):  # The study's disk may be full or read-only.
        remove_abandoned_drafts(folder)
        note.write_bytes(os.fsencode(path.absolute()))
    try:
        yield
    finally:
        with suppress(OSError):
            note.unlink()


def remove_abandoned_drafts(folder: Folder) -> None:
    """Delete what a killed export or backup left beside its file. The caller holds the data lock."""
    note = folder.scratch_dir / _NOTE
    if note.is_file():
        with suppress(OSError):  # That disk may be gone.
            remove_drafts(Path(os.fsdecode(note.read_bytes())))
        note.unlink()
