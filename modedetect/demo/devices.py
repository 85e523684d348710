"""What a logger or a phone makes of a day: spacing, noise, wander indoors, jumps and gaps."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.demo.movement import drift
from modedetect.demo.town import to_degrees
from modedetect.intervals import DAY_S

_AWAKE_AT_HOME = 900
"""A logger that sleeps at home records this many seconds before leaving and after coming back."""


@dataclass(frozen=True)
class Device:
    spacing_s: float
    logs_speed: bool
    logs_accuracy: bool
    sleeps_at_home: bool
    error_m: float
    """The spread of its positions outdoors, along each axis."""


@dataclass(frozen=True)
class TrueDay:
    """Where someone really was on one day. Between two entries they stand still or go straight."""

    seconds: Floats
    points: Floats
    speed: Floats
    indoors: Ints
    """The start and end of each stay in a building. The first and the last are at home."""


def record(rng: np.random.Generator, true_day: TrueDay, device: Device, midnight: int) -> pd.DataFrame:
    """The day's fixes."""
    first, last = 0, DAY_S
    if device.sleeps_at_home:
        first, last = true_day.indoors[0, 1] - _AWAKE_AT_HOME, min(true_day.indoors[-1, 0] + _AWAKE_AT_HOME, DAY_S)
    seconds = np.arange(first, last, device.spacing_s, dtype=float)
    if device.spacing_s >= 5:
        seconds += rng.integers(0, 1 + int(device.spacing_s) // 5, len(seconds))
    count = len(seconds)

    def noise(memory_s: float) -> Floats:
        return np.column_stack([drift(rng, count, memory_s / device.spacing_s) for _ in range(2)])

    # The signal fades over the first minute inside, and recovers over the last.
    fades = (true_day.indoors[:, [0, 0, 1, 1]] + [0, 60, -60, 0]).ravel()
    depth = rng.uniform(0.3, 1.3, (len(true_day.indoors), 1)) * [0, 1, 1, 0]
    inside = np.interp(seconds, fades, depth.ravel())
    reception = np.exp(0.35 * drift(rng, count, 400 / device.spacing_s))
    outdoor_error, indoor_error = device.error_m * reception, 9 * inside * reception

    points = np.column_stack([np.interp(seconds, true_day.seconds, axis) for axis in true_day.points.T])
    points += outdoor_error[:, None] * (noise(150) + 0.06 * rng.normal(size=(count, 2)))
    points += indoor_error[:, None] * noise(240)
    jumps = np.flatnonzero(rng.random(count) < 0.0003)
    points[jumps] += rng.normal(0, 250, (len(jumps), 2))

    # A receiver measures speed by Doppler shift, far better than from positions, and reports a crawl as 0.
    speed = np.interp(seconds, true_day.seconds, true_day.speed)
    speed = np.abs(speed + (0.1 + 0.25 * inside) * reception * drift(rng, count, 2 / device.spacing_s))
    speed[speed < 0.25] = 0
    accuracy = 1.5 * np.hypot(outdoor_error, indoor_error)

    lat, lon = to_degrees(points)
    fixes = {
        "t": midnight + seconds.round(3),
        "lat": lat.round(6),
        "lon": lon.round(6),
        "logged_speed": speed.round(2) if device.logs_speed else np.full(count, np.nan),
        "accuracy": accuracy.round(1) if device.logs_accuracy else np.full(count, np.nan),
    }
    received = _received(rng, seconds, true_day) & (seconds < DAY_S)
    return pd.DataFrame({name: values[received] for name, values in fixes.items()})


def _received(rng: np.random.Generator, seconds: Floats, true_day: TrueDay) -> Bools:
    """Fixes go missing singly, deep inside buildings, and now and then for a while on the way."""
    received = rng.random(len(seconds)) > 0.004
    lost = [np.sort(rng.uniform(start + 120, end, 2)) for start, end in true_day.indoors[1:-1] if rng.random() < 0.4]
    lost += [start + np.array([0, rng.uniform(20, 150)]) for start in rng.choice(true_day.seconds, rng.poisson(0.7))]
    for gap in lost:
        received[slice(*np.searchsorted(seconds, gap))] = False
    return received
