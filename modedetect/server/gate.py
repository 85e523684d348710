"""Nobody gets in without a personal link: every request and every websocket passes here first."""

from urllib.parse import urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from modedetect.locations import ASSETS
from modedetect.server.visitors import cookie_for, served, visitor
from modedetect.study.access import NO_ENTRY
from modedetect.study.links import LINK_PARAMETER, redeem

# The program's own files, which say nothing about the study.
_PUBLIC = ("/_stcore/health", "/static/", "/assets/", "/favicon.")
_COOKIE_S = 180 * 86_400
_HEADERS = {
    "X-Frame-Options": "SAMEORIGIN",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "strict-origin-when-cross-origin",
}


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or (scope["type"] == "http" and scope["path"].startswith(_PUBLIC)):
            await self.app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        if scope["type"] == "websocket":
            await self._websocket(request, receive, send)
            return

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        answer = await run_in_threadpool(_instead, request)
        await (answer or self.app)(scope, receive, with_headers)

    async def _websocket(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        async def admitted() -> bool:
            return await run_in_threadpool(visitor, request.cookies) is not None

        async def while_admitted() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and not await admitted():
                await send({"type": "websocket.close", "code": 1008})
                return {"type": "websocket.disconnect", "code": 1008}
            return message

        if _is_own_origin(request) and await admitted():
            await self.app(request.scope, while_admitted, send)
        else:
            await send({"type": "websocket.close", "code": 1008})


def _is_own_origin(request: HTTPConnection) -> bool:
    """Browsers send cookies to every port of a host, so another local server's page must not act with them."""
    origin = request.headers.get("origin")
    return origin is None or urlsplit(origin).netloc == request.headers.get("host")


def _instead(request: HTTPConnection) -> Response | None:
    """The answer to a request that does not go on to the app."""
    if not _is_own_origin(request):
        return JSONResponse({"message": "Requests from other sites are refused."}, 403)
    if request.scope["method"] == "GET" and (token := request.query_params.get(LINK_PARAMETER)):
        return _exchanged(request, token)
    return None if visitor(request.cookies) else _closed(request)


def _exchanged(request: HTTPConnection, token: str) -> Response:
    """Turn a link into a cookie, so that the token leaves the address bar."""
    redeemed = redeem(served(), token)
    if redeemed is None:
        return _closed(request)
    role, session = redeemed
    query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != LINK_PARAMETER])
    response = RedirectResponse("/" + request.scope["path"].lstrip("/\\") + (f"?{query}" if query else ""), 303)
    secure = request.url.scheme == "https" or request.headers.get("x-forwarded-proto") == "https"
    response.set_cookie(cookie_for(role), session, _COOKIE_S, httponly=True, samesite="lax", secure=secure)
    return response


def _closed(request: HTTPConnection) -> Response:
    if "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"message": NO_ENTRY}, 401)
    return HTMLResponse((ASSETS / "closed.html").read_text(encoding="utf-8"), 401)
