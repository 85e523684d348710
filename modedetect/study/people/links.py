"""Personal links, the sessions that they open, and reviewers."""

import re
import time
from collections.abc import Iterable
from typing import ClassVar, cast

from modedetect.errors import Refusal
from modedetect.intervals import DAY_S
from modedetect.settings import Section
from modedetect.store import links, participants
from modedetect.store.links import Link as Link
from modedetect.study.access import ROLES, Actor, Role, Study, require_owner, require_participant, visible_participants
from modedetect.study.participants import validate_id
from modedetect.study.settings import About, read_settings

LINK_PARAMETER = "key"
OWNER_LINK_DAYS = 30
MAX_LINK_DAYS = 3650
_LANDING = {"owner": "/", "reviewer": "/review", "participant": "/my-trips"}


class LastServed(Section):
    """Where `modedetect open` last served the study."""

    key: ClassVar[str] = "served"

    address: str = "http://127.0.0.1:8501"


def make_link(study: Study, role: Role, name: str = "", days: float | None = None) -> str:
    """Make a link for the owner, a reviewer by name, or a participant by ID, and return its path and query.

    Only its hash is stored, so it cannot be shown again. A participant need not have fixes yet.
    """
    require_owner(study)
    expires_at, holder = _expiry_time(days), None
    if role == "participant":
        holder = participants.add(study.folder, validate_id(study, name))
    elif role == "reviewer" and (holder := links.reviewers(study.folder).get(name.strip())) is None:
        raise Refusal(f"This study has no reviewer {name}.")
    return _path(role, *links.add(study.folder, role, [holder], expires_at))


def make_links_for_all(study: Study, days: float | None = None) -> dict[str, str]:
    """Make a new link for each participant, and return their paths by ID. Earlier links stay valid."""
    require_owner(study)
    people = visible_participants(study)
    tokens = links.add(study.folder, "participant", list(people.values()), _expiry_time(days))
    return {id: _path("participant", token) for id, token in zip(people, tokens, strict=True)}


def _path(role: str, token: str) -> str:
    return f"{_LANDING[role]}?{LINK_PARAMETER}={token}"


def _expiry_time(days: float | None) -> float | None:
    """Return the time so many days from now, or None for a link that does not expire."""
    if days is not None and not 0 <= days <= MAX_LINK_DAYS:
        raise Refusal(f"A link lasts from 0 to {MAX_LINK_DAYS} days, or does not expire.")
    return None if days is None else time.time() + days * DAY_S


def site_address(study: Study, seen_at: str | None = None) -> str:
    """Return the scheme and host for links: the address in Settings, else `seen_at`, else where last served."""
    return (read_settings(study, About).address or seen_at or read_settings(study, LastServed).address).rstrip("/")


def address_warning(address: str) -> str | None:
    """Return a warning if participants cannot reach this address, or not safely."""
    if re.match(r"https?://(localhost|127\.[\d.]+|\[::1\])(:|/|$)", address, re.IGNORECASE):
        return "This address works only on the computer that serves the study, not on a participant's phone."
    if address.startswith("http://"):
        return "This address has no HTTPS, so others on the network can read links and trips."
    return None


def list_links(study: Study) -> list[Link]:
    require_owner(study)
    return links.list_all(study.folder)


def expire_link(study: Study, *keys: int, days: float | None) -> None:
    """Let links expire so many days from now, or never."""
    require_owner(study)
    links.set_expiry(study.folder, keys, _expiry_time(days))


def revoke_link(study: Study, *keys: int) -> None:
    """Revoke links for good, which also ends the sessions that they opened."""
    require_owner(study)
    links.revoke(study.folder, keys)


def assign(study: Study, reviewer: str, people: Iterable[str]) -> None:
    """Set the participants whom a reviewer may see and label. A new name makes a new reviewer."""
    require_owner(study)
    name = reviewer.strip()
    if not 0 < len(name) <= 60 or not name.isprintable() or name.casefold() in ROLES:
        raise Refusal("Give the reviewer a name of up to 60 characters, other than owner, reviewer or participant.")
    links.assign(study.folder, name, [require_participant(study, person) for person in people])


def reviewers(study: Study) -> dict[str, list[str]]:
    """Return the IDs of the participants assigned to each reviewer, by name."""
    require_owner(study)
    people = visible_participants(study)
    assigned = {name: links.assigned(study.folder, key) for name, key in links.reviewers(study.folder).items()}
    return {name: [id for id, key in people.items() if key in keys] for name, keys in assigned.items()}


def cookie_name(study: Study, role: str) -> str:
    """Return the cookie's name. Each study and role has one, so an owner can try a participant's link."""
    return f"modedetect-{study.folder.uid()[:12]}-{role}"


def start_session(study: Study, token: str) -> tuple[str, str] | None:
    """Open a session with a link's token. Return its role and the session's token, or None if the link is not valid."""
    link = links.by_token(study.folder, token)
    if link is None or link.state != "valid":
        return None
    return link.role, links.open_session(study.folder, link.key)


def resume_session(study: Study, session: str) -> Study | None:
    """Return the study with a session's holder as the actor, or None if their link is not valid."""
    link = links.by_session(study.folder, session)
    if link is None or link.state != "valid":
        return None
    return Study(study.folder, Actor(cast(Role, link.role), link.name, link.reviewer or link.participant, link.key))


def sign_out(study: Study, session: str) -> None:
    """End one browser's session. Its link stays valid."""
    links.close_session(study.folder, session)
