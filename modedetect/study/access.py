"""Who may do what. Every operation checks here, against the database, so revoking a link acts at once."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from filelock import Timeout

from modedetect.errors import Forbidden, Refusal, error_message
from modedetect.store import links, participants
from modedetect.store.folder import Folder, open_folder
from modedetect.store.upkeep import withdrawal

Role = Literal["owner", "reviewer", "participant"]
ROLES: tuple[Role, ...] = ("owner", "reviewer", "participant")
INVALID_LINK = "This link has expired or was revoked. Ask the researcher for a new one."
UNFINISHED_WITHDRAWAL = "A withdrawal is not finished, so the study still holds that participant's data."


@dataclass(frozen=True)
class Actor:
    """The person who is acting on a study."""

    role: Role = "owner"
    name: str = "owner"
    """A reviewer's name, or a participant's ID."""
    key: int | None = None
    """The key of the reviewer or the participant."""
    link: int | None = None
    """The link that let them in. Commands and Python act as the owner, with none."""

    @property
    def author(self) -> str:
        """The author's name in the log of edits. It is never a participant's ID."""
        return self.name if self.role == "reviewer" else self.role


@dataclass(frozen=True)
class Study:
    """A study, and who is acting on it. Every operation takes one."""

    folder: Folder
    actor: Actor = Actor()

    def as_of(self, time: float) -> Self:
        """Return a read-only view of the study as it was at a time."""
        return replace(self, folder=replace(self.folder, as_of=time))


def open_study(path: str | Path, create: bool = True) -> Study:
    """Open a study as its owner. The folder is made on first use. A withdrawal that was cut off is finished."""
    folder = open_folder(Path(path).expanduser(), create)
    if not folder.unusable and withdrawal.is_unfinished(folder):
        try:
            with suppress(Timeout), folder.lock().acquire(blocking=False):
                withdrawal.finish(folder)
        except (Refusal, OSError) as error:  # The participant is hidden already, and all else must go on working.
            logging.getLogger(__name__).warning("%s %s", UNFINISHED_WITHDRAWAL, error_message(error))
    return Study(folder)


def require_valid_link(study: Study) -> None:
    """Raise `Forbidden` if the actor's link has expired or was revoked."""
    if study.actor.link is not None:
        link = links.by_key(study.folder, study.actor.link)
        if link is None or link.state != "valid":
            raise Forbidden(INVALID_LINK)


def require_team(study: Study) -> None:
    """Raise `Forbidden` unless the actor is the owner or a reviewer."""
    require_valid_link(study)
    if study.actor.role == "participant":
        raise Forbidden("Only the study's researchers can do this.")


def require_owner(study: Study) -> None:
    """Raise `Forbidden` unless the actor is the owner."""
    require_valid_link(study)
    if study.actor.role != "owner":
        raise Forbidden("Only the study's owner can do this.")


def _allowed_keys(study: Study) -> set[int] | None:
    """Return the keys of the participants whom the actor may see and label, or None for all."""
    require_valid_link(study)
    actor = study.actor
    if actor.role == "owner":
        return None
    assert actor.key is not None
    return links.assigned(study.folder, actor.key) if actor.role == "reviewer" else {actor.key}


def visible_participants(study: Study) -> dict[str, int]:
    """Return the keys of the participants whom the actor may see and label, by ID, in order."""
    allowed = _allowed_keys(study)
    return {id: key for id, key in participants.enrolled(study.folder).items() if allowed is None or key in allowed}


def require_participant(study: Study, participant: str) -> int:
    """Return the key of an ID in any letter case. Raise unless they exist and the actor may see and label them."""
    allowed, key = _allowed_keys(study), participants.find(study.folder, participant)
    if key is None and len(known := participants.spellings(study.folder, participant)) == 1:
        # An older study may have had both anna and Anna. The ID of the one who withdrew must not reach the other.
        key = None if withdrawal.has_withdrawn(study.folder, participant) else participants.find(study.folder, known[0])
    if allowed is not None and key not in allowed:
        # The same words whether or not they exist, so that nobody learns who takes part.
        raise Forbidden("You have no access to this participant.")
    if key is None:
        raise Refusal(f"This study has no participant {participant}.")
    return key
