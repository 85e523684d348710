"""The routes that tell an open page who is signed in, and that sign out."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from modedetect.server.endpoints import endpoint
from modedetect.server.visitors import cookie_for
from modedetect.study.access import ROLES, Study
from modedetect.study.people.links import sign_out


def _session(study: Study, request: Request, body: bytes) -> dict[str, object]:
    return {"role": study.actor.role, "holder": study.actor.key}


def _sign_out(study: Study, request: Request, body: bytes) -> Response:
    """End the visitor's session and those of lower roles. Signing out as a participant keeps the owner's."""
    response = JSONResponse({})
    for name in map(cookie_for, ROLES[ROLES.index(study.actor.role) :]):
        if session := request.cookies.get(name):
            sign_out(study, session)
            response.delete_cookie(name)
    return response


ROUTES = [
    endpoint("/api/session", _session, participants=True),
    endpoint("/api/sign-out", _sign_out, "POST", participants=True),
]
