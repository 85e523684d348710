"""Read Overland's locations: the batches that the app posts, or the GeoJSON features that a server kept of them."""

import re
from collections.abc import Iterator
from typing import Any

from modedetect.formats.contents import ReadReport
from modedetect.formats.recognise import head_text
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.json_stream import items
from modedetect.formats.tables import cells
from modedetect.formats.tracks.fixes import Records, parse_records
from modedetect.formats.tracks.owntracks import logged_messages


def _features(source: Source, report: ReadReport) -> Iterator[dict[str, Any]]:
    head = head_text(source)
    if not head.startswith(("[", "{")):  # The Compass server writes a time before each feature.
        return logged_messages(source, report)
    key = re.search(r'"(locations|features)"\s*:\s*\[', head)
    steps = ["item"] * head.startswith("[") + ([key[1], "item"] if key else [])
    return items(source, ".".join(steps), report)


def _locations(source: Source, report: ReadReport) -> Iterator[tuple[Any, ...]]:
    for feature in _features(source, report):
        about = feature.get("properties") or {}
        # A visit, a trip's summary or an event of the app has the time of writing, and an earlier position.
        if about.get("action") or about.get("type") == "trip":
            report.drop("a visit, a trip's summary or an event of the app")
            continue
        lon, lat = (feature.get("geometry") or {}).get("coordinates", (None, None))[:2]
        device = about.get("device_id") or about.get("unique_id")
        yield about.get("timestamp"), lat, lon, about.get("speed"), about.get("horizontal_accuracy"), device


def read_overland(source: Source, report: ReadReport) -> Records:
    """Read the locations. The device IDs are participants where nothing else can tell people apart.

    That is so in a file of several devices, and in one whose ID would otherwise be a date or a time.
    """
    *columns, devices = cells.columns_of(_locations(source, report), 6)
    records = parse_records(columns)
    records.name_owner("device", devices)
    if len(set(cells.distinct(devices)[0]) - {""}) > 1 or re.search(r"\d{4}-\d\d|\d{8}", source.participant):
        records.name_owner("participant", devices)
    return records
