"""The path as the timeline has it: the distance across a silence falls on the legs in that silence.

assets/timeline/silent-steps.js does the same in the browser.
"""

import numpy as np
import pandas as pd

from modedetect.arrays import Floats, Ints
from modedetect.intervals import Spans, clip_to_windows, containing_span, overlap_s, spans_of
from modedetect.modes import NOT_TRAVEL, OTHER, Modes
from modedetect.timeline.unseen import unseen_silences
from modedetect.traces.geometry import wrap_degrees
from modedetect.traces.silences import Step

NO_PATH = pd.DataFrame(columns=["t", "lat", "lon", "step_m"], dtype=float).assign(step=np.int8(0))


def silent_steps(path: pd.DataFrame, detections: pd.DataFrame, not_carried: Spans) -> pd.DataFrame:
    """Return `start`, `end` and `metres` of each silence, the `point` at which it ends, and whether it `is_travel`."""
    t, step = np.floor(path["t"].to_numpy(float)).astype(np.int64), path["step"].to_numpy()
    point = np.flatnonzero((step[1:] != Step.RECORDED) & (np.diff(t) > 0)) + 1
    start, end = t[point - 1], t[point]
    has_trip = containing_span(spans_of(unseen_silences(detections)), start) >= 0
    is_travel = (step[point] == Step.BRIDGED) | (has_trip & (overlap_s(not_carried, start, end) == 0))
    metres = path["step_m"].to_numpy(float)[point]
    return pd.DataFrame({"start": start, "end": end, "metres": metres, "point": point, "is_travel": is_travel})


def fit_path(path: pd.DataFrame, silences: pd.DataFrame, rows: pd.DataFrame, modes: Modes) -> pd.DataFrame:
    """Return the path with a point at each edge of a leg within one of its `silences`.

    Legs share a silence's distance by how far each could go. They get none of a silence that is no travel, unless they
    fill it. A point is `interpolated` if it lies between the silence's two positions, and not at one of them.
    """
    legs = rows.loc[~rows["mode"].isin(NOT_TRAVEL), ["start", "end", "mode", "seen"]]
    parts = clip_to_windows(legs, silences)
    path = path.assign(interpolated=False)
    if parts.empty:
        return path
    (start, end), silence, unseen = spans_of(parts), parts["window"].to_numpy(), ~parts["seen"].to_numpy()
    metres, point = (silences[name].to_numpy()[silence] for name in ("metres", "point"))

    def total(values: Floats | Ints) -> Floats:
        return np.asarray(np.bincount(silence, values)[silence])

    speeds = modes.top_speeds
    reach_m = (end - start) * parts["mode"].map(speeds).fillna(speeds[OTHER]).to_numpy(float)
    unseen_m, length_s = total(reach_m * unseen), (silences["end"] - silences["start"]).to_numpy()[silence]
    # A leg that was seen and runs a little way into the silence has no part in a trip that others account for.
    reach_m = reach_m * (unseen | (unseen_m < metres) | (unseen_m == 0))
    can_cover = (unseen_m > 0) | (total(reach_m) >= metres)
    covers = (total(end - start) == length_s) | (silences["is_travel"].to_numpy()[silence] & can_cover)
    path.loc[path.index[point[~covers]], "step_m"] = 0

    done = pd.Series(reach_m).groupby(silence).cumsum().to_numpy()
    shares = np.column_stack([done - reach_m, done]) / total(reach_m)[:, None]
    changed = covers & (unseen | (end - start < length_s))
    times = np.column_stack([start, end])
    return _insert_points(path, np.repeat(point[changed], 2), times[changed].ravel(), shares[changed].ravel().round(9))


def _insert_points(path: pd.DataFrame, point: Ints, times: Ints, shares: Floats) -> pd.DataFrame:
    """Return the path with points added before some of its own, each at a share of the step that leads there."""
    columns = {name: path[name].to_numpy() for name in path}
    t, lat, lon, step_m = (path[name].to_numpy(float, copy=True) for name in ("t", "lat", "lon", "step_m"))
    new = (times > t[point - 1]) & (times < t[point]) & (np.diff(times, prepend=-1) > 0)
    point, times, shares = point[new], times[new], shares[new]
    earlier = np.where(np.diff(point, prepend=-1) > 0, 0, np.roll(shares, 1))
    added = {name: values[point] for name, values in columns.items()} | {
        "t": times,
        "lat": lat[point - 1] + shares * (lat[point] - lat[point - 1]),
        "lon": wrap_degrees(lon[point - 1] + shares * wrap_degrees(lon[point] - lon[point - 1])),
        "step_m": (shares - earlier) * step_m[point],
        "interpolated": (shares > 0) & (shares < 1),
    }
    last = np.diff(point, append=-1) != 0
    step_m[point[last]] *= 1 - shares[last]
    columns["step_m"] = step_m
    return pd.DataFrame({name: np.insert(values, point, added[name]) for name, values in columns.items()})
