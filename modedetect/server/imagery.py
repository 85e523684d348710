"""The routes for the streets and the imagery under the maps."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from modedetect.server.endpoints import endpoint
from modedetect.study.access import Study
from modedetect.study.imagery import map_backdrop, read_tile, turn_on_aerial_imagery


def _backdrop(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    return map_backdrop(study)


def _turn_on(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    turn_on_aerial_imagery(study)
    return map_backdrop(study)


def _tile(study: Study, request: Request, body: bytes) -> Response:
    found = read_tile(study, **request.path_params)
    return Response(found[0], media_type=found[1]) if found else Response(status_code=204)


def _streets(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    from modedetect.study.streets.tiles import read_street_tile

    return read_street_tile(study, **request.path_params)


ROUTES = [
    endpoint("/api/imagery", _backdrop, participants=True),
    endpoint("/api/imagery/on", _turn_on, "POST"),
    endpoint("/api/tiles/{z:int}/{x:int}/{y:int}", _tile, participants=True),
    endpoint("/api/streets/{z:int}/{x:int}/{y:int}", _streets, participants=True),
]
