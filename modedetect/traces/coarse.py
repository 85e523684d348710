"""Making the most of coarse fixes, such as masts' positions.

Fixes that lie within their error of one another are one cluster, whose mean is far better than any of them. A
brief cluster was passed on the way, and gives one point. A long one is a stay, and all its fixes get its position.
So masts that move give a line, and masts that hop round one place give that place.
"""

from dataclasses import dataclass
from itertools import pairwise
from math import hypot

import numpy as np

from modedetect.arrays import Bools, Floats
from modedetect.traces.geometry import Points, typical_trip_s
from modedetect.traces.limits import TraceLimits
from modedetect.traces.runs import runs, true_runs

RADIUS = 1.5
"""A fix is taken to lie within this many times its error of the truth."""
WORST_M = 5000
"""A fix with a larger error says nothing of travel within a town, and is left out."""
MOST_RADIUS_M = 3500
RIDE_SPEED, UNREACHABLE_SPEED, CROSSING_S = 25, 60, 90
LONGEST_DETOUR_S = 1800
"""A cluster that lasts longer was really visited, however suddenly the phone got there."""
SLOT_S = 10
"""Only the best coarse fix of each such stretch of the clock is used: masts repeat their errors."""
SHORTEST_CLUSTER_S = 45
"""Until a cluster is this old it takes in farther fixes too, since a stated error is often too small."""
RETURN_FIXES, RETURN_SPEED = 3, 2
"""Nobody leaves a cluster and is back within so many fixes, or in the time that its radius takes at this speed."""
UNKNOWN_MOVE_S = 1800
"""Masts cannot say when someone went between two places that they cannot tell apart. So long is left open."""


@dataclass
class _Cluster:
    first: int
    last: int
    centre: complex
    error: float
    """That of its best fix."""
    weight: float
    """Infinite where the centre is a precise fix."""

    def take_in(self, last: int, centre: complex, error: float, weight: float) -> None:
        self.last, self.weight, self.error = last, self.weight + weight, min(self.error or error, error)
        self.centre += (centre - self.centre) * weight / self.weight

    def radius(self, error: float) -> float:
        """Return how far from the centre a position with this error can be, and still be of the same place."""
        return min(RADIUS * hypot(error, self.error), MOST_RADIUS_M)


def place_coarse_fixes(t: Floats, points: Points, error: Floats, limits: TraceLimits) -> tuple[Bools, Points]:
    """Return a mask of the fixes to keep, and every fix's best position. Only coarse fixes are moved or left out."""
    coarse = error > limits.accuracy_m
    kept, placed = ~coarse, points.copy()
    first, after = true_runs(coarse)
    bounded = np.concatenate([[-np.inf], t, [np.inf]])
    # Between precise fixes that are no gap apart, a coarse one adds nothing.
    needed = bounded[after + 1] - bounded[first] > limits.gap_s
    for begin, end in zip(first[needed].tolist(), after[needed].tolist(), strict=True):
        rows = begin + np.flatnonzero(error[begin:end] <= WORST_M)
        if not len(rows):
            continue
        slot = t[rows] // SLOT_S
        rows = rows[np.lexsort((error[rows], slot))][runs(slot)[0]]
        rows = np.concatenate([np.arange(max(begin - 1, 0), begin), rows, np.arange(end, min(end + 1, len(t)))])
        estimate = _estimate(t[rows], points[rows], np.where(coarse[rows], error[rows], 0), limits)
        used = coarse[rows] & ~np.isnan(estimate)
        kept[rows[used]], placed[rows[used]] = True, estimate[used]
    return kept, placed


def _estimate(t: Floats, points: Points, error: Floats, limits: TraceLimits) -> Points:
    """Return the positions of a run of coarse fixes, NaN where unused. A precise fix at either end has error 0."""
    clusters = _merge_stays(_find_clusters(t.tolist(), points.tolist(), error.tolist()), t, limits)
    if error[-1] == 0:
        clusters = _end_at_precise_fix(clusters, points, error, limits)
    else:
        clusters = _end_at_last_stay(clusters, t, limits)
    clusters = _drop_detours(clusters, t)
    seconds = [t[one.last] - t[one.first] for one in clusters]
    margins = [[0.0, 0.0] for _ in clusters]
    for n, (one, following) in enumerate(pairwise(clusters)):
        apart = abs(following.centre - one.centre)
        # A cluster that was only passed shows how long it takes to cross one.
        crossing = min(typical_trip_s(apart), *(t[other.last] - t[other.first] + SLOT_S for other in (one, following)))
        unknown = min(seconds[n : n + 2]) > limits.stay_s and apart < RADIUS * max(one.error, following.error)
        margins[n][1] = margins[n + 1][0] = UNKNOWN_MOVE_S if unknown else crossing / 2
        # A phone may go on giving a mast that it left behind, until it finds the next.
        overdue_s = (apart - RADIUS * hypot(one.error, following.error)) / RIDE_SPEED
        margins[n][1] += max(overdue_s - (t[following.first] - t[one.last]) - crossing, 0)

    estimate = np.full(len(t), np.nan, complex)
    for one, (before, behind) in zip(clusters, margins, strict=True):
        since, until = t[one.first] + before, t[one.last] - behind
        if until - since >= limits.stay_s + before + behind or len(clusters) == 1:
            estimate[np.searchsorted(t, since) : np.searchsorted(t, until, "right")] = one.centre
        elif one.weight < np.inf:
            passed = min(t[one.first : one.last + 1].mean(), until)
            estimate[one.first + np.abs(t[one.first : one.last + 1] - passed).argmin()] = one.centre
    return estimate


