"""Middleware that admits a request or a websocket only with the session cookie of a valid personal link."""

from urllib.parse import urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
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

# The program's own files, which say nothing about the study.
_PUBLIC = ("/_stcore/health", "/static/", "/assets/", "/favicon.")
# Streamlit's routes for downloads, uploads and the rest do not ask whose session a file belongs to.
_OWNERS = ("/media", "/_stcore/", "/auth/", "/oauth2callback")
_HOST_CONFIG = "/_stcore/host-config"
_EVERYONES = (_HOST_CONFIG, "/_stcore/bidi-components/")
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
    def __init__(self, app: ASGIApp) -> None:
        self.app, self.rate_limit = app, RateLimit(PARTICIPANT_REQUESTS_A_MINUTE, 60)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await self._websocket(HTTPConnection(scope), receive, send)
        elif scope["path"].startswith(_PUBLIC):
            await self.app(scope, receive, _with_headers(send, "no-cache"))
        else:
            response = await self._intercept(HTTPConnection(scope))
            await (response or self.app)(scope, receive, _with_headers(send, "no-store"))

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
        if actors[0].role != "owner" and path.startswith(_OWNERS) and not path.startswith(_EVERYONES):
            return JSONResponse({"message": "Only the study's owner can do this."}, 403)
        if actors[0].role == "participant" and path == _HOST_CONFIG:
            # My trips works on without Streamlit's connection, so no dialog about it may cover the page.
            return JSONResponse({"allowedOrigins": [], "metricsUrl": "off", "blockErrorDialogs": True})
        return None

    async def _websocket(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        actors = await _actors(request)
        if not _is_own_origin(request) or not actors or self._too_fast(actors[0]):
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
