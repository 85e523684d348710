"""Writing a file atomically, so that it is either complete or absent."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from modedetect.errors import Refusal


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, with the same suffix. It replaces `path` once it is on disk."""
    if not path.parent.is_dir():
        raise Refusal(f"{path}: the folder {path.parent} does not exist.")
    if path.is_dir():
        raise Refusal(f"{path} is a folder. Name a file.")
    draft = path.with_name(f".draft-{secrets.token_hex(4)}-{path.name}")
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
        if os.name == "posix":  # Elsewhere a folder cannot be opened, and the rename is journalled.
            folder = os.open(path.parent, os.O_RDONLY)
            os.fsync(folder)
            os.close(folder)
    finally:
        draft.unlink(missing_ok=True)
