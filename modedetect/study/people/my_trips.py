"""The data of My trips: a participant's own days and answers, without anyone else's notes or name."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from modedetect.errors import Forbidden, Refusal
from modedetect.intervals import DAY_S, spans_of
from modedetect.modes import Modes
from modedetect.study.access import Study, require_valid_link
from modedetect.study.edits import outbox_name
from modedetect.study.lines import LineFinder
from modedetect.study.modelling.detection import has_new_fixes, refresh_for_pages
from modedetect.study.participants import recorded_days, timezone_of
from modedetect.study.people.withdrawal_requests import has_asked_to_withdraw
from modedetect.study.places import read_itinerary
from modedetect.study.running.jobs import active_jobs, start_job
from modedetect.study.settings import About, read_settings
from modedetect.study.timelines import read_detections, read_edits, read_path
from modedetect.timeline.edits import Entry
from modedetect.timeline.records import detection_records, records_for_participant, silence_records, with_mode_ids
from modedetect.timeline.trip_questions import REMAINDER_S, answered_days, build_questions
from modedetect.timeline.trips.itinerary import Itinerary
from modedetect.timeline.trips.itinerary_records import itinerary_records
from modedetect.timeline.trips.waits import decided_waits
from modedetect.traces.limits import TraceLimits

_AT_REST_S = 60
"""During a stay, one point of the path is sent for each interval of this length."""


def acting_participant(study: Study) -> str:
    """Return the acting participant's ID. Raise Forbidden for any other actor."""
    require_valid_link(study)
    if study.actor.role != "participant":
        raise Forbidden("This is a participant's own page. Open their link to see it.")
    return study.actor.name


class Questions(NamedTuple):
    """A participant's recorded `days`, the rows that they are `asked` about, and what those were made from."""

    days: pd.DataFrame
    asked: pd.DataFrame
    entries: list[Entry]
    detections: pd.DataFrame
    rows: pd.DataFrame
    itinerary: Itinerary


def load_questions(study: Study, participant: str) -> Questions:
    days, entries = recorded_days(study, participant), read_edits(study, participant)
    modes, stay_s = read_settings(study, Modes), read_settings(study, TraceLimits).stay_s
    detections = read_detections(study, participant)
    rows, itinerary = read_itinerary(study, participant, detections, entries)
    waits = [*itinerary.proposed_waits, *decided_waits(entries)]
    asked = build_questions(detections, entries, modes, days, stay_s, waits)
    return Questions(days, asked, entries, detections, rows, itinerary)


def detect_my_new_fixes(study: Study) -> None:
    """Start a detection job if the participant has fixes that were imported but not yet detected."""
    if has_new_fixes(study, acting_participant(study)) and not active_jobs(study):
        start_job(study, "detect", "Detecting", refresh_for_pages)


def my_overview(study: Study) -> dict[str, Any]:
    """Return the participant's ID, the study's name and modes, and each recorded day, the newest first.

    `answered` is None for a day with too little data to ask about.
    """
    participant_id, about, modes = acting_participant(study), read_settings(study, About), read_settings(study, Modes)
    busy = bool(active_jobs(study))  # Read first: when it is false, the days below are complete.
    days, asked, *_ = load_questions(study, participant_id)
    listed = days[["date"]].join(answered_days(asked)).fillna({"trips": 0})
    listed["answered"] = listed["answered"].astype(object).where(listed["answered"].notna(), None)
    return {
        "participant": participant_id,
        "study": about.name,
        "simulated": about.simulated,
        "outbox": outbox_name(study),
        "zone": timezone_of(study, participant_id),
        "modes": modes.modes,
        "colours": {modes.ids.get(name, name): colour for name, colour in modes.colours.items()},
        "leaving": has_asked_to_withdraw(study, participant_id),
        "busy": busy,
        "days": listed[["date", "trips", "answered"]][::-1].to_dict("records"),
    }


def my_day(study: Study, date: str) -> dict[str, Any]:
    """Return a day's questions (`rows`), path and `lines`, and the detections and edits that make its trips.

    Modes are given by ID, so that a rename does not affect a page that stays open, or its unsent answers.
    """
    participant_id = acting_participant(study)
    days, asked, entries, detections, rows, itinerary = load_questions(study, participant_id)
    if date not in days["date"].tolist():
        raise Refusal("Nothing was recorded on that day.")
    number = days["date"].tolist().index(date)
    # A trip through the night belongs to the day on which it starts.
    start = int(asked["end"][asked["day"] < number].to_numpy().max(initial=days["start"][number]))
    end = int(asked["end"][asked["day"] <= number].to_numpy().max(initial=days["end"][number]))
    since, until = start - DAY_S, end + DAY_S
    modes = read_settings(study, Modes)
    near = detections[(detections["start"] < until) & (detections["end"] > since)]
    path = read_path(study, participant_id)
    records = {
        "rows": asked.loc[asked["day"] == number, ["start", "end", "mode", "labelled"]].to_dict("records"),
        "detections": detection_records(near),
        "edits": records_for_participant(entries, modes, since, until),
        "lines": LineFinder(study).list_named(rows[(rows["start"] < end) & (rows["end"] > start)], path, entries),
    }
    return {
        "date": date,
        "start": start,
        "end": end,
        "stay_s": read_settings(study, TraceLimits).stay_s,
        "top_speeds": {modes.ids.get(name, name): speed for name, speed in modes.top_speeds.items()},
        "left_over_s": REMAINDER_S,
        **{name: with_mode_ids(values, modes) for name, values in records.items()},
        **itinerary_records(itinerary, spans_of(rows), since, until),
        "path": _path_rows(path, start, end),
        "silences": silence_records(path, near, entries, start, end),
    }


def _path_rows(path: pd.DataFrame, start: int, end: int) -> list[list[float]]:
    """Return the path in an interval as rows of time, latitude, longitude and cumulative metres."""
    first, last = np.searchsorted(path["t"], [start, end])
    points = path.iloc[max(first - 1, 0) : last + 1]
    kept = (points["step_m"] > 0) | (points["step_m"].shift(-1) != 0) | ((points["t"] // _AT_REST_S).diff() != 0)
    line = points.assign(step_m=points["step_m"].astype(float).cumsum(), t=np.floor(points["t"]))[kept]
    return list(line[["t", "lat", "lon", "step_m"]].round({"lat": 6, "lon": 6, "step_m": 0}).values.tolist())
