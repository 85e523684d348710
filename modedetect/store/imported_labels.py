"""The edits that imports made and that have not been retired, and the files that they came from."""

import sqlite3

import pandas as pd

from modedetect.intervals import FOREVER
from modedetect.store.folder import Folder
from modedetect.timeline.edits import HEIR, RETIRE

STANDING = f"""e.at <= :as_of AND e.target IS NULL AND NOT EXISTS (SELECT 1 FROM edits r
    WHERE r.action = '{RETIRE}' AND r.participant = e.participant AND r.target = e.id AND r.at <= :as_of)"""
_IMPORTS = f"edits e JOIN marks m ON m.edit = e.seq WHERE e.action = 'import' AND {STANDING}"


def note_source(db: sqlite3.Connection, participant: int, edit: str, name: str, digest: str) -> None:
    db.execute("INSERT OR REPLACE INTO label_sources VALUES (?, ?, ?, ?)", (participant, edit, name, digest))


def list_rows(folder: Folder) -> pd.DataFrame:
    """An edit that was moved has the source of the participant whom it came from."""
    rows = folder.rows(
        f"""SELECT e.id, p.id, labels, start, end, at, coalesce(s.name, ''), coalesce(s.digest, '')
            FROM (SELECT e.*, count(*) AS labels, min(m.start) AS start, max(m.end) AS end,
                         substr(e.id, 1, instr(e.id || :heir, :heir) - 1) AS first_id FROM {_IMPORTS} GROUP BY e.seq) e
            JOIN participants p ON p.key = e.participant
            LEFT JOIN label_sources s ON s.rowid = coalesce(
                (SELECT rowid FROM label_sources WHERE edit = first_id AND participant = e.participant),
                (SELECT rowid FROM label_sources WHERE edit = first_id))
            ORDER BY e.seq""",
        heir=HEIR,
    )
    columns = ["edit", "participant", "labels", "start", "end", "at", "name", "digest"]
    return pd.DataFrame(map(tuple, rows), columns=columns)


def count_wordings(folder: Folder) -> dict[str, int]:
    """How many imported labels have each wording, the commonest first."""
    rows = folder.rows(f"SELECT m.value, count(*) FROM {_IMPORTS} GROUP BY 1 ORDER BY 2 DESC, 1")
    return {row[0]: row[1] for row in rows}


def is_standing(db: sqlite3.Connection, participant: int, edit: str, heirs: str) -> bool:
    """Whether an edit stands, as itself or as an heir: one whose ID starts with `heirs`."""
    values = {"as_of": FOREVER, "participant": participant, "edit": edit, "heirs": heirs}
    ways = "e.participant = :participant AND e.id = :edit", "substr(e.id, 1, length(:heirs)) = :heirs"
    return any(db.execute(f"SELECT 1 FROM edits e WHERE {way} AND {STANDING}", values).fetchone() for way in ways)
