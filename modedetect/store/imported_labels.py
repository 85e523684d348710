"""The edits that imports made and that are in force, and the files that they came from."""

import sqlite3
from typing import NamedTuple

import pandas as pd

from modedetect.intervals import FOREVER
from modedetect.store.edit_copies import IN_LOG, NOT_REPLACED, Origin
from modedetect.store.folder import Folder
from modedetect.timeline.edits import RETIRE

_NOT_RETIRED = f"""NOT EXISTS (SELECT 1 FROM edits r
    WHERE r.action = '{RETIRE}' AND r.participant = e.participant AND r.target = e.id AND r.at <= :as_of)"""
STANDING = f"e.target IS NULL AND {IN_LOG} AND {_NOT_RETIRED}"
"""SQL for whether the edit `e` says something itself, is in the log at the time `:as_of`, and is not retired."""
_IMPORTS = f"edits e JOIN marks m ON m.edit = e.seq WHERE e.action = 'import' AND m.kind = 'label' AND {STANDING}"


class LabelSource(NamedTuple):
    """The file that labels come from."""

    origin: Origin
    name: str
    digest: str = ""
    """Of a diary's bytes."""


def is_imported(db: sqlite3.Connection, participant: int, content: str, source: LabelSource) -> bool:
    """Return whether labels were imported for a participant before and still stand, there or where they were moved.

    GeoLife's labels also count while they are set aside, since they return with their traces.
    """
    query = f"""SELECT 1 FROM label_imports i JOIN edits e ON e.label_import = i.key
                WHERE i.participant = :participant AND i.content = :content AND e.origin = :origin
                AND (i.name = :name OR e.origin != 'mode_column') AND (NOT e.set_aside OR e.origin = 'geolife')
                AND {NOT_REPLACED} AND {_NOT_RETIRED}"""
    values = {"as_of": FOREVER, "participant": participant, "content": content, **source._asdict()}
    return db.execute(query, values).fetchone() is not None


def record_source(
    db: sqlite3.Connection, participant: int, edit: str, content: str, source: LabelSource, recording: int | None
) -> None:
    """Record where an edit that was appended in this transaction came from."""
    insert = "INSERT INTO label_imports (participant, content, name, digest) VALUES (?, ?, ?, ?)"
    key = db.execute(insert, (participant, content, source.name, source.digest)).lastrowid
    db.execute(
        "UPDATE edits SET origin = ?, label_import = ?, recording = ? WHERE participant = ? AND id = ?",
        (source.origin, key, recording, participant, edit),
    )


def rename_source(db: sqlite3.Connection, content: str, old_digest: str, new: LabelSource) -> None:
    """Record that labels which an edited diary left as they were are now that file's."""
    update = "UPDATE label_imports SET name = ?, digest = ? WHERE content = ? AND digest = ?"
    db.execute(update, (new.name, new.digest, content, old_digest))


def list_rows(folder: Folder) -> pd.DataFrame:
    """Return a row for each import and each participant who now has labels of it, oldest first."""
    rows = folder.rows(
        f"""SELECT group_concat(e.id, ' '), p.id, sum(labels), min(start), max(end), min(coalesce(original_at, at)),
                   coalesce(origin, ''), coalesce(i.name, ''), coalesce(i.digest, ''), coalesce(i.content, '')
            FROM (SELECT e.*, count(*) AS labels, min(m.start) AS start, max(m.end) AS end
                  FROM {_IMPORTS} GROUP BY e.seq) e
            JOIN participants p ON p.key = e.participant LEFT JOIN label_imports i ON i.key = e.label_import
            GROUP BY e.participant, coalesce(e.label_import, -e.seq) ORDER BY min(coalesce(original_seq, seq)), p.id"""
    )
    columns = ["edits", "participant", "labels", "start", "end", "at", "origin", "name", "digest", "content"]
    return pd.DataFrame([(ids.split(), *rest) for ids, *rest in rows], columns=columns)


def count_wordings(folder: Folder) -> dict[str, int]:
    """Count the imported labels by their wording, the commonest first."""
    rows = folder.rows(f"SELECT m.value, count(*) FROM {_IMPORTS} GROUP BY 1 ORDER BY 2 DESC, 1")
    return {row[0]: row[1] for row in rows}
