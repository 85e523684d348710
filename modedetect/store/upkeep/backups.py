"""Writing a study to one zip file, and restoring it from one."""

import re
import shutil
import sqlite3
import time
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path

from modedetect.errors import Refusal, Unavailable
from modedetect.files import atomic_write, draft_folder, remove_drafts
from modedetect.progress import Progress, progress_part
from modedetect.store.database import STUDY_DB, Damaged, connect
from modedetect.store.fix_files import FIX_FILE_NAME
from modedetect.store.folder import FIXES_DIR, Folder, check_version, is_vacant, open_folder
from modedetect.store.migrations import MIGRATIONS, migrate
from modedetect.store.upkeep.integrity import find_data_faults
from modedetect.store.upkeep.outputs import is_backup, refuse_study_file, tracking_drafts

_MEMBER = re.compile(rf"{re.escape(STUDY_DB)}|{FIXES_DIR}/{FIX_FILE_NAME}")
_ZIP_ERRORS = zipfile.BadZipFile, zlib.error, EOFError


def write(folder: Folder, out: Path, progress: Progress) -> bool:
    """Verify the study and write it to a zip file. Return whether the study could add it to its list of backups.

    All work is done beside `out`, so the study's own disk may be full or read-only. Edits may go on meanwhile.
    """
    if out.resolve().is_relative_to(folder.path):
        raise Refusal(f"{out} is inside the study. Put the backup elsewhere, best on another disk.")
    refuse_study_file(out)
    with tracking_drafts(folder, out), atomic_write(out) as draft, draft_folder(out) as work:
        try:
            _copy_database(folder.path / STUDY_DB, work / STUDY_DB)
            with connect(work / STUDY_DB) as db:
                check_version(db, folder.path)
                migrate(db, MIGRATIONS)
                _refuse_other_file(out, _read_uid(db), work)
                faults = list(find_data_faults(db, folder.path, progress_part(progress, 0, 0.5)))
                members = _data_files(db)
                _record(db, out)
        except Damaged as damage:
            faults = [str(Damaged(folder.path / STUDY_DB, damage.args[1]))]
        if faults:
            raise Refusal("\n".join([*faults, f"The study is damaged, so {out} was not written."]))
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
            archive.write(work / STUDY_DB, STUDY_DB, zipfile.ZIP_DEFLATED, 1)
            for number, member in enumerate(members):
                progress(0.5 + 0.5 * number / len(members), "Copying fixes")
                archive.write(folder.path / member, member)
        try:
            with folder.writing() as db:  # Before the file appears, so that a kill leaves no backup unlisted.
                _record(db, out)
        except Unavailable:
            return False
    return True


def _data_files(db: sqlite3.Connection) -> list[str]:
    """Return the files that the database names, relative to the study's folder."""
    return [f"{FIXES_DIR}/{name}" for (name,) in db.execute("SELECT DISTINCT fix_file FROM blocks")]


def _copy_database(source: Path, copy: Path) -> None:
    try:
        with connect(source) as db, closing(sqlite3.connect(copy)) as target:
            db.backup(target)
    except Damaged:
        raise
    except Unavailable:
        # Even to read, SQLite must write beside a database. If it cannot, nobody is changing these files either.
        shutil.copyfile(source, copy)
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{source}-wal", f"{copy}-wal")


def _read_uid(db: sqlite3.Connection) -> str:
    return str(db.execute("SELECT uid FROM study").fetchone()[0])


def _refuse_other_file(out: Path, uid: str, work: Path) -> None:
    """Refuse to replace anything but an earlier backup of the same study, or one that cannot be restored."""
    if not out.exists() or not out.stat().st_size:
        return
    if not is_backup(out):
        raise Refusal(f"{out} exists, and is not a backup. Name another file, or delete that one first.")
    try:
        with zipfile.ZipFile(out) as archive, connect(Path(archive.extract(STUDY_DB, work / "earlier"))) as db:
            is_same_study = _read_uid(db) == uid
    except (*_ZIP_ERRORS, Damaged, sqlite3.DatabaseError):
        return
    if not is_same_study:
        raise Refusal(f"{out} is a backup of another study. Name another file, or delete that one first.")


def _record(db: sqlite3.Connection, out: Path) -> None:
    db.execute(
        "INSERT INTO backups (path, at, last_participant) SELECT ?, ?, coalesce(max(key), 0) FROM participants",
        (str(out.resolve()), time.time()),
    )


def containing_participant(folder: Folder, participant: int) -> list[tuple[str, float]]:
    """Return the path and time of each backup that contains the participant.

    Participants' keys only grow, so a backup contains everyone up to its highest key.
    """
    rows = folder.rows(
        "SELECT path, max(at) FROM backups WHERE last_participant >= :key GROUP BY path ORDER BY 2", key=participant
    )
    return [(path, at) for path, at in rows]


def restore(backup: Path, path: Path) -> None:
    """Unpack a backup beside `path`, and move it there once it is complete."""
    if not is_vacant(path):
        raise Refusal(f"{path} is not empty. Restore into a new folder, so that nothing is overwritten.")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    remove_drafts(path)
    with draft_folder(path) as draft:
        try:
            _unpack(backup, draft)
            open_folder(draft, create=False).require_usable()
        except (*_ZIP_ERRORS, Damaged) as error:
            raise Refusal(f"{backup} is damaged, or is not a backup of a study.") from error
        except Refusal as refusal:
            raise Refusal(str(refusal).replace(str(draft), str(backup))) from refusal
        if not path.exists():
            draft.replace(path)
            return
        for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == STUDY_DB):
            if not (path / entry.name).exists():
                entry.replace(path / entry.name)


def _unpack(backup: Path, path: Path) -> None:
    with zipfile.ZipFile(backup) as archive:
        names = archive.namelist()
        if STUDY_DB not in names or not all(_MEMBER.fullmatch(name) for name in names):
            raise Refusal(f"{backup} is not a backup of a study.")
        if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(path).free:
            raise Refusal(f"{backup} unpacks to more than the free space on this disk.")
        archive.extractall(path)
