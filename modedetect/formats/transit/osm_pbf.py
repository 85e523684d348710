"""Read OpenStreetMap's PBF. Osmium filters out the elements that are not transport."""

from collections.abc import Iterator

import osmium

from modedetect.formats.contents import ReadReport, StopFile
from modedetect.formats.sources.finding import Source, temporary_copy
from modedetect.formats.transit.osm import Element, read_osm_elements
from modedetect.formats.transit.osm_tags import is_stop, route_kind

_TYPES = {"n": "node", "w": "way", "r": "relation"}


def _elements(path: str, report: ReadReport) -> Iterator[Element]:
    route_ways: set[int] = set()
    try:
        routes = osmium.FileProcessor(path, osmium.osm.RELATION).with_filter(osmium.filter.KeyFilter("route"))
        for route in routes:
            if isinstance(route, osmium.osm.Relation) and route_kind(tags := dict(route.tags)):
                members = [{"type": _TYPES[m.type], "ref": m.ref, "role": m.role} for m in route.members]
                route_ways.update(member.ref for member in route.members if member.type == "w")
                yield {"type": "relation", "id": route.id, "tags": tags, "members": members}
    except RuntimeError:
        report.cut_short()
    transport = osmium.filter.KeyFilter("highway", "railway", "public_transport", "route", "amenity")
    try:
        nodes_and_ways = osmium.FileProcessor(path, osmium.osm.NODE | osmium.osm.WAY)
        for found in nodes_and_ways.with_locations().with_filter(transport):
            if isinstance(found, osmium.osm.Node) and found.location.valid():
                yield {"type": "node", "id": found.id, "lat": found.lat, "lon": found.lon, "tags": dict(found.tags)}
            elif isinstance(found, osmium.osm.Way) and (
                found.id in route_ways
                or any(key in found.tags for key in ("railway", "route"))
                or is_stop(dict(found.tags))
            ):
                geometry = [{"lat": node.lat, "lon": node.lon} for node in found.nodes if node.location.valid()]
                yield {"type": "way", "id": found.id, "tags": dict(found.tags), "geometry": geometry}
    except RuntimeError:
        report.cut_short()


def read_pbf(source: Source, report: ReadReport) -> StopFile:
    with temporary_copy({"extract.osm.pbf": source}) as path:
        return read_osm_elements("OpenStreetMap PBF", _elements(str(path), report), report)
