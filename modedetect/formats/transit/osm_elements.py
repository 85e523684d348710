"""Collecting OpenStreetMap's elements in flat arrays, which hold millions of ways in little memory."""

import sys
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from modedetect.arrays import Floats, Ints
from modedetect.formats.sources import limits
from modedetect.formats.tables import cells
from modedetect.formats.transit.map_grid import Selection
from modedetect.formats.transit.osm_tags import is_stop, route_kind, stop_kinds, street_kind, way_kind
from modedetect.formats.transit.streets import PLACES

Element = dict[str, Any]
"""As Overpass writes it in JSON."""
_FIRST_OWN_ID = -(2**62)
"""The points of a way that brings its own coordinates are stored as nodes, with IDs that no file uses."""
_WAYS_AT_ONCE = 50_000


class Stop(NamedTuple):
    name: str
    lat: float
    lon: float
    kinds: set[str]

    @classmethod
    def of(cls, tags: dict[str, str], lat: float, lon: float) -> "Stop":
        return cls(_name(tags), lat, lon, stop_kinds(tags))


class Route(NamedTuple):
    name: str
    kind: str
    nodes: "array[int]"
    ways: "array[int]"


class Lake(NamedTuple):
    """Water that is drawn as a relation of ways."""

    name: str
    outer: "array[int]"
    inner: "array[int]"


def _name(tags: dict[str, str]) -> str:
    return sys.intern(cells.plain_text(tags["name"])) if "name" in tags else ""


def _integers() -> "array[int]":
    return array("q")


def _members(relation: Element, kind: str, roles: Callable[[str], bool]) -> "array[int]":
    """Return the IDs of a relation's members of one type whose role passes a test."""
    members = relation.get("members", ())
    return array("q", [int(m["ref"]) for m in members if m["type"] == kind and roles(m.get("role", ""))])


@dataclass
class Elements:
    """The elements read so far. They come in any order, so references are resolved after the last."""

    node_ids: "array[int]" = field(default_factory=_integers)
    node_places: "array[float]" = field(default_factory=lambda: array("d"))
    way_ids: "array[int]" = field(default_factory=_integers)
    way_ends: "array[int]" = field(default_factory=_integers)
    way_nodes: "array[int]" = field(default_factory=_integers)
    """The nodes of all ways, one way after another."""
    stops: dict[tuple[str, int], Stop] = field(default_factory=dict)
    """By the element's type and ID."""
    areas: dict[tuple[str, int], Element] = field(default_factory=dict)
    """The stops that are drawn as a way or a relation."""
    lifts: set[int] = field(default_factory=set)
    rails: dict[int, tuple[str, str]] = field(default_factory=dict)
    routes: dict[int, Route] = field(default_factory=dict)
    street_ids: "array[int]" = field(default_factory=_integers)
    """The ways that the street map shows."""
    street_kinds: list[str] = field(default_factory=list)
    street_names: list[str] = field(default_factory=list)
    lakes: dict[int, Lake] = field(default_factory=dict)
    places: dict[int, tuple[str, str, float, float]] = field(default_factory=dict)
    """The kind, name, latitude and longitude of towns and villages."""

    def add(self, element: Element) -> None:
        kind, number, tags = element.get("type"), np.int64(element.get("id", 0)).item(), element.get("tags") or {}
        boards, shown = is_stop(tags), street_kind(tags)
        if boards and "aerialway" in tags and not stop_kinds(tags):
            self.lifts.add(number)
            boards = False
        if boards and kind in ("way", "relation"):
            self.areas[kind, number] = {"tags": tags, "center": element.get("center")}
        if kind == "node" and "lat" in element and "lon" in element:
            place = float(element["lat"]), float(element["lon"])
            self._add_node(number, place)
            if boards:
                self.stops[kind, number] = Stop.of(tags, *place)
            if shown in PLACES and "name" in tags:
                self.places[number] = shown, _name(tags), *place
        elif kind == "way" and (boards or "building" not in tags):
            self._add_way(number, element)
            if rail := way_kind(tags):
                self.rails[number] = _name(tags), rail
            if shown and shown not in PLACES:
                self.street_ids.append(number)
                self.street_kinds.append(shown)
                self.street_names.append(_name(tags))
        elif kind == "relation":
            self._add_relation(number, element, tags)

    def _add_node(self, number: int, place: tuple[float, float]) -> None:
        self.node_ids.append(number)
        self.node_places.extend(place)
        limits.check_map_points(len(self.node_ids))

    def _add_way(self, number: int, way: Element) -> None:
        if geometry := way.get("geometry"):
            first = _FIRST_OWN_ID + len(self.way_nodes)
            nodes = array("q", range(first, first + len(geometry)))
            for node, point in zip(nodes, geometry, strict=True):
                if point:
                    self._add_node(node, (float(point["lat"]), float(point["lon"])))
        else:
            nodes = array("q", map(int, way.get("nodes", ())))
        if nodes:
            self.way_ids.append(number)
            self.way_nodes += nodes
            self.way_ends.append(len(self.way_nodes))
            limits.check_map_points(len(self.way_nodes))

    def _add_relation(self, number: int, relation: Element, tags: dict[str, str]) -> None:
        if kind := route_kind(tags):
            name = cells.plain_text(tags.get("ref") or tags.get("name", ""))
            ways = _members(relation, "way", lambda role: not role.startswith("platform"))
            self.routes[number] = Route(name, kind, _members(relation, "node", lambda role: True), ways)
        elif street_kind(tags) == "water":
            outer = _members(relation, "way", lambda role: role != "inner")
            self.lakes[number] = Lake(_name(tags), outer, _members(relation, "way", lambda role: role == "inner"))
        else:
            return
        for member in relation.get("members", ()):
            if "lat" in member or member.get("geometry"):
                self.add({**member, "id": member["ref"]})


