"""What a silence between two fixes means, as far as the fixes around it can tell."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modedetect.arrays import Bools, Floats, Ints
from modedetect.traces.geometry import Points
from modedetect.traces.limits import TraceLimits

Steps = NDArray[np.int8]


class Step(IntEnum):
    """The kinds of step from one fix to the next. All but the first are silences."""

    RECORDED = 0
    BRIDGED = 1
    """Travel that goes on from the fixes beside it: a tunnel, a sparse trace, or the way out before a phone woke."""
    IN_PLACE = 2
    ELSEWHERE = 3
    """It ends at another place, and neither side says how."""
    BROKEN = 4
    """Nothing may be inferred across it: it is too long, the device changes, or nobody could make it."""


class ClassifiedSteps(NamedTuple):
    """The kind of each step, and the silences that are partly travel and partly time at one end."""

    steps: Steps
    parted: Ints
    """The steps that are parted."""
    at: Floats
    """When the traveller left, or arrived."""
    leaves: Bools
    """Whether the travel is the later part."""


LONGEST_REGULAR_S = 4500
"""A device that gives a fix about once an hour still has a rhythm."""
LONGEST_SPARSE_S, LONGEST_TUNNEL_S, LONGEST_WAKING_S = 1260, 1800, 600
FARTHEST_WAKING_M = 1500
SLEEP_ERROR = 2
"""After a sleep, a position that stays put may be off by this many times as much as after a usual silence."""
SIDE_S, SIDE_M = (60, 240), 40
"""The speed beside a silence is measured over these times, if it covers this far."""
BURST_S = 120
MOVING_SPEED, WALKING_SPEED, RIDING_SPEED = 0.6, 1.2, 4
DETOUR, SETTING_OFF_S = 1.25, 20


def classify_steps(t: Floats, points: Points, device: Ints, breaks: Bools, limits: TraceLimits) -> ClassifiedSteps:
    """Return the kind of each step of a trace, given those that are impossible (`breaks`)."""
    steps = np.where(breaks, Step.BROKEN, Step.RECORDED).astype(np.int8)
    rows = np.flatnonzero(np.diff(t) > limits.gap_s)
    seconds, metres = t[rows + 1] - t[rows], np.abs(points[rows + 1] - points[rows])
    broken = (seconds > limits.sleep_h * 3600) | (device[rows] != device[rows + 1])
    sparse = is_regular(t[rows], t[rows + 1]) & (seconds <= LONGEST_SPARSE_S)
    onward = np.where(sparse & ~broken & (metres > limits.sleep_m), metres / seconds, 0)
    before, top_before = _speeds_beside(t, points, rows, onward)
    after, top_after = (
        speeds[::-1] for speeds in _speeds_beside(-t[::-1], points[::-1], len(t) - 2 - rows[::-1], onward[::-1])
    )
    moved, moves = before >= MOVING_SPEED, after >= MOVING_SPEED

    pace = np.where(moved & moves, np.minimum(before, after), np.maximum(before, after)).clip(min=WALKING_SPEED)
    travel_s = np.minimum(DETOUR * metres / pace + SETTING_OFF_S, seconds)
    # Between two rides, a little time to spare is a jam or a light. More is a stay.
    travel_s = np.where(seconds - travel_s < np.where(moved & moves, 1.5 * limits.stay_s, 30), seconds, travel_s)
    keeps_pace = metres <= (1.5 * np.maximum(top_before, top_after) + 0.5) * seconds
    goes_on = (np.minimum(top_before, top_after) >= MOVING_SPEED) | (pace >= RIDING_SPEED)
    tunnel = goes_on & (seconds <= LONGEST_TUNNEL_S) & (travel_s == seconds)
    waking = (moved | moves) & (travel_s <= LONGEST_WAKING_S) & (metres <= FARTHEST_WAKING_M)
    in_place = metres <= limits.sleep_m * np.where(sparse | moves, 1, SLEEP_ERROR)
    bridged = ~broken & ~in_place & (sparse & (moved | moves) | keeps_pace & (tunnel | waking))
    steps[rows] = np.select([broken, in_place, bridged], [Step.BROKEN, Step.IN_PLACE, Step.BRIDGED], Step.ELSEWHERE)

    parted = bridged & (travel_s < seconds)
    at = np.rint(np.where(moves, t[rows + 1] - travel_s, t[rows] + travel_s))
    return ClassifiedSteps(steps, rows[parted], at[parted], moves[parted])


def is_regular(start: Floats, end: Floats) -> Bools:
    """Return a mask of the silences that are the device's rhythm: two about as long lie close before or after."""
    seconds, alike = end - start, np.zeros(len(start), np.int64)
    for apart in (1, 2, 3):
        shorter, longer = (how(seconds[apart:], seconds[:-apart]) for how in (np.minimum, np.maximum))
        pair = (longer <= 2.2 * shorter) & (start[apart:] - end[:-apart] <= (1.5 * apart - 0.5) * shorter)
        alike[apart:] += pair
        alike[:-apart] += pair
    return (alike >= 2) & (seconds <= LONGEST_REGULAR_S)


def _speeds_beside(t: Floats, points: Points, rows: Ints, onward: Floats) -> tuple[Floats, Floats]:
    """Return the speed just before each silence, and the highest over SIDE_S.

    After a brief burst of fixes, the speed across the silence before it (`onward`) counts too.
    """
    burst = np.append(0, rows + 1)[:-1]
    speeds = []
    for window_s in SIDE_S:
        earlier = np.maximum(np.searchsorted(t, t[rows] - window_s, "right") - 1, burst)
        metres = np.abs(points[rows] - points[earlier])
        speeds.append(metres / np.maximum(t[rows] - t[earlier], 10) * (metres >= SIDE_M))
    carried = np.append(0, onward)[:-1] * (t[rows] - t[burst] < BURST_S)
    return np.maximum(speeds[0], carried), np.maximum(np.maximum(*speeds), carried)
