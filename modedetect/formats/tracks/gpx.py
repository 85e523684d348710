"""Read the track points of GPX 1.0 and 1.1. The format defines times as UTC and speeds as m/s."""

from collections.abc import Iterator

from modedetect.formats.contents import ReadReport
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.xml_stream import LocalNames, elements
from modedetect.formats.tables import cells
from modedetect.formats.tracks.fixes import Records, parse_records

# Where each child goes in a record, whatever its prefix and however deep among the extensions.
_PLACES = {"time": 0, "speed": 3, "velocity": 3, "hacc": 4, "accuracy": 4, "accuracy_horizontal": 4}


def _points(source: Source, report: ReadReport) -> Iterator[list[str | None]]:
    names, planned, count = LocalNames(), 0, 0
    for point in elements(source, "gpx", ("trkpt", "wpt", "rtept"), report):
        if names[point.tag] != "trkpt":
            planned += 1
            continue
        record = [None, point.get("lat"), point.get("lon"), None, None]
        for child in point.iterdescendants():
            place = _PLACES.get(names[child.tag])
            if place is not None and record[place] is None:
                record[place] = child.text
        count += 1
        yield record
    if planned and not count:
        report.drop("only a waypoint or a point of a planned route, not of a recorded track", planned)


def read_gpx(source: Source, report: ReadReport) -> Records:
    return parse_records(cells.columns_of(_points(source, report), 5))
