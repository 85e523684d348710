"""Writing a file atomically, so that it is either complete or absent."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath

from modedetect.errors import Refusal

DRAFT_PREFIX = r"\.draft-[0-9a-f]{8}-"
"""The pattern of what stands before a file's name in the name of its draft."""


@contextmanager
def atomic_write(path: Path, first_time: bool = False) -> Iterator[Path]:
    """Yield a draft to write to, with the same suffix. It replaces `path` once it is on disk.

    Drafts that a killed run left behind are removed, unless the caller knows that this is the name's `first_time`.
    """
    if not path.parent.is_dir():
        raise Refusal(f"{path}: the folder {path.parent} does not exist.")
    if path.is_dir():
        raise Refusal(f"{path} is a folder. Name a file.")
    if not first_time:
        remove_drafts(path)
    draft = _draft_of(path)
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
        if os.name == "posix":  # Elsewhere a folder cannot be opened, and the rename is journalled.
            folder = os.open(path.parent, os.O_RDONLY)
            os.fsync(folder)
            os.close(folder)
    except OSError as error:
        if error.filename is not None and Path(error.filename) != draft:
            raise
        raise OSError(error.errno, error.strerror or str(error), path) from error  # The draft's name means nothing.
    finally:
        if draft.exists():
            draft.unlink()


def require_replaceable(path: Path) -> None:
    """Refuse a file that is there and cannot be written, as on Windows while Excel has it open."""
    try:
        if path.is_file():
            path.open("r+b").close()
    except PermissionError as error:
        raise Refusal(
            f"{path} is open in another program, or is read-only. Close it, or choose another name."
        ) from error


def extended_form(path: PurePath) -> str:
    """Return an absolute path in the form in which Windows allows over 260 characters. Elsewhere it is unchanged."""
    text = str(path)
    if not path.drive or text.startswith("\\\\?\\"):
        return text
    return rf"\\?\UNC{text[1:]}" if text.startswith("\\\\") else rf"\\?\{text}"


def sqlite_uri(path: PurePath) -> str:
    """Return an absolute path as a URI for SQLite, which takes a network drive's server only as part of the path."""
    return re.sub(r"^file://(?!/)", "file:////", path.as_uri())


@contextmanager
def draft_folder(path: Path) -> Iterator[Path]:
    """Yield a private temporary folder beside `path`, which counts among its drafts."""
    draft = _draft_of(path)
    try:
        draft.mkdir(mode=0o700)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error  # The draft's name means nothing to the user.
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remove_drafts(path: Path) -> None:
    """Delete the drafts of a path, SQLite's journals of them, and the drafts of companions: legs-csv-codebook.csv."""
    name, companion = re.escape(path.name), re.escape(f"{path.stem}-{path.suffix[1:].lower()}-")
    pattern = re.compile(rf"{DRAFT_PREFIX}({name}(-journal|-wal|-shm)?|{companion}.+)")
    for draft in path.parent.glob(".draft-*"):
        if pattern.fullmatch(draft.name):
            with suppress(FileNotFoundError):
                shutil.rmtree(draft) if draft.is_dir() else draft.unlink()


def _draft_of(path: Path) -> Path:
    return path.with_name(f".draft-{secrets.token_hex(4)}-{path.name}")
