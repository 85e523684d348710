"""Google's location exports: Takeout's Records.json, and the Timeline that Android and iOS keep on the phone.

Visits and the ends of activities are Google's own inferences, so they are not fixes.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from modedetect.formats.contents import ReadReport
from modedetect.formats.recognise import head_text
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.json_stream import items
from modedetect.formats.tables import cells
from modedetect.formats.tracks.fixes import Records, parse_records

_PAIR = re.compile(r"(-?[\d.]+(?:[eE]-?\d+)?)°?\s*,\s*(-?[\d.]+(?:[eE]-?\d+)?)")


def read_records(source: Source, report: ReadReport) -> Records:
    keys = ("latitudeE7", "longitudeE7", "velocity", "accuracy", "deviceTag")
    rows = (
        (place.get("timestamp") or place.get("timestampMs"), *map(place.get, keys))
        for place in items(source, "item" if head_text(source).startswith("[") else "locations.item", report)
    )
    return _parse_e7_rows(rows)


def _parse_e7_rows(rows: Iterator[tuple[Any, ...]]) -> Records:
    """Parse rows of time, latitude and longitude in ten-millionths of a degree, speed, accuracy and device."""
    *columns, devices = cells.columns_of(rows, 6)
    records = parse_records(columns)
    # Some exports write negative degrees as unsigned 32-bit numbers.
    records.lat, records.lon = (np.where(e7 >= 2**31, e7 - 2**32, e7) / 1e7 for e7 in (records.lat, records.lon))
    if len(set(cells.distinct(devices)[0]) - {""}) > 1:
        records.owners["device"] = cells.texts(devices)
    return records


def _position(text: Any) -> tuple[str | None, str | None]:
    """Return the latitude and longitude in text such as "52.1°, 5.1°" or "geo:52.1,5.1"."""
    found = _PAIR.search(str(text))
    return (found[1], found[2]) if found else (None, None)


def _points(source: Source, report: ReadReport) -> Iterator[tuple[Any, ...]]:
    on_iphone = head_text(source).startswith("[")
    for segment in items(source, "item" if on_iphone else "semanticSegments.item", report):
        for point in segment.get("timelinePath") or ():
            minutes = None if "time" in point else point.get("durationMinutesOffsetFromStartTime")
            time = point.get("time") if minutes is None else segment.get("startTime")
            yield time, *_position(point.get("point")), None, None, minutes
    for signal in () if on_iphone else items(source, "rawSignals.item", report):
        if fix := signal.get("position"):
            position = _position(fix.get("LatLng") or fix.get("latLng"))
            yield fix.get("timestamp"), *position, fix.get("speedMetersPerSecond"), fix.get("accuracyMeters"), None


def read_timeline(source: Source, report: ReadReport) -> Records:
    *columns, minutes = cells.columns_of(_points(source, report), 6)
    records = parse_records(columns)
    records.t = records.t + np.nan_to_num(cells.numbers(minutes)) * 60
    return records


def _edits(source: Source, report: ReadReport) -> Iterator[tuple[Any, ...]]:
    for edit in items(source, "timelineEdits.item", report):
        if fix := edit.get("rawSignal", {}).get("signal", {}).get("position"):
            point = fix.get("point") or {}
            place = point.get("latE7"), point.get("lngE7")
            millimetres = fix.get("accuracyMm")
            accuracy = None if millimetres is None else millimetres / 1000
            yield fix.get("timestamp"), *place, fix.get("speedMetersPerSecond"), accuracy, edit.get("deviceId")


def read_timeline_edits(source: Source, report: ReadReport) -> Records:
    return _parse_e7_rows(_edits(source, report))
