"""Tell whether two tracks that were recorded at the same time are two people's.

One person's devices may be far apart, since one can be left at home. But that one does not travel meanwhile.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from modedetect.traces.geometry import to_xyz

SPACING_S = 20
APART_M, TOGETHER_M = 1000, 500
POOR_ACCURACY_M, MOVING_STEP_M = 100, 20
NEAR_IN_TIME_S = 900
"""A fix is compared with the other track only if that has a fix this near in time."""
SILENCE_S = 3600
"""In a longer time without a comparison, the devices may have been together."""
STEPS, PROGRESS_M, STRAIGHTNESS, STRETCHES, EXTENT_M = 5, 80, 0.8, 3, 250
"""A track travels if it has three stretches of five steps that lead steadily away, and it covers some ground."""


class Separation(NamedTuple):
    """A time at which two travelling devices were far apart, and their distance."""

    t: float
    distance_m: float


def thin_track(fixes: np.ndarray) -> np.ndarray:
    """Return rows of time, latitude and longitude for one accurate fix in every `SPACING_S`.

    `fixes` has a row for each of time, latitude, longitude, logged speed and accuracy.
    """
    accurate = np.flatnonzero(~(fixes[4] > POOR_ACCURACY_M))
    _, first = np.unique(fixes[0, accurate] // SPACING_S, return_index=True)
    return fixes[:3, accurate[first]]


def find_separation(one: np.ndarray, other: np.ndarray) -> Separation | None:
    """Return when two thinned tracks were far apart while both travelled, or None if they can be one person's."""
    if min(one.shape[1], other.shape[1]) <= STEPS:
        return None
    t, distance, step = _distances(one, other)
    apart = distance - step > APART_M  # Between two fixes, the other may be anywhere along its step.
    together = distance < TOGETHER_M
    if (together & (step > MOVING_STEP_M)).sum() > apart.sum():
        return None  # They mostly travel together, and one has lost its way for a while, as in a tunnel.
    meetings = np.cumsum(together)[apart]
    t, distance = t[apart], distance[apart]
    breaks = np.flatnonzero((np.diff(meetings) > 0) | (np.diff(t) > SILENCE_S)) + 1
    for rows in np.split(np.arange(len(t)), breaks):
        if len(rows) and all(_travels(_between(track, t[rows[0]], t[rows[-1]])) for track in (one, other)):
            farthest = rows[distance[rows].argmax()]
            return Separation(float(t[farthest]), float(distance[farthest]))
    return None


def _between(track: np.ndarray, start: float, end: float) -> np.ndarray:
    return track[:, np.searchsorted(track[0], start) : np.searchsorted(track[0], end, "right")]


def _distances(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the times of `one` that can be compared, the distances to `other`, and the length of its step then."""
    t, lat, lon = _between(one, other[0, 0], other[0, -1])
    after = np.searchsorted(other[0], t).clip(1)
    since, until = t - other[0, after - 1], other[0, after] - t
    previous, following = (to_xyz(*other[1:, rows]) for rows in (after - 1, after))
    nearest = np.where((since < until)[:, None], previous, following)
    distance = np.linalg.norm(to_xyz(lat, lon) - nearest, axis=1)
    step = np.linalg.norm(following - previous, axis=1)
    near = np.minimum(since, until) <= NEAR_IN_TIME_S
    return t[near], distance[near], step[near]


def _travels(track: np.ndarray) -> bool:
    """Return whether a track makes steady progress, which neither drift nor jumps to a mast and back do."""
    if track.shape[1] <= STEPS:
        return False
    points = to_xyz(*track[1:])
    steps = sliding_window_view(np.linalg.norm(np.diff(points, axis=0), axis=1), STEPS)
    progress, length = np.linalg.norm(points[STEPS:] - points[:-STEPS], axis=1), steps.sum(axis=1)
    steady = np.flatnonzero(
        (progress >= PROGRESS_M) & (progress >= STRAIGHTNESS * length) & (steps.max(axis=1) <= length / 2)
    )
    if len(steady) < STRETCHES:
        return False
    return bool(np.linalg.norm(np.ptp(points[np.r_[steady, steady + STEPS]], axis=0)) >= EXTENT_M)
