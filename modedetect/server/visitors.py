"""Which study this server serves, and who is asking."""

import os
import secrets
from collections.abc import Mapping
from functools import cache
from urllib.parse import parse_qs, urlsplit

from modedetect.study.access import ROLES, Study, open_study
from modedetect.study.people.links import LINK_PARAMETER, cookie_name, redeem, resume

STUDY_VARIABLE = "MODEDETECT_STUDY"
_stand_ins: dict[str, str] = {}


@cache
def _served() -> Study:
    """The study with the owner's rights, which no request may have without a link."""
    return open_study(os.environ[STUDY_VARIABLE])


@cache
def cookie_for(role: str) -> str:
    return cookie_name(_served(), role)


def visitors(cookies: Mapping[str, str]) -> list[Study]:
    """The study as each of the browser's valid sessions sees it, the highest role first."""
    sessions = (cookies.get(cookie_for(role)) for role in ROLES)
    return [study for session in sessions if session and (study := resume(_served(), session))]


def visitor(cookies: Mapping[str, str], as_participant: bool = False) -> Study | None:
    """The study as the browser's highest valid session sees it, or as its participant's session does."""
    return next((s for s in visitors(cookies) if not as_participant or s.actor.role == "participant"), None)


def one_time(link: str) -> str:
    """A stand-in for a link that works once, and only while this server runs."""
    [token], stand_in = parse_qs(urlsplit(link).query)[LINK_PARAMETER], secrets.token_urlsafe(32)
    _stand_ins[stand_in] = token
    return link.replace(token, stand_in)


def admit(token: str) -> tuple[str, str] | None:
    """The name and value of the cookie that a valid link's token is exchanged for."""
    redeemed = redeem(_served(), _stand_ins.pop(token, token))
    return redeemed and (cookie_for(redeemed[0]), redeemed[1])
