"""Checking a study's files for damage."""

import hashlib
import sqlite3
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from modedetect.errors import Refusal
from modedetect.progress import Progress
from modedetect.store.database import DERIVED_DB, STUDY_DB
from modedetect.store.fix_files import iter_blocks
from modedetect.store.folder import FIXES_DIR, Folder


def find_faults(folder: Folder, progress: Progress) -> Iterator[str]:
    """Read everything that the study stores, and yield a message for each fault."""
    with folder.derived() as db:
        if db.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            yield f"{DERIVED_DB} is damaged. Delete it: it is rebuilt."
    with folder.reading() as db:
        yield from find_data_faults(db, folder.path, progress)


def find_data_faults(db: sqlite3.Connection, root: Path, progress: Progress) -> Iterator[str]:
    """Yield the faults of all that a backup holds: a study's database, and the files below `root` that it names."""
    yield from (f"{STUDY_DB}: {row[0]}" for row in db.execute("PRAGMA integrity_check") if row[0] != "ok")
    for table in {row[0] for row in db.execute("PRAGMA foreign_key_check")}:
        yield f"{STUDY_DB}: rows of {table} refer to something that is not there."
    for key, digest, data in db.execute("SELECT key, digest, data FROM models WHERE data IS NOT NULL"):
        if hashlib.sha256(data).hexdigest() != digest:
            yield f"Model {key} is damaged. Restore a backup."
    for name, digest, *tables in db.execute("SELECT name, digest, stops, lines, calls FROM stop_sources"):
        if hashlib.sha256(b"".join(tables)).hexdigest() != digest:
            yield f"The stops from {name} are damaged. Restore a backup."
    cells = db.execute("SELECT name, c.digest, data FROM street_cells c JOIN stop_sources ON key = source")
    for name in {name for name, digest, data in cells if hashlib.sha256(data).hexdigest() != digest}:
        yield f"The streets from {name} are damaged. Restore a backup."
    for name, digest, data in db.execute("SELECT name, digest, zones FROM zone_sources"):
        if hashlib.sha256(data).hexdigest() != digest:
            yield f"The zones from {name} are damaged. Restore a backup."
    yield from _fix_file_faults(db, root / FIXES_DIR, progress)


def _fix_file_faults(db: sqlite3.Connection, fixes_dir: Path, progress: Progress) -> Iterator[str]:
    rows = db.execute(
        "SELECT fix_file, row_group, first, last, count FROM blocks ORDER BY fix_file, row_group"
    ).fetchall()
    files = {name: list(blocks) for name, blocks in groupby(rows, key=lambda row: row["fix_file"])}
    for number, (name, blocks) in enumerate(files.items()):
        progress(number / len(files), "Reading every fix")
        try:
            stored = iter_blocks(fixes_dir, name, [block["row_group"] for block in blocks])
            if [(t[0], t[-1], len(t)) for t, *_ in stored] != [block[2:] for block in blocks]:
                yield f"The study's file {FIXES_DIR}/{name} does not hold what its index says. Restore a backup."
        except Refusal as fault:
            yield str(fault)
