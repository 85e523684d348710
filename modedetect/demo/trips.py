"""One trip from door to door, with the walks and waits that its mode brings."""

from dataclasses import dataclass, replace

import numpy as np

from modedetect.arrays import Floats
from modedetect.demo.itineraries import Ride, plan_rides
from modedetect.demo.movement import Movement, Path, move
from modedetect.demo.town import Town
from modedetect.modes import STATIONARY

_SIDE_STREET_COST = {"walk": 1.0, "bike": 0.95, "motorcycle": 1.3, "car": 2.2}
_LONGEST_WAIT_IN_A_WALK = 300
"""Diaries count a short wait at a stop with the walk to it, and so does the truth here."""
_SLOW_PACE = {"motorcycle": 0.8, "car": 0.72, "bus": 0.9}
_PICK_UP_SHARE = 0.12
"""In slow traffic a car is a shared taxi, which halts for a passenger at this share of the nodes that it passes."""


@dataclass(frozen=True)
class Place:
    """A building, the street node before it, and the node at which its visitors park."""

    point: Floats
    node: int
    parking: int
    kind: str
    """Home, work, errand or other."""


@dataclass(frozen=True)
class Trip:
    """The circumstances of one trip."""

    town: Town
    rng: np.random.Generator
    paces: dict[str, float]
    congestion: float
    transfers: bool
    slow_traffic: bool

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
        dwell = np.zeros(len(points))
        if self.slow_traffic and mode == "car":
            dwell = self.rng.uniform(5, 25, len(points)) * (self.rng.random(len(points)) < _PICK_UP_SHARE)
        return self._move(Path(points, is_main, has_light, dwell), mode)

    def _by_transit(self, origin: Place, destination: Place, kind: str) -> list[Movement]:
        rides = plan_rides(self.town, origin.point, destination.point, kind, self.transfers)
        if not rides:
            return self.travel(origin, destination, "walk")
        movements: list[Movement] = []
        door: Floats | None = origin.point
        node = origin.node
        for ride in rides:
            riding, on_rails = self._ride(ride), ride.line.kind == "train"
            stop, platform = ride.line.nodes[ride.on], riding.points[0] if on_rails else None
            if node == stop and door is None and platform is None:
                movements.append(self._stand(riding.points[0], self._draw_wait(transfer=True)))
            else:
                walk = self._by_street("walk", node, stop, door, platform)
                wait = self._draw_wait(transfer=bool(movements))
                if wait > _LONGEST_WAIT_IN_A_WALK:
                    movements += [walk, self._stand(walk.points[-1], wait)]
                else:
                    movements.append(replace(self._wait(walk, wait), wait_s=wait))
            movements.append(riding)
            node, door = ride.line.nodes[ride.off], riding.points[-1] if on_rails else None
        return [*movements, self._by_street("walk", node, destination.node, door, destination.point)]

    def _draw_wait(self, transfer: bool) -> int:
        """People time their walk to the first stop, but cannot time a transfer."""
        return int(self.rng.uniform(60, 900) if transfer else 20 + self.rng.gamma(1.6, 110))

    def _ride(self, ride: Ride) -> Movement:
        line, step = ride.line, 1 if ride.off > ride.on else -1
        rows = np.arange(line.calls[ride.on], line.calls[ride.off] + step, step)
        calls, draws = np.isin(rows, line.calls), self.rng.random((2, len(rows)))
        dwell = calls * (25 + 35 * draws[0] if line.kind == "train" else (6 + 24 * draws[0]) * (draws[1] < 0.8))
        path = Path(line.points[rows], np.ones(len(rows), bool), line.has_light[rows], dwell)
        file = self.town.stops
        number = file.lines["line"][file.lines["name"] == line.name].iloc[0]
        names = file.stops["name"].to_numpy()[file.calls["stop"][file.calls["line"] == number]]
        return replace(self._move(path, line.kind), ride=(line.name, names[ride.on], names[ride.off]))

    def _move(self, path: Path, mode: str) -> Movement:
        pace = self.paces[mode] * self.rng.lognormal(0, 0.06) * (_SLOW_PACE.get(mode, 1) if self.slow_traffic else 1)
        return move(self.rng, path, mode, pace, self.congestion)

    @staticmethod
    def _stand(point: Floats, seconds: int) -> Movement:
        return Movement(STATIONARY, np.tile(point, (seconds, 1)), np.zeros(seconds), wait_s=seconds)

    @staticmethod
    def _wait(walk: Movement, seconds: int) -> Movement:
        points = np.pad(walk.points, ((0, seconds), (0, 0)), mode="edge")
        return Movement(walk.mode, points, np.pad(walk.speed, (0, seconds)))
