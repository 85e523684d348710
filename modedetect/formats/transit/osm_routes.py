"""The lines of OpenStreetMap's routes, and the stops that they call at."""

from collections.abc import Iterator, Sequence

import numpy as np

from modedetect.arrays import Floats
from modedetect.formats.transit.network import Line
from modedetect.formats.transit.osm_elements import Coordinates, Route, Stop

_CALL_METRES = 150
"""How far from a route's stopping position its platform or station may be."""
_METRES_PER_DEGREE = 111_195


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


def route_lines(route: Route, places: Coordinates, near: "StopMatcher") -> Iterator[Line]:
    """Yield a line for each unbroken part of a route relation."""
    calls = near.called_at(route.nodes, places, route.kind)
    pieces = _join_ways([points for _, points in places.of_ways(route.ways)]) or [near.places[calls]]
    nearest = [int(np.argmin([_metres(piece, near.places[call]).min() for piece in pieces])) for call in calls]
    for n, piece in enumerate(pieces):
        yield Line(
            route.name,
            route.kind,
            piece[:, 0],
            piece[:, 1],
            [c for c, at in zip(calls, nearest, strict=True) if at == n],
        )


class StopMatcher:
    """Matches a route's member nodes to stops. A stop gains the kind of each route that calls at it."""

    def __init__(self, stops: dict[tuple[str, int], Stop]) -> None:
        self._row_of = {number: row for row, (kind, number) in enumerate(stops) if kind == "node"}
        self.places = np.array([(stop.lat, stop.lon) for stop in stops.values()], dtype=float).reshape(-1, 2)
        self.kinds = [stop.kinds for stop in stops.values()]
        self._northward = np.argsort(self.places[:, 0])
        self._latitudes = self.places[self._northward, 0]

    def called_at(self, nodes: Sequence[int], places: Coordinates, kind: str) -> list[int]:
        """Return the rows of the stops that a route with these member nodes calls at."""
        listed = [self._row_of[node] for node in nodes if node in self._row_of]
        rows = [
            self._row_of[node] if node in self._row_of else self._beside(node, places, kind, listed) for node in nodes
        ]
        calls = list(dict.fromkeys(row for row in rows if row is not None))
        for row in calls:
            self.kinds[row].add(kind)
        return calls

    def _beside(self, node: int, places: Coordinates, kind: str, listed: list[int]) -> int | None:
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
