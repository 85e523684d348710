"""The table of settings. A change adds a row, so earlier values can still be read."""

import sqlite3
import time
from typing import TypeVar

from modedetect.settings import Section
from modedetect.store.folder import Folder

S = TypeVar("S", bound=Section)


def read(folder: Folder, section: type[S], participant: int | None = None) -> S:
    """Return a section of the study's settings or of one participant's, or its defaults."""
    rows = folder.rows(
        """SELECT value FROM settings WHERE key = :key AND participant IS :participant AND at <= :as_of
           ORDER BY seq DESC LIMIT 1""",
        key=section.key,
        participant=participant,
    )
    return section.model_validate_json(rows[0]["value"]) if rows else section()


def read_in_transaction(db: sqlite3.Connection, section: type[S], participant: int | None = None) -> S:
    """Return a participant's section as the given transaction sees it."""
    query = "SELECT value FROM settings WHERE key = ? AND participant IS ? ORDER BY seq DESC LIMIT 1"
    row = db.execute(query, (section.key, participant)).fetchone()
    return section.model_validate_json(row["value"]) if row else section()


def read_each(folder: Folder, section: type[S]) -> dict[int, S]:
    """Return the section of each participant who has one, by key."""
    rows = folder.rows(
        """SELECT participant, value, max(seq) FROM settings
           WHERE key = :key AND participant IS NOT NULL AND at <= :as_of GROUP BY participant""",
        key=section.key,
    )
    return {row["participant"]: section.model_validate_json(row["value"]) for row in rows}


def write(folder: Folder, values: dict[int | None, Section]) -> None:
    """Store a section for each participant, or for the study under None."""
    with folder.writing() as db:
        for participant, value in values.items():
            put(db, participant, value)


def put(db: sqlite3.Connection, participant: int | None, value: Section) -> None:
    """Store one section within a transaction."""
    db.execute(
        "INSERT INTO settings (key, participant, value, at) VALUES (?, ?, ?, ?)",
        (value.key, participant, value.model_dump_json(), time.time()),
    )
