"""Making a route of a plain function."""

from collections.abc import Callable
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from modedetect.errors import Forbidden, Refusal, Unavailable, explain
from modedetect.server.visitors import visitor
from modedetect.study.access import NO_ENTRY, Study
from modedetect.study.edits import outbox_name

MAX_BODY_BYTES = 4 * 2**20
Handler = Callable[[Study, Request, bytes], Any]


def endpoint(path: str, handler: Handler, method: str = "GET", max_bytes: int = MAX_BODY_BYTES) -> Route:
    """A route that calls `handler(study, request, body)` in a thread, as the visitor.

    With `?as=participant` the visitor is the browser's participant, even if it also holds the owner's
    cookie. With `?who=` and an outbox's name, a tab is turned away once the browser holds someone else's link.
    What the handler returns is sent as JSON, unless it is a response. A refusal is sent as a `message`.
    """

    def answer(request: Request, body: bytes) -> Response:
        study = visitor(request.cookies, request.query_params.get("as") == "participant")
        who = request.query_params.get("who")
        if study is None or (who is not None and who != outbox_name(study)):
            return JSONResponse({"message": NO_ENTRY}, 401)
        try:
            result = handler(study, request, body)
        except (Unavailable, OSError) as error:
            return JSONResponse({"message": explain(error)}, 503)
        except Refusal as refusal:
            return JSONResponse({"message": str(refusal)}, 403 if isinstance(refusal, Forbidden) else 422)
        except ValidationError as error:
            return JSONResponse({"message": f"The request is not valid: {error.errors()[0]['msg']}."}, 422)
        if isinstance(result, Response):
            return result
        return Response(to_json(result, inf_nan_mode="null"), media_type="application/json")

    async def respond(request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_bytes:
                return JSONResponse({"message": f"A request holds at most {max_bytes >> 20} MB."}, 413)
        return await run_in_threadpool(answer, request, bytes(body))

    return Route(path, respond, methods=[method])
