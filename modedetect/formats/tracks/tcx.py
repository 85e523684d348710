"""Read Garmin's Training Center XML. Speeds are m/s."""

from collections.abc import Iterator

from modedetect.formats.contents import ReadReport
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.xml_stream import LocalNames, elements
from modedetect.formats.tables import cells
from modedetect.formats.tracks.fixes import Records, parse_records

_PLACES = {"time": 0, "latitudedegrees": 1, "longitudedegrees": 2, "speed": 3}


def _points(source: Source, report: ReadReport) -> Iterator[list[str | None]]:
    names = LocalNames()
    for point in elements(source, "TrainingCenterDatabase", ("Trackpoint",), report):
        record: list[str | None] = [None] * 5
        for child in point.iterdescendants():
            if (place := _PLACES.get(names[child.tag])) is not None:
                record[place] = child.text
        yield record


def read_tcx(source: Source, report: ReadReport) -> Records:
    return parse_records(cells.columns_of(_points(source, report), 5), utc=False)