def find_rows(ids: Ints, wanted: ArrayLike) -> Ints:
    """Return the row of each wanted ID among sorted ones, or -1."""
    wanted = np.asarray(wanted, np.int64)
    if not len(ids):
        return np.full(len(wanted), -1)
    rows = np.searchsorted(ids, wanted).clip(max=len(ids) - 1)
    return np.where(ids[rows] == wanted, rows, -1)


class Coordinates:
    """Looks up the latitudes and longitudes of nodes, and of the ways that touch the selection, by ID."""

    def __init__(self, found: Elements, selection: Selection) -> None:
        self._ids, self._places = np.asarray(found.node_ids), np.asarray(found.node_places).reshape(-1, 2)
        if (self._ids[1:] < self._ids[:-1]).any():
            order = np.argsort(self._ids, kind="stable")
            self._ids, self._places = self._ids[order], self._places[order]
        self._nodes, ends = np.asarray(found.way_nodes), np.asarray(found.way_ends)
        self._way_ids, rows = np.unique(found.way_ids, return_index=True)
        self._first, self._after = np.r_[0, ends][rows], ends[rows]
        touches = np.zeros(len(rows), bool)
        for way, places in self.in_batches(self._way_ids):
            known = ~np.isnan(places[:, 0])
            touches[way[known][selection.holds(*places[known].T)]] = True
        self._way_ids, self._first, self._after = self._way_ids[touches], self._first[touches], self._after[touches]

    def _of_nodes(self, ids: ArrayLike) -> Floats:
        rows = find_rows(self._ids, ids)
        places = np.full((len(rows), 2), np.nan)
        places[rows >= 0] = self._places[rows[rows >= 0]]
        places[~(np.abs(places) <= (90, 180)).all(axis=1)] = np.nan
        return places

    def in_batches(self, ways: ArrayLike) -> Iterator[tuple[Ints, Floats]]:
        """Yield the points of some ways: for each its way's place in `ways`, and its position, or NaN if unknown."""
        rows = find_rows(self._way_ids, ways)
        present = np.flatnonzero(rows >= 0)
        for start in range(0, len(present), _WAYS_AT_ONCE):
            batch = present[start : start + _WAYS_AT_ONCE]
            first, count = self._first[rows[batch]], self._after[rows[batch]] - self._first[rows[batch]]
            points = np.arange(count.sum()) + np.repeat(first - (np.cumsum(count) - count), count)
            yield np.repeat(batch, count), self._of_nodes(self._nodes[points])

    def of_nodes(self, ids: Iterable[int]) -> Floats:
        """Return the positions of those nodes that are known."""
        places = self._of_nodes(list(ids))
        return np.asarray(places[~np.isnan(places[:, 0])])

    def of_ways(self, ways: ArrayLike) -> Iterator[tuple[int, Floats]]:
        """Yield each way of which two points or more are known: its place in `ways`, and those points."""
        for way, places in self.in_batches(ways):
            known = ~np.isnan(places[:, 0])
            numbers, first = np.unique(way[known], return_index=True)
            for number, points in zip(numbers.tolist(), np.split(places[known], first[1:]), strict=False):
                if len(points) > 1:
                    yield number, points
