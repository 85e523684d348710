"""Read Garmin's Training Center XML. Speeds are m/s."""

from collections.abc import Iterator

from modedetect.formats.contents import Account
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.xml_stream import LocalNames, elements
from modedetect.formats.tables import cells
from modedetect.formats.tracks.fixes import Records, records_of

_PLACES = {"time": 0, "latitudedegrees": 1, "longitudedegrees": 2, "speed": 3}


def _points(source: Source, account: Account) -> Iterator[list[str | None]]:
    names = LocalNames()
    for point in elements(source, "TrainingCenterDatabase", ("Trackpoint",), account):
        record: list[str | None] = [None] * 5
        for child in point.iterdescendants():
            if (place := _PLACES.get(names[child.tag])) is not None:
                record[place] = child.text
        yield record


def read_tcx(source: Source, account: Account) -> Records:
    return records_of(cells.columns_of(_points(source, account), 5), utc=False)
