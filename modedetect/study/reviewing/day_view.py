"""One participant's day, as Review shows it. Only the fixes near that day are read, whatever the study's size."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from modedetect.arrays import Ints
from modedetect.errors import Refusal
from modedetect.intervals import DAY_S, spans_of
from modedetect.modes import NOT_TRAVEL, Modes
from modedetect.store import edits
from modedetect.study.access import Study, require_participant, require_team
from modedetect.study.fixes import read_trace
from modedetect.study.participants import timezone_of
from modedetect.study.places import read_itinerary
from modedetect.study.settings import read_settings
from modedetect.study.streets.area import read_visible_network
from modedetect.study.timelines import read_detections, read_model_detections, read_path
from modedetect.timeline.blind import hide_modes
from modedetect.timeline.days import Calendar, date_at, day_window
from modedetect.timeline.disagreements import open_disagreements
from modedetect.timeline.edits import Entry, in_force, undo_stacks
from modedetect.timeline.legs import trip_numbers
from modedetect.timeline.measuring import overlay_on_path
from modedetect.timeline.other_marks import trip_purposes
from modedetect.timeline.records import detection_records, edit_record, mode_records, silence_records
from modedetect.timeline.trips.areas import current_areas, with_area_labels
from modedetect.timeline.trips.itinerary_records import itinerary_records
from modedetect.traces.limits import TraceLimits
from modedetect.traces.path import build_path
from modedetect.traces.silences import Step

MARGIN_S = 2 * DAY_S
"""How far into the days before and after a leg is followed."""
MAX_FIXES = 200_000
"""A day with more is shown with one fix a second."""
STOPS_WITHIN_M = 150
_SHOWN = [
    "start",
    "end",
    "mode",
    "source",
    "confidence",
    "wording",
    "shown",
    "author",
    "rank",
    "present",
    "seen",
    "time_known",
    "implausible",
]


def local_date(study: Study, participant: str, at: float) -> dt.date:
    """Return the date of the participant's day that a time belongs to."""
    return date_at(at, timezone_of(study, participant), read_settings(study, Calendar).day_start_hour)


def day_view(study: Study, participant: str, date: dt.date, blind: bool = False) -> dict[str, Any]:
    """Return the day's rows, trips, disagreements and undo stacks. Legs are whole; stays end at the day's edges.

    With the `detections` and `edits` near the day, the page can show a new edit or an undo before it is saved.
    """
    require_team(study)
    modes, zone, author = read_settings(study, Modes), timezone_of(study, participant), study.actor.author
    start, end = day_window(date, zone, read_settings(study, Calendar).day_start_hour)
    since, until = start - MARGIN_S, end + MARGIN_S
    log = edits.read_between(study.folder, require_participant(study, participant), since, until)
    log = [e for e in log if e.edit.circumstances.blind == blind and (not blind or e.author == author)]
    entries, detected = in_force(log, blind), (read_model_detections if blind else read_detections)(study, participant)
    near = _overlapping(detected, since, until)
    path = _reaching_over(read_path(study, participant), since, until)
    if blind:
        near = hide_modes(near)
    elif current_areas(entries):
        entries = with_area_labels(entries, near, path)
    rows = overlay_on_path(near, path, entries, modes)[0]
    if blind:  # A wait or a place would be a hint.
        rows = rows.assign(implausible="")
        whole, trip = rows, trip_numbers(rows, read_settings(study, TraceLimits).stay_s)
        itinerary: dict[str, Any] = {"waits": [], "visits": [], "places": []}
    else:
        whole, found = read_itinerary(study, participant, detected)
        trip, itinerary = found.trip, itinerary_records(found, spans_of(whole), since, until)
    rows = _rows_of_day(rows if len(detected) else rows[:0], start, end)
    first, last = min([start, *rows["start"][:1]]), max([end, *rows["end"][-1:]])
    undo, redo = undo_stacks(_history(log, first, last), author, blind)
    current = {entry.seq: entry for entry in entries}
    return {
        "participant": participant,
        "date": date,
        "zone": zone,
        "start": start,
        "end": end,
        "detected": len(detected) > 0,
        "rows": rows[_SHOWN].to_dict("records"),
        "trips": _trips(whole, trip, entries, start, end),
        **itinerary,
        "disagreements": _overlapping(open_disagreements(entries, modes), first, last).to_dict("records"),
        "detections": detection_records(near),
        "silences": silence_records(path, near, entries, first, last),
        "edits": [
            edit_record(current.get(entry.seq, entry), modes, since, until) | {"undone": entry.seq not in current}
            for entry in log
            if not entry.edit.target
        ],
        "modes": mode_records(modes),
        "undo": undo,
        "redo": redo,
    }


