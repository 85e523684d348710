"""Read the track points of GPX 1.0 and 1.1. The format defines times as UTC and speeds as m/s."""

from collections.abc import Iterator

from modedetect.formats.contents import ReadReport
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.xml_stream import LocalNames, elements
from modedetect.formats.tables import cells
from modedetect.formats.tracks.accuracy import is_from_network
from modedetect.formats.tracks.fixes import Records, parse_records, watch_readings

# Where each child goes in a record, whatever its prefix and however deep among the extensions.
_PLACES = {
    "time": 0, "speed": 3, "velocity": 3, "hacc": 4, "accuracy": 4, "accuracy_horizontal": 4, "horizontalaccuracy": 4,
    "horizontal_accuracy": 4, "hdop": 5, "src": 6, "provider": 6, "fix": 7,
    "hr": 8, "heartrate": 8, "cad": 9, "cadence": 9, "power": 10, "atemp": 11, "temp": 11,
}  # fmt: skip
_EMPTY = [None] * 9


def _points(source: Source, report: ReadReport) -> Iterator[list[str | None]]:
    names, planned, count = LocalNames(), 0, 0
    for point in elements(source, "gpx", ("trkpt", "wpt", "rtept"), report):
        if names[point.tag] != "trkpt":
            planned += 1
            continue
        record = [None, point.get("lat"), point.get("lon"), *_EMPTY]
        for child in point.iterdescendants():
            place = _PLACES.get(names[child.tag])
            if place is not None and record[place] is None:
                record[place] = child.text
        count += 1
        yield record
    if planned and not count:
        report.drop("only a waypoint or a point of a planned route, not of a recorded track", planned)


def read_gpx(source: Source, report: ReadReport) -> Records:
    columns = cells.columns_of(_points(source, report), 3 + len(_EMPTY))
    hdop, provider, kind = columns[5:8]
    records = parse_records(columns[:5], hdop=hdop, provider=provider)
    records.readings = watch_readings(columns[:3], columns[8:])
    # A position from Wi-Fi or masts is a coarse fix, even where it is marked as no satellite fix.
    records.no_fix = cells.matches(kind, r"(?i)^\s*none\s*$") & ~is_from_network(provider)
    return records
