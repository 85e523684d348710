"""Erasing a participant. The request is stored first and each step can be repeated, so it survives a crash."""

import hashlib
import json
import sqlite3
import time
from collections import defaultdict

import numpy as np

from modedetect.errors import Refusal
from modedetect.store import hidden_places, scratch
from modedetect.store.cached_tables import WHOLE_STUDY
from modedetect.store.database import DERIVED_DB, STUDY_DB, connect
from modedetect.store.edit_copies import erase_originals
from modedetect.store.fix_files import delete_unused_fix_files, read_blocks, write_fix_file
from modedetect.store.folder import Folder
from modedetect.store.maps import kept_squares
from modedetect.store.upkeep.mentions import erase_mentions
from modedetect.store.upkeep.outputs import remove_abandoned_drafts

_Pairs = list[tuple[int, int]]


def _hash(folder: Folder, participant: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", participant.casefold().encode(), folder.uid().encode(), 20_000).hex()


def times(folder: Folder) -> list[float]:
    """Return the time of each withdrawal."""
    return [row["at"] for row in folder.rows("SELECT at FROM withdrawals ORDER BY at")]


def has_withdrawn(folder: Folder, participant: str) -> bool:
    hashes = {row["id_hash"] for row in folder.rows("SELECT id_hash FROM withdrawals")}
    return bool(hashes) and _hash(folder, participant) in hashes


def readmit(folder: Folder, participant: str) -> None:
    """Forget that an ID withdrew, so that it can be imported again."""
    with folder.writing() as db:
        db.execute("UPDATE withdrawals SET id_hash = '' WHERE id_hash = ?", (_hash(folder, participant),))


def begin(folder: Folder, key: int, participant: str) -> None:
    """Record the withdrawal, hide the participant, and delete their links, circles and models."""
    with folder.writing() as db:
        db.execute("INSERT INTO withdrawals VALUES (?, ?, ?, 0)", (_hash(folder, participant), time.time(), key))
        db.execute("DELETE FROM links WHERE participant = ?", (key,))
        hidden_places.erase(db, key)
        db.execute(
            "UPDATE models SET data = NULL WHERE key IN (SELECT model FROM fitted_to WHERE participant = ?)", (key,)
        )


def is_unfinished(folder: Folder) -> bool:
    return bool(folder.rows("SELECT 1 FROM withdrawals WHERE NOT scrubbed"))


def finish(folder: Folder) -> None:
    """Complete every withdrawal that was begun. The caller holds the data lock."""
    for key, participant in folder.rows("SELECT key, id FROM withdrawals JOIN participants ON key = pending"):
        _erase_fixes(folder, key)
        with folder.writing() as db:
            _erase_rows(db, key, participant)
    delete_unused_fix_files(folder)
    remove_abandoned_drafts(folder)
    scratch.clear(folder)
    with folder.derived(write=True) as db:
        remaining = json.dumps([row["key"] for row in folder.rows("SELECT key FROM participants")])
        db.execute(
            "DELETE FROM results WHERE participant = ? OR participant NOT IN (SELECT value FROM json_each(?))",
            (WHOLE_STUDY, remaining),
        )
        db.execute("DELETE FROM jobs WHERE state NOT IN ('starting', 'running')")
    for name in (DERIVED_DB, STUDY_DB):
        with connect(folder.path / name) as db:
            db.execute("VACUUM")
            if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()["busy"]:
                raise Refusal("Another program has the study open. Close it: the withdrawal then finishes by itself.")
    with folder.writing() as db:
        db.execute("UPDATE withdrawals SET scrubbed = 1 WHERE pending IS NULL")


def _erase_fixes(folder: Folder, key: int) -> None:
    """Erase every fix that was ever in the participant's trace and is not now in another's."""
    theirs: dict[int, _Pairs] = defaultdict(list)
    others: dict[int, _Pairs] = defaultdict(list)
    for row in folder.rows(
        """SELECT * FROM ownerships WHERE recording IN (SELECT recording FROM ownerships WHERE participant = :key)
           AND (participant = :key OR (participant IS NOT NULL AND removed_at IS NULL))""",
        key=key,
    ):
        (theirs if row["participant"] == key else others)[row["recording"]].append((row["start"], row["end"]))
    by_file = defaultdict(list)
    for block in folder.rows("SELECT * FROM blocks ORDER BY row_group"):
        by_file[block["fix_file"]].append(block)
    for blocks in by_file.values():
        if any(block["recording"] in theirs for block in blocks):
            _rewrite(folder, blocks, theirs, others)


def _within(t: np.ndarray, spans: _Pairs) -> np.ndarray:
    inside = np.zeros(len(t), bool)
    for start, end in spans:
        inside |= (t >= start) & (t < end)
    return inside


def _rewrite(folder: Folder, blocks: list[sqlite3.Row], theirs: dict[int, _Pairs], others: dict[int, _Pairs]) -> None:
    """Replace one fix file by a copy without the fixes in `theirs`, except those that are also in `others`."""
    kept: dict[int, np.ndarray] = {}
    for block in blocks:
        erase, spare = theirs.get(block["recording"], []), others.get(block["recording"], [])
        if spare or not any(start <= block["first"] and block["last"] < end for start, end in erase):
            [fixes] = read_blocks(folder.fixes_dir, block["fix_file"], [block["row_group"]])
            if (keep := ~_within(fixes[0], erase) | _within(fixes[0], spare)).any():
                kept[block["key"]] = fixes[:, keep]
    fix_file = write_fix_file(folder.fixes_dir, kept.values()) if kept else None
    with folder.writing() as db:
        db.executemany(
            "UPDATE blocks SET fix_file = ?, row_group = ?, first = ?, last = ?, count = ? WHERE key = ?",
            [(fix_file, group, f[0, 0], f[0, -1], f.shape[1], key) for group, (key, f) in enumerate(kept.items())],
        )
        db.execute("DELETE FROM blocks WHERE fix_file = ?", (blocks[0]["fix_file"],))


def _erase_rows(db: sqlite3.Connection, key: int, participant: str) -> None:
    erase_mentions(db, key, participant)
    db.execute("DELETE FROM recordings WHERE key NOT IN (SELECT recording FROM blocks)")
    erase_originals(db, key)
    kept_squares.erase(db, key)
    db.execute("DELETE FROM participants WHERE key = ?", (key,))
    db.execute("UPDATE withdrawals SET pending = NULL WHERE pending = ?", (key,))
