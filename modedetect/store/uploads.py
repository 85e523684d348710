"""Uploads that wait to be imported. Each is a scratch folder with the files and a JSON note of their state."""

import re
import shutil
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import BinaryIO

from modedetect.files import atomic_write
from modedetect.formats.sources.file_names import printable_name
from modedetect.store import scratch
from modedetect.store.folder import Folder

Files = Iterable[tuple[str, bytes | BinaryIO]]

_NOTE = "upload.json"
_NAME_BYTES, _DEPTH = 200, 20
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)


def _upload_dir(folder: Folder, upload: str) -> Path:
    return scratch.unlimited(folder.scratch_dir) / Path(upload).name


def _safe_path_parts(name: str) -> list[str]:
    """Split an uploaded file's name into path parts that are valid on any system and cannot leave a folder."""
    parts = []
    for part in re.split(r"[\\/]", printable_name(name)):
        part = re.sub(r'[<>:"|?*]', "_", part).encode()[-_NAME_BYTES:].decode(errors="ignore").rstrip(". ")
        if part:
            parts.append(f"_{part}" if _WINDOWS_DEVICE.match(part) else part)
    return parts[-_DEPTH:] or ["file"]


def receive(folder: Folder, files: Files, note: str) -> str:
    """Store files with their folders, and return the upload's name."""
    upload_dir = _upload_dir(folder, scratch.make_folder(folder).name)
    try:
        write_note(folder, upload_dir.name, note)
        for name, content in files:
            # Two phones may give their files one name. The second goes into a tree of its own.
            paths = (upload_dir.joinpath(str(subfolder), *_safe_path_parts(name)) for subfolder in count())
            path = next(p for p in paths if not p.exists() and not any(above.is_file() for above in p.parents))
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                file.write(content) if isinstance(content, bytes) else shutil.copyfileobj(content, file)
    except BaseException:
        shutil.rmtree(upload_dir)
        raise
    return upload_dir.name


def paths(folder: Folder, upload: str) -> list[Path]:
    """Return the uploaded files and folders."""
    return sorted(_upload_dir(folder, upload).glob("*/*"))


def write_note(folder: Folder, upload: str, note: str) -> None:
    with atomic_write(_upload_dir(folder, upload) / _NOTE) as draft:
        draft.write_text(note, encoding="utf-8")


def read_notes(folder: Folder) -> dict[str, str]:
    """Return the note of each upload, by the upload's name."""
    found = {}
    for path in folder.scratch_dir.glob(f"*/{_NOTE}"):
        try:
            found[path.parent.name] = path.read_text(encoding="utf-8")
        except FileNotFoundError:  # Its job has just ended.
            continue
    return found


def discard(folder: Folder, upload: str) -> None:
    """Delete an upload and its files."""
    for path in _upload_dir(folder, upload).glob("[0-9]*"):  # The note goes last, so that a sweep finds what is left.
        shutil.rmtree(path, ignore_errors=True)
    shutil.rmtree(_upload_dir(folder, upload), ignore_errors=True)
