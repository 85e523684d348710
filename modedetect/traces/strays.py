"""Finding the wrong positions that a file does not mark, from how the fixes around them move.

A phone that loses the satellites repeats its last position, or gives that of a mast. Either shows as a step that
nobody could make at the pace of the steps around it.
"""

import numpy as np

from modedetect.arrays import Bools, Floats, Ints
from modedetect.intervals import spans_from
from modedetect.traces.geometry import Points, box_width, typical_trip_s
from modedetect.traces.limits import TraceLimits
from modedetect.traces.runs import mask_ranges, runs, true_runs

NOISE_M = 50
"""No shorter step is suspect, and a position that stays this close is still."""
NEIGHBOURS = 5
"""A step is compared with this many on either side."""
JUMP_M, JUMP_SPEED = 200, 25
LONE_M = 150
MOST_PIECES = 3
"""A stray group may hop between this many wrong positions."""
BRIEF_S = 300
HOP_S = 120
MAST_ERROR_M = 1500
STALE_SPEED = 50
BREAK_M = 1000
WAKING_FIXES, WAKING_S = 3, 60


def find_strays(t: Floats, points: Points, vouched: Bools, limits: TraceLimits) -> Bools:
    """Return a mask of the fixes that leap away from the line and back, or that a receiver gives as it wakes.

    A fix is `vouched` for if its device says that it is precise. Then it is a stray only if it is out of reach.
    """
    if len(t) < 3:
        return np.zeros(len(t), bool)
    step, spacing = np.abs(np.diff(points)), np.diff(t)
    abrupt, silent = _is_abrupt(step, spacing), spacing > limits.gap_s
    wild = abrupt | ((step > NOISE_M) & (step > limits.jump_speed * spacing))
    strays = _is_excursion(t, points, wild, wild | (silent & (step > NOISE_M)))
    strays |= _is_lone(t, points, step) & ~vouched
    return strays | _is_waking(abrupt & ~strays[1:] & ~strays[:-1], silent, t, step / spacing)


def implied_error(t: Floats, points: Points) -> Floats:
    """Return each fix's error in metres as hopping shows it: 0 but in brief or still runs between jumps."""
    step, spacing = np.abs(np.diff(points)), np.diff(t)
    jumps = np.flatnonzero(_is_abrupt(step, spacing, JUMP_M, JUMP_SPEED))
    if not len(jumps):
        return np.zeros(len(t))
    first, after = np.append(0, jumps + 1), np.append(jumps + 1, len(t))
    # Masts' positions repeat exactly, and differ by much or not at all.
    repeats, small = (
        np.add.reduceat(np.append(flags, False), first) for flags in (step == 0, (step > 0) & (step < JUMP_M))
    )
    masts = (small == 0) & (3 * repeats >= after - first - 1)
    still = (t[after - 1] - t[first] <= HOP_S) | (box_width(points, first, after) <= 2 * NOISE_M)
    still[[0, -1]] = False
    size = np.minimum(np.append(np.inf, step[jumps]), np.append(step[jumps], np.inf))
    error = np.repeat(size.clip(max=MAST_ERROR_M) * (masts | still), after - first)
    # A repeated position beside hops is one more of them.
    first, after = runs(points)
    beside = np.maximum(np.append(0, error)[first], np.append(error, 0)[after]) * (after - first > 1)
    return np.asarray(np.maximum(error, np.repeat(beside, after - first)))


def find_sparse_masts(t: Floats, points: Points, degrees: Points, limits: TraceLimits) -> Bools:
    """Return a mask of the masts' positions that a phone gives now and then while it lies indoors.

    They are far apart in time, repeat exactly, and lie near where the phone last gave a stream of fixes, or next does.
    `degrees` are the positions as logged, since those on the plane do not repeat exactly after a loop.
    """
    step, masts = np.abs(np.diff(points)), np.zeros(len(t), bool)
    if not (np.diff(t) > limits.gap_s).any():
        return masts
    apart = np.pad((step == 0) | (step > JUMP_M), 1, constant_values=True)
    streams = np.pad((np.diff(t) <= limits.gap_s) & ~apart[1:-1], 2)
    first, after = true_runs(apart[:-1] & apart[1:])
    sparse = (after - first >= 3) & (t[after - 1] - t[first] > limits.gap_s * (after - first) / 2)
    for begin, end in zip(first[sparse], after[sparse], strict=True):
        anchors = [row for row, is_stream in ((begin - 1, streams[begin]), (end, streams[end + 2])) if is_stream]
        near = (np.abs(points[begin:end, None] - points[anchors]) <= 2 * MAST_ERROR_M).any(axis=1)
        if 3 * len(np.unique(degrees[begin:end][near])) <= 2 * near.sum():
            masts[begin:end] = near
    return masts


