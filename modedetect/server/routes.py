"""Every route besides Streamlit's own."""

from importlib import import_module

from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from modedetect.locations import ASSETS
from modedetect.server import imagery, my_trips, review, sessions
from modedetect.server.endpoints import endpoint
from modedetect.study.access import Study
from modedetect.study.edits import act
from modedetect.timeline.actions import Action


class _Edits(BaseModel):
    participant: str
    actions: list[Action] = Field(max_length=1000)


def _save(study: Study, request: Request, body: bytes) -> dict[str, list[str]]:
    sent = _Edits.model_validate_json(body)
    act(study, sent.participant, sent.actions)
    return {"saved": [action.id for action in sent.actions]}


def routes() -> list[BaseRoute]:
    return [
        Mount("/assets/leaflet", StaticFiles(directory=import_module("xstatic.pkg.leaflet").BASE_DIR)),
        Mount("/assets/plotly", StaticFiles(packages=[("plotly", "package_data")])),
        Mount("/assets", StaticFiles(directory=ASSETS)),
        endpoint("/api/edits", _save, "POST", participants=True),
        *imagery.ROUTES,
        *review.ROUTES,
        *sessions.ROUTES,
        *my_trips.ROUTES,
    ]