def _overlapping(intervals: pd.DataFrame, start: int, end: int) -> pd.DataFrame:
    return intervals[(intervals["start"] < end) & (intervals["end"] > start)]


def _reaching_over(points: pd.DataFrame, start: float, end: float) -> pd.DataFrame:
    """Return the points of an interval and one beyond each end, so that a line reaches the edges."""
    first, after = np.searchsorted(points["t"], [start, end])
    return points.iloc[max(first - 1, 0) : after + 1]


def _rows_of_day(rows: pd.DataFrame, start: int, end: int) -> pd.DataFrame:
    """Return the rows that overlap a day. Stays and gaps are clipped, so that a label on one changes this day only."""
    rows = _overlapping(rows, start, end).reset_index(drop=True)
    margin = np.where(rows["mode"].isin(NOT_TRAVEL), 0, MARGIN_S)
    return rows.assign(start=np.maximum(rows["start"], start - margin), end=np.minimum(rows["end"], end + margin))


def _trips(rows: pd.DataFrame, trip: Ints, entries: Sequence[Entry], start: int, end: int) -> list[dict[Any, Any]]:
    """Return the trips that overlap an interval, whole, each with the purpose that a person gave it."""
    trips = rows[trip >= 0].groupby(trip[trip >= 0]).agg(start=("start", "min"), end=("end", "max"))
    trips = trips.assign(purpose=trip_purposes(entries, spans_of(trips)))
    return list(_overlapping(trips, start, end).to_dict("records"))


def _history(log: Sequence[Entry], start: int, end: int) -> list[Entry]:
    """Return the edits about an interval and about places, which hold on every day, with their undos and redos."""
    here = {e.edit.id for e in log if e.edit.places or any(m.start < end and m.end > start for m in e.edit.marks)}
    return [entry for entry in log if (entry.edit.target or entry.edit.id) in here]


def day_trace(study: Study, participant: str, start: int, end: int) -> dict[str, Any]:
    """Return an interval's cleaned `fixes` as columns, with the `metres` travelled so far, and the `stops` nearby.

    A row is `joined` to the one before if the way between them is known, and `inferred` if it is no fix.
    """
    require_team(study)
    if not 0 < end - start <= 3 * MARGIN_S:
        raise Refusal(f"Review shows at most {3 * MARGIN_S // DAY_S} days at once.")
    # A silence over an edge is read to its other end: a night without fixes has a place, and an unseen trip a line.
    t = _reaching_over(read_path(study, participant), start, end)["t"].to_numpy()
    t = t[(t > start - MARGIN_S) & (t < end + MARGIN_S)]
    trace = read_trace(study, participant, t.min(initial=start), t.max(initial=end))
    line = build_path(trace)
    trace = _reaching_over(trace, start, end)
    if len(trace) > MAX_FIXES:
        trace = trace[np.diff(np.floor(trace["t"]), prepend=-1) > 0]
    metres = np.interp(trace["t"], line["t"], line["step_m"].cumsum()) if len(line) else []
    fixes = trace[["t", "lat", "lon", "speed", "accuracy", "inferred"]].assign(metres=metres)
    fixes = fixes.assign(joined=trace["step"] <= Step.BRIDGED)
    fixes = fixes.round({"t": 3, "lat": 6, "lon": 6, "speed": 2, "accuracy": 0, "metres": 1})
    stops = read_visible_network(study).near(line["lat"], line["lon"], STOPS_WITHIN_M)
    return {"fixes": {name: fixes[name].tolist() for name in fixes}, "stops": stops.fillna("").to_dict("records")}
