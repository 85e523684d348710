"""Middleware that admits a request or a websocket only with the session cookie of a valid personal link."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from modedetect.intervals import DAY_S
from modedetect.locations import ASSETS
from modedetect.server.rate_limit import RateLimit
from modedetect.server.visitors import admit, visitors
from modedetect.study.access import INVALID_LINK, Actor
from modedetect.study.people.links import LINK_PARAMETER

LINKS_HEADER = "x-modedetect-links"
"""Streamlit is told to resume a session only for a websocket that brings the same value of this."""
PARTICIPANT_REQUESTS_A_MINUTE = 1200
"""The study's own map tiles count too, and a trip takes about ten."""
MAX_PARTICIPANT_MESSAGE_BYTES = 64 * 2**10

_HEALTH, _HOST_CONFIG, _STREAM = "/_stcore/health", "/_stcore/host-config", "/_stcore/stream"
_PUBLIC = re.compile(rf"{_HEALTH}|/favicon\.(png|ico)|/(static|assets)/.*")
"""The program's own files, which say nothing about the study."""
_COOKIE_S = 180 * DAY_S
_HEADERS = {
    "X-Frame-Options": "SAMEORIGIN",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "strict-origin-when-cross-origin",
}
_TOO_FAST = f"A participant's link sends at most {PARTICIPANT_REQUESTS_A_MINUTE} requests a minute. Wait a moment."
_OTHER_SITE = "Requests from other sites are refused. A proxy must pass on the Host header, with its port."


class Gate:
    """Reviewers and participants reach the `pages` and the app's own `routes`, which check their rights themselves.

    Of Streamlit's routes they reach only those that a page needs to start. The rest, such as downloads and uploads, do
    not ask whose session a file belongs to, so they are the owner's, and so is any that a later Streamlit adds.
    """

    def __init__(self, app: ASGIApp, pages: Iterable[str], routes: Sequence[BaseRoute]) -> None:
        self.app, self.routes, self.rate_limit = app, routes, RateLimit(PARTICIPANT_REQUESTS_A_MINUTE, 60)
        # Streamlit's script looks for its server below the page's path first.
        self.open_paths = {
            f"{page}{ending}"
            for page in ("", *(f"/{page}" for page in pages))
            for ending in ("", "/", _HEALTH, _HOST_CONFIG)
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await self._websocket(HTTPConnection(scope), receive, send)
        elif _PUBLIC.fullmatch(scope["path"]):
            await self.app(scope, receive, _with_headers(send, "no-cache"))
        else:
            response = await self._intercept(HTTPConnection(scope))
            await (response or self.app)(scope, receive, _with_headers(send, "no-store"))

    def _may_reach(self, actor: Actor, scope: Scope) -> bool:
        if actor.role == "owner":
            return True
        if scope["type"] == "websocket":
            return bool(scope["path"] == _STREAM)
        is_open = scope["method"] in ("GET", "HEAD") and scope["path"] in self.open_paths
        return is_open or any(route.matches(scope)[0] != Match.NONE for route in self.routes)

    def _too_fast(self, actor: Actor) -> bool:
        return actor.role == "participant" and not self.rate_limit.allows(actor.key)

    async def _intercept(self, request: HTTPConnection) -> Response | None:
        """Return the gate's own response to a request, or None to pass the request on to the app."""
        if not _is_own_origin(request):
            return JSONResponse({"message": _OTHER_SITE}, 403)
        if request.scope["method"] == "GET" and (token := request.query_params.get(LINK_PARAMETER)):
            return await run_in_threadpool(_sign_in, request, token)
        actors, path = await _actors(request), request.scope["path"]
        if not actors:
            return _not_signed_in(request)
        if self._too_fast(actors[0]):
            return JSONResponse({"message": _TOO_FAST}, 429, {"Retry-After": "60"})
        if not self._may_reach(actors[0], request.scope):
            return JSONResponse({"message": "Only the study's owner can do this."}, 403)
        if actors[0].role == "participant" and path == _HOST_CONFIG:
            # My trips works on without Streamlit's connection, so no dialog about it may cover the page.
            return JSONResponse({"allowedOrigins": [], "metricsUrl": "off", "blockErrorDialogs": True})
        return None

    async def _websocket(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        actors = await _actors(request)
        admitted = _is_own_origin(request) and actors and self._may_reach(actors[0], request.scope)
        if not admitted or self._too_fast(actors[0]):
            await send({"type": "websocket.close", "code": 1008})
            return
        MutableHeaders(scope=request.scope)[LINKS_HEADER] = " ".join(str(actor.link) for actor in actors)

        async def while_admitted() -> Message:
            message = await receive()
            if message["type"] != "websocket.receive":
                return message
            size = len(message.get("bytes") or b"")
            too_large = actors[0].role == "participant" and size > MAX_PARTICIPANT_MESSAGE_BYTES
            if too_large or self._too_fast(actors[0]) or await _actors(request) != actors:
                await send({"type": "websocket.close", "code": 1008})
                return {"type": "websocket.disconnect", "code": 1008}
            return message

        await self.app(request.scope, while_admitted, send)


async def _actors(request: HTTPConnection) -> list[Actor]:
    return [study.actor for study in await run_in_threadpool(visitors, request.cookies)]


def _with_headers(send: Send, caching: str) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update(_HEADERS)
            headers.setdefault("Cache-Control", caching)
        await send(message)

    return sending


def _is_own_origin(request: HTTPConnection) -> bool:
    """Return whether the request comes from this site. Browsers send cookies to every port of a host."""
    origin = request.headers.get("origin")
    return origin is None or urlsplit(origin).netloc == request.headers.get("host")


def _sign_in(request: HTTPConnection, token: str) -> Response:
    """Return a redirect that sets the session cookie for a link's token, and drops the token from the address."""
    cookie = admit(token)
    if cookie is None:
        return _not_signed_in(request)
    query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != LINK_PARAMETER])
    response = RedirectResponse("/" + request.scope["path"].lstrip("/\\") + (f"?{query}" if query else ""), 303)
    secure = request.url.scheme == "https" or request.headers.get("x-forwarded-proto") == "https"
    response.set_cookie(*cookie, _COOKIE_S, httponly=True, samesite="lax", secure=secure)
    return response


def _not_signed_in(request: HTTPConnection) -> Response:
    if "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"message": INVALID_LINK}, 401)
    return HTMLResponse((ASSETS / "closed.html").read_text(encoding="utf-8"), 401)
