"""The trace: the view of a participant's fixes that every method works on. The fixes themselves are never altered."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from modedetect.arrays import Bools, Floats, Ints
from modedetect.traces.coarse import place_coarse_fixes
from modedetect.traces.devices import NOT_FOLLOWED
from modedetect.traces.geometry import Points, shift_degrees, to_plane
from modedetect.traces.limits import TraceLimits
from modedetect.traces.runs import runs
from modedetect.traces.silences import ClassifiedSteps, Step, classify_steps
from modedetect.traces.strays import (
    MAST_ERROR_M,
    find_breaks,
    find_sparse_masts,
    find_stale,
    find_strays,
    implied_error,
)

FAULTS = ("", "poor accuracy", "repeated time", "second device", "impossible jump")
_ACCURACY, _REPEATED, _SECOND_DEVICE, _JUMP = range(1, 5)

PRECISE_M = 30
"""A fix whose logged accuracy is this good, or that has a logged speed, is from satellites."""
HANDOVER_S = 20
MOVING_SPEED, MOVING_S = 0.8, 8


class _Screened(NamedTuple):
    """Each fix's code in FAULTS, its accuracy, and the metres by which its best position differs from the logged."""

    codes: NDArray[np.int8]
    accuracy: Floats
    shift: Points


def find_faults(fixes: pd.DataFrame, limits: TraceLimits) -> pd.Series:
    """Return why each fix is left out of the trace: one of FAULTS, and "" for a fix that is kept."""
    return pd.Series(pd.Categorical.from_codes(_screen(fixes, limits).codes, list(FAULTS)), index=fixes.index)


def clean(fixes: pd.DataFrame, limits: TraceLimits) -> pd.DataFrame:
    """Return the trace of some fixes, which are in time order and have FIX_COLUMNS and a `device`.

    It has the same columns, with coarse fixes at their best position. It adds a `speed`, whether that was `logged`,
    and the kind of `step` that leads to each row. A row that is `inferred` is no fix: it marks when the traveller
    left or arrived during a silence.
    """
    codes, accuracy, shift = _screen(fixes, limits)
    kept = codes == 0
    t, lat, lon, logged_speed = (fixes[name].to_numpy(float)[kept] for name in ("t", "lat", "lon", "logged_speed"))
    device, accuracy, shift = fixes["device"].to_numpy(np.int64)[kept], accuracy[kept], shift[kept]
    moved = np.flatnonzero(shift)
    lat[moved], lon[moved] = shift_degrees(lat[moved], lon[moved], shift[moved])
    points = to_plane(lat, lon)
    silences = classify_steps(t, points, device, find_breaks(t, points, limits), limits)

    speed = _speed_from_positions(t, points, silences.steps == Step.RECORDED)
    # Where another device takes over, the step between the two may be their disagreement.
    handover = np.flatnonzero(np.diff(device)) + 1
    handover = handover[(t[handover] - t[handover - 1] < HANDOVER_S) & (speed[handover] > 2 * speed[handover - 1] + 1)]
    speed[handover] = speed[handover - 1]
    logged = (logged_speed >= 0) & (logged_speed <= 400) & ~(accuracy > limits.accuracy_m)
    zero = np.flatnonzero(logged_speed == 0)
    logged[zero[_is_moving(t, points, speed, zero, limits)]] = False
    columns = {"t": t, "lat": lat, "lon": lon, "logged_speed": logged_speed, "accuracy": accuracy, "device": device}
    columns |= {"speed": np.where(logged, logged_speed, speed), "logged": logged, "inferred": np.zeros(len(t), bool)}
    return _bridge(columns, points, silences)


def thin(trace: pd.DataFrame, spacing_s: float, limits: TraceLimits) -> pd.DataFrame:
    """Return the trace that a device would have given with fixes this far apart."""
    fixes = trace[~trace["inferred"]]
    return clean(fixes.iloc[runs(np.floor(fixes["t"].to_numpy() / spacing_s))[0]], limits)


