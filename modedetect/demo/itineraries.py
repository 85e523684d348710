"""Which lines a traveller takes between two places, and from which stop to which."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy.spatial.distance import cdist

from modedetect.arrays import Floats
from modedetect.demo.town import Line, Town

_RIDING_COST, _TRANSFER_COST_M = 0.15, 400
"""A metre's ride and a change of line, as the metres of walking that people would do to avoid them."""


@dataclass(frozen=True)
class Ride:
    """`on` and `off` count the line's calls."""

    line: Line
    on: int
    off: int


def plan_rides(town: Town, origin: Floats, destination: Floats, kind: str, transfers: bool) -> list[Ride]:
    """Return the easiest rides, at least one of them on a line of this kind. None means that it is best to walk."""
    lines = [line for line in town.lines if line.kind == kind]
    line = min(lines, key=lambda line: _to_stops(line, origin).min() + _to_stops(line, destination).min())
    direct = Ride(line, int(_to_stops(line, origin).argmin()), int(_to_stops(line, destination).argmin()))
    options = [[direct]]
    if transfers:
        pairs = permutations([line for line in town.lines if line.kind in (kind, "bus")], 2)
        options += [_change(a, b, origin, destination) for a, b in pairs if kind in (a.kind, b.kind)]
    options = [rides for rides in options if all(ride.on != ride.off for ride in rides)]
    return min(options, key=lambda rides: _cost(rides, origin, destination), default=[])


def _to_stops(line: Line, point: Floats) -> Floats:
    return np.asarray(np.hypot(*(line.points[line.calls] - point).T))


def _change(first: Line, second: Line, origin: Floats, destination: Floats) -> list[Ride]:
    on, off = int(_to_stops(first, origin).argmin()), int(_to_stops(second, destination).argmin())
    stops, onward = first.points[first.calls], second.points[second.calls]
    ridden = _to_stops(first, stops[on])[:, None] + _to_stops(second, onward[off])
    leaves, boards = divmod(int((cdist(stops, onward) + _RIDING_COST * ridden).argmin()), len(onward))
    return [Ride(first, on, leaves), Ride(second, boards, off)]


def _cost(rides: list[Ride], origin: Floats, destination: Floats) -> float:
    stops = [ride.line.points[ride.line.calls[call]] for ride in rides for call in (ride.on, ride.off)]
    steps = np.hypot(*np.diff([origin, *stops, destination], axis=0).T)
    return float(steps[::2].sum() + _RIDING_COST * steps[1::2].sum() + _TRANSFER_COST_M * (len(rides) - 1))
