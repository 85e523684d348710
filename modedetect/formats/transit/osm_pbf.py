"""Read OpenStreetMap's PBF. Osmium filters out the elements that are not transport."""

from collections.abc import Iterator

import osmium

from modedetect.formats.contents import Account, StopFile
from modedetect.formats.sources.finding import Source, copied
from modedetect.formats.transit.osm import Element, network_from
from modedetect.formats.transit.osm_tags import route_kind

_TYPES = {"n": "node", "w": "way", "r": "relation"}


def _elements(path: str, account: Account) -> Iterator[Element]:
    route_ways: set[int] = set()
    try:
        routes = osmium.FileProcessor(path, osmium.osm.RELATION).with_filter(osmium.filter.KeyFilter("route"))
        for route in routes:
            if isinstance(route, osmium.osm.Relation) and route_kind(tags := dict(route.tags)):
                members = [{"type": _TYPES[m.type], "ref": m.ref, "role": m.role} for m in route.members]
                route_ways.update(member.ref for member in route.members if member.type == "w")
                yield {"type": "relation", "id": route.id, "tags": tags, "members": members}
    except RuntimeError:
        account.cut_short()
    transport = osmium.filter.KeyFilter("highway", "railway", "public_transport", "route")
    try:
        nodes_and_ways = osmium.FileProcessor(path, osmium.osm.NODE | osmium.osm.WAY)
        for found in nodes_and_ways.with_locations().with_filter(transport):
            if isinstance(found, osmium.osm.Node) and found.location.valid():
                yield {"type": "node", "id": found.id, "lat": found.lat, "lon": found.lon, "tags": dict(found.tags)}
            elif isinstance(found, osmium.osm.Way) and (
                found.id in route_ways or ("railway" in found.tags or "route" in found.tags)
            ):
                geometry = [{"lat": node.lat, "lon": node.lon} for node in found.nodes if node.location.valid()]
                yield {"type": "way", "id": found.id, "tags": dict(found.tags), "geometry": geometry}
    except RuntimeError:
        account.cut_short()


def read_pbf(source: Source, account: Account) -> StopFile:
    with copied({"extract.osm.pbf": source}) as path:
        return network_from("OpenStreetMap PBF", _elements(str(path), account), account)
