"""Read OpenStreetMap's stops, rails and routes from XML or Overpass JSON. The PBF reader shares this code."""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Floats
from modedetect.errors import Refusal
from modedetect.formats.contents import ReadReport, StopFile
from modedetect.formats.sources.decoding import text_lines
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.json_stream import items
from modedetect.formats.sources.xml_stream import elements
from modedetect.formats.tables import cells
from modedetect.formats.transit.network import Line, build_network, kinds_mask
from modedetect.formats.transit.osm_tags import is_station, is_stop, route_kind, stop_kinds, way_kind

Element = dict[str, Any]
"""As Overpass writes it in JSON."""
_CALL_METRES = 150
"""How far from a route's stopping position its platform or station may be."""
_METRES_PER_DEGREE = 111_195
_INCOMPLETE = (
    "It is incomplete: Overpass says that the query timed out or failed. "
    "Download it again, with a longer timeout or a smaller area."
)


class _Stop(NamedTuple):
    name: str
    lat: float
    lon: float
    kinds: set[str]


def _stop(tags: dict[str, str], lat: float, lon: float) -> _Stop:
    return _Stop(cells.plain_text(tags.get("name", "")), lat, lon, stop_kinds(tags))


@dataclass
class _Elements:
    """The elements read so far. They come in any order, so references are resolved after the last."""

    node_ids: "array[int]" = field(default_factory=lambda: array("q"))
    node_places: "array[float]" = field(default_factory=lambda: array("d"))
    stops: dict[tuple[str, int], _Stop] = field(default_factory=dict)
    """By the element's type and ID."""
    areas: dict[tuple[str, int], Element] = field(default_factory=dict)
    """The stops that are drawn as a way or a relation."""
    lifts: int = 0
    ways: dict[int, "array[int] | Floats"] = field(default_factory=dict)
    rails: dict[int, tuple[str, str]] = field(default_factory=dict)
    routes: dict[int, Element] = field(default_factory=dict)

    def add(self, element: Element) -> None:
        kind, number, tags = element.get("type"), int(element.get("id", 0)), element.get("tags") or {}
        boards = is_stop(tags)
        if boards and "aerialway" in tags and not stop_kinds(tags):
            self.lifts, boards = self.lifts + 1, False
        if boards and kind in ("way", "relation"):
            self.areas[kind, number] = element
        if kind == "node" and "lat" in element and "lon" in element:
            place = float(element["lat"]), float(element["lon"])
            self.node_ids.append(number)
            self.node_places.extend(place)
            if boards:
                self.stops[kind, number] = _stop(tags, *place)
        elif kind == "way":
            if geometry := element.get("geometry"):
                self.ways[number] = np.array([(p["lat"], p["lon"]) for p in geometry if p], dtype=float)
            elif (boards or "building" not in tags) and element.get("nodes"):
                self.ways.setdefault(number, array("q", map(int, element["nodes"])))
            if rail := way_kind(tags):
                self.rails[number] = cells.plain_text(tags.get("name", "")), rail
        elif kind == "relation" and route_kind(tags):
            self.routes[number] = element
            for member in element.get("members", ()):
                self.add({**member, "id": member["ref"]})


class _Coordinates:
    """Looks up the coordinates of nodes and ways by ID. Nodes outside the extract are left out."""

    def __init__(self, found: _Elements) -> None:
        self._ids, first = np.unique(np.array(found.node_ids, dtype=np.int64), return_index=True)
        self._places = np.array(found.node_places).reshape(-1, 2)[first]
        self._ways = found.ways

    def of_nodes(self, ids: Iterable[int]) -> Floats:
        wanted = np.fromiter(ids, np.int64)
        if not len(self._ids):
            return np.empty((0, 2))
        rows = np.minimum(np.searchsorted(self._ids, wanted), len(self._ids) - 1)
        return np.asarray(self._places[rows[self._ids[rows] == wanted]])

    def of_way(self, number: int) -> Floats:
        way = self._ways.get(number, ())
        return way.reshape(-1, 2) if isinstance(way, np.ndarray) else self.of_nodes(way)


def _metres(points: Floats, place: Floats) -> Floats:
    """Return the distance in metres from each point to one position."""
    north, east = (points - place).T
    return np.asarray(np.hypot(north, east * np.cos(np.radians(place[0]))) * _METRES_PER_DEGREE)


def _join_ways(ways: list[Floats]) -> list[Floats]:
    """Join a route's ways, which may be drawn in either direction, into paths. A break starts a new path."""
    pieces: list[list[Floats]] = []
    for way in ways:
        piece = pieces[-1] if pieces else []
        if len(piece) == 1 and _metres(way, piece[0][0]).min() < _metres(way, piece[0][-1]).min():
            piece[0] = piece[0][::-1]
        # A roundabout is entered and left anywhere along it.
        if piece and (way[0] == way[-1]).all() and _metres(way, piece[-1][-1]).min() < 1:
            piece.append(np.roll(way[:-1], -int(_metres(way[:-1], piece[-1][-1]).argmin()), axis=0))
        elif piece and (apart := _metres(way[[0, -1]], piece[-1][-1])).min() < 60:
            piece.append((way if apart.argmin() == 0 else way[::-1])[int(apart.min() == 0) :])
        else:
            pieces.append([way])
    return [np.concatenate(piece) for piece in pieces]


