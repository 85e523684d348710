"""Who may do what. Every operation asks here, and each answer is read afresh, so revoking acts at once."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from filelock import Timeout

from modedetect.errors import Forbidden, Refusal
from modedetect.store import links, participants, withdrawal
from modedetect.store.folder import Folder, open_folder

Role = Literal["owner", "reviewer", "participant"]
ROLES: tuple[Role, ...] = ("owner", "reviewer", "participant")
NO_ENTRY = "This link has expired or was revoked. Ask the researcher for a new one."


@dataclass(frozen=True)
class Actor:
    role: Role = "owner"
    name: str = "owner"
    """A reviewer's name, or a participant's ID."""
    key: int | None = None
    """Of the reviewer or the participant."""
    link: int | None = None
    """The link that let them in. Commands and Python act as the owner, with none."""

    @property
    def author(self) -> str:
        """How the log names them. It never holds a participant's ID."""
        return self.name if self.role == "reviewer" else self.role


@dataclass(frozen=True)
class Study:
    """A study, and who is acting on it. Every operation takes one."""

    folder: Folder
    actor: Actor = Actor()

    def as_of(self, time: float) -> Self:
        """The study as it stood at a time, to read."""
        return replace(self, folder=replace(self.folder, as_of=time))


def open_study(path: str | Path, create: bool = True) -> Study:
    """Open a study as its owner. The folder is made on first use. A withdrawal that was cut off is finished."""
    folder = open_folder(Path(path).expanduser(), create)
    if withdrawal.is_unfinished(folder):
        with suppress(Timeout), folder.lock().acquire(blocking=False):
            withdrawal.finish(folder)
    return Study(folder)


def require_entry(study: Study) -> None:
    """Anyone whose link is valid."""
    if study.actor.link is not None:
        link = links.by_key(study.folder, study.actor.link)
        if link is None or link.state != "valid":
            raise Forbidden(NO_ENTRY)


def require_team(study: Study) -> None:
    require_entry(study)
    if study.actor.role == "participant":
        raise Forbidden("Only the study's researchers can do this.")


def require_owner(study: Study) -> None:
    require_entry(study)
    if study.actor.role != "owner":
        raise Forbidden("Only the study's owner can do this.")


def _allowed(study: Study) -> set[int] | None:
    """The keys of the participants whom the actor may see and label, or None for all."""
    require_entry(study)
    actor = study.actor
    if actor.role == "owner":
        return None
    assert actor.key is not None
    return links.assigned(study.folder, actor.key) if actor.role == "reviewer" else {actor.key}


def visible(study: Study) -> dict[str, int]:
    """The participants whom the actor may see and label: their keys by ID, in order."""
    allowed = _allowed(study)
    return {id: key for id, key in participants.enrolled(study.folder).items() if allowed is None or key in allowed}


def require_participant(study: Study, participant: str) -> int:
    """The key of a participant whom the actor may see and label."""
    allowed, key = _allowed(study), participants.find(study.folder, participant)
    if allowed is not None and key not in allowed:
        # The same words whether or not they exist, so that nobody learns who takes part.
        raise Forbidden("You have no access to this participant.")
    if key is None:
        raise Refusal(f"This study has no participant {participant}.")
    return key
