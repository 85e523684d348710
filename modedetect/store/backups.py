"""Writing a study to one zip file, and restoring it from one."""

import re
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from modedetect.errors import Refusal
from modedetect.files import atomic_write
from modedetect.progress import Progress
from modedetect.store.folder import STUDY_DB, Folder, connect, is_vacant, open_folder

_MEMBER = re.compile(rf"{re.escape(STUDY_DB)}|fixes/[0-9a-f]{{32}}\.parquet")


def write(folder: Folder, out: Path, progress: Progress) -> None:
    """Write the study to a zip file. The caller holds the data lock, so fix files stay in place; edits may go on."""
    scratch = folder.scratch()
    try:
        with atomic_write(out) as draft:
            draft.touch(mode=0o600)
            with connect(folder.path / STUDY_DB) as db, closing(sqlite3.connect(scratch / STUDY_DB)) as copy:
                db.backup(copy)
                _record(copy, out)
                fixes_dir = [pack for (pack,) in copy.execute("SELECT DISTINCT pack FROM blocks")]
                copy.commit()
            with zipfile.ZipFile(draft, "w") as archive:
                archive.write(scratch / STUDY_DB, STUDY_DB, zipfile.ZIP_DEFLATED, 1)
                for number, pack in enumerate(fixes_dir):
                    progress(number / len(fixes_dir), "Copying fixes")
                    archive.write(folder.fixes_dir / pack, f"fixes/{pack}")
            with folder.writing() as db:  # Before the file appears, so that no backup goes unlisted.
                _record(db, out)
    finally:
        shutil.rmtree(scratch)


def _record(db: sqlite3.Connection, out: Path) -> None:
    db.execute(
        "INSERT INTO backups (path, at, last_participant) SELECT ?, ?, coalesce(max(key), 0) FROM participants",
        (str(out.resolve()), time.time()),
    )


def containing_participant(folder: Folder, participant: int) -> list[tuple[str, float]]:
    """Return the path and time of each backup that contains the participant.

    Participants' keys only grow, so a backup contains everyone up to its highest key.
    """
    rows = folder.rows("SELECT path, at FROM backups WHERE last_participant >= :key ORDER BY at", key=participant)
    return [(row["path"], row["at"]) for row in rows]


def restore(backup: Path, path: Path) -> None:
    """Unpack a backup beside `path`, and move it there once it is complete."""
    if not is_vacant(path):
        raise Refusal(f"{path} is not empty. Restore into a new folder, so that nothing is overwritten.")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".restoring-") as temporary:
        draft = Path(temporary, backup.name)
        try:
            with zipfile.ZipFile(backup) as archive:
                names = archive.namelist()
                if STUDY_DB not in names or not all(_MEMBER.fullmatch(name) for name in names):
                    raise Refusal(f"{backup} is not a backup of a study.")
                if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(temporary).free:
                    raise Refusal(f"{backup} unpacks to more than the free space on this disk.")
                archive.extractall(draft)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise Refusal(f"{backup} is damaged, or is not a backup of a study.") from error
        open_folder(draft, create=False)
        path.mkdir(mode=0o700, exist_ok=True)
        for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == STUDY_DB):
            entry.replace(path / entry.name)
