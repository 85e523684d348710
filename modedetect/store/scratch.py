"""Temporary folders inside a study. They stay as private as the study, and a withdrawal deletes them all."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from modedetect.files import extended_form
from modedetect.store.folder import Folder

_OWN_NAME = re.compile(r"tmp[a-z0-9_]{8}")
"""What `mkdtemp` names a folder. Anything else in the scratch folder is somebody else's."""
_DOWNLOAD = "download"


def unlimited(path: Path) -> Path:
    """Return a folder's path in a form below which names may be of any length, as an upload's are."""
    return Path(extended_form(path.absolute()))


def make_folder(folder: Folder) -> Path:
    """Make a private folder, which the caller deletes."""
    return Path(tempfile.mkdtemp(dir=folder.scratch_dir))


@contextmanager
def temporary_folder(folder: Folder) -> Iterator[Path]:
    """Yield a private folder, and delete it afterwards."""
    path = make_folder(folder)
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)


@contextmanager
def temporary_file(folder: Folder, name: str, data: bytes) -> Iterator[Path]:
    """Yield the path of a file with this name and content, and delete it afterwards."""
    with temporary_folder(folder) as parent:
        path = parent / Path(name).name
        path.write_bytes(data)
        yield path


def folders_holding(folder: Folder, name: str) -> Iterator[Path]:
    """Yield the temporary folders that hold a folder of this name, which says what they are for."""
    return (path for path in _own_folders(folder) if (path / name).is_dir())


def replace_download_folder(folder: Folder) -> Path:
    """Delete the files that were last prepared for a browser, and return an empty folder for the next."""
    for old in folders_holding(folder, _DOWNLOAD):
        shutil.rmtree(old, ignore_errors=True)
    path = make_folder(folder) / _DOWNLOAD
    path.mkdir()
    return path


def clear(folder: Folder) -> None:
    """Delete every temporary folder that modedetect made."""
    for path in _own_folders(folder):
        with suppress(FileNotFoundError):  # Its owner has just deleted it.
            shutil.rmtree(unlimited(path))


def _own_folders(folder: Folder) -> list[Path]:
    named = (path for path in folder.scratch_dir.iterdir() if _OWN_NAME.fullmatch(path.name))
    return [path for path in named if path.is_dir() and not path.is_symlink()]
