"""Detections and edits as JSON, from which the scripts in assets/timeline/ build the same timeline."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from modedetect.modes import OTHER, Modes
from modedetect.timeline.edits import Entry
from modedetect.timeline.other_marks import not_carried_spans
from modedetect.timeline.silent_steps import silent_steps
from modedetect.timeline.unseen import SILENCE_COLUMNS


def mode_records(modes: Modes) -> dict[str, Any]:
    """Return the names, IDs, colours and top speeds of the modes, as Review's script knows them."""
    return {"modes": modes.names, "modeIds": modes.ids, "colours": modes.colours, "topSpeeds": modes.top_speeds}


def with_mode_ids(records: Sequence[dict[Any, Any]], modes: Modes) -> list[dict[str, Any]]:
    """Return records of rows or edits with each mode's ID in place of its name."""
    ids = modes.ids

    def convert(field: str, value: Any) -> Any:
        if field == "marks":
            return with_mode_ids(value, modes)
        return ids.get(value, value) if field in ("mode", "shown") else value

    return [{field: convert(field, value) for field, value in record.items()} for record in records]


def detection_records(detections: pd.DataFrame) -> list[dict[Any, Any]]:
    return list(detections.filter(["start", "end", "mode", "confidence", *SILENCE_COLUMNS]).to_dict("records"))


def silence_records(
    path: pd.DataFrame, detections: pd.DataFrame, entries: Sequence[Entry], start: int, end: int
) -> list[dict[Any, Any]]:
    """Return the silences of a path that overlap an interval."""
    silences = silent_steps(path, detections, not_carried_spans(entries)).drop(columns="point")
    return list(silences[(silences["start"] < end) & (silences["end"] > start)].to_dict("records"))


def edit_record(entry: Entry, modes: Modes, start: int, end: int) -> dict[str, Any]:
    """Return an edit with its marks that touch an interval. Each label also gets the `mode` that its wording means."""
    edit = entry.edit
    marks = [mark._asdict() for mark in edit.marks if mark.start <= end and mark.end >= start]
    meaning = {wording: modes.meaning(wording) or OTHER for wording in {mark["value"] for mark in marks}}
    return {
        "id": edit.id,
        "action": edit.action,
        "source": edit.source,
        "rank": entry.rank,
        "author": entry.author,
        "at": entry.at,
        "present": edit.circumstances.present,
        "ruling": edit.circumstances.ruling,
        "marks": [mark | {"mode": meaning[mark["value"]]} if mark["kind"] == "label" else mark for mark in marks],
        "places": [place._asdict() for place in edit.places],
    }


def records_for_participant(entries: Sequence[Entry], modes: Modes, start: int, end: int) -> list[dict[str, Any]]:
    """Return the edits that touch an interval. Those of other people are without their names, words and places."""
    records = [edit_record(entry, modes, start, end) for entry in entries]
    records = [
        one if entry.role == "participant" else _anonymous(one) for entry, one in zip(entries, records, strict=True)
    ]
    return [record for record in records if record["marks"]]


def _anonymous(record: dict[str, Any]) -> dict[str, Any]:
    marks = [
        {name: mark[name] for name in ("kind", "start", "end", "mode") if name in mark}
        | {"value": "no" if mark["kind"] in ("not_carried", "wait") and mark["value"] == "no" else ""}
        for mark in record["marks"]
        if mark["kind"] not in ("note", "purpose")
    ]
    return {"source": record["source"], "rank": record["rank"], "marks": marks}
