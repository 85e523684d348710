"""The view of a participant's fixes that every method works on. The fixes themselves are never altered."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from modedetect.arrays import Bools, Floats, Ints
from modedetect.formats.contents import FIX_COLUMNS
from modedetect.traces.geometry import Points, to_plane
from modedetect.traces.limits import TraceLimits
from modedetect.traces.runs import expand_ranges, mask_ranges, runs, true_runs

FAULTS = ("", "poor accuracy", "repeated time", "second device", "impossible jump")
_ACCURACY, _REPEATED, _SECOND_DEVICE, _JUMP = range(1, 5)

DEVICE_TURN_S = 600
"""Of devices carried at once, the one with most fixes in each such stretch of the clock is followed."""
DEVICE_COVER_S = 20
LONGEST_JUMP_FIXES, LONGEST_JUMP_S = 10, 600
SPIKE_M, SPIKE_SPEED = 50, 12
MOVING_SPEED, MOVING_S = 0.8, 8


def find_faults(fixes: pd.DataFrame, limits: TraceLimits) -> pd.Series:
    """Why each fix is left out of the trace: one of FAULTS, and "" for a fix that is kept."""
    return pd.Series(pd.Categorical.from_codes(_fault_codes(fixes, limits), list(FAULTS)), index=fixes.index)


def clean(fixes: pd.DataFrame, limits: TraceLimits) -> pd.DataFrame:
    """The fixes without a fault, with a `speed` for each and whether that was `logged`.

    `fixes` is in time order, and has FIX_COLUMNS and the number of each fix's `recording`.
    """
    kept = _fault_codes(fixes, limits) == 0
    trace = {name: fixes[name].to_numpy(float)[kept] for name in FIX_COLUMNS}
    t, logged_speed, points = trace["t"], trace["logged_speed"], to_plane(trace["lat"], trace["lon"])
    logged = (logged_speed >= 0) & (logged_speed <= 400)
    zero = np.flatnonzero(logged_speed == 0)
    speed = _speed_from_positions(t, points, np.diff(t) <= limits.gap_s)
    # Where another device takes over, the step between the two may be their disagreement.
    handover = np.flatnonzero(np.diff(fixes["recording"].to_numpy(np.int64)[kept])) + 1
    handover = handover[t[handover] - t[handover - 1] < DEVICE_COVER_S]
    handover = handover[speed[handover] > 2 * speed[handover - 1] + 1]
    speed[handover] = speed[handover - 1]
    logged[zero[_on_the_move(t, points, speed, zero, limits)]] = False
    speed = np.where(logged, logged_speed, speed)
    return pd.DataFrame({**trace, "speed": speed, "logged": logged}, copy=False)


def thin(trace: pd.DataFrame, spacing_s: float, limits: TraceLimits) -> pd.DataFrame:
    """The trace that a device would have given with fixes this far apart."""
    rows, _ = runs(np.floor(trace["t"].to_numpy() / spacing_s))
    return clean(trace.iloc[rows].assign(recording=0), limits)


def _fault_codes(fixes: pd.DataFrame, limits: TraceLimits) -> NDArray[np.int8]:
    t, lat, lon = (fixes[name].to_numpy(float) for name in ("t", "lat", "lon"))
    codes = np.zeros(len(t), np.int8)
    codes[fixes["accuracy"].to_numpy(float) > limits.accuracy_m] = _ACCURACY

    rows = np.flatnonzero(codes == 0)
    shadowed = rows[_is_second_device(t[rows], fixes["recording"].to_numpy(np.int64)[rows])]
    codes[shadowed] = _SECOND_DEVICE
    rows = np.flatnonzero(codes == 0)
    codes[rows[1:][np.diff(t[rows]) == 0]] = _REPEATED
    if len(shadowed):
        twin = rows[np.searchsorted(t[rows], t[shadowed]).clip(max=len(rows) - 1)]
        codes[shadowed[(t[twin] == t[shadowed]) & (lat[twin] == lat[shadowed])]] = _REPEATED

    # One wild fix can hide another beside it.
    for _ in range(2):
        rows = np.flatnonzero(codes == 0)
        jumps = _jumps(t[rows], to_plane(lat[rows], lon[rows]), limits)
        codes[rows[jumps]] = _JUMP
        if not jumps.any():
            break
    return codes


def _is_second_device(t: Floats, recording: Ints) -> Bools:
    """Fixes taken while a fuller recording ran. Devices disagree by metres, which would pass for speed."""
    shadowed = np.zeros(len(t), bool)
    changes = np.flatnonzero(recording[1:] != recording[:-1]) + 1
    turns, count = np.unique(t[changes] // DEVICE_TURN_S, return_counts=True)
    for turn in turns[count > 1]:  # With a single change, one file simply follows another.
        rows = np.arange(*np.searchsorted(t, [turn * DEVICE_TURN_S, (turn + 1) * DEVICE_TURN_S]))
        while len(rows):
            names, sizes = np.unique(recording[rows], return_counts=True)
            leads = recording[rows] == names[sizes.argmax()]
            times, rows = t[rows[leads]], rows[~leads]
            reach = max(DEVICE_COVER_S, float(np.median(np.diff(times)))) if len(times) > 2 else DEVICE_COVER_S
            near = np.searchsorted(times, t[rows] + reach, "right") > np.searchsorted(times, t[rows] - reach)
            shadowed[rows[near]] = True
            rows = rows[~near]
    return shadowed


def _jumps(t: Floats, points: Points, limits: TraceLimits) -> Bools:
    """Fixes that leap away from the line and back. Steady speed, as in a plane, is no jump."""
    step, spacing = np.abs(np.diff(points)), np.diff(t)
    leaps = np.flatnonzero((step > SPIKE_M) & (step > SPIKE_SPEED * spacing))
    if not len(leaps):
        return np.zeros(len(t), bool)
    impossible = step[leaps] > limits.jump_speed * spacing[leaps]
    away, back = leaps[:-1], leaps[1:]
    returns = np.abs(points[back + 1] - points[away]) < 0.4 * np.minimum(step[away], step[back])
    brief = (back - away <= LONGEST_JUMP_FIXES) & (t[back + 1] - t[away] <= LONGEST_JUMP_S)
    # No vehicle turns round at speed within seconds, though it may between fixes a minute apart.
    sudden = t[back + 1] - t[away] <= 20
    wild = returns & brief & (sudden | impossible[:-1] | impossible[1:])
    # Between two jumps the line itself looks like one, so in a row of them every second is true.
    first, after = true_runs(wild)
    rows, row_of = expand_ranges(first, after)
    wild[rows] = (rows - first[row_of]) % 2 == 0
    jumps = mask_ranges(away[wild] + 1, back[wild] + 1, len(t))

    # A receiver that wakes or dies may give a few fixes far off, with nothing on their other side.
    first, after = runs(np.cumsum(np.append(False, spacing > limits.gap_s)))
    far = leaps[impossible]
    piece = np.searchsorted(first, far, "right") - 1
    before, behind = far + 1 - first[piece], after[piece] - far - 1
    calm_after = step[np.minimum(far + 1, len(step) - 1)] / spacing[np.minimum(far + 1, len(step) - 1)]
    calm_before = step[np.maximum(far - 1, 0)] / spacing[np.maximum(far - 1, 0)]
    leads = (before <= 3) & (behind > before) & (calm_after < limits.jump_speed / 2) & ~jumps[far + 1]
    trails = (behind <= 3) & (before > behind) & (calm_before < limits.jump_speed / 2) & ~jumps[far]
    jumps[expand_ranges(first[piece][leads], far[leads] + 1)[0]] = True
    jumps[expand_ranges(far[trails] + 1, after[piece][trails])[0]] = True
    return jumps


def _speed_from_positions(t: Floats, points: Points, joined: Bools) -> Floats:
    """The straight line from the fix before or, if it is not `joined` to that, to the fix after."""
    before, after = np.arange(len(t)), np.arange(len(t))
    before[1:] -= joined
    after[:-1] += joined & (before == after)[:-1]
    # At several fixes a second, the nearest are closer together than their own error.
    dense = np.flatnonzero(t[after] - t[before] < 0.9)
    dense = dense[before[dense] < after[dense]]
    before[dense] = np.searchsorted(t, t[dense] - 0.5)
    after[dense] = np.searchsorted(t, t[dense] + 0.5, "right") - 1
    speed = np.abs(points[after] - points[before]) / np.maximum(t[after] - t[before], 1e-3)
    return np.asarray(speed)


def _on_the_move(t: Floats, points: Points, speed: Floats, rows: Ints, limits: TraceLimits) -> Bools:
    """Whether the position advances before, at and after each of these fixes."""
    before = (np.searchsorted(t, t[rows] - MOVING_S, "right") - 1).clip(min=0)
    after = np.searchsorted(t, t[rows] + MOVING_S).clip(max=len(t) - 1)
    moving = np.minimum(speed[rows], speed.take(rows + 1, mode="clip")) >= MOVING_SPEED
    for a, b in ((before, rows), (rows, after), (before, after)):
        moving &= np.abs(points[b] - points[a]) >= MOVING_SPEED * np.minimum(t[b] - t[a], limits.gap_s)
    return np.asarray(moving)
