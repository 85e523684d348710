"""What happened in a trace's silences: unseen trips where they end elsewhere, and stays where there is evidence.

It is the same for every method, and is worked out over the whole trace, since a device's rhythm shows only there.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Ints
from modedetect.intervals import containing_span, partition, spans_of
from modedetect.methods.interface import MethodInputs
from modedetect.methods.model import Model
from modedetect.methods.predictions import REASONS, match_modes
from modedetect.methods.unseen_modes import FASTEST, predict_unseen
from modedetect.modes import GAP, NOT_TRAVEL, STATIONARY
from modedetect.traces.rhythm import judge_silences
from modedetect.traces.runs import runs
from modedetect.traces.silences import LONGEST_SPARSE_S, Step

SLACK = 1.8
"""A trip fills its silence if that is at most this many times as long as the trip usually takes."""
_NO_EVIDENCE = "There are no fixes in this time, and too few around it to say that the person stayed."


def infer_silences(
    rows: pd.DataFrame, path: pd.DataFrame, model: Model, inputs: MethodInputs, edges: Ints
) -> pd.DataFrame:
    """Return a method's detections with each silence settled. Nothing is inferred across one of the sorted `edges`.

    Added columns: `seen`, which is false for an unseen trip; `time_known`, which is false where such a trip could
    have been made at another time of its silence; `silence_start` and `silence_end`, for an unseen trip and
    for the stay that is inferred beside it; and `silence_m`, the straight distance of an unseen trip.
    """
    rows = rows.assign(seen=True, time_known=True, silence_start=np.nan, silence_end=np.nan, silence_m=np.nan)
    silences = _describe(rows, path, edges) if len(rows) else pd.DataFrame()
    if silences.empty:
        return rows
    moved = silences[silences["kind"] == Step.ELSEWHERE]
    moved = moved[moved["metres"] <= FASTEST * (moved["end"] - moved["start"])]
    bounds = {"silence_start": moved["start"].astype(float), "silence_end": moved["end"].astype(float)}
    plain = {"seen": True, "time_known": True}
    unsupported = silences[~silences["supports_stay"] & (silences["kind"] != Step.ELSEWHERE)]
    reason = np.where(unsupported["kind"] == Step.IN_PLACE, _NO_EVIDENCE, REASONS[GAP])
    gaps = unsupported[["start", "end"]].assign(mode=GAP, reason=pd.array(reason, "str"), **plain)
    stays = moved[["start", "end"]].assign(mode=STATIONARY, reason=REASONS[STATIONARY], **plain, **bounds)
    trips = _unseen_trips(moved, path, model, inputs).assign(**bounds, silence_m=moved["metres"].astype(float))
    return _paint(rows, pd.concat([gaps, stays[moved["supports_stay"]], trips]))


def _describe(rows: pd.DataFrame, path: pd.DataFrame, edges: Ints) -> pd.DataFrame:
    """Return the silences that are not bridged, with their rhythm, and the modes of the rows `before` and `after`."""
    rhythm = judge_silences(path, rows)
    t = path["t"].to_numpy(float)
    start, end = np.floor(t[rhythm.row - 1]).astype(np.int64), np.floor(t[rhythm.row]).astype(np.int64)
    barred = np.searchsorted(edges, end, "right") > np.searchsorted(edges, start, "right")
    mode = np.append(rows["mode"].to_numpy(object), GAP)
    silences = pd.DataFrame(
        {
            **rhythm._asdict(),
            "start": start,
            "end": end,
            "kind": np.where(barred, Step.BROKEN, path["step"].to_numpy()[rhythm.row]),
            "supports_stay": rhythm.supports_stay & ~barred,
            "metres": path["step_m"].to_numpy()[rhythm.row],
            "before": mode[containing_span(spans_of(rows), start - 1)],
            "after": mode[containing_span(spans_of(rows), end)],
        }
    )
    return silences[end > start]


def _unseen_trips(silences: pd.DataFrame, path: pd.DataFrame, model: Model, inputs: MethodInputs) -> pd.DataFrame:
    """Return a detection for each silence: its likely mode, and the time in the silence that fits best."""
    lacks = ~match_modes(model.modes, inputs.modes).any(axis=0)
    never = inputs.never | {name for name, lacking in zip(inputs.modes.names, np.ravel(lacks), strict=True) if lacking}
    trips, usual_s = predict_unseen(silences, path, replace(inputs, never=never))
    start, end = spans_of(silences)
    fills = end - start <= np.maximum(SLACK * usual_s, usual_s + inputs.limits.stay_s)
    seconds = np.where(fills, end - start, np.rint(usual_s)).astype(np.int64)
    goes_on, arrives_on = (_is_travel(silences[side]) for side in ("before", "after"))
    # A device that wakes on moving woke for this trip. Else it adjoins the travel that was seen, or is anywhere.
    lateness = np.select([arrives_on, goes_on, silences["resumes"].to_numpy()], [1, 0, 1], 0.5)
    leaves = start + np.rint((end - start - seconds) * lateness).astype(np.int64)
    return trips.assign(
        start=leaves, end=leaves + seconds, seen=False, time_known=fills | (end - start <= LONGEST_SPARSE_S)
    )


def _is_travel(modes: pd.Series) -> Bools:
    return np.asarray(~modes.isin(NOT_TRAVEL))


def _paint(rows: pd.DataFrame, over: pd.DataFrame) -> pd.DataFrame:
    """Return the rows with others laid over them, later ones on top. Neighbouring gaps become one."""
    if over.empty:
        return rows
    both = pd.concat([rows, over], ignore_index=True).astype(rows.dtypes.to_dict())
    edges, (top,) = partition(spans_of(both))
    first, after = runs(np.where(both["mode"].to_numpy(object)[top] == GAP, -1, top))
    return both.iloc[top[first]].assign(start=edges[first], end=edges[after]).reset_index(drop=True)
