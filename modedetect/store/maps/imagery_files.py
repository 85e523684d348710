"""The GeoTIFF or MBTiles file that a study shows: one that was uploaded into its folder, or one that lies elsewhere."""

import re
import shutil
import time
from pathlib import Path
from typing import BinaryIO

from modedetect.errors import Refusal
from modedetect.files import DRAFT_PREFIX, atomic_write
from modedetect.store.folder import IMAGERY_DIR, Folder
from modedetect.store.maps import tiles

_UPLOAD_NAME = re.compile(rf"({DRAFT_PREFIX})?\d{{19}}({'|'.join(map(re.escape, tiles.ENDINGS))})")


def stored_name(folder: Folder, path: Path) -> str:
    """Return how the settings name a file: relative to the study if it lies inside, so that the study can move."""
    return (path.relative_to(folder.path) if path.is_relative_to(folder.path) else path).as_posix()


def locate(folder: Folder, name: str) -> Path:
    """Return the path of the file with this `stored_name`."""
    return folder.path / name


def store_upload(folder: Folder, name: str, content: BinaryIO) -> Path:
    """Store an uploaded file if it can be read as imagery, and return its path."""
    ending = Path(name).suffix.lower()
    if ending not in tiles.ENDINGS:
        raise Refusal(f"{name} is not a GeoTIFF or MBTiles file.")
    path = folder.path / IMAGERY_DIR / f"{time.time_ns()}{ending}"
    path.parent.mkdir(exist_ok=True)
    with atomic_write(path) as draft:
        with draft.open("wb") as file:
            shutil.copyfileobj(content, file)
        try:
            tiles.read_extent(draft)
        except Refusal as refusal:
            raise Refusal(str(refusal).replace(draft.name, name)) from refusal
    return path


def delete_other_uploads(path: Path) -> None:
    """Delete the uploads beside one, but no file that somebody put there themselves."""
    for other in path.parent.iterdir():
        if other != path and _UPLOAD_NAME.fullmatch(other.name):
            other.unlink()