def _screen(fixes: pd.DataFrame, limits: TraceLimits) -> _Screened:
    t, lat, lon, accuracy = (fixes[name].to_numpy(float) for name in ("t", "lat", "lon", "accuracy"))
    codes = _find_doubles(t, accuracy, fixes["device"].to_numpy(np.int64))
    rows = np.flatnonzero(codes == 0)
    logged = np.zeros(len(t), complex)
    logged[rows] = to_plane(lat[rows], lon[rows])
    vouched = (accuracy <= PRECISE_M) | (fixes["logged_speed"].to_numpy(float) > MOVING_SPEED)

    masts = rows[find_sparse_masts(t[rows], logged[rows], lon[rows] + 1j * lat[rows], limits)]
    accuracy = accuracy.copy()
    accuracy[masts[np.isnan(accuracy[masts])]] = MAST_ERROR_M
    precise = rows[~(accuracy[rows] > limits.accuracy_m)]
    strays = find_strays(t[precise], logged[precise], vouched[precise], limits)
    codes[precise[strays]] = _JUMP
    precise = precise[~strays]
    error = implied_error(t[precise], logged[precise])
    accuracy[precise[error > 0]] = error[error > 0]

    rows, best = np.flatnonzero(codes == 0), logged.copy()
    kept, best[rows] = place_coarse_fixes(t[rows], logged[rows], accuracy[rows], limits)
    codes[rows[~kept]] = _ACCURACY
    rows = rows[kept]
    # One stray can hide another, and a cluster of coarse fixes can be one too.
    if strays.any() or (accuracy[rows] > limits.accuracy_m).any():
        codes[rows[find_strays(t[rows], best[rows], vouched[rows], limits)]] = _JUMP
        rows = np.flatnonzero(codes == 0)
    codes[rows[find_stale(t[rows], best[rows])]] = _JUMP
    return _Screened(codes, accuracy, best - logged)


def _find_doubles(t: Floats, accuracy: Floats, device: Ints) -> NDArray[np.int8]:
    """Return the codes of fixes of a device that is not followed, and of all but the most accurate fix of a time."""
    codes = np.where(device == NOT_FOLLOWED, _SECOND_DEVICE, 0).astype(np.int8)
    rows = np.flatnonzero(codes == 0)
    repeats = np.diff(t[rows]) == 0
    shared = rows[np.append(repeats, False) | np.append(False, repeats)] if repeats.any() else rows[:0]
    shared = shared[np.lexsort((np.nan_to_num(accuracy[shared], nan=PRECISE_M), t[shared]))]
    codes[shared[1:][np.diff(t[shared]) == 0]] = _REPEATED
    return codes


def _bridge(columns: dict[str, np.ndarray], points: Points, silences: ClassifiedSteps) -> pd.DataFrame:
    """Return the trace with its `step`, and with a row at each time of leaving or arriving within a silence."""
    steps, parted, at, leaves = silences
    t, speed = columns["t"], columns["speed"]
    columns["step"] = np.append(np.int8(Step.RECORDED), steps)[: len(t)]
    bridged = np.flatnonzero(steps == Step.BRIDGED)
    seconds = np.diff(t)[bridged]
    seconds[np.isin(bridged, parted)] = np.where(leaves, t[parted + 1] - at, at - t[parted])
    pace = np.abs(points[bridged + 1] - points[bridged]) / seconds
    # A fix that stands alone between silences has no speed but theirs.
    for end in (bridged, bridged + 1):
        alone = ~columns["logged"][end] & (speed[end] == 0)
        speed[end[alone]] = pace[alone]
    if len(parted):
        source = np.where(leaves, parted, parted + 1)
        added: dict[str, ArrayLike] = {name: values[source] for name, values in columns.items()}
        added |= {"t": at, "logged_speed": np.nan, "logged": False, "inferred": True}
        added |= {"speed": pace[np.isin(bridged, parted)], "step": np.where(leaves, Step.IN_PLACE, Step.BRIDGED)}
        columns["step"][parted[~leaves] + 1] = Step.IN_PLACE
        columns = {name: np.insert(values, parted + 1, added[name]) for name, values in columns.items()}
    return pd.DataFrame(columns, copy=False)


def _speed_from_positions(t: Floats, points: Points, joined: Bools) -> Floats:
    """Return the speed from the fix before or, if it is not `joined` to that, to the fix after."""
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


def _is_moving(t: Floats, points: Points, speed: Floats, rows: Ints, limits: TraceLimits) -> Bools:
    """Return whether the position advances before, at and after each of these fixes."""
    before = (np.searchsorted(t, t[rows] - MOVING_S, "right") - 1).clip(min=0)
    after = np.searchsorted(t, t[rows] + MOVING_S).clip(max=len(t) - 1)
    moving = np.minimum(speed[rows], speed.take(rows + 1, mode="clip")) >= MOVING_SPEED
    for a, b in ((before, rows), (rows, after), (before, after)):
        moving &= np.abs(points[b] - points[a]) >= MOVING_SPEED * np.minimum(t[b] - t[a], limits.gap_s)
    return np.asarray(moving)
