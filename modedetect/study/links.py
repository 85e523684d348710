"""Personal links, the sessions that they open, and reviewers."""

import time
from collections.abc import Iterable
from typing import cast

from modedetect.errors import Refusal
from modedetect.store import links, participants
from modedetect.store.links import Link as Link
from modedetect.study.access import ROLES, Actor, Role, Study, require_owner, require_participant, visible
from modedetect.study.participants import checked_id
from modedetect.study.settings import About, read_settings

LINK_PARAMETER = "key"
OWNER_LINK_DAYS = 30
_LANDING = {"owner": "/", "reviewer": "/review", "participant": "/my-trips"}


def make_link(study: Study, role: Role, name: str = "", days: float | None = None) -> str:
    """A new link's path and query, for the owner, a reviewer by name, or a participant by ID.

    Only its hash is kept, so it cannot be shown again. A participant need not have fixes yet.
    """
    require_owner(study)
    reviewer = links.reviewers(study.folder).get(name) if role == "reviewer" else None
    if role == "reviewer" and reviewer is None:
        raise Refusal(f"This study has no reviewer {name}.")
    participant = participants.add(study.folder, checked_id(study, name)) if role == "participant" else None
    token = links.add(study.folder, role, reviewer, participant, _after(days))
    return f"{_LANDING[role]}?{LINK_PARAMETER}={token}"


def link_address(study: Study, link: str, otherwise: str = "http://127.0.0.1:8501") -> str:
    """A link in full, at the address that the study's settings give."""
    return (read_settings(study, About).address or otherwise).rstrip("/") + link


def _after(days: float | None) -> float | None:
    return None if days is None else time.time() + days * 86_400


def list_links(study: Study) -> list[Link]:
    require_owner(study)
    return links.every(study.folder)


def expire_link(study: Study, key: int, days: float | None) -> None:
    """Let a link expire so many days from now, or never."""
    require_owner(study)
    links.set_expiry(study.folder, key, _after(days))


def revoke_link(study: Study, key: int) -> None:
    """End a link, and the sessions that it opened."""
    require_owner(study)
    links.revoke(study.folder, key)


def assign(study: Study, reviewer: str, people: Iterable[str]) -> None:
    """Set whom a reviewer labels. A new name makes a new reviewer."""
    require_owner(study)
    name = reviewer.strip()
    if not 0 < len(name) <= 60 or name.casefold() in ROLES:
        raise Refusal("Give the reviewer a name of up to 60 characters, other than owner, reviewer or participant.")
    links.assign(study.folder, name, [require_participant(study, person) for person in people])


def reviewers(study: Study) -> dict[str, list[str]]:
    """Each reviewer's participants."""
    require_owner(study)
    people = visible(study)
    assigned = {name: links.assigned(study.folder, key) for name, key in links.reviewers(study.folder).items()}
    return {name: [id for id, key in people.items() if key in keys] for name, keys in assigned.items()}


def cookie_name(study: Study, role: str) -> str:
    """One cookie for each study and role: trying a participant's link must not replace the owner's."""
    return f"modedetect-{study.folder.uid()[:12]}-{role}"


def redeem(study: Study, token: str) -> tuple[str, str] | None:
    """Exchange a valid link's token for its role and a new session's token."""
    link = links.by_token(study.folder, token)
    if link is None or link.state != "valid":
        return None
    return link.role, links.open_session(study.folder, link.key)


def resume(study: Study, session: str) -> Study | None:
    """The study as the holder of a session sees it, while their link is valid."""
    link = links.by_session(study.folder, session)
    if link is None or link.state != "valid":
        return None
    return Study(study.folder, Actor(cast(Role, link.role), link.name, link.reviewer or link.participant, link.key))
