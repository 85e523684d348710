"""A participant's request to withdraw. Only the owner can erase them: see `withdrawal`."""

import time
from typing import ClassVar

from modedetect.errors import Forbidden
from modedetect.settings import Section
from modedetect.store import settings
from modedetect.study.access import Study, require_owner, require_participant
from modedetect.study.settings import read_settings, read_settings_of_each


class WithdrawalRequest(Section):
    key: ClassVar[str] = "leaving"

    asked_at: float | None = None


def ask_to_withdraw(study: Study, participant: str, asks: bool = True) -> None:
    """Make the request, or take it back. The owner may do either for a participant who said so in person."""
    key = require_participant(study, participant)
    if study.actor.role == "reviewer":
        raise Forbidden("Only the participant or the study's owner can do this.")
    if asks != (read_settings(study, WithdrawalRequest, participant).asked_at is not None):
        settings.write(study.folder, {key: WithdrawalRequest(asked_at=time.time() if asks else None)})


def open_requests(study: Study) -> dict[str, float]:
    """Return the time of each open request to withdraw by participant, the oldest first."""
    require_owner(study)
    asking = [(one.asked_at, id) for id, one in read_settings_of_each(study, WithdrawalRequest).items() if one.asked_at]
    return {id: at for at, id in sorted(asking)}
