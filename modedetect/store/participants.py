"""The table of participants' IDs. Every other table refers to a participant by an integer key."""

import sqlite3

from modedetect.store.folder import IN_STUDY, Folder
from modedetect.store.imported_labels import STANDING

_NOT_WITHDRAWING = "NOT EXISTS (SELECT 1 FROM withdrawals WHERE pending = p.key)"


def find_or_add(db: sqlite3.Connection, participant: str) -> int:
    """Return the participant's key, adding the participant if they are new."""
    row = db.execute("SELECT key FROM participants WHERE id = ?", (participant,)).fetchone()
    row = row or db.execute("INSERT INTO participants (id) VALUES (?) RETURNING key", (participant,)).fetchone()
    return int(row["key"])


def add(folder: Folder, participant: str) -> int:
    with folder.writing() as db:
        return find_or_add(db, participant)


def find(folder: Folder, participant: str) -> int | None:
    """Return the participant's key, or None if they are unknown or withdrawing."""
    rows = folder.rows(f"SELECT key FROM participants p WHERE id = :id AND {_NOT_WITHDRAWING}", id=participant)
    return rows[0]["key"] if rows else None


def spellings(folder: Folder, text: str) -> list[str]:
    """Return the ID that is this text, or else those that differ from it only in letter case."""
    if find(folder, text) is not None:
        return [text]
    return sorted(id for id in ids(folder).values() if id.casefold() == text.casefold())


def ids(folder: Folder) -> dict[int, str]:
    """Return every participant's ID by key, including those who have no data yet."""
    return {row["key"]: row["id"] for row in folder.rows(f"SELECT * FROM participants p WHERE {_NOT_WITHDRAWING}")}


def enrolled(folder: Folder) -> dict[str, int]:
    """Return the keys, by ID, of the participants who have fixes, edits or a link and are not withdrawing."""
    rows = folder.rows(
        f"""SELECT id, key FROM participants p WHERE (
               EXISTS (SELECT 1 FROM ownerships WHERE participant = p.key AND {IN_STUDY})
               OR EXISTS (SELECT 1 FROM edits e WHERE e.participant = p.key AND {STANDING})
               OR EXISTS (SELECT 1 FROM links WHERE participant = p.key AND at <= :as_of)
           ) AND {_NOT_WITHDRAWING} ORDER BY id"""
    )
    return {row["id"]: row["key"] for row in rows}
