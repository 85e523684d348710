"""The table of background jobs and their progress, which any process can read."""

import json
import time
from dataclasses import dataclass
from typing import Any, Literal

from modedetect.store.folder import Folder

State = Literal["starting", "running", "done", "failed", "cancelled"]
_HISTORY_LENGTH = 100


@dataclass(frozen=True)
class Job:
    key: int
    kind: str
    title: str
    starter: str
    state: State
    share: float
    text: str
    """What is under way, or why it failed."""
    result: Any
    """What the work returned, as JSON holds it."""
    at: float

    @property
    def active(self) -> bool:
        return self.state in ("starting", "running")


def add(folder: Folder, kind: str, title: str, starter: str) -> int:
    """Record a job that is about to start, and return its key."""
    with folder.derived(write=True) as db:
        key = db.execute(
            """INSERT INTO jobs (kind, title, starter, state, share, text, cancel, at)
               VALUES (?, ?, ?, 'starting', 0, 'Starting', 0, ?) RETURNING key""",
            (kind, title, starter, time.time()),
        ).fetchone()["key"]
        db.execute("DELETE FROM jobs WHERE key < ? AND state NOT IN ('starting', 'running')", (key - _HISTORY_LENGTH,))
    return int(key)


def report_progress(folder: Folder, key: int, share: float, text: str) -> bool:
    """Record a job's progress. Return False if it was cancelled."""
    with folder.derived(write=True) as db:
        row = db.execute(
            "UPDATE jobs SET state = 'running', share = ?, text = ? WHERE key = ? RETURNING cancel", (share, text, key)
        ).fetchone()
    return row is not None and not row["cancel"]


def finish(folder: Folder, key: int, state: State, text: str, result: str | None = None) -> bool:
    """Record how a job ended. Return False if it had ended already."""
    with folder.derived(write=True) as db:
        changed = db.execute(
            """UPDATE jobs SET state = ?, text = ?, result = ?
               WHERE key = ? AND state IN ('starting', 'running')""",
            (state, text, result, key),
        )
        return changed.rowcount > 0


def cancel(folder: Folder, key: int) -> None:
    with folder.derived(write=True) as db:
        db.execute("UPDATE jobs SET cancel = 1 WHERE key = ?", (key,))


def latest(folder: Folder, starter: str, kind: str | None = None) -> list[Job]:
    """Return the starter's newest job of one kind, or without a kind all their active jobs."""
    which = "kind = :kind ORDER BY key DESC LIMIT 1" if kind else "state IN ('starting', 'running') ORDER BY key"
    with folder.derived() as db:
        rows = db.execute(
            f"SELECT * FROM jobs WHERE starter = :starter AND {which}", {"starter": starter, "kind": kind}
        ).fetchall()
    return [
        Job(key, kind, title, starter, state, share, text, json.loads(result or "null"), at)
        for key, kind, title, starter, state, share, text, result, _, at in rows
    ]
