"""A participant's withdrawal."""

from contextlib import suppress

from modedetect.errors import Refusal
from modedetect.progress import Progress, silent
from modedetect.store import participants
from modedetect.store.upkeep import backups, withdrawal
from modedetect.store.upkeep.mentions import redact_file_name
from modedetect.study.access import Study, require_owner, require_participant
from modedetect.study.running.locking import data_lock
from modedetect.study.streets.area import keep_common_squares


def backups_holding(study: Study, participant: str) -> list[tuple[str, float]]:
    """Return the path and time of each backup that holds a participant."""
    require_owner(study)
    return backups.containing_participant(study.folder, require_participant(study, participant))


def withdraw(study: Study, participant: str, progress: Progress = silent) -> list[tuple[str, float]]:
    """Erase a participant for good, and retire the models fitted to them.

    Returns the backups that still hold them, which are the researcher's to delete.
    """
    require_owner(study)
    with data_lock(study, progress):
        progress(0.1, "Erasing")
        if participants.find(study.folder, participant) is None and withdrawal.has_withdrawn(study.folder, participant):
            earlier = []  # A rerun, which only has to finish.
        else:
            earlier = backups_holding(study, participant)
            with suppress(Refusal):  # Somebody's damaged file must not stand in the way.
                keep_common_squares(study)
            withdrawal.begin(study.folder, require_participant(study, participant), participant)
        withdrawal.finish(study.folder)
    return earlier


def run_withdrawal(study: Study, participant: str, progress: Progress = silent) -> list[tuple[str, float]]:
    """Run `withdraw` as a job. A job's result is stored, so the ID is taken out of the backups' names."""
    return [(redact_file_name(path, participant), at) for path, at in withdraw(study, participant, progress)]


def withdrawal_times(study: Study) -> list[float]:
    """Return the time of each withdrawal. The study keeps no ID with them."""
    require_owner(study)
    return withdrawal.times(study.folder)


def readmit(study: Study, participant: str) -> None:
    """Let the ID of someone who withdrew be imported again."""
    require_owner(study)
    withdrawal.readmit(study.folder, participant)
