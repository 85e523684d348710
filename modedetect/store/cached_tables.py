"""Cached tables, each stored with the cache key of the inputs that it was computed from."""

from collections.abc import Collection, Mapping

import pandas as pd

from modedetect.intervals import FOREVER
from modedetect.store.folder import Folder
from modedetect.store.tables import from_bytes, to_bytes

WHOLE_STUDY = 0
Tables = Mapping[str, pd.DataFrame]


def _stored_name(folder: Folder, name: str) -> str:
    """Results as of an earlier time get a name of their own, so that they do not replace the current ones."""
    return name if folder.as_of == FOREVER else f"{name} (past)"


def write(folder: Folder, name: str, participant: int, cache_key: str, tables: Tables) -> None:
    """Replace a participant's result of that name. Nothing is stored if it is about someone who withdrew."""
    stored_name = _stored_name(folder, name)
    rows = [(stored_name, participant, part, cache_key, to_bytes(table)) for part, table in tables.items()]
    with folder.derived(write=True) as db:
        # Checked under the write lock, so that work begun before a withdrawal leaves nothing after it.
        if not _nobody_withdrew(folder, participant, tables):
            return
        db.execute("DELETE FROM results WHERE name = ? AND participant = ?", (stored_name, participant))
        db.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?)", rows)


def _nobody_withdrew(folder: Folder, participant: int, tables: Tables) -> bool:
    if participant != WHOLE_STUDY:
        return bool(folder.rows("SELECT 1 FROM participants WHERE key = :key", key=participant))
    named = {id for table in tables.values() if "participant" in table for id in table["participant"].dropna().unique()}
    return {id for id in named if isinstance(id, str)} <= {
        row["id"] for row in folder.rows("SELECT id FROM participants")
    }


def read_keys(folder: Folder, name: str) -> dict[int, str]:
    """Return the cache key of each participant's stored result."""
    with folder.derived() as db:
        rows = db.execute("SELECT participant, inputs FROM results WHERE name = ?", (_stored_name(folder, name),))
        return {row[0]: row[1] for row in rows}


def read(
    folder: Folder, name: str, participant: int, parts: Collection[str] = ()
) -> tuple[str | None, dict[str, pd.DataFrame]]:
    """Return the cache key and the tables (all, or those named) of one result."""
    only = f"AND part IN ({','.join('?' * len(parts))})" if parts else ""
    with folder.derived() as db:
        rows = db.execute(
            f"SELECT inputs, part, data FROM results WHERE name = ? AND participant = ? {only} ORDER BY rowid",
            (_stored_name(folder, name), participant, *parts),
        ).fetchall()
    return rows[0]["inputs"] if rows else None, {row["part"]: from_bytes(row["data"]) for row in rows}


def read_current(folder: Folder, name: str, cache_keys: Mapping[int, str]) -> dict[int, pd.DataFrame]:
    """Return the single table of each participant whose stored result has the wanted cache key."""
    query = "SELECT data FROM results WHERE name = ? AND participant = ? AND inputs = ?"
    with folder.derived() as db:
        rows = {
            key: db.execute(query, (_stored_name(folder, name), key, cache_keys[key])).fetchone() for key in cache_keys
        }
    return {key: from_bytes(row["data"]) for key, row in rows.items() if row}
