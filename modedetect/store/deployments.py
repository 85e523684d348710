"""The table of deployments: who carried which device when."""

import sqlite3
from collections.abc import Collection
from typing import NamedTuple

from modedetect.store.folder import IN_STUDY, Folder
from modedetect.store.participants import find_or_add


class Deployment(NamedTuple):
    device: str
    participant: str
    wave: str
    start: int
    end: int


def read_deployments(folder: Folder) -> list[Deployment]:
    """Return the deployments by device, in time order."""
    rows = folder.rows(
        f"""SELECT device, p.id, wave, start, end FROM deployments d JOIN participants p ON p.key = d.participant
           WHERE {IN_STUDY} ORDER BY device, start"""
    )
    return [Deployment(*row) for row in rows]


def replace_deployments(db: sqlite3.Connection, deployments: Collection[Deployment], now: float) -> None:
    """Store deployments in place of all earlier ones, which `as_of` can still read."""
    db.execute("UPDATE deployments SET removed_at = ? WHERE removed_at IS NULL", (now,))
    db.executemany(
        "INSERT INTO deployments (device, participant, wave, start, end, at) VALUES (?, ?, ?, ?, ?, ?)",
        [(device, find_or_add(db, id), wave, start, end, now) for device, id, wave, start, end in deployments],
    )
