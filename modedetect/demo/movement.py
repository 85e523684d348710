"""How each mode moves along a path: cruising, corners, lights, jams and calls at stops."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from modedetect.arrays import Bools, Floats

_STEP = 2.0
"""Metres between the points at which speed is worked out."""


@dataclass(frozen=True)
class Dynamics:
    """Speeds in m/s, and their changes in m/s²."""

    main_speed: float
    side_speed: float
    corner_speed: float
    jam_speed: float
    acceleration: float
    braking: float
    unevenness: float
    """The relative spread of the cruising speed."""
    red_share: float
    """The share of lights at which it waits."""
    kerb: float
    """Metres to the right of the middle of the road."""


# Motorcycles and cars cruise alike. Motorcycles pull away faster, and filter through jams.
DYNAMICS = {
    "walk": Dynamics(1.33, 1.3, 1.2, 1.3, 0.6, 0.8, 0.10, 0.35, 6.0),
    "bike": Dynamics(4.5, 3.9, 2.8, 3.0, 0.5, 0.9, 0.14, 0.40, 4.5),
    "motorcycle": Dynamics(10.0, 7.0, 4.4, 3.4, 1.4, 1.7, 0.19, 0.45, 3.5),
    "car": Dynamics(12.2, 6.6, 3.8, 1.9, 1.2, 1.6, 0.19, 0.50, 2.0),
    "bus": Dynamics(9.8, 6.0, 3.2, 1.9, 0.8, 1.1, 0.16, 0.50, 3.0),
    "train": Dynamics(19.0, 19.0, 19.0, 19.0, 0.55, 0.65, 0.06, 0.0, 0.0),
}


@dataclass(frozen=True)
class Path:
    """Points in metres, and what is at each."""

    points: Floats
    is_main: Bools
    has_light: Bools
    dwell: Floats
    """Seconds at a stop."""


@dataclass(frozen=True)
class Movement:
    """The true position and speed at each second of one leg or wait."""

    mode: str
    points: Floats
    speed: Floats
    wait_s: int = 0
    """The seconds at its end that are spent waiting for a bus or train."""
    ride: tuple[str, str, str] = ("", "", "")
    """On a bus or train, the names of the line and of the stops of boarding and alighting."""


def drift(rng: np.random.Generator, count: int, memory: float) -> Floats:
    """Noise of unit spread that forgets its past over `memory` steps."""
    kept = np.exp(-1 / memory)
    noise, _ = lfilter([np.sqrt(1 - kept**2)], [1, -kept], rng.normal(size=count), zi=[kept * rng.normal()])
    return np.asarray(noise)


def move(
    rng: np.random.Generator, path: Path, mode: str, pace: float, congestion: float, how: Dynamics | None = None
) -> Movement:
    """Travel the path from rest to rest. `congestion` is the number of jams on a kilometre of main road."""
    how = how or DYNAMICS[mode]
    along = np.r_[0, np.cumsum(np.hypot(*np.diff(path.points, axis=0).T))]
    distance = np.linspace(0, along[-1], max(int(along[-1] / _STEP), 4))
    at = np.searchsorted(distance, along).clip(max=len(distance) - 1)

    on_main = np.interp(distance, along, path.is_main) > 0.5
    limit = pace * np.where(on_main, how.main_speed, how.side_speed)
    limit *= np.exp(how.unevenness * drift(rng, len(distance), 15 * how.main_speed))
    heading = np.unwrap(np.arctan2(*np.diff(path.points, axis=0).T))
    corners = at[1:-1][np.abs(np.diff(heading)) > 0.8]
    limit[corners] = np.minimum(limit[corners], how.corner_speed * pace)

    wait = np.zeros(len(distance))
    wait[at] = path.dwell
    red = at[path.has_light & (rng.random(len(at)) < how.red_share)]
    wait[(red - rng.integers(4, 20, len(red))).clip(0)] += rng.uniform(4, 60, len(red))
    if mode != "train":
        wait[rng.random(len(wait)) < _STEP / (900 if mode == "walk" else 5000)] += rng.uniform(2, 20)
    if mode not in ("walk", "train"):
        _add_jams(rng, limit, wait, on_main, how.jam_speed, congestion)
    # Two halts at neighbouring points would leave no speed with which to get from one to the other.
    wait[:2] = wait[-2:] = 0
    wait[1:][wait[:-1] > 0] = 0
    limit[wait > 0] = limit[0] = limit[-1] = 0

    speed = _reachable_speeds(limit, distance, how.acceleration * rng.uniform(0.7, 1.25), how.braking)
    travelled, speed = _sample_each_second(rng, distance, speed, wait)
    return Movement(mode, _roadside_positions(path.points, along, travelled, how.kerb), speed)


def _add_jams(rng: np.random.Generator, limit: Floats, wait: Floats, on_main: Bools, crawl: float, rate: float) -> None:
    """Stretches of stop and go."""
    for first in np.flatnonzero(on_main & (rng.random(len(limit)) < rate * _STEP / 1000)):
        jam = slice(first, first + int(rng.uniform(100, 500) / _STEP))
        count = len(limit[jam])
        limit[jam] = np.minimum(limit[jam], crawl * np.exp(0.45 * drift(rng, count, 12)))
        wait[jam] += (rng.random(count) < 0.09 / crawl**2) * rng.uniform(3, 25, count)


def _reachable_speeds(limit: Floats, distance: Floats, acceleration: float, braking: float) -> Floats:
    """The highest speeds under the limit that one can reach, and brake from in time (v² = u² + 2as)."""
    gained, lost = 2 * acceleration * distance, 2 * braking * distance
    forward = gained + np.minimum.accumulate(limit**2 - gained)
    backward = np.minimum.accumulate((limit**2 + lost)[::-1])[::-1] - lost
    return np.asarray(np.sqrt(np.minimum(forward, backward).clip(0)))


def _sample_each_second(
    rng: np.random.Generator, distance: Floats, speed: Floats, wait: Floats
) -> tuple[Floats, Floats]:
    """Distance and speed against the clock, with the small surges that nobody can avoid."""
    leaves = np.cumsum(wait + np.r_[0, 2 * np.diff(distance) / (speed[1:] + speed[:-1])])
    times = np.column_stack([leaves - wait, leaves]).ravel()
    seconds = np.arange(np.ceil(leaves[-1]) + 1)
    speed = np.interp(seconds, times, speed.repeat(2))
    speed *= np.exp(0.12 / np.sqrt(1 + speed) * drift(rng, len(seconds), 4))
    travelled = np.r_[0, np.cumsum(speed[1:] + speed[:-1]) / 2]
    # The surges must not move a halt away from its stop, so distance is pinned at each one.
    halts = np.r_[0, np.flatnonzero(speed[1:-1] == 0) + 1, len(seconds) - 1]
    pinned = np.interp(seconds[halts], times, distance.repeat(2))
    return np.asarray(np.interp(travelled, travelled[halts], pinned)), speed


def _roadside_positions(points: Floats, along: Floats, travelled: Floats, kerb: float) -> Floats:
    """Positions on the right-hand side of the road, with the corners cut."""
    behind, ahead = (
        np.column_stack([np.interp(travelled + shift, along, axis) for axis in points.T]) for shift in (-5, 5)
    )
    right = (ahead - behind)[:, ::-1] * [0.1, -0.1]
    pulled_out = np.minimum(np.minimum(travelled, along[-1] - travelled) / 20, 1)[:, None]
    middle = np.column_stack([np.interp(travelled, along, axis) for axis in points.T])
    return np.asarray(middle + pulled_out * ((ahead + behind) / 2 - middle + kerb * right))