def _route_lines(route: Element, places: _Coordinates, near: "_StopMatcher") -> Iterator[Line]:
    """Yield a line for each unbroken part of a route relation."""
    tags, members = route["tags"], route.get("members", ())
    kind, name = route_kind(tags) or "bus", cells.plain_text(tags.get("ref") or tags.get("name", ""))
    nodes = [int(member["ref"]) for member in members if member["type"] == "node"]
    calls = near.called_at(nodes, places, kind)
    way_members = (m for m in members if m["type"] == "way" and not m.get("role", "").startswith("platform"))
    ways = [way for member in way_members if len(way := places.of_way(int(member["ref"]))) > 1]
    pieces = _join_ways(ways) or [near.places[calls]]
    nearest = [int(np.argmin([_metres(piece, near.places[call]).min() for piece in pieces])) for call in calls]
    for n, piece in enumerate(pieces):
        yield Line(name, kind, piece[:, 0], piece[:, 1], [c for c, at in zip(calls, nearest, strict=True) if at == n])


class _StopMatcher:
    """Matches a route's member nodes to stops. A stop gains the kind of each route that calls at it."""

    def __init__(self, stops: dict[tuple[str, int], _Stop]) -> None:
        self._row_of = {number: row for row, (kind, number) in enumerate(stops) if kind == "node"}
        self.places = np.array([(stop.lat, stop.lon) for stop in stops.values()], dtype=float).reshape(-1, 2)
        self.kinds = [stop.kinds for stop in stops.values()]
        self._northward = np.argsort(self.places[:, 0])
        self._latitudes = self.places[self._northward, 0]

    def called_at(self, nodes: list[int], places: _Coordinates, kind: str) -> list[int]:
        """Return the rows of the stops that a route with these member nodes calls at."""
        listed = [self._row_of[node] for node in nodes if node in self._row_of]
        rows = [
            self._row_of[node] if node in self._row_of else self._beside(node, places, kind, listed) for node in nodes
        ]
        calls = list(dict.fromkeys(row for row in rows if row is not None))
        for row in calls:
            self.kinds[row].add(kind)
        return calls

    def _beside(self, node: int, places: _Coordinates, kind: str, listed: list[int]) -> int | None:
        """Return the row of the nearest suitable stop to a stopping position, or None."""
        for place in places.of_nodes([node]):
            reach = _CALL_METRES / _METRES_PER_DEGREE
            first, end = np.searchsorted(self._latitudes, [place[0] - reach, place[0] + reach])
            band = self._northward[first:end]
            apart = _metres(self.places[band], place)
            rows = [int(row) for row in band[np.argsort(apart)][: (apart < _CALL_METRES).sum()]]
            suited = [row for row in rows if row in listed] or [
                row for row in rows if kind in (self.kinds[row] or {kind})
            ]
            return next(iter(suited), None)
        return None


def _add_stations(found: _Elements, places: _Coordinates, report: ReadReport) -> None:
    """Add the centre of each station that is drawn as an area, and count the other areas."""
    for (kind, number), area in found.areas.items():
        outline = places.of_way(number) if kind == "way" else np.empty((0, 2))
        if centre := area.get("center"):
            outline = np.array([[centre["lat"], centre["lon"]]], dtype=float)
        if len(outline) and is_station(area["tags"]):
            found.stops[kind, number] = _stop(area["tags"], *(outline.min(axis=0) + outline.max(axis=0)) / 2)
        else:
            report.drop("a platform drawn as an area, or an area without coordinates")


def read_osm_elements(format: str, osm_elements: Iterable[Element], report: ReadReport) -> StopFile:
    """Return the stops and lines among OpenStreetMap elements."""
    found = _Elements()
    for element in osm_elements:
        try:
            found.add(element)
        except (ValueError, TypeError, KeyError, OverflowError):
            report.drop("a damaged element")
    report.drop("a station of a lift", found.lifts)
    places = _Coordinates(found)
    _add_stations(found, places, report)
    near = _StopMatcher(found.stops)
    lines = [line for route in found.routes.values() for line in _route_lines(route, places, near)]
    lines += [Line(name, kind, *places.of_way(number).T) for number, (name, kind) in found.rails.items()]
    stops = pd.DataFrame(found.stops.values(), columns=list(_Stop._fields))
    return build_network(format, stops, kinds_mask(near.kinds), lines, report)


def _from_xml(xml: Any) -> Element:
    if xml.tag == "remark" and "runtime" in (xml.text or ""):
        raise Refusal(_INCOMPLETE)
    element: Element = {**xml.attrib, "type": xml.get("type", xml.tag) if xml.tag == "member" else xml.tag}
    if len(xml):
        points = [dict(point.attrib) for point in xml.iterfind("nd")]
        element["tags"] = {tag.get("k"): tag.get("v", "") for tag in xml.iterfind("tag")}
        element["nodes"] = [point["ref"] for point in points if "ref" in point]
        element["geometry"] = [point for point in points if "lat" in point]
        element["center"] = next((dict(centre.attrib) for centre in xml.iterfind("center")), None)
        element["members"] = [_from_xml(member) for member in xml.iterfind("member")]
    return element


def read_osm_xml(source: Source, report: ReadReport) -> StopFile:
    found = elements(source, "osm", ("node", "way", "relation", "remark"), report)
    kept = (xml for xml in found if xml.get("action") != "delete" and xml.get("visible") != "false")
    return read_osm_elements("OpenStreetMap XML", map(_from_xml, kept), report)


def read_overpass(source: Source, report: ReadReport) -> StopFile:
    if any(re.search(r'"remark"\s*:\s*"runtime ', line) for line in text_lines(source) if "remark" in line):
        raise Refusal(_INCOMPLETE)
    return read_osm_elements("Overpass JSON", items(source, "elements.item", report), report)
