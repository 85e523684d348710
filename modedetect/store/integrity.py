"""Checking a study's files for damage."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator

from modedetect.errors import Refusal
from modedetect.progress import Progress
from modedetect.store import stops
from modedetect.store.fix_files import read_blocks
from modedetect.store.folder import Folder


def find_faults(folder: Folder, progress: Progress) -> Iterator[str]:
    """Read everything that the study stores, and yield a message for each fault."""
    with folder.reading() as db:
        yield from (f"study.sqlite: {row[0]}" for row in db.execute("PRAGMA integrity_check") if row[0] != "ok")
        for table in {row[0] for row in db.execute("PRAGMA foreign_key_check")}:
            yield f"study.sqlite: rows of {table} refer to something that is not there."
        for key, digest, data in db.execute("SELECT key, digest, data FROM models WHERE data IS NOT NULL"):
            if hashlib.sha256(data).hexdigest() != digest:
                yield f"Model {key} is damaged. Train again."
    with folder.derived() as db:
        if db.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            yield "derived.sqlite is damaged. Delete it: it is rebuilt."
    yield from (f"The stops from {name} are damaged. Import them again." for name in stops.damaged_sources(folder))
    blocks = defaultdict(list)
    for pack, *block in folder.rows("SELECT pack, row_group, first, last, count FROM blocks"):
        blocks[pack].append(block)
    for number, pack in enumerate(blocks):
        progress(number / len(blocks), "Reading every fix")
        try:
            for group, *expected in blocks[pack]:
                t = read_blocks(folder.fixes_dir, pack, [group])[0][0]
                if [t[0], t[-1], len(t)] != expected:
                    raise Refusal(f"The study's file fixes/{pack} does not hold what its index says.")
        except Refusal as fault:
            yield str(fault)