def find_stale(t: Floats, points: Points) -> Bools:
    """Return a mask of the fixes that repeat an old position while the traveller was already on the way.

    They are the still fixes before a jump that nobody could make, as far back as that distance usually takes.
    """
    step, spacing = np.abs(np.diff(points)), np.diff(t)
    stale = np.zeros(len(t), bool)
    for last in np.flatnonzero(_is_abrupt(step, spacing, JUMP_M, STALE_SPEED)):
        first = np.searchsorted(t, t[last + 1] - typical_trip_s(step[last]))
        elsewhere = np.flatnonzero(np.abs(points[first:last] - points[last]) > NOISE_M)
        first += elsewhere[-1] + 1 if len(elsewhere) else 0
        # The first of the still fixes is when the position was new, unless it was old already as the receiver woke.
        reach_m = STALE_SPEED * (t[last + 1] - t[[first, max(first - 1, 0)]])
        stale[min(first, last) + (not reach_m[0] < step[last] < reach_m[1]) : last + 1] = True
    return stale


def find_breaks(t: Floats, points: Points, limits: TraceLimits) -> Bools:
    """Return a mask of the steps that are long and impossible. Steady speed, as in a plane, is possible."""
    step, spacing = np.abs(np.diff(points)), np.diff(t)
    return _is_abrupt(step, spacing, BREAK_M, limits.jump_speed) & (spacing <= limits.gap_s)


def _is_abrupt(step: Floats, spacing: Floats, least_m: float = NOISE_M, least_speed: float = 0) -> Bools:
    """Return a mask of the steps too long for a trip from rest to rest, and for the pace of most steps nearby."""
    abrupt: Bools = step > np.maximum(least_m, least_speed * spacing)
    rows = np.flatnonzero(abrupt)
    if len(rows):
        seconds, speed = spacing[rows], np.pad(step / spacing, NEIGHBOURS, "reflect")
        from_rest = NOISE_M + 1.5 * seconds + 12 * (seconds - 60).clip(0) + 20 * (seconds - 600).clip(0)
        needed = (step[rows] - from_rest) / (1.5 * seconds)
        abrupt[rows] = sum(speed[rows + shift] < needed for shift in range(2 * NEIGHBOURS + 1)) > NEIGHBOURS
    return abrupt


def _is_excursion(t: Floats, points: Points, wild: Bools, leaps: Bools) -> Bools:
    """Return a mask of the brief groups of fixes that one leap leads to, and another leads back from."""
    leap = np.flatnonzero(leaps)
    away, back = (
        np.concatenate(side) for side in zip(*((leap[:-n], leap[n:]) for n in range(1, MOST_PIECES + 1)), strict=True)
    )
    shorter, longer = np.sort(np.abs([points[away + 1] - points[away], points[back + 1] - points[back]]), axis=0)
    returns = (np.abs(points[back + 1] - points[away]) < 0.55 * (shorter + longer)) & (shorter > 0.3 * longer)
    found = returns & (wild[away] | wild[back]) & (t[back] - t[away + 1] <= BRIEF_S) & (2 * (back - away) < len(t))
    # Between two strays the true fixes look like a third, so the smallest groups claim their leaps first.
    taken = np.zeros(len(t), bool)
    groups: list[tuple[int, int]] = []
    for first, last in sorted(zip(away[found], back[found], strict=True), key=lambda group: group[1] - group[0]):
        if not taken[first : last + 1].any():
            taken[first : last + 1] = True
            groups.append((first + 1, last + 1))
    starts, ends = spans_from(groups)
    return mask_ranges(starts, ends, len(t))


def _is_lone(t: Floats, points: Points, step: Floats) -> Bools:
    """Return a mask of single positions far from a stay that goes on around them. One position shows no trip."""
    far = np.flatnonzero(step > LONE_M)
    first, after = far[:-1] + 1, far[1:] + 1
    brief = t[after - 1] - t[first] <= BRIEF_S
    first, after = first[brief], after[brief]
    reach = 0.4 * np.minimum(step[first - 1], step[after - 1])
    moved = np.cumsum(np.append(0, step > 0)) if len(first) else np.zeros(0)
    lone = moved[after - 1] == moved[first]
    lone &= np.abs(points[after] - points[first - 1]) < np.minimum(reach, LONE_M)
    at_rest = [np.pad(step, 1)[rows] < np.minimum(reach, LONE_M) for rows in (first - 1, after + 1)]
    lone &= at_rest[0] & at_rest[1]
    return mask_ranges(first[lone], after[lone], len(t))


def _is_waking(abrupt: Bools, silent: Bools, t: Floats, speed: Floats) -> Bools:
    """Return a mask of the few fixes between a silence (or an end of the trace) and an abrupt step."""
    leap: Ints = np.flatnonzero(abrupt & ~silent)
    first, after = runs(np.cumsum(np.append(False, silent)))
    run = np.searchsorted(first, leap, "right") - 1
    before, behind = leap + 1 - first[run], after[run] - leap - 1
    calm_after, calm_before = (speed.take(leap + side, mode="clip") < speed[leap] / 3 for side in (1, -1))
    leads = (before <= WAKING_FIXES) & (behind > before) & calm_after & (t[leap] - t[first[run]] <= WAKING_S)
    trails = (behind <= WAKING_FIXES) & (before > behind) & calm_before & (t[after[run] - 1] - t[leap + 1] <= WAKING_S)
    starts, ends = np.append(first[run][leads], leap[trails] + 1), np.append(leap[leads] + 1, after[run][trails])
    return mask_ranges(starts, ends, len(abrupt) + 1)