def _find_clusters(t: list[float], points: list[complex], error: list[float]) -> list[_Cluster]:
    """Return consecutive clusters. A fix outside the current one starts the next, unless a later one soon returns."""
    clusters = [_Cluster(0, 0, points[0], error[0], error[0] ** -2 if error[0] else np.inf)]
    returned = 0
    for row in range(1, len(t) - (error[-1] == 0)):
        current, weight = clusters[-1], error[row] ** -2
        radius, brief = current.radius(error[row]), t[row] - t[current.first] < SHORTEST_CLUSTER_S
        if abs(points[row] - current.centre) <= radius * (3 if brief else 1):
            current.take_in(row, points[row], error[row], weight)
            continue
        if returned < row:
            returned = _find_return(t, points, row, current.centre, radius)
        if returned < row:
            clusters.append(_Cluster(row, row, points[row], error[row], weight))
        elif abs(points[row] - current.centre) <= 2 * radius:
            current.take_in(row, points[row], error[row], weight)
    return clusters


def _merge_stays(clusters: list[_Cluster], t: Floats, limits: TraceLimits) -> list[_Cluster]:
    """Merge neighbours that turn out to be one place, once all their fixes are in, where one lasts as a stay does."""
    merged = clusters[:1]
    for one in clusters[1:]:
        earlier = merged[-1]
        lasts = max(t[other.last] - t[other.first] for other in (earlier, one)) >= limits.stay_s
        if lasts and abs(one.centre - earlier.centre) <= max(earlier.radius(one.error), one.radius(one.error)):
            earlier.take_in(one.last, one.centre, one.error, one.weight)
        else:
            merged.append(one)
    return merged


def _drop_detours(clusters: list[_Cluster], t: Floats) -> list[_Cluster]:
    """Leave out each brief cluster that is off the way and out of reach: a mast or a Wi-Fi network misplaced."""
    kept = clusters[:1]
    for one, following in pairwise(clusters[1:]):
        slack = RADIUS * one.error
        there, on = abs(one.centre - kept[-1].centre) - slack, abs(following.centre - one.centre) - slack
        seconds = t[one.first] - t[kept[-1].last], t[following.first] - t[one.last]
        unreachable = any(m > UNREACHABLE_SPEED * (s + CROSSING_S) for m, s in zip((there, on), seconds, strict=True))
        lasts = t[one.last] - t[one.first] > LONGEST_DETOUR_S
        if lasts or not unreachable or there + on <= abs(following.centre - kept[-1].centre) + slack:
            kept.append(one)
    return kept + clusters[1:][-1:]


def _find_return(t: list[float], points: list[complex], row: int, centre: complex, radius: float) -> int:
    """Return the first later fix that is well inside the cluster, sooner than anyone could be back; else 0."""
    for later in range(row + 1, len(t)):
        if later > row + RETURN_FIXES and t[later] - t[row] > radius / RETURN_SPEED:
            break
        if abs(points[later] - centre) <= radius / RADIUS:
            return later
    return 0


def _end_at_last_stay(clusters: list[_Cluster], t: Floats, limits: TraceLimits) -> list[_Cluster]:
    """Give a stay the few hops with which the trace ends: there was no later fix to show that they return."""
    for n in range(len(clusters) - 1, -1, -1):
        stay = clusters[n]
        if t[stay.last] - t[stay.first] >= limits.stay_s:
            if all(abs(one.centre - stay.centre) <= 2 * stay.radius(one.error) for one in clusters[n + 1 :]):
                stay.last = clusters[-1].last
                return clusters[: n + 1]
            break
    return clusters


def _end_at_precise_fix(clusters: list[_Cluster], points: Points, error: Floats, limits: TraceLimits) -> list[_Cluster]:
    """Give the precise fix that ends the run those fixes of the last cluster that it explains."""
    *earlier, last = clusters
    end, row = complex(points[-1]), len(points) - 1
    apart, closing = abs(end - last.centre), _Cluster(row, row, end, last.error, np.inf)
    if apart > last.radius(last.error):
        return [*clusters, closing]
    if last.weight < np.inf:
        closing.first = last.first
        return [*earlier, closing]
    if apart <= limits.sleep_m:
        last.last = row
        return clusters
    # Both ends explain them. They are parted where that fits best.
    between = points[1:-1]
    gain = np.cumsum((np.abs(between - last.centre) ** 2 - np.abs(between - end) ** 2) / error[1:-1] ** 2)
    last.last = int(np.append(0, gain).argmin())
    closing.first = last.last + 1
    return [last, closing]
