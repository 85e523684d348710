"""Backing a study up, restoring it, and verifying it."""

from pathlib import Path

from modedetect.errors import Refusal
from modedetect.progress import Progress, silent
from modedetect.store import backups, integrity
from modedetect.study.access import Study, open_study, require_owner
from modedetect.study.locking import data_lock


def backup(study: Study, out: str | Path, progress: Progress = silent) -> None:
    """Write the whole study to one file. People can go on reviewing meanwhile."""
    require_owner(study)
    if Path(out).resolve().is_relative_to(study.folder.path):
        raise Refusal(f"{out} is inside the study. Put the backup elsewhere, best on another disk.")
    with data_lock(study, progress):
        backups.write(study.folder, Path(out), progress)


def restore(file: str | Path, path: str | Path) -> Study:
    """Make a study from a backup, in a new or empty folder."""
    backups.restore(Path(file), Path(path))
    return open_study(path)


def check(study: Study, progress: Progress = silent) -> list[str]:
    """Read everything that the study stores, and return what is wrong with it."""
    require_owner(study)
    with data_lock(study, progress):
        return list(integrity.find_faults(study.folder, progress))
