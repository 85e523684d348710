"""Zones, stored by the file that they came from."""

import hashlib
import time

import pandas as pd

from modedetect.store.folder import IN_STUDY, Folder
from modedetect.store.tables import from_bytes, to_bytes

_LIVE = f"FROM zone_sources WHERE {IN_STUDY} ORDER BY key"


def add(folder: Folder, name: str, format: str, zones: pd.DataFrame) -> None:
    """Store a file's table of `name` and `shape`, in place of any earlier copy of it."""
    data, now = to_bytes(zones), time.time()
    digest = hashlib.sha256(data).hexdigest()
    with folder.writing() as db:
        db.execute("UPDATE zone_sources SET removed_at = ? WHERE digest = ? AND removed_at IS NULL", (now, digest))
        db.execute(
            "INSERT INTO zone_sources (name, digest, format, zone_count, at, zones) VALUES (?, ?, ?, ?, ?, ?)",
            (name, digest, format, len(zones), now, data),
        )


def remove(folder: Folder, key: int) -> None:
    with folder.writing() as db:
        db.execute("UPDATE zone_sources SET removed_at = ? WHERE key = ? AND removed_at IS NULL", (time.time(), key))


def sources(folder: Folder) -> pd.DataFrame:
    """Return `key`, `name`, `format` and the number of `zones` of each file in the study."""
    rows = folder.rows(f"SELECT key, name, format, zone_count {_LIVE}")
    return pd.DataFrame(map(tuple, rows), columns=["key", "name", "format", "zones"])


def read(folder: Folder) -> pd.DataFrame:
    """Return `name`, `shape` and the key of the `source` of each zone. Of zones with one name, the newest counts."""
    tables = [from_bytes(data).assign(source=key) for key, data in folder.rows(f"SELECT key, zones {_LIVE}")]
    zones = pd.concat(tables) if tables else pd.DataFrame(columns=["name", "shape", "source"])
    return zones.drop_duplicates("name", keep="last", ignore_index=True)
