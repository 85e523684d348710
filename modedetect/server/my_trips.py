"""The routes of My trips. None takes a participant's ID: each uses that of the session."""

from typing import Any, BinaryIO

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from modedetect.errors import Unavailable
from modedetect.server.endpoints import endpoint, upload_endpoint
from modedetect.server.rate_limit import RateLimit
from modedetect.study.access import Study
from modedetect.study.importing.outcomes import outcomes_of
from modedetect.study.importing.participant_uploads import MOST_BYTES, MOST_FILES, send_own_files
from modedetect.study.people.my_trips import acting_participant, my_day, my_overview
from modedetect.study.people.withdrawal_requests import ask_to_withdraw
from modedetect.study.running.jobs import latest_job

DOWNLOADS_AN_HOUR = 10
_downloads = RateLimit(DOWNLOADS_AN_HOUR, 3600)


class _WithdrawalBody(BaseModel):
    asks: bool


def _overview(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    return my_overview(study) | {"upload": {"files": MOST_FILES, "bytes": MOST_BYTES}}


def _day(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    return my_day(study, request.query_params.get("date", ""))


def _data(study: Study, request: Request, body: bytes) -> Response:
    from modedetect.study.people.own_data import zip_own_data

    acting_participant(study)
    if not _downloads.allows(study.actor.key):
        raise Unavailable(f"You can download your data {DOWNLOADS_AN_HOUR} times an hour.")
    return Response(zip_own_data(study), media_type="application/zip")


def _request_withdrawal(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    ask_to_withdraw(study, acting_participant(study), _WithdrawalBody.model_validate_json(body).asks)
    return {}


def _upload(study: Study, request: Request, files: list[tuple[str, BinaryIO]]) -> dict[str, Any]:
    send_own_files(study, files, request.query_params.get("timezone"))
    return {"active": True}


def _upload_state(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    """Return whether the last upload is still being read, or else its outcome. `zone` is a time zone to confirm."""
    acting_participant(study)
    job = latest_job(study, "import")
    outcomes = outcomes_of(job.result if job else None)
    statuses = {outcome.status for outcome in outcomes}
    zones = [o.question.zone for o in outcomes if o.question and o.question.topic == "timezone"]
    problems = [f"{o.name}: {o.in_words}" for o in outcomes if o.status in ("refused", "skipped")]
    return {
        "active": job is not None and job.active,
        "added": "imported" in statuses,
        "known": "unchanged" in statuses,
        "zone": next(filter(None, zones), None),
        "problems": [job.text] if job and job.state == "failed" else problems[:5],
    }


ROUTES = [
    endpoint("/api/my-trips", _overview, participants=True),
    endpoint("/api/my-trips/day", _day, participants=True),
    endpoint("/api/my-trips/data", _data, participants=True),
    endpoint("/api/my-trips/leaving", _request_withdrawal, "POST", participants=True),
    upload_endpoint("/api/my-trips/upload", _upload, MOST_FILES, MOST_BYTES),
    endpoint("/api/my-trips/upload", _upload_state, participants=True),
]
