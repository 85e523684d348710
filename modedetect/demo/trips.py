"""One trip from door to door, with the walks and waits that its mode brings."""

from dataclasses import dataclass

import numpy as np

from modedetect.arrays import Floats
from modedetect.demo.movement import Movement, Path, move
from modedetect.demo.town import Line, Town
from modedetect.modes import STATIONARY

_SIDE_STREET_COST = {"walk": 1.0, "bike": 0.95, "motorcycle": 1.3, "car": 2.2}
_LONGEST_WAIT_IN_A_WALK = 300
"""Diaries count a short wait at a stop with the walk to it, and so does the truth here."""


@dataclass(frozen=True)
class Place:
    """A building, the street node before it, and the node at which its visitors park."""

    point: Floats
    node: int
    parking: int


@dataclass(frozen=True)
class Trip:
    """The circumstances of one trip."""

    town: Town
    rng: np.random.Generator
    paces: dict[str, float]
    congestion: float

    def travel(self, origin: Place, destination: Place, mode: str) -> list[Movement]:
        if mode in ("bus", "train"):
            return self._by_transit(origin, destination, mode)
        if mode in ("walk", "bike"):
            return [self._by_street(mode, origin.node, destination.node, origin.point, destination.point)]
        return [
            *self._to_parking(origin, leaving=True),
            self._by_street(
                mode,
                origin.parking,
                destination.parking,
                origin.point if origin.parking == origin.node else None,
                destination.point if destination.parking == destination.node else None,
            ),
            *self._to_parking(destination, leaving=False),
        ]

    def _to_parking(self, place: Place, leaving: bool) -> list[Movement]:
        if place.parking == place.node:
            return []
        if leaving:
            return [self._wait(self._by_street("walk", place.node, place.parking, place.point, None), 30)]
        return [self._by_street("walk", place.parking, place.node, None, place.point)]

    def _by_street(self, mode: str, first: int, last: int, door: Floats | None, goal: Floats | None) -> Movement:
        graph = self.town.graph
        nodes = graph.route(first, last, _SIDE_STREET_COST[mode])
        points = np.vstack([part for part in (door, graph.points[nodes], goal) if part is not None])
        ends = (int(door is not None), int(goal is not None))
        is_main, has_light = np.pad(graph.is_main[nodes], ends), np.pad(graph.has_light[nodes], ends)
        return self._move(Path(points, is_main, has_light, np.zeros(len(points))), mode)

    def _by_transit(self, origin: Place, destination: Place, kind: str) -> list[Movement]:
        def nearest_call(line: Line, place: Place) -> tuple[float, int]:
            distances = np.hypot(*(line.points[line.calls] - place.point).T)
            return float(distances.min()), int(distances.argmin())

        line = min(
            (line for line in self.town.lines if line.kind == kind),
            key=lambda line: nearest_call(line, origin)[0] + nearest_call(line, destination)[0],
        )
        on, off = nearest_call(line, origin)[1], nearest_call(line, destination)[1]
        if on == off:
            return self.travel(origin, destination, "walk")
        ride = self._ride(line, line.calls[on], line.calls[off])
        platforms = (ride.points[0], ride.points[-1]) if kind == "train" else (None, None)
        walk = self._by_street("walk", origin.node, line.nodes[on], origin.point, platforms[0])
        wait = int(20 + self.rng.gamma(1.6, 110))
        if wait > _LONGEST_WAIT_IN_A_WALK:
            before = [walk, Movement(STATIONARY, walk.points[-1:].repeat(wait, axis=0), np.zeros(wait))]
        else:
            before = [self._wait(walk, wait)]
        after = self._by_street("walk", line.nodes[off], destination.node, platforms[1], destination.point)
        return [*before, ride, after]

    def _ride(self, line: Line, first: int, last: int) -> Movement:
        step = 1 if last > first else -1
        rows = np.arange(first, last + step, step)
        calls, draws = np.isin(rows, line.calls), self.rng.random((2, len(rows)))
        dwell = calls * (25 + 35 * draws[0] if line.kind == "train" else (6 + 24 * draws[0]) * (draws[1] < 0.8))
        return self._move(Path(line.points[rows], np.ones(len(rows), bool), line.has_light[rows], dwell), line.kind)

    def _move(self, path: Path, mode: str) -> Movement:
        return move(self.rng, path, mode, self.paces[mode] * self.rng.lognormal(0, 0.06), self.congestion)

    @staticmethod
    def _wait(walk: Movement, seconds: int) -> Movement:
        points = np.pad(walk.points, ((0, seconds), (0, 0)), mode="edge")
        return Movement(walk.mode, points, np.pad(walk.speed, (0, seconds)))
