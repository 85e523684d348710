"""The study that this server serves, and the actor behind a browser's cookies."""

import os
import secrets
from collections.abc import Mapping
from functools import cache
from urllib.parse import parse_qs, urlsplit

from modedetect.study.access import ROLES, Study, open_study
from modedetect.study.people.links import LINK_PARAMETER, cookie_name, resume_session, start_session

STUDY_VARIABLE = "MODEDETECT_STUDY"
_one_time_tokens: dict[str, str] = {}


@cache
def _served() -> Study:
    """Return the study with the owner as the actor. Never hand it to a request."""
    return open_study(os.environ[STUDY_VARIABLE])


@cache
def cookie_for(role: str) -> str:
    return cookie_name(_served(), role)


def visitors(cookies: Mapping[str, str]) -> list[Study]:
    """Return the study once for each valid session in the cookies, with its holder as the actor, highest role first."""
    sessions = (cookies.get(cookie_for(role)) for role in ROLES)
    return [study for session in sessions if session and (study := resume_session(_served(), session))]


def visitor(cookies: Mapping[str, str], as_participant: bool = False) -> Study | None:
    """Return the study for the browser's highest role, or for its participant. None if there is no such session."""
    return next((s for s in visitors(cookies) if not as_participant or s.actor.role == "participant"), None)


def make_one_time_link(link: str) -> str:
    """Return a version of a link that works once, and only while this server runs."""
    [token], one_time_token = parse_qs(urlsplit(link).query)[LINK_PARAMETER], secrets.token_urlsafe(32)
    _one_time_tokens[one_time_token] = token
    return link.replace(token, one_time_token)


def admit(token: str) -> tuple[str, str] | None:
    """Open a session with a link's token, and return its cookie's name and value. None if the link is not valid."""
    redeemed = start_session(_served(), _one_time_tokens.pop(token, token))
    return redeemed and (cookie_for(redeemed[0]), redeemed[1])
