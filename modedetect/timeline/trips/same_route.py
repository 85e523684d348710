"""Transfer the labels of a reviewed trip to another trip along the same route."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Floats
from modedetect.traces.geometry import distance_m

ENDS_WITHIN_M = 250
ALONG_WITHIN_M, SHARE_ALONG = 100, 0.9
MAX_DURATION_RATIO = 1.6
"""A trip that took this much more or less time was probably made in another way."""
_STEP_M, _MAX_POINTS = 25, 800


class SampledTrip(NamedTuple):
    """A trip as evenly spaced points."""

    t: Floats
    lat: Floats
    lon: Floats


def sample_trip(path: pd.DataFrame, start: int, end: int) -> SampledTrip | None:
    """Return evenly spaced points of the path between two times, or None if it has fewer than two points there."""
    first, after = np.searchsorted(path["t"].to_numpy(), [start, end])
    t, lat, lon, step = (path[name].to_numpy()[first:after] for name in ("t", "lat", "lon", "step_m"))
    if len(t) < 2:
        return None
    odometer = np.append(0, np.cumsum(step[1:]))
    distances = np.linspace(0, odometer[-1], int(np.clip(odometer[-1] / _STEP_M, 2, _MAX_POINTS)))
    return SampledTrip(*(np.interp(distances, odometer, column) for column in (t, lat, np.unwrap(lon, period=360))))


def transfer_labels(rows: pd.DataFrame, path: pd.DataFrame, start: int, end: int) -> pd.DataFrame | None:
    """Return one trip's rows (`start`, `end`, `mode`) fitted to the trip from `start` to `end`.

    Return None if that trip took another route. The way back counts as the same route.
    """
    own_start, own_end = int(rows["start"].iloc[0]), int(rows["end"].iloc[-1])
    if not 1 / MAX_DURATION_RATIO <= (end - start) / (own_end - own_start) <= MAX_DURATION_RATIO:
        return None
    own, other = sample_trip(path, own_start, own_end), sample_trip(path, start, end)
    if own is None or other is None:
        return None
    for direction in (1, -1):
        ends = distance_m(
            own.lat[[0, -1]], own.lon[[0, -1]], other.lat[::direction][[0, -1]], other.lon[::direction][[0, -1]]
        )
        if ends.max() <= ENDS_WITHIN_M and (times := _times_along(own, other, direction)) is not None:
            changes = np.rint(np.interp(rows["start"].iloc[1:], own.t, times))[::direction]
            edges = np.maximum.accumulate(np.clip([start, *changes, end], start, end)).astype(np.int64)
            moved = pd.DataFrame({"start": edges[:-1], "end": edges[1:], "mode": rows["mode"].to_numpy()[::direction]})
            return moved[moved["end"] > moved["start"]]
    return None


def _times_along(own: SampledTrip, other: SampledTrip, direction: int) -> Floats | None:
    """Return when the other trip passed each of this trip's points, or None if the two do not stay close."""
    apart = distance_m(own.lat[:, None], own.lon[:, None], other.lat, other.lon)
    spacing = np.median(distance_m(own.lat[1:], own.lon[1:], own.lat[:-1], own.lon[:-1]))
    if any((apart.min(axis) <= ALONG_WITHIN_M + spacing / 2).mean() < SHARE_ALONG for axis in (0, 1)):
        return None
    # Where a route passes one place twice, the pass at the same stage of the trip is meant.
    stage = np.linspace(0, 1, len(own.t))[:, None] - np.linspace(0, 1, len(other.t))[::direction]
    return np.asarray(other.t[(apart + 4 * ALONG_WITHIN_M * np.abs(stage)).argmin(1)])
