"""Erasing a participant's ID from the texts that outlast them, such as the names of shared files and backups."""

import json
import re
import sqlite3
import unicodedata

_FILE_NAMES = {"backups": "path", "stop_sources": "name", "zone_sources": "name", "label_imports": "name"}
"""The columns, by table, that hold the name of a file of the user's."""
_DISTINCTIVE_LENGTH = 3


def redact_file_name(text: str, participant: str) -> str:
    """Return a file's name or path with an ellipsis for each mention of an ID.

    An ID counts within a word too, as in backupS02, unless it is very short or continues a number, as in S021.
    """
    if len(participant) < _DISTINCTIVE_LENGTH:
        return _redact_word(text, participant)
    before = r"(?<!\d)" if participant[0].isdigit() else ""
    after = r"(?!\d)" if participant[-1].isdigit() else ""
    return _redact(text, before, participant, after)


def _redact_word(text: str, participant: str) -> str:
    return _redact(text, r"(?<![^\W_])", participant, r"(?![^\W_])")


def _redact(text: str, before: str, participant: str, after: str) -> str:
    forms = "|".join(re.escape(unicodedata.normalize(form, participant)) for form in ("NFC", "NFD"))
    return re.sub(f"{before}(?:{forms}){after}", "…", text, flags=re.IGNORECASE)


def erase_mentions(db: sqlite3.Connection, key: int, participant: str) -> None:
    """Redact an ID in the names of files, and in the recordings that came from or repeat the participant's files."""
    db.create_function("redact", 1, lambda name: redact_file_name(name, participant))
    db.create_function("redact_word", 1, lambda text: text and _redact_word(text, participant))
    for table, column in _FILE_NAMES.items():
        db.execute(f"UPDATE {table} SET {column} = redact({column})")
    for row in db.execute(
        """WITH own AS (SELECT name, digest FROM recordings
                        WHERE filed_as = :key OR key IN (SELECT recording FROM ownerships WHERE participant = :key))
           SELECT key, report FROM recordings
           WHERE name IN (SELECT name FROM own) OR digest IN (SELECT digest FROM own)""",
        {"key": key},
    ).fetchall():
        report = json.loads(row["report"])
        report["warnings"] = [text for text in report.get("warnings", []) if _redact_word(text, participant) == text]
        db.execute(
            "UPDATE recordings SET name = redact(name), device = redact_word(device), report = ? WHERE key = ?",
            (json.dumps(report), row["key"]),
        )
