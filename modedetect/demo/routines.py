"""Where a simulated traveller lives, works and shops, and the trips that they plan for a day."""

from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np

from modedetect.arrays import Floats
from modedetect.demo.movement import DYNAMICS
from modedetect.demo.town import Town
from modedetect.demo.trips import Place

HOUR = 3600
_RANGE_M = {"walk": (450, 1100), "bike": (1200, 3200), "motorcycle": (1800, 5500), "car": (2500, 6500)}
_TRANSIT = ("bus", "train")


@dataclass(frozen=True)
class Routine:
    habits: tuple[str, str, str]
    """The usual way to work, the way to work on some days, and the way to get about in the evening."""
    home: Place
    work: Place
    lunch: Place
    destinations: list[Place]
    paces: dict[str, float]
    leaves_at: float


class PlannedTrip(NamedTuple):
    leaves_at: float
    destination: Place
    mode: str
    shortest_stay_s: int = 900
    """The time that the traveller spends where they are, however late that makes them."""


def draw_routine(town: Town, rng: np.random.Generator, habits: tuple[str, str, str]) -> Routine:
    """Draw a home, a workplace and other destinations. Someone who rides transit lives and works near one line."""
    kind = "train" if "train" in habits else "bus"
    lines = [line for line in town.lines if line.kind == kind]
    line = lines[rng.integers(len(lines))]
    apart = rng.integers(2, 4) if kind == "train" else rng.integers(7, 15)
    first = rng.integers(len(line.calls) - apart)
    home_stop, work_stop = rng.permutation(line.points[line.calls[[first, first + apart]]])
    home = _draw_place(town, rng, home_stop, (180, 500), parks_away=0, kind="home")
    work = _draw_place(town, rng, work_stop, (150, 450), parks_away=0.5, kind="work")
    return Routine(
        habits,
        home,
        work,
        lunch=_draw_place(town, rng, work.point, (300, 600), parks_away=0),
        destinations=[_draw_place(town, rng, home.point, _RANGE_M[habits[2]], parks_away=0.35) for _ in range(4)],
        paces={mode: rng.lognormal(0, 0.17 if mode == "bike" else 0.1) for mode in DYNAMICS},
        leaves_at=rng.uniform(6.5, 8.3) * HOUR,
    )


def _draw_place(
    town: Town, rng: np.random.Generator, near: Floats, reach: tuple[int, int], parks_away: float, kind: str = "other"
) -> Place:
    graph = town.graph
    nodes = graph.blocks[:, 1]
    beyond = np.abs(np.hypot(*(graph.points[nodes] - near).T) - np.mean(reach)) - np.ptp(reach) / 2
    block = rng.choice(np.flatnonzero(beyond <= max(beyond.min(), 0)))
    before, node, after = graph.blocks[block]
    street = graph.points[after] - graph.points[before]
    door = street[::-1] * [1, -1] / np.hypot(*street) * rng.choice([-1, 1]) * rng.uniform(18, 40)
    return Place(graph.points[node] + door, node, after if rng.random() < parks_away else node, kind)


def plan_day(rng: np.random.Generator, routine: Routine, day: date, usual: bool) -> list[PlannedTrip]:
    """Return the day's trips, in order."""
    commute, sometimes, evening = routine.habits
    plan = []

    def outing(hour: float, place: Place, back_to: Place, mode: str, minutes: tuple[int, int]) -> None:
        leave = (hour + rng.uniform(0, 0.6)) * HOUR
        plan.extend([(leave, place, mode), (leave + 60 * rng.uniform(*minutes), back_to, mode)])

    if usual or day.weekday() < 5:
        mode = commute if usual or (day.weekday() != 1 and rng.random() < 0.8) else sometimes
        plan.append((routine.leaves_at + rng.normal(0, 600), routine.work, mode))
        if rng.random() < 0.55:
            outing(11.5, routine.lunch, routine.work, "walk", (35, 60))
        plan.append((routine.leaves_at + rng.normal(9.2 * HOUR, 1200), routine.home, mode))
    else:
        outing(
            rng.uniform(8, 14),
            routine.destinations[rng.integers(len(routine.destinations))],
            routine.home,
            evening,
            (60, 180),
        )
    if usual or rng.random() < 0.7:
        outing(18.8, routine.destinations[rng.integers(len(routine.destinations))], routine.home, evening, (45, 100))
    return [PlannedTrip(*trip) for trip in plan]


def move_to_another_line(town: Town, rng: np.random.Generator, routine: Routine) -> Routine:
    """Return the routine with a home by a bus stop far from the old one, so that most ways to work have a transfer."""
    stops = np.vstack([line.points[line.calls] for line in town.lines if line.kind == "bus"])
    from_home, from_work = (np.hypot(*(stops - place.point).T) for place in (routine.home, routine.work))
    stop = rng.choice(stops[(from_home > 1500) & (from_work > 2500) & (from_work < 5500)])
    home = _draw_place(town, rng, stop, (180, 500), parks_away=0, kind="home")
    reach = _RANGE_M[routine.habits[2]]
    return replace(routine, home=home, destinations=[_draw_place(town, rng, home.point, reach, 0.35) for _ in range(4)])


def add_errand(town: Town, rng: np.random.Generator, routine: Routine, plan: list[PlannedTrip]) -> list[PlannedTrip]:
    """Return the plan with, on half of all days, a call of 3 to 15 minutes at a shop on the first way home."""
    if rng.random() < 0.5:
        return plan
    row = next(row for row, trip in enumerate(plan) if trip.destination is routine.home)
    homeward, origin = plan[row], plan[row - 1].destination
    by_transit = homeward.mode in _TRANSIT
    near = routine.home.point if by_transit else (origin.point + routine.home.point) / 2
    shop = _draw_place(town, rng, near, (300, 600) if by_transit else (0, 300), parks_away=0, kind="errand")
    onward = PlannedTrip(0, routine.home, "walk" if by_transit else homeward.mode, int(rng.integers(180, 901)))
    if shop.node in (origin.node, origin.parking, routine.home.node):
        return plan
    return [*plan[:row], homeward._replace(destination=shop), onward, *plan[row + 1 :]]
