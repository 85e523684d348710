"""What a path shows of each ride: its ends, its course and its halts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.intervals import Spans
from modedetect.traces.geometry import distance_m, wrap_degrees
from modedetect.traces.runs import expand_ranges, true_runs

SEEN_STEP_M = 400
"""Of a longer step between two points, such as through a tunnel, only this much counts as seen."""
SAMPLE_M, MOST_SAMPLES = 50, 100
LONGEST_INTERPOLATED_S = 60
LONGEST_SILENCE_S = 1800
"""An end of a ride is unknown if the fix beyond it is further off in time."""
HALT_SPEED = 2.0
HALTS_SHOW_S = 20
"""A halt at a stop falls between fixes that are further apart than this."""


@dataclass(frozen=True)
class Positions:
    """Positions, each with the number of its ride."""

    ride: Ints
    lat: Floats
    lon: Floats


@dataclass(frozen=True)
class Rides:
    """Each array has a value for each ride."""

    starts: Positions
    ends: Positions
    located: Bools
    """Whether both ends are known."""
    length_m: Floats
    seen_m: Floats
    steps: Ints
    """From one point of the path to the next."""
    shows_halts: Bools
    samples: Positions
    """Evenly spread over what was seen of each ride."""
    halts: Positions


def measure_rides(path: pd.DataFrame, spans: Spans) -> Rides:
    """Measure some intervals of a path, which needs two points."""
    t, lat, lon = (path[name].to_numpy(float) for name in ("t", "lat", "lon"))
    count = len(spans[0])
    first, after = np.searchsorted(t, spans[0]), np.searchsorted(t, spans[1], "right")
    step, ride = expand_ranges(first, after - 1)
    metres, seconds = distance_m(lat[step], lon[step], lat[step + 1], lon[step + 1]), t[step + 1] - t[step]

    def total(values: Floats) -> Floats:
        return np.bincount(ride, values, count).astype(float)

    is_slow = metres < HALT_SPEED * seconds
    seen = np.minimum(metres, SEEN_STEP_M)
    sample_ride, sample_point = _sample_points(step, seen, total(seen))
    slow_first, slow_after = true_runs(is_slow)
    halted = np.unique(np.concatenate([slow_first, (slow_first + slow_after) // 2, slow_after - 1]))
    starts, ends = _locate(t, lat, lon, spans[0], side=0), _locate(t, lat, lon, spans[1], side=1)
    straight_m = distance_m(starts.lat, starts.lon, ends.lat, ends.lon)
    length_m = np.fmax(total(metres), straight_m)
    return Rides(
        starts,
        ends,
        np.isfinite(straight_m),
        length_m,
        total(seen),
        np.bincount(ride, minlength=count),
        total(metres * (seconds <= HALTS_SHOW_S)) > length_m / 2,
        Positions(sample_ride, lat[sample_point], lon[sample_point]),
        Positions(ride[halted], lat[step[halted]], lon[step[halted]]),
    )


def _sample_points(step: Ints, step_m: Floats, ride_m: Floats) -> tuple[Ints, Ints]:
    """Return the ride and the point of each sample. It is the nearer end of its step, since a chord cuts corners."""
    count = np.ceil(ride_m / SAMPLE_M).clip(max=MOST_SAMPLES).astype(np.int64)
    number, ride = expand_ranges(np.zeros_like(count), count)
    wanted_m = (np.cumsum(ride_m) - ride_m)[ride] + ride_m[ride] * (number + 0.5) / count[ride]
    odometer = np.cumsum(step_m)
    row = np.searchsorted(odometer, wanted_m).clip(max=len(step) - 1)
    return ride, step[row] + (odometer[row] - wanted_m < step_m[row] / 2)


def _locate(t: Floats, lat: Floats, lon: Floats, times: Ints, side: int) -> Positions:
    """Return the positions at some times. In a silence, that is the fix before it (side 0) or after it (side 1)."""
    before = (np.searchsorted(t, times) - 1).clip(0, len(t) - 2)
    step_s = t[before + 1] - t[before]
    share = ((times - t[before]) / np.maximum(step_s, 1e-9)).clip(0, 1)
    at_fix = np.minimum(share, 1 - share) * step_s <= LONGEST_INTERPOLATED_S
    share = np.where(step_s <= LONGEST_INTERPOLATED_S, share, np.where(at_fix, share.round(), side))
    share[np.abs(t[before] + share * step_s - times) > LONGEST_SILENCE_S] = np.nan
    north = lat[before] + share * (lat[before + 1] - lat[before])
    east = wrap_degrees(lon[before] + share * wrap_degrees(lon[before + 1] - lon[before]))
    return Positions(np.arange(len(times)), north, east)
