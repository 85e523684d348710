"""Read Garmin's Training Center XML. Speeds are m/s."""

from collections.abc import Iterator

from modedetect.formats.contents import ReadReport
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.xml_stream import LocalNames, elements
from modedetect.formats.tables import cells
from modedetect.formats.tracks.fixes import Records, parse_records, watch_readings

_PLACES = {"time": 0, "latitudedegrees": 1, "longitudedegrees": 2, "speed": 3}
_PLACES |= {"value": 5, "cadence": 6, "runcadence": 6, "watts": 7}  # Only the heart rate has a Value.


def _points(source: Source, report: ReadReport) -> Iterator[list[str | None]]:
    names = LocalNames()
    for point in elements(source, "TrainingCenterDatabase", ("Trackpoint",), report):
        record: list[str | None] = [None] * 8
        for child in point.iterdescendants():
            if (place := _PLACES.get(names[child.tag])) is not None:
                record[place] = child.text
        yield record


def read_tcx(source: Source, report: ReadReport) -> Records:
    columns = cells.columns_of(_points(source, report), 8)
    records = parse_records(columns[:5], utc=False)
    records.readings = watch_readings(columns[:3], columns[5:])
    return records
