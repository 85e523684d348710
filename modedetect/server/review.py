"""The routes from which the Review page reads. Its edits go to /api/edits."""

import datetime as dt
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import HTMLResponse

from modedetect.errors import Refusal
from modedetect.server.endpoints import endpoint
from modedetect.study.access import Study, require_participant, require_team, visible_participants
from modedetect.study.participants import timezone_of
from modedetect.study.places import plan_merging, plan_parting
from modedetect.study.reviewing.bulk import preview_action
from modedetect.study.reviewing.day_series import day_series
from modedetect.study.reviewing.day_view import day_trace, day_view, local_date
from modedetect.study.reviewing.leg_predictions import (
    compute_method_disagreements,
    leg_details,
    method_disagreements_are_cached,
)
from modedetect.study.reviewing.lessons import legs_changed_by
from modedetect.study.reviewing.queues import first_day, participant_days, review_queue
from modedetect.study.reviewing.repeats import count_repeats, preview_repeats
from modedetect.study.running.jobs import latest_job, start_job
from modedetect.timeline.actions import MAX_SPANS, Action, PlaceChange, Span, Time
from modedetect.timeline.review_orders import Order

MAX_ITEMS = 500
"""Of a queue, at one time. The page asks again when it has run through them."""


class _ParticipantQuery(BaseModel):
    participant: str
    blind: bool = False


class _IntervalQuery(_ParticipantQuery):
    start: Time
    end: Time


class _SeriesQuery(_IntervalQuery):
    name: str


class _DayQuery(BaseModel):
    participant: str | None = None
    day: Annotated[dt.date, Field(ge=dt.date(1970, 1, 5), le=dt.date(2200, 1, 1))] | None = None
    at: Time | None = None
    blind: bool = False


class _QueueQuery(_DayQuery):
    """A request for a queue. The participant and day are those that are open; the order `days` continues from there."""

    order: Order
    only: str | None = None
    mode: str | None = None
    status: Literal["open", "done", "all"] = "open"
    again: bool = False
    """Whether the page is waiting for work that it has already started."""


class _PreviewQuery(_ParticipantQuery):
    action: Action


class _RepeatsQuery(_ParticipantQuery):
    spans: list[Span] = Field(min_length=1, max_length=MAX_SPANS)
    """The rows of one trip, as they are on the screen."""


class _LessonsQuery(_ParticipantQuery):
    edits: list[str] = Field(max_length=1000)
    at: Time | None = None
    """A time in the last label."""


class _StayQuery(_ParticipantQuery):
    at: Time


class _PlacesQuery(_ParticipantQuery):
    place: str
    other: str


def _map(study: Study, request: Request, body: bytes) -> HTMLResponse:
    from modedetect.figures.review_map import review_map

    require_team(study)
    return HTMLResponse(review_map().get_root().render())


def _participants(study: Study, request: Request, body: bytes) -> list[str]:
    return list(visible_participants(study))


def _day(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    query = _DayQuery.model_validate(dict(request.query_params))
    participant, date = query.participant, query.day
    if participant is not None:
        require_participant(study, participant)
        date = date or (None if query.at is None else local_date(study, participant, query.at))
    if participant is None or date is None:
        found = first_day(study, participant)
        if found is None:
            raise Refusal("There are no fixes to review here.")
        participant, date = found[0], dt.date.fromisoformat(found[1])
    return day_view(study, participant, date, query.blind)


def _trace(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    query = _IntervalQuery.model_validate(dict(request.query_params))
    return day_trace(study, query.participant, query.start, query.end)


def _series(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    query = _SeriesQuery.model_validate(dict(request.query_params))
    return day_series(study, query.participant, query.name, query.start, query.end)


def _leg(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    query = _IntervalQuery.model_validate(dict(request.query_params))
    return leg_details(study, query.participant, query.start, query.end, query.blind)


def _days(study: Study, request: Request, body: bytes) -> object:
    query = _ParticipantQuery.model_validate(dict(request.query_params))
    require_participant(study, query.participant)
    return participant_days(study, query.participant, query.blind).to_dict("records")


def _queue(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    query = _QueueQuery.model_validate(dict(request.query_params))
    require_team(study)
    if query.order == Order.METHODS_DISAGREE and (progress := _run_methods_job(study, query.again)):
        return {"working": progress}
    items = review_queue(study, query.order, query.only, query.mode)
    wanted = items if query.status == "all" else items[items["done"] == (query.status == "done")]
    if query.order == Order.DAY_BY_DAY and query.day is not None and len(wanted):
        wanted = _rotate_to_day(wanted, query.participant or "", query.day.isoformat())
    counts = items.groupby("participant", as_index=False).agg(done=("done", "sum"), total=("done", "size"))
    return {"items": wanted.head(MAX_ITEMS).to_dict("records"), "counts": counts.to_dict("records")}


def _rotate_to_day(days: pd.DataFrame, participant: str, date: str) -> pd.DataFrame:
    earlier = (days["participant"] < participant) | ((days["participant"] == participant) & (days["date"] < date))
    return pd.concat([days[~earlier], days[earlier]])


def _run_methods_job(study: Study, again: bool) -> str | None:
    """Start the job that runs every method if needed. Return its progress text, or None once it has finished."""
    job = latest_job(study, "method disagreements")
    if job and job.active:
        return job.text or job.title
    if method_disagreements_are_cached(study):
        return None
    if again and job and job.state != "done":
        raise Refusal(job.text)
    start_job(study, "method disagreements", "Asking each method", compute_method_disagreements)
    return "Asking each method"


def _preview(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    query = _PreviewQuery.model_validate_json(body)
    return preview_action(study, query.participant, query.action)


def _repeats(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    query = _RepeatsQuery.model_validate_json(body)
    if any(span.end <= span.start for span in query.spans):
        raise Refusal("An interval must end after it starts.")
    shown = pd.DataFrame([span.model_dump() for span in query.spans]).sort_values("start")
    return preview_repeats(study, query.participant, shown)


def _lessons(study: Study, request: Request, body: bytes) -> dict[str, Any]:
    query = _LessonsQuery.model_validate_json(body)
    return {
        "legs": legs_changed_by(study, query.participant, set(query.edits)),
        "repeats": 0 if query.at is None else count_repeats(study, query.participant, query.at),
        "zone": timezone_of(study, query.participant),
    }


def _merging(study: Study, request: Request, body: bytes) -> list[PlaceChange]:
    query = _PlacesQuery.model_validate(dict(request.query_params))
    return plan_merging(study, query.participant, [query.place, query.other])


def _parting(study: Study, request: Request, body: bytes) -> list[PlaceChange]:
    query = _StayQuery.model_validate(dict(request.query_params))
    return plan_parting(study, query.participant, query.at)


ROUTES = [
    endpoint("/api/review/map", _map),
    endpoint("/api/review/participants", _participants),
    endpoint("/api/review/day", _day),
    endpoint("/api/review/trace", _trace),
    endpoint("/api/review/series", _series),
    endpoint("/api/review/leg", _leg),
    endpoint("/api/review/days", _days),
    endpoint("/api/review/queue", _queue),
    endpoint("/api/review/preview", _preview, "POST"),
    endpoint("/api/review/repeats", _repeats, "POST"),
    endpoint("/api/review/lessons", _lessons, "POST"),
    endpoint("/api/review/merging", _merging),
    endpoint("/api/review/parting", _parting),
]
