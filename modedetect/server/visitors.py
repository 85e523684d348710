"""Which study this server serves, and who is asking."""

import os
from collections.abc import Mapping
from functools import cache

from modedetect.study.access import ROLES, Study, open_study
from modedetect.study.links import cookie_name, resume

STUDY_VARIABLE = "MODEDETECT_STUDY"


@cache
def served() -> Study:
    """The study with the owner's rights. Only the gate may use it: all else asks for `visitor`."""
    return open_study(os.environ[STUDY_VARIABLE])


@cache
def cookie_for(role: str) -> str:
    return cookie_name(served(), role)


def visitor(cookies: Mapping[str, str], as_participant: bool = False) -> Study | None:
    """The study as the browser's highest valid session sees it, or as its participant's session does."""
    for role in ("participant",) if as_participant else ROLES:
        session = cookies.get(cookie_for(role))
        if session and (study := resume(served(), session)):
            return study
    return None
