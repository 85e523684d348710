"""Read KML and KMZ: the points of tracks, or timed placemarks where there is no track."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from modedetect.errors import Refusal
from modedetect.formats.contents import ReadReport
from modedetect.formats.sources import archives, file_names
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.xml_stream import LocalNames, elements
from modedetect.formats.tables import cells
from modedetect.formats.tracks.fixes import Records, parse_records

Record = tuple[str | None, ...]
_EXTRAS = ("speed", "accuracy", "hdop", "provider")
"""The names of the extended data that is read."""


def _record(when: str | None, position: str | None, *extras: str | None) -> Record:
    parts = (position or "").replace(", ", ",").split()
    lon, lat, *_ = *(parts if len(parts) > 1 else "".join(parts).split(",")), None
    return when, lat, lon, *extras


def _track_points(source: Source, report: ReadReport) -> Iterator[Record]:
    """Yield the points of each gx:Track, which holds times, positions and other values in parallel lists."""
    names = LocalNames()
    lists: dict[str, list[str | None]] = {name: [] for name in ("when", "coord", *_EXTRAS)}

    def track() -> Iterator[Record]:
        times, positions, *extras = lists.values()
        report.drop("a time or a position, but not both", abs(len(times) - len(positions)))
        extras = [values if len(values) == len(times) else [None] * len(times) for values in extras]
        yield from map(_record, times, positions, *extras)
        for values in lists.values():
            values.clear()

    for element in elements(source, "kml", ("when", "coord", "value"), report):
        name, parent = names[element.tag], element.getparent()
        if name == "value":
            lists.get(parent.get("name", "").lower() if names[parent.tag] == "simplearraydata" else "", []).append(
                element.text
            )
        elif names[parent.tag] == "track":
            if parent.get("seen") is None:
                parent.set("seen", "")
                yield from track()
            lists[name].append(element.text)
    yield from track()


def _placemark(placemark: Any) -> Record | None:
    position = placemark.findtext(".//{*}Point/{*}coordinates")
    when = placemark.findtext("{*}TimeStamp/{*}when") or placemark.findtext("{*}TimeSpan/{*}begin")
    values = {
        data.get("name", "").lower(): data.findtext("{*}value") or data.text
        for data in placemark.iter("{*}Data", "{*}SimpleData")
    }
    return _record(when, position, *map(values.get, _EXTRAS)) if position else None


def _read(sources: list[Source], report: ReadReport) -> Records:
    columns = cells.columns_of(chain.from_iterable(_track_points(source, report) for source in sources), 7)
    if not len(columns[0]):
        placemarks = (found for source in sources for found in elements(source, "kml", ("Placemark",), report))
        columns = cells.columns_of(filter(None, map(_placemark, placemarks)), 7)
    return parse_records(columns[:5], speed_unit=None, utc=False, hdop=columns[5], provider=columns[6])


def read_kml(source: Source, report: ReadReport) -> Records:
    return _read([source], report)


def read_kmz(source: Source, report: ReadReport) -> Records:
    documents = []
    for name, place in archives.zip_members(source.place):
        if name.lower().endswith(".kml") and not file_names.is_system_file(name.split("/")):
            if isinstance(place, Refusal):
                raise place
            documents.append(replace(source, place=place))
    if not documents:
        raise Refusal("The KMZ holds no KML document.")
    return _read(documents, report)
