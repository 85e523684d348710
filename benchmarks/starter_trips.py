"""Simulated trips for the starter model, in many more kinds of place than the demo town holds.

Each trip has streets, dynamics, stops and a device of its own, all drawn at random, so that the model
learns what a mode has in common everywhere.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from modedetect.demo.movement import DYNAMICS, Path, drift, move
from modedetect.demo.phones import Phone, record_on_phone
from modedetect.demo.town import to_degrees
from modedetect.formats.contents import StopFile

# Each kind of leg: its mode, how often it is drawn, and the ranges of its length, cruising speed and the
# distance between its calls at stops.
KINDS = {
    "stroll": ("walk", 0.08, (300, 2500), (0.8, 1.7), None),
    "cycle": ("bike", 0.17, (600, 10_000), (2.8, 6.0), None),
    "fast cycle": ("bike", 0.06, (1500, 12_000), (5.5, 8.0), None),
    "town drive": ("car", 0.10, (1200, 12_000), (8, 19), None),
    "shared taxi": ("car", 0.05, (1200, 10_000), (7, 11), (300, 1500)),
    "motorcycle": ("motorcycle", 0.05, (1200, 8000), (7.5, 14), None),
    "motorway": ("car", 0.12, (4000, 90_000), (15, 35), None),
    "town bus": ("bus", 0.15, (1200, 12_000), (7, 14), (300, 1000)),
    "slow bus": ("bus", 0.06, (1200, 10_000), (6.5, 10), (300, 900)),
    "tram": ("train", 0.02, (2000, 9000), (12, 17), (500, 900)),
    "metro": ("train", 0.07, (2500, 22_000), (15, 25), (900, 3000)),
    "railway": ("train", 0.07, (15_000, 200_000), (17, 50), (8000, 100_000)),
}
_JAMMED = ("town drive", "motorcycle", "town bus")
"""The other kinds meet few jams. Slow buses and shared taxis are slow all the way."""
PHONE_SHARE = 0.2
STAY_S = 1800
"""A trip that a phone records has a stay of this length on either side, since a sparse trace is read by its stays."""


def trip(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame, list[StopFile]]:
    """Return the fixes, true legs and stops of a walk, a ride or two, and a walk."""
    kinds = []
    for kind in rng.choice(list(KINDS), rng.choice([1, 2], p=[0.75, 0.25]), p=[k[1] for k in KINDS.values()]):
        kinds += ["access", kind] if kinds or rng.random() < 0.65 else [kind]
    kinds += ["access"] * (rng.random() < 0.65)

    points, speeds, legs, lines, tunnels = [np.zeros((1, 2))], [np.zeros(1)], [], [], []
    clock, served = 1, rng.random()
    for kind in kinds:
        mode, _, lengths, cruise, apart = KINDS.get(kind, ("walk", 0, (60, 900), (1.0, 1.6), None))
        cruise = rng.uniform(*cruise)
        path = _path(rng, kind, mode, points[-1][-1], _log_uniform(rng, *lengths), apart)
        congestion = rng.choice([0, 0.1, 0.4]) * (1 if kind in _JAMMED else 0.25)
        # Like a train, a car on a clear motorway has no cause to halt.
        clear = kind == "motorway" and rng.random() < 0.7
        movement = move(rng, path, "train" if clear else mode, 1, congestion, _dynamics(rng, kind, mode, cruise))
        lines += _transit(rng, mode, path, served)
        if apart and legs:
            wait = int(rng.uniform(10, 280))
            points.append(points[-1][-1] + np.zeros((wait, 2)))
            speeds.append(np.zeros(wait))
            legs.append((clock, clock := clock + wait, "walk"))
        if kind == "metro" and rng.random() < 0.5:
            tunnels.append(clock + np.sort(rng.integers(len(movement.speed), size=2)))
        points.append(movement.points)
        speeds.append(movement.speed)
        legs.append((clock, clock := clock + len(movement.speed), mode))
    legs = pd.DataFrame(legs, columns=["start", "end", "mode"])
    true = np.vstack(points), np.concatenate(speeds)
    fixes = _recorded_by_phone(rng, *true, legs) if rng.random() < PHONE_SHARE else _recorded_by_logger(rng, *true)
    for start, end in tunnels:
        fixes = fixes[~fixes["t"].between(start, end)]
    return fixes, legs, [_stop_file(rng, lines)] if lines else []


def _log_uniform(rng, low, high):
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def _dynamics(rng, kind, mode, cruise):
    usual = DYNAMICS[mode]
    on_road = mode in ("car", "bus", "motorcycle")
    vigour = rng.uniform(0.25, 0.8) if kind == "railway" else rng.uniform(1, 1.8) if mode == "train" else 1
    return replace(
        usual,
        main_speed=cruise,
        side_speed=rng.uniform(5, min(cruise, 13)) if on_road else cruise * rng.uniform(0.8, 1),
        corner_speed=usual.corner_speed if on_road else cruise * rng.uniform(0.6, 1),
        acceleration=usual.acceleration * vigour * rng.uniform(0.7, 1.2),
        braking=usual.braking * vigour * rng.uniform(0.7, 1.2),
        unevenness=rng.uniform(0.04, 0.16) if kind == "motorway" else usual.unevenness * rng.uniform(0.5, 1.8),
        red_share=usual.red_share * rng.uniform(0.3, 1.2),
    )


def _path(rng, kind, mode, origin, length, apart):
    step = 15 if mode == "walk" else 50
    count = max(int(length / step), 4)
    along = np.arange(count + 1) * step
    open_road = np.full(count + 1, mode == "train")
    if kind == "motorway":
        open_road = (along > rng.uniform(0, 2500)) & (along < length - rng.uniform(0, 2500))

    # Rails bend in long arcs between dead straights. Roads bend all the time, and have corners.
    bends = drift(rng, count + 1, 12 if open_road.any() else 3)
    if mode == "train":
        radius = {"railway": (1200, 6000), "metro": (400, 2500), "tram": (150, 800)}[kind]
        bends = np.sign(bends) * (np.abs(bends) > rng.uniform(0.5, 1.5)) * step / _log_uniform(rng, *radius)
    else:
        bends *= np.where(
            open_road, step / _log_uniform(rng, 900, 4000), _log_uniform(rng, 0.01, 0.25 if mode == "walk" else 0.12)
        )
    # A planned city has roads as straight as rails.
    if mode not in ("train", "walk") and rng.random() < 0.5:
        bends *= drift(rng, count + 1, 20) > rng.uniform(0, 1.2)
    between_corners = _log_uniform(
        rng, *{"walk": (50, 400), "bike": (200, 1500), "bus": (700, 4000)}.get(mode, (400, 3000))
    )
    corners = ~open_road & (rng.random(count + 1) < step / between_corners)
    # People are going somewhere, so most corners undo the one before.
    undoes = rng.random(count + 1) < 0.85
    turns = 1.5 * corners * np.cumprod(np.where(corners & undoes, -1, 1)) * rng.choice([-1, 1])
    heading = rng.uniform(0, 7) + np.cumsum(bends + turns)
    points = origin + np.vstack(
        [[0, 0], np.cumsum(step * np.column_stack([np.cos(heading), np.sin(heading)])[1:], axis=0)]
    )

    dwell = np.zeros(count + 1)
    if apart:
        calls = np.cumsum(_log_uniform(rng, *apart) * rng.uniform(0.6, 1.4, 60) / step).astype(int)
        calls = calls[calls < count - 3]
        seconds = rng.uniform(40, 280, len(calls)) if kind == "railway" else rng.uniform(8, 40, len(calls))
        dwell[calls] = seconds * (rng.random(len(calls)) < (rng.uniform(0.5, 1) if mode != "train" else 1)) + 1e-9
    is_main = open_road if kind == "motorway" else drift(rng, count + 1, 25) > -0.7
    if mode == "car":
        is_main = is_main & (np.minimum(along, length - along) > rng.uniform(0, 500))
    has_light = ~open_road & (rng.random(count + 1) < step / _log_uniform(rng, 300, 2000))
    return Path(points, is_main | (mode == "train"), has_light, dwell)


def _transit(rng, mode, path, served):
    """Return the line that is ridden, and other lines that run along part of the way, as in a city."""
    count = len(path.points)
    step = np.hypot(*(path.points[1] - path.points[0]))
    lines = []
    if mode in ("bus", "train") and rng.random() < (0.85 if mode == "bus" else 0.6):
        calls = np.r_[0, np.flatnonzero(path.dwell), count - 1]
        lines.append(("bus" if mode == "bus" else "subway", path.points, calls))
    for _ in range(rng.poisson(min(count * step / 1200, 12) * served * (0.5 if mode == "train" else 2.5))):
        first, size = rng.integers(count) - 10, int(_log_uniform(rng, 500, 12_000) / step)
        points = path.points[max(first, 0) : first + size + 12]
        calls = np.flatnonzero(rng.random(len(points)) < step / 600)
        is_bus = rng.random() < 0.9
        lines.append(("bus", points, calls) if is_bus else ("subway", points, calls[::3]))
    # Stops that are close by but not on the way.
    for kind in ("bus", "subway"):
        if rng.random() < 0.7:
            lines.append((kind, path.points[:2] + 700, np.arange(2)))
    return lines


def _stop_file(rng, lines):
    """Return the lines as a timetable gives them, a little off their true place."""
    kinds = np.array([kind for kind, _, _ in lines])
    of_point = np.repeat(np.arange(len(lines)), [len(points) for _, points, _ in lines])
    of_call = np.repeat(np.arange(len(lines)), [len(calls) for _, _, calls in lines])
    lat, lon = to_degrees(np.vstack([points + rng.normal(0, 10, 2) for _, points, _ in lines]))
    error = rng.normal(size=(len(of_call), 2)) * np.where(kinds[of_call] == "bus", 20, 45)[:, None]
    stop_lat, stop_lon = to_degrees(np.vstack([points[calls] for _, points, calls in lines]) + error)
    return StopFile(
        "simulated",
        pd.DataFrame({"name": "", "lat": stop_lat, "lon": stop_lon, "kind": kinds[of_call]}),
        pd.DataFrame({"line": of_point, "name": "", "kind": kinds[of_point], "lat": lat, "lon": lon}),
        pd.DataFrame({"line": of_call, "stop": np.arange(len(of_call))}),
    )


def _fixes(rng, points, speed):
    """Return a fix for each second from a receiver of random quality, with drift, jitter and the faults of a city."""
    count = len(points)
    if rng.random() < 0.5:
        # Between tall buildings a position lags and catches up, and is thrown aside for a few seconds at a time.
        late = np.arange(count) + _log_uniform(rng, 0.3, 3) * drift(rng, count, 25)
        points = np.column_stack([np.interp(late, np.arange(count), axis) for axis in points.T])
        for start in rng.integers(count, size=rng.poisson(count / _log_uniform(rng, 100, 1000))):
            points[start : start + rng.integers(2, 30)] += rng.normal(0, _log_uniform(rng, 5, 35), 2)
    reception = np.exp(0.5 * drift(rng, count, 200))[:, None]
    for spread, memory_s in ((rng.uniform(1, 7), 100), (_log_uniform(rng, 0.2, 5), _log_uniform(rng, 1, 15))):
        points = points + spread * reception * np.column_stack([drift(rng, count, memory_s) for _ in range(2)])
    lat, lon = to_degrees(points)
    logged = np.abs(speed + 0.2 * drift(rng, count, 2)) * (speed > 0) if rng.random() < 0.3 else np.nan
    fixes = pd.DataFrame({"t": np.arange(count, dtype=float), "lat": lat, "lon": lon, "logged_speed": logged})
    return fixes.assign(accuracy=np.nan)


def _recorded_by_logger(rng, points, speed):
    count = len(points)
    received = np.arange(count) % rng.choice([1, 1, 2, 2, 3, 5, 5, 10, 15, 30, 60]) == 0
    for start in rng.integers(count, size=rng.poisson(count / 1500 * rng.random())):
        received[start : start + int(_log_uniform(rng, 10, 280))] = False
    return _fixes(rng, points, speed)[received]


def _recorded_by_phone(rng, points, speed, legs):
    period_s = rng.choice([180, 300, 600])
    phones = [
        Phone(rng.choice([90, 120, 180, 300])),
        Phone(rng.choice([300, 600, 900])),
        Phone(rng.choice([2, 10]), duty_s=(60, period_s)),
        Phone(rng.choice([5, 15, 30]), wakes_after_m=rng.uniform(200, 500), tunnel=rng.random() < 0.5),
        Phone(rng.choice([30, 60]), logs_accuracy=False, stray_share=0.03),
        Phone(rng.choice([10, 30, 60]), logs_accuracy=rng.random() < 0.7, masts_on_trains=True),
    ]
    on_rails = (legs["mode"] == "train").any()
    phone = phones[-1 if on_rails and rng.random() < 0.4 else rng.integers(len(phones))]
    fixes = _fixes(rng, np.pad(points, ((STAY_S, STAY_S), (0, 0)), "edge"), np.pad(speed, STAY_S))
    fixes = fixes.assign(t=fixes["t"] - STAY_S).iloc[rng.integers(phone.spacing_s) :: phone.spacing_s]
    # Masts also stand in for satellites on a bus or in a car, and for a whole trip where the phone saves power.
    masts = legs.assign(mode="train") if phone.masts_on_trains and not on_rails else legs
    stays = pd.DataFrame({"start": [-STAY_S, len(points)], "end": [1, len(points) + STAY_S], "mode": "stationary"})
    return record_on_phone(rng, fixes, pd.concat([stays, masts]).sort_values("start"), phone)
