"""Read mindLAMP's sensor events, as its API returns them: a `timestamp`, a `sensor` and its `data`."""

import re
from collections.abc import Iterator
from typing import Any

from modedetect.formats.contents import ReadReport
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.json_stream import items, lists_in
from modedetect.formats.tables import cells
from modedetect.formats.tracks.app_tables import other_sensor
from modedetect.formats.tracks.fixes import Records, parse_records

_PARTICIPANT = re.compile(r"(?<![A-Za-z0-9])U\d{8,10}(?!\d)")
_FIELDS = ("latitude", "longitude", "speed", "accuracy")


def _locations(source: Source, report: ReadReport) -> Iterator[tuple[Any, ...]]:
    """Yield the GPS events. An event does not name its participant, but the key above it or the file's name may."""
    for path in lists_in(source):
        named = _PARTICIPANT.search(path) or _PARTICIPANT.search(source.name.rpartition("/")[2])
        for event in items(source, path, report):
            if str(event.get("sensor")).startswith("lamp.gps") and isinstance(data := event.get("data"), dict):
                yield event.get("timestamp"), *map(data.get, _FIELDS), named and named[0]


def read_mindlamp(source: Source, report: ReadReport) -> Records:
    *columns, participants = cells.columns_of(_locations(source, report), 6)
    if not len(participants) and not report.warnings:
        raise other_sensor("mindLAMP", source)
    records = parse_records(columns)
    records.name_owner("participant", participants)
    return records
