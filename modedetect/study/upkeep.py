"""Keeping a study safe: backing it up, restoring it, verifying it, and guarding it against exports."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from modedetect.files import atomic_write
from modedetect.progress import Progress, silent
from modedetect.store.upkeep import backups, integrity, outputs, withdrawal
from modedetect.study.access import UNFINISHED_WITHDRAWAL, Study, open_study, require_owner
from modedetect.study.running.locking import data_lock

_NOT_LISTED = (
    "The study's disk is full or read-only, so the study could not note this backup. A withdrawal will not list it."
)


@contextmanager
def writing_output(study: Study, path: Path, progress: Progress = silent) -> Iterator[None]:
    """Hold the data lock while an export is written to `path`, which may not be part of a study or a backup.

    If the process is killed, the next export, backup or withdrawal deletes the draft.
    """
    require_owner(study)
    outputs.check_export_path(path)
    with data_lock(study, progress), outputs.tracking_drafts(study.folder, path):
        yield


def write_text_output(study: Study, path: Path, text: str) -> None:
    """Write a small text file for the owner, but never over part of a study or a backup."""
    require_owner(study)
    outputs.check_export_path(path)
    with atomic_write(path) as draft:
        draft.write_text(text, encoding="utf-8")


def backup(study: Study, out: str | Path, progress: Progress = silent) -> list[str]:
    """Write the whole study to one file, unless it is damaged, and return any warnings. Reviewing can go on."""
    require_owner(study)
    with ExitStack() as stack:
        with suppress(OSError):  # Where no lock can be made, no job can run either.
            stack.enter_context(data_lock(study, progress))
        return [] if backups.write(study.folder, Path(out).expanduser(), progress) else [_NOT_LISTED]


def restore(file: str | Path, path: str | Path) -> Study:
    """Make a study from a backup, in a new or empty folder."""
    backups.restore(Path(file).expanduser(), Path(path).expanduser())
    return open_study(path)


def check(study: Study, progress: Progress = silent) -> list[str]:
    """Read everything that the study stores, and return what is wrong with it."""
    require_owner(study)
    with data_lock(study, progress):
        faults = list(integrity.find_faults(study.folder, progress))
        return [*faults, UNFINISHED_WITHDRAWAL] if withdrawal.is_unfinished(study.folder) else faults
