"""The answers of a download that is not finished. They lie in a scratch folder, so a withdrawal deletes them."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from modedetect.files import atomic_write
from modedetect.store import scratch
from modedetect.store.folder import Folder

_NAME = "overpass"


def answer_path(folder: Folder, square: int) -> Path:
    """Return where the answer for a square lies, once it is complete."""
    found = next(scratch.folders_holding(folder, _NAME), None) or scratch.make_folder(folder)
    (found / _NAME).mkdir(exist_ok=True)
    return found / _NAME / f"{square}.json"


@contextmanager
def writing(folder: Folder, square: int) -> Iterator[Path]:
    """Yield a draft, which becomes the square's answer unless an error is raised."""
    with atomic_write(answer_path(folder, square)) as draft:
        yield draft


def discard(folder: Folder) -> None:
    for found in scratch.folders_holding(folder, _NAME):
        shutil.rmtree(found)
