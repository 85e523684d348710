"""Wrappers that turn a plain function into an HTTP route, with access checks and errors as JSON."""

from collections.abc import Callable
from typing import Any, BinaryIO

from pydantic import ValidationError
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from modedetect.errors import Forbidden, Refusal, Unavailable, error_message
from modedetect.server.visitors import visitor
from modedetect.study.access import INVALID_LINK, Study, require_team
from modedetect.study.edits import outbox_name

MAX_BODY_BYTES = 4 * 2**20
Handler = Callable[[Study, Request, bytes], Any]
Receiver = Callable[[Study, Request, list[tuple[str, BinaryIO]]], Any]


def endpoint(path: str, handler: Handler, method: str = "GET", participants: bool = False) -> Route:
    """Return a route that calls `handler(study, request, body)` in a thread, with the visitor as the actor.

    It is for the owner and reviewers only, unless it admits `participants` too. What the handler returns is
    sent as JSON, unless it is a response. A refusal is sent as a `message`.
    """

    def work(study: Study, request: Request, body: bytes) -> Any:
        if not participants:
            require_team(study)
        return handler(study, request, body)

    async def respond(request: Request) -> Response:
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    return _error_response(f"A request holds at most {MAX_BODY_BYTES >> 20} MB.", 413)
        except ClientDisconnect:  # The page was left or reloaded meanwhile.
            return _error_response("The request was cut short.", 400)
        study = await run_in_threadpool(_identify, request)
        if study is None:
            return _error_response(INVALID_LINK, 401)
        return await run_in_threadpool(_run_handler, work, study, request, bytes(body))

    return Route(path, respond, methods=[method])


def upload_endpoint(path: str, receiver: Receiver, max_files: int, max_bytes: int) -> Route:
    """Return a route that calls `receiver(study, request, files)` with a form's files, spooled to disk."""
    uploading: set[tuple[str, int | None]] = set()

    async def respond(request: Request) -> Response:
        study = await run_in_threadpool(_identify, request)
        if study is None:
            return _error_response(INVALID_LINK, 401)
        length = None if "transfer-encoding" in request.headers else request.headers.get("content-length")
        if length is None or int(length) > max_bytes:
            return _error_response(f"An upload must state its size, and holds at most {max_bytes // 10**6} MB.", 413)
        if (sender := (study.actor.role, study.actor.key)) in uploading:
            return _error_response("Your last upload is still on its way. Wait for it.", 429)
        uploading.add(sender)
        try:
            async with request.form(max_files=max_files, max_fields=0) as form:
                files = [(f.filename or "upload", f.file) for _, f in form.multi_items() if isinstance(f, UploadFile)]
                return await run_in_threadpool(_run_handler, receiver, study, request, files)
        finally:
            uploading.remove(sender)

    return Route(path, respond, methods=["POST"])


def _identify(request: Request) -> Study | None:
    """Return the study with the request's sender as the actor, or None if they are not signed in.

    `?as=participant` picks the participant's cookie, even if the browser also has the owner's. `?who=` names the
    outbox of the tab, so that an old tab is refused once the browser has signed in as someone else.
    """
    study = visitor(request.cookies, request.query_params.get("as") == "participant")
    who = request.query_params.get("who")
    return study if study and (who is None or who == outbox_name(study)) else None


def _run_handler(work: Callable[..., Any], *arguments: object) -> Response:
    try:
        result = work(*arguments)
    except (Unavailable, OSError) as error:
        return _error_response(error_message(error), 503)
    except Refusal as refusal:
        return _error_response(str(refusal), 403 if isinstance(refusal, Forbidden) else 422)
    except ValidationError as error:
        return _error_response(f"The request is not valid: {error.errors()[0]['msg']}.", 422)
    if isinstance(result, Response):
        return result
    return Response(to_json(result, inf_nan_mode="null"), media_type="application/json")


def _error_response(message: str, status: int) -> Response:
    return JSONResponse({"message": message}, status)
