"""The append-only log of edits."""

import json
import sqlite3
import time
from collections.abc import Iterable
from functools import cache

from pydantic import TypeAdapter

from modedetect.modes import Modes
from modedetect.store import settings
from modedetect.store.edit_copies import IN_LOG
from modedetect.store.folder import Folder
from modedetect.timeline.edits import Circumstances, Edit, Entry, Mark, Place

_PLACES = TypeAdapter(tuple[Place, ...], config={"defer_build": True})
_EDITS = """SELECT e.*, coalesce(r.name, e.role) AS author, coalesce(e.original_seq, e.seq) AS made_seq,
                   coalesce(e.original_at, e.at) AS made_at FROM edits e LEFT JOIN reviewers r ON r.key = e.reviewer"""


def append(db: sqlite3.Connection, participant: int, edit: Edit, role: str, reviewer: int | None) -> bool:
    """Add an edit to a participant's log. Return False, and change nothing, if its ID is there already."""
    how, places = edit.circumstances, json.dumps([place._asdict() for place in edit.places]) if edit.places else None
    row = db.execute(
        """INSERT INTO edits (id, participant, role, reviewer, at, action, source, target,
                              review_order, blind, present, ruling, places)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING seq""",
        (edit.id, participant, role, reviewer, time.time(), edit.action, edit.source, edit.target, *how, places),
    ).fetchone()
    if row:
        _insert_marks(db, row["seq"], edit.marks)
    return row is not None


def _insert_marks(db: sqlite3.Connection, seq: int, marks: Iterable[Mark]) -> None:
    """Store an edit's marks. Modes are stored by ID, so that a label stays with its mode through any rename."""
    id_of = cache(settings.read_in_transaction(db, Modes).id_of)
    rows = [
        (
            seq,
            kind,
            int(start),
            int(end),
            wording or value,
            id_of(value) if kind == "label" else None,
            id_of(shown) or shown,
        )
        for kind, start, end, value, shown, wording in marks
    ]
    db.executemany(
        "INSERT INTO marks (edit, kind, start, end, value, mode_id, shown) VALUES (?, ?, ?, ?, ?, ?, ?)", rows
    )


def author_of(db: sqlite3.Connection, participant: int, edit: str) -> tuple[str, int | None] | None:
    """Return the role and the reviewer's key of whoever made an edit, or None if there is no such edit."""
    row = db.execute(
        "SELECT role, reviewer FROM edits WHERE participant = ? AND id = ?", (participant, edit)
    ).fetchone()
    return (row["role"], row["reviewer"]) if row else None


def count_own_marks(db: sqlite3.Connection, participant: int, since: float) -> int:
    """Count the marks that a participant made themselves since a time. An edit without marks counts as one."""
    row = db.execute(
        """SELECT count(*) FROM edits e LEFT JOIN marks m ON m.edit = e.seq
           WHERE participant = ? AND role = 'participant' AND at > ? AND original_at IS NULL""",
        (participant, since),
    ).fetchone()
    return int(row[0])


def read(folder: Folder, participant: int) -> list[Entry]:
    """Return a participant's log, oldest first. An edit that was moved has the time at which it was first made."""
    in_log, values = f"participant = :participant AND {IN_LOG}", {"participant": participant, "as_of": folder.as_of}
    with folder.reading() as db:
        edits = db.execute(f"{_EDITS} WHERE {in_log} ORDER BY made_seq, seq", values).fetchall()
        marks = db.execute(
            f"SELECT m.* FROM edits e JOIN marks m ON m.edit = e.seq WHERE {in_log} ORDER BY m.rowid", values
        )
        return _entries(folder, edits, marks)


def read_between(folder: Folder, participant: int, start: int, end: int) -> list[Entry]:
    """Return the marks that touch an interval with their edits, all edits of places, and those that target either."""
    touching = """FROM edits e JOIN marks m ON m.edit = e.seq
                  WHERE participant = :participant AND m.end >= :start AND m.start <= :end"""
    values = {"participant": participant, "start": start, "end": end, "as_of": folder.as_of}
    with folder.reading() as db:
        edits = db.execute(
            f"""{_EDITS} WHERE participant = :participant AND {IN_LOG}
                AND coalesce(e.target, e.id) IN (SELECT e.id {touching} UNION SELECT id FROM edits
                                                 WHERE participant = :participant AND places IS NOT NULL)
                ORDER BY made_seq, seq""",
            values,
        ).fetchall()
        marks = db.execute(f"SELECT m.* {touching} AND {IN_LOG} ORDER BY m.rowid", values)
        return _entries(folder, edits, marks)


def _entries(folder: Folder, edits: list[sqlite3.Row], marks: Iterable[sqlite3.Row]) -> list[Entry]:
    """Return the edits with their marks, in which each mode has its current name."""
    modes = settings.read(folder, Modes)
    label_name, name_of = cache(modes.label_name), cache(modes.name_of)
    by_edit: dict[int, list[Mark]] = {row["seq"]: [] for row in edits}
    for seq, kind, start, end, value, shown, mode_id in marks:
        name = label_name(value, mode_id) if kind == "label" else value
        by_edit[seq].append(Mark(kind, start, end, name, name_of(shown), "" if name == value else value))
    return [_entry(row, by_edit[row["seq"]]) for row in edits]


def _entry(row: sqlite3.Row, marks: list[Mark]) -> Entry:
    how = Circumstances(row["review_order"], bool(row["blind"]), bool(row["present"]), bool(row["ruling"]))
    edit = Edit(row["id"], row["action"], row["source"], tuple(marks), row["target"], how, _places(row["places"]))
    return Entry(edit, row["made_seq"], row["author"], row["role"], row["made_at"])


def _places(stored: str | None) -> tuple[Place, ...]:
    return () if stored is None else _PLACES.validate_json(stored)


def last_edits(folder: Folder) -> dict[int, int]:
    """Return the sequence number of each participant's last edit."""
    rows = folder.rows("SELECT participant, max(seq) FROM edits WHERE at <= :as_of GROUP BY participant")
    return {row[0]: row[1] for row in rows}


def last_edit(folder: Folder, participant: int) -> int | None:
    """Return the sequence number of one participant's last edit, or None if they have none."""
    query = "SELECT max(seq) FROM edits WHERE participant = :participant AND at <= :as_of"
    last: int | None = folder.rows(query, participant=participant)[0][0]
    return last
