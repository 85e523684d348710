"""Participants' open requests to withdraw."""

import time

from modedetect.store.folder import Folder


def add(folder: Folder, participant: int) -> None:
    """Record a request. One that is open already keeps its time."""
    with folder.writing() as db:
        db.execute("INSERT INTO withdrawal_requests VALUES (?, ?) ON CONFLICT DO NOTHING", (participant, time.time()))


def remove(folder: Folder, participant: int) -> None:
    with folder.writing() as db:
        db.execute("DELETE FROM withdrawal_requests WHERE participant = ?", (participant,))


def read(folder: Folder) -> dict[int, float]:
    """Return the time of each request by participant's key, the oldest first."""
    return {row[0]: row[1] for row in folder.rows("SELECT participant, at FROM withdrawal_requests ORDER BY at")}
