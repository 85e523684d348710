"""The routes of My trips. None takes a participant's ID: each is about whoever asks."""

from typing import Any

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from modedetect.errors import Unavailable
from modedetect.server.endpoints import endpoint
from modedetect.server.pace import Pace
from modedetect.study.access import Study
from modedetect.study.jobs import latest_job
from modedetect.study.leaving import ask_to_withdraw
from modedetect.study.my_trips import my_day, my_overview, myself

MAX_UPLOAD_BYTES = 100 * 2**20
DOWNLOADS_AN_HOUR = 10
_downloads = Pace(DOWNLOADS_AN_HOUR, 3600)


class _Leaving(BaseModel):
    asks: bool


def _overview(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    return my_overview(study) | {"max_upload_bytes": MAX_UPLOAD_BYTES}


def _day(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    return my_day(study, request.query_params.get("date", ""))


def _data(study: Study, request: Request, body: bytes) -> Response:
    from modedetect.study.own_data import own_data

    myself(study)
    if not _downloads.allows(study.actor.key):
        raise Unavailable(f"You can download your data {DOWNLOADS_AN_HOUR} times an hour.")
    return Response(own_data(study), media_type="application/zip")


def _leaving(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    ask_to_withdraw(study, myself(study), _Leaving.model_validate_json(body).asks)
    return {}


def _upload(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    from modedetect.study.own_uploads import send_own_files

    myself(study)
    send_own_files(study, [(request.query_params.get("name", "upload"), body)], request.query_params.get("timezone"))
    return {"active": True}


def _upload_state(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    """Whether the last upload is still being read, or else what came of it. `zone` is one to confirm."""
    from modedetect.study.outcomes import outcomes_of

    myself(study)
    job = latest_job(study, "import")
    outcomes = outcomes_of(job and job.result)
    statuses = {outcome.status for outcome in outcomes}
    zones = [o.question.zone for o in outcomes if o.question and o.question.topic == "timezone"]
    problems = [outcome.in_words for outcome in outcomes if outcome.status in ("refused", "skipped")]
    return {
        "active": job is not None and job.active,
        "added": "imported" in statuses,
        "known": "unchanged" in statuses,
        "zone": next(filter(None, zones), None),
        "problems": [job.text] if job and job.state == "failed" else problems[:5],
    }


ROUTES = [
    endpoint("/api/my-trips", _overview),
    endpoint("/api/my-trips/day", _day),
    endpoint("/api/my-trips/data", _data),
    endpoint("/api/my-trips/leaving", _leaving, "POST"),
    endpoint("/api/my-trips/upload", _upload, "POST", MAX_UPLOAD_BYTES),
    endpoint("/api/my-trips/upload", _upload_state),
]
