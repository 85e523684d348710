"""Read Google's location exports: Takeout's files, and the Timeline that Android and iOS keep on the phone.

Visits and the ends of activities are Google's own inferences. They are read only from the Semantic Location History,
which holds little else.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from modedetect.formats.contents import NotData, ReadReport
from modedetect.formats.recognise import head_text
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.json_stream import items
from modedetect.formats.tables import cells
from modedetect.formats.tracks.fixes import Records, parse_records

_PAIR = re.compile(r"(-?[\d.]+(?:[eE]-?\d+)?)°?\s*,\s*(-?[\d.]+(?:[eE]-?\d+)?)")
_PLACE_M = 50
"""The nominal accuracy of a place that Google inferred."""


def read_records(source: Source, report: ReadReport) -> Records:
    keys = ("latitudeE7", "longitudeE7", "velocity", "accuracy", "source", "deviceTag")
    rows = (
        (place.get("timestamp") or place.get("timestampMs"), *map(place.get, keys))
        for place in items(source, "item" if head_text(source).startswith("[") else "locations.item", report)
    )
    return _parse_e7_rows(rows)


def _parse_e7_rows(rows: Iterator[tuple[Any, ...]]) -> Records:
    """Parse rows of time, latitude and longitude in ten-millionths of a degree, speed, accuracy, source, device."""
    *columns, provider, devices = cells.columns_of(rows, 7)
    records = parse_records(columns, provider=provider)
    # Some exports write negative degrees as unsigned 32-bit numbers.
    records.lat, records.lon = (np.where(e7 >= 2**31, e7 - 2**32, e7) / 1e7 for e7 in (records.lat, records.lon))
    records.name_owner("device", devices)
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
            yield time, *_position(point.get("point")), None, None, None, minutes
    for signal in () if on_iphone else items(source, "rawSignals.item", report):
        if fix := signal.get("position"):
            position = _position(fix.get("LatLng") or fix.get("latLng"))
            yield (
                fix.get("timestamp"),
                *position,
                *map(fix.get, ("speedMetersPerSecond", "accuracyMeters", "source")),
                None,
            )


def read_timeline(source: Source, report: ReadReport) -> Records:
    *columns, provider, minutes = cells.columns_of(_points(source, report), 7)
    records = parse_records(columns, provider=provider)
    records.t = records.t + np.nan_to_num(cells.numbers(minutes)) * 60
    return records


def _edits(source: Source, report: ReadReport) -> Iterator[tuple[Any, ...]]:
    for edit in items(source, "timelineEdits.item", report):
        if fix := edit.get("rawSignal", {}).get("signal", {}).get("position"):
            point = fix.get("point") or {}
            place = point.get("latE7"), point.get("lngE7")
            millimetres = fix.get("accuracyMm")
            accuracy = None if millimetres is None else millimetres / 1000
            speed = fix.get("speedMetersPerSecond")
            yield fix.get("timestamp"), *place, speed, accuracy, fix.get("source"), edit.get("deviceId")


def read_timeline_edits(source: Source, report: ReadReport) -> Records:
    return _parse_e7_rows(_edits(source, report))


def _semantic_points(source: Source, report: ReadReport) -> Iterator[tuple[Any, ...]]:
    """Yield one point for each time. A recorded point wins over a visit's place, and that over an activity's end."""
    recorded: dict[Any, tuple[Any, Any, Any]] = {}
    places, ends = recorded.copy(), recorded.copy()
    for entry in items(source, "timelineObjects.item", report):
        segment = entry.get("placeVisit") or entry.get("activitySegment") or {}
        for point in (segment.get("simplifiedRawPath") or {}).get("points") or ():
            time = point.get("timestamp") or point.get("timestampMs")
            recorded[time] = point.get("latE7"), point.get("lngE7"), point.get("accuracyMeters")
        duration = segment.get("duration") or {}
        for edge in ("start", "end"):
            time = duration.get(f"{edge}Timestamp") or duration.get(f"{edge}TimestampMs")
            place = segment.get("location") or segment.get(f"{edge}Location") or {}
            lat, lon = place.get("latitudeE7"), place.get("longitudeE7")
            if lat is None:
                lat, lon = segment.get("centerLatE7"), segment.get("centerLngE7")
            if lat is None:
                report.drop("no valid position")
            else:
                (places if "placeVisit" in entry else ends)[time] = lat, lon, place.get("accuracyMetres", _PLACE_M)
    for time, (lat, lon, accuracy) in (ends | places | recorded).items():
        yield time, lat, lon, None, accuracy, None, None


def read_semantic_history(source: Source, report: ReadReport) -> Records:
    if source.part("records.json"):
        raise NotData("It is Google's summary of Records.json, which is read instead.")
    report.warn(
        "Most of its points are the ends of Google's own visits and trips, so routes are rough. "
        "Records.json, if you have it, holds the fixes themselves."
    )
    return _parse_e7_rows(_semantic_points(source, report))
