"""Simulated travellers: their habits, their days, and the truth about both."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from modedetect.demo.devices import Device, TrueDay, record
from modedetect.demo.movement import Movement
from modedetect.demo.phones import Phone, record_on_phone
from modedetect.demo.routines import (
    HOUR,
    PlannedTrip,
    Routine,
    add_errand,
    draw_routine,
    move_to_another_line,
    plan_day,
)
from modedetect.demo.town import ZONE, Town, to_degrees
from modedetect.demo.trips import Trip
from modedetect.intervals import DAY_S
from modedetect.modes import STATIONARY

FIRST_DAY = date(2025, 3, 3)
"""A Monday."""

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
_PLAIN_TRAVELLERS = 4
"""The first travellers go straight to where they are going, on one line. The later ones have errands, every other one
of them has transfers, and every third lives with slow traffic."""


@dataclass(frozen=True)
class Traveller:
    id: str
    fixes: pd.DataFrame
    """FIX_COLUMNS."""
    truth: pd.DataFrame
    """`start`, `end`, `mode`: legs and `stationary` rows, from the first fix to the last."""
    device: Device
    legs: pd.DataFrame
    """The parts of each `trip`: `start`, `end` and `mode`, with `stationary` for a long wait. `wait_s` is the time
    at its end that is spent waiting for a bus or train. A ride on one has `line`, `board_stop` and `alight_stop`."""
    trips: pd.DataFrame
    """From door to door: `start`, `end`, and the kind of `origin` and `destination` (home, work, errand or other)."""
    home: tuple[float, float]
    work: tuple[float, float]
    """Latitude and longitude."""


def simulate(
    town: Town,
    number: int,
    days: int,
    seed: int = 0,
    spacing_s: float | None = None,
    first_day: date = FIRST_DAY,
    phone: Phone | None = None,
) -> Traveller:
    """Traveller `number`, counted from 1. The first three use all six modes on their first day.

    A day is the same however many follow it, and the legs are the same at any spacing and on any phone.
    """
    rng = np.random.default_rng([seed, number])
    routine = draw_routine(town, rng, _HABITS[(number - 1) % len(_HABITS)])
    device = Device(*_DEVICES[(number - 1) % len(_DEVICES)], error_m=rng.uniform(2, 5))
    if phone:
        device = replace(device, spacing_s=phone.spacing_s, logs_accuracy=True, sleeps_at_home=False)
    if spacing_s is not None:
        device = replace(device, spacing_s=spacing_s)
    plain = number <= _PLAIN_TRAVELLERS
    transfers, slow = not plain and number % 2 == 1, not plain and number % 3 == 1
    if transfers:
        routine = move_to_another_line(town, rng, routine)

    fixes, parts = [], []
    for index in range(days):
        day = first_day + timedelta(index)
        midnight = int(datetime.combine(day, time(), ZoneInfo(ZONE)).timestamp())
        rng = np.random.default_rng([seed, number, day.toordinal()])
        plan = plan_day(rng, routine, day, usual=index == 0)
        if not plain:
            plan = add_errand(town, rng, routine, plan)
        true_day, day_parts = _simulate_day(Trip(town, rng, routine.paces, 0, transfers, slow), routine, plan)
        fixes.append(record(rng, true_day, device, midnight))
        parts += [part | {edge: midnight + part[edge] for edge in ("start", "end")} for part in day_parts]

    trace, legs = pd.concat(fixes, ignore_index=True), pd.DataFrame(parts)
    legs["trip"] = legs["start"].ne(legs["end"].shift()).cumsum() - 1
    trips = legs.groupby("trip").agg({"start": "first", "end": "last", "origin": "first", "destination": "first"})
    if phone:
        trace = record_on_phone(np.random.default_rng([seed, number, 1]), trace, _truth(trace, legs, trips), phone)
    home, work = zip(*to_degrees(np.array([routine.home.point, routine.work.point])), strict=True)
    legs = legs.drop(columns=["origin", "destination"])
    return Traveller(f"S{number:02d}", trace, _truth(trace, legs, trips), device, legs, trips, home, work)


def _truth(fixes: pd.DataFrame, legs: pd.DataFrame, trips: pd.DataFrame) -> pd.DataFrame:
    stays = pd.DataFrame({"start": np.append(int(fixes["t"].iloc[0]), trips["end"]), "mode": STATIONARY})
    truth = pd.concat([stays, legs[["start", "mode"]]]).sort_values("start", ignore_index=True)
    truth.insert(1, "end", np.r_[truth["start"].iloc[1:], int(fixes["t"].iloc[-1]) + 1])
    return truth[truth["end"] > truth["start"]]


def _simulate_day(trip: Trip, routine: Routine, plan: list[PlannedTrip]) -> tuple[TrueDay, list[dict[str, Any]]]:
    """Simulate the planned trips. Return the true positions, and a row for each leg and wait, timed from midnight."""
    here, clock = routine.home, 0
    movements: list[Movement] = []
    seconds, parts, indoors = [], [], []
    for planned, place, mode, shortest_stay_s in plan:
        leave = max(int(planned), clock + shortest_stay_s)
        indoors.append((clock, leave))
        rush_hour = min(abs(leave / HOUR - peak) for peak in (7.5, 17.2)) < 1
        clock = leave
        for movement in replace(trip, congestion=0.3 if rush_hour else 0.06).travel(here, place, mode):
            movements.append(movement)
            seconds.append(clock + np.arange(len(movement.speed), dtype=float))
            parts.append(
                {"start": clock, "end": clock + len(movement.speed), "mode": movement.mode, "wait_s": movement.wait_s}
                | dict(zip(("line", "board_stop", "alight_stop"), movement.ride, strict=True))
                | {"origin": here.kind, "destination": place.kind}
            )
            clock += len(movement.speed)
        here = place
    true_day = TrueDay(
        np.concatenate(seconds),
        np.vstack([movement.points for movement in movements]),
        np.concatenate([movement.speed for movement in movements]),
        np.array([*indoors, (clock, DAY_S)]),
    )
    return true_day, parts
