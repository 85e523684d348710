"""Moving an edit without changing the log: copies are appended, and an edit that has a copy no longer counts."""

import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from modedetect.store.folder import Folder
from modedetect.timeline.edits import RETIRE

Origin = Literal["diary", "mode_column", "geolife"]
"""The kind of file that imported labels came from."""

NOT_REPLACED = "NOT EXISTS (SELECT 1 FROM edits copy WHERE copy.parent = e.seq AND copy.at <= :as_of)"
IN_LOG = f"e.at <= :as_of AND NOT e.set_aside AND {NOT_REPLACED}"
"""SQL for whether the edit `e` is in its participant's log at the time `:as_of`."""


class StoredMark(NamedTuple):
    key: int
    kind: str
    start: int
    end: int


class StoredEdit(NamedTuple):
    """An edit with what is needed to tell which fixes it is about."""

    seq: int
    id: str
    is_import: bool
    stored_at: float
    """For a copy, this is the time of the move."""
    origin: Origin | None
    file_name: str
    recording: int | None
    set_aside: bool
    in_force: bool
    """False if it was undone or retired."""
    marks: list[StoredMark]


def read_movable(db: sqlite3.Connection, participant: int) -> list[StoredEdit]:
    """Return a participant's edits that have marks and no copy: also those undone, retired or set aside."""
    current = "e.participant = :participant AND NOT EXISTS (SELECT 1 FROM edits copy WHERE copy.parent = e.seq)"
    values, marks = {"participant": participant, "retire": RETIRE}, defaultdict(list)
    query = f"SELECT e.seq, m.rowid, m.kind, m.start, m.end FROM edits e JOIN marks m ON m.edit = e.seq WHERE {current}"
    for seq, *mark in db.execute(f"{query} ORDER BY m.rowid", values):
        marks[seq].append(StoredMark(*mark))
    rows = db.execute(
        f"""SELECT e.seq, e.id, e.action = 'import', e.at, e.origin, coalesce(i.name, ''), e.recording, e.set_aside,
                   coalesce((SELECT action FROM edits WHERE participant = e.participant AND target = e.id
                             ORDER BY action = :retire DESC, seq DESC LIMIT 1), 'redo') = 'redo'
            FROM edits e LEFT JOIN label_imports i ON i.key = e.label_import WHERE {current} ORDER BY e.seq""",
        values,
    )
    return [StoredEdit._make([*row, marks[row[0]]]) for row in rows if row[0] in marks]


def participants_with_set_aside(folder: Folder) -> list[int]:
    """Return the keys of the participants who have edits set aside, other than those of mode columns."""
    rows = folder.rows(f"""SELECT DISTINCT participant FROM edits e
        WHERE set_aside AND target IS NULL AND origin IS NOT 'mode_column' AND {NOT_REPLACED}""")
    return [row[0] for row in rows]


def copy_edit(
    db: sqlite3.Connection,
    seq: int,
    participant: int,
    marks: Iterable[StoredMark],
    recording: int | None,
    now: float,
    set_aside: bool = False,
) -> None:
    """Append a copy of an edit to a participant's log, with some of its marks at new times.

    The edits that undo, redo or retire it are copied too, so that the copy has the same history.
    """
    edit = db.execute("SELECT * FROM edits WHERE seq = ?", (seq,)).fetchone()
    query = "SELECT * FROM edits WHERE participant = ? AND target = ? ORDER BY seq"
    history = db.execute(query, (edit["participant"], edit["id"])).fetchall()
    id, place = secrets.token_hex(16), {"participant": participant, "at": now, "set_aside": set_aside}
    copy = _append_copy(db, edit, id=id, recording=recording, **place)
    for later in history:
        _append_copy(db, later, id=secrets.token_hex(16), target=id, **place)
    for mark in marks:
        stored = db.execute("SELECT * FROM marks WHERE rowid = ?", (mark.key,)).fetchone()
        _insert(db, "marks", {**stored, "edit": copy, "start": int(mark.start), "end": int(mark.end)})


def _append_copy(db: sqlite3.Connection, edit: sqlite3.Row, **changes: object) -> int | None:
    ancestry = {
        "parent": edit["seq"],
        "original_at": edit["original_at"] or edit["at"],
        "original_seq": edit["original_seq"] or edit["seq"],
    }
    return _insert(db, "edits", {**edit, "seq": None, **ancestry, **changes})


def _insert(db: sqlite3.Connection, table: str, row: Mapping[str, object]) -> int | None:
    columns, values = ", ".join(row), ", ".join("?" * len(row))
    return db.execute(f"INSERT INTO {table} ({columns}) VALUES ({values})", list(row.values())).lastrowid


def erase_originals(db: sqlite3.Connection, participant: int) -> None:
    """Delete the edits that a participant's were copied from, which hold the same labels and notes."""
    db.execute(
        """WITH RECURSIVE originals(seq) AS (
               SELECT parent FROM edits WHERE participant = ?
               UNION SELECT parent FROM edits JOIN originals USING (seq))
           DELETE FROM edits WHERE seq IN originals""",
        (participant,),
    )
