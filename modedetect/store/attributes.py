"""The researcher's table of participants, with its history."""

import time
from collections import defaultdict
from collections.abc import Mapping

from modedetect.store.folder import IN_STUDY, Folder


def read(folder: Folder) -> dict[int, dict[str, str]]:
    """Return the row of each participant who has one, by key: its values by the name of their column."""
    rows: dict[int, dict[str, str]] = defaultdict(dict)
    for participant, name, value in folder.rows(
        f"SELECT participant, name, value FROM attributes WHERE {IN_STUDY} ORDER BY key"
    ):
        rows[participant][name] = value
    return dict(rows)


def replace(folder: Folder, rows: Mapping[int, Mapping[str, str]]) -> None:
    """Store these rows, by participant's key, in place of the whole table."""
    with folder.writing() as db:
        now = time.time()
        db.execute("UPDATE attributes SET removed_at = ? WHERE removed_at IS NULL", (now,))
        db.executemany(
            "INSERT INTO attributes (participant, name, value, at) VALUES (?, ?, ?, ?)",
            [(participant, name, value, now) for participant, row in rows.items() for name, value in row.items()],
        )
