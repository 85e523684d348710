"""A participant's request to withdraw. Only the owner can erase them: see `withdrawal`."""

from modedetect.errors import Forbidden
from modedetect.store.upkeep import withdrawal_requests
from modedetect.study.access import Study, require_owner, require_participant, visible_participants


def ask_to_withdraw(study: Study, participant: str, asks: bool = True) -> None:
    """Make the request, or take it back. The owner may do either for a participant who said so in person."""
    key = require_participant(study, participant)
    if study.actor.role == "reviewer":
        raise Forbidden("Only the participant or the study's owner can do this.")
    if asks:
        withdrawal_requests.add(study.folder, key)
    else:
        withdrawal_requests.remove(study.folder, key)


def has_asked_to_withdraw(study: Study, participant: str) -> bool:
    return require_participant(study, participant) in withdrawal_requests.read(study.folder)


def open_requests(study: Study) -> dict[str, float]:
    """Return the time of each open request to withdraw by participant, the oldest first."""
    require_owner(study)
    ids = {key: id for id, key in visible_participants(study).items()}
    return {ids[key]: at for key, at in withdrawal_requests.read(study.folder).items() if key in ids}
