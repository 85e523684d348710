"""The edits that imports made, and that have not been retired."""

import sqlite3
from typing import Any

import pandas as pd

from modedetect.store.folder import Folder
from modedetect.timeline.edits import RETIRE

STANDING = f"""e.at <= :as_of AND e.target IS NULL AND (e.participant, e.id) NOT IN
               (SELECT participant, target FROM edits WHERE action = '{RETIRE}' AND at <= :as_of)"""
_IMPORTS = f"""edits e JOIN marks m ON m.edit = e.seq JOIN participants p ON p.key = e.participant
               WHERE e.action = 'import' AND {STANDING}"""


def listed(folder: Folder) -> pd.DataFrame:
    rows = folder.rows(f"SELECT e.id, p.id, count(*), min(m.start), max(m.end), e.at FROM {_IMPORTS} GROUP BY e.seq")
    return pd.DataFrame(map(tuple, rows), columns=["edit", "participant", "labels", "start", "end", "at"])


def wordings(folder: Folder) -> dict[str, int]:
    """How many imported labels have each wording, the commonest first."""
    rows = folder.rows(f"SELECT m.value, count(*) FROM {_IMPORTS} GROUP BY 1 ORDER BY 2 DESC, 1")
    return {row[0]: row[1] for row in rows}


def is_standing(db: sqlite3.Connection, participant: int, edit: str, heirs: str) -> bool:
    """Whether an edit stands, as itself or as an heir: one whose ID starts with `heirs`."""
    values: dict[str, Any] = {"as_of": float("inf"), "participant": participant, "edit": edit, "heirs": heirs}
    query = f"""SELECT 1 FROM edits e WHERE {STANDING}
                AND ((e.participant = :participant AND e.id = :edit) OR substr(e.id, 1, length(:heirs)) = :heirs)"""
    return db.execute(query, values).fetchone() is not None
