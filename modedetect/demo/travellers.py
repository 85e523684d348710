"""Simulated travellers: their habits, their days, and the truth about both."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from modedetect.arrays import Floats
from modedetect.demo.devices import Device, TrueDay, record
from modedetect.demo.movement import DYNAMICS, Movement
from modedetect.demo.town import ZONE, Town
from modedetect.demo.trips import Place, Trip
from modedetect.intervals import DAY_S
from modedetect.modes import STATIONARY

FIRST_DAY = date(2025, 3, 3)
"""A Monday."""
_HOUR = 3600

# The usual way to work, the way to work on some days, and the way to get about in the evening.
_HABITS = (
    ("motorcycle", "bus", "walk"),
    ("bus", "motorcycle", "bike"),
    ("train", "motorcycle", "car"),
    ("car", "bus", "motorcycle"),
    ("bike", "train", "motorcycle"),
    ("motorcycle", "train", "bike"),
    ("bus", "bike", "motorcycle"),
    ("motorcycle", "car", "walk"),
    ("train", "car", "bike"),
    ("motorcycle", "bus", "car"),
    ("bus", "car", "motorcycle"),
    ("train", "motorcycle", "car"),
)
# Spacing, then whether it logs speed, logs accuracy and sleeps at home. Eleven, so that beyond the first
# dozen people no habit is tied to a device.
_DEVICES = (
    (5, True, True, True),
    (3, True, False, True),
    (5, False, False, True),
    (10, True, True, False),
    (1, True, False, True),
    (15, False, True, False),
    (2, True, True, True),
    (30, True, True, False),
    (5, True, False, False),
    (2, False, False, True),
    (10, False, True, True),
)
_RANGE_M = {"walk": (450, 1100), "bike": (1200, 3200), "motorcycle": (1800, 5500), "car": (2500, 6500)}


@dataclass(frozen=True)
class Traveller:
    id: str
    fixes: pd.DataFrame
    """FIX_COLUMNS."""
    truth: pd.DataFrame
    """`start`, `end`, `mode`: legs and `stationary` rows, from the first fix to the last."""
    device: Device


@dataclass(frozen=True)
class _Routine:
    habits: tuple[str, str, str]
    home: Place
    work: Place
    lunch: Place
    destinations: list[Place]
    paces: dict[str, float]
    leaves_at: float


def simulate(
    town: Town, number: int, days: int, seed: int = 0, spacing_s: float | None = None, first_day: date = FIRST_DAY
) -> Traveller:
    """Traveller `number`, counted from 1. The first three use all six modes on their first day.

    A day is the same however many follow it, and the legs are the same at any spacing.
    """
    rng = np.random.default_rng([seed, number])
    routine = _draw_routine(town, rng, _HABITS[(number - 1) % len(_HABITS)])
    device = Device(*_DEVICES[(number - 1) % len(_DEVICES)], error_m=rng.uniform(2, 5))
    if spacing_s is not None:
        device = replace(device, spacing_s=spacing_s)

    fixes, changes = [], []
    for index in range(days):
        day = first_day + timedelta(index)
        midnight = int(datetime.combine(day, time(), ZoneInfo(ZONE)).timestamp())
        rng = np.random.default_rng([seed, number, day.toordinal()])
        true_day, day_changes = _simulate_day(town, rng, routine, _plan_day(rng, routine, day, usual=index == 0))
        fixes.append(record(rng, true_day, device, midnight))
        changes += [(midnight + second, mode) for second, mode in day_changes]

    trace = pd.concat(fixes, ignore_index=True)
    truth = pd.DataFrame([(int(trace["t"].iloc[0]), STATIONARY), *changes], columns=["start", "mode"])
    truth.insert(1, "end", np.r_[truth["start"].iloc[1:], int(trace["t"].iloc[-1]) + 1])
    return Traveller(f"S{number:02d}", trace, truth, device)


def _draw_routine(town: Town, rng: np.random.Generator, habits: tuple[str, str, str]) -> _Routine:
    """Draw a home, a workplace and other destinations. Someone who rides transit lives and works near one line."""
    kind = "train" if "train" in habits else "bus"
    lines = [line for line in town.lines if line.kind == kind]
    line = lines[rng.integers(len(lines))]
    apart = rng.integers(2, 4) if kind == "train" else rng.integers(7, 15)
    first = rng.integers(len(line.calls) - apart)
    home_stop, work_stop = rng.permutation(line.points[line.calls[[first, first + apart]]])
    home = _draw_place(town, rng, home_stop, (180, 500), parks_away=0)
    work = _draw_place(town, rng, work_stop, (150, 450), parks_away=0.5)
    return _Routine(
        habits,
        home,
        work,
        lunch=_draw_place(town, rng, work.point, (300, 600), parks_away=0),
        destinations=[_draw_place(town, rng, home.point, _RANGE_M[habits[2]], parks_away=0.35) for _ in range(4)],
        paces={mode: rng.lognormal(0, 0.17 if mode == "bike" else 0.1) for mode in DYNAMICS},
        leaves_at=rng.uniform(6.5, 8.3) * _HOUR,
    )


def _draw_place(town: Town, rng: np.random.Generator, near: Floats, reach: tuple[int, int], parks_away: float) -> Place:
    graph = town.graph
    nodes = graph.blocks[:, 1]
    beyond = np.abs(np.hypot(*(graph.points[nodes] - near).T) - np.mean(reach)) - np.ptp(reach) / 2
    block = rng.choice(np.flatnonzero(beyond <= max(beyond.min(), 0)))
    before, node, after = graph.blocks[block]
    street = graph.points[after] - graph.points[before]
    door = street[::-1] * [1, -1] / np.hypot(*street) * rng.choice([-1, 1]) * rng.uniform(18, 40)
    return Place(graph.points[node] + door, node, after if rng.random() < parks_away else node)


def _plan_day(rng: np.random.Generator, routine: _Routine, day: date, usual: bool) -> list[tuple[float, Place, str]]:
    """Return the day's trips: the time of leaving, the destination and the mode."""
    commute, sometimes, evening = routine.habits
    plan = []

    def outing(hour: float, place: Place, back_to: Place, mode: str, minutes: tuple[int, int]) -> None:
        leave = (hour + rng.uniform(0, 0.6)) * _HOUR
        plan.extend([(leave, place, mode), (leave + 60 * rng.uniform(*minutes), back_to, mode)])

    if usual or day.weekday() < 5:
        mode = commute if usual or (day.weekday() != 1 and rng.random() < 0.8) else sometimes
        plan.append((routine.leaves_at + rng.normal(0, 600), routine.work, mode))
        if rng.random() < 0.55:
            outing(11.5, routine.lunch, routine.work, "walk", (35, 60))
        plan.append((routine.leaves_at + rng.normal(9.2 * _HOUR, 1200), routine.home, mode))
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
    return plan


def _simulate_day(
    town: Town, rng: np.random.Generator, routine: _Routine, plan: list[tuple[float, Place, str]]
) -> tuple[TrueDay, list[tuple[int, str]]]:
    """Simulate the planned trips. Return the true positions, and the second and mode of each change of mode."""
    here, clock = routine.home, 0
    movements: list[Movement] = []
    seconds, changes, indoors = [], [], []
    for planned, place, mode in plan:
        leave = max(int(planned), clock + 900)
        indoors.append((clock, leave))
        rush_hour = min(abs(leave / _HOUR - peak) for peak in (7.5, 17.2)) < 1
        clock = leave
        for movement in Trip(town, rng, routine.paces, 0.3 if rush_hour else 0.06).travel(here, place, mode):
            movements.append(movement)
            changes.append((clock, movement.mode))
            seconds.append(clock + np.arange(len(movement.speed), dtype=float))
            clock += len(movement.speed)
        changes.append((clock, STATIONARY))
        here = place
    true_day = TrueDay(
        np.concatenate(seconds),
        np.vstack([movement.points for movement in movements]),
        np.concatenate([movement.speed for movement in movements]),
        np.array([*indoors, (clock, DAY_S)]),
    )
    return true_day, changes
