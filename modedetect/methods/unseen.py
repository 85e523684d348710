"""What happened in a trace's silences: unseen trips where they end elsewhere, and stays where there is evidence.

It is the same for every method, and is worked out over the whole trace, since a device's rhythm shows only there.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from modedetect.arrays import Ints
from modedetect.intervals import partition
from modedetect.methods.interface import MethodInputs
from modedetect.methods.model import Model
from modedetect.methods.predictions import REASONS, match_modes
from modedetect.methods.unseen_modes import FASTEST, predict_unseen
from modedetect.modes import GAP, NOT_TRAVEL, STATIONARY
from modedetect.traces.rhythm import Silences, find_silences
from modedetect.traces.runs import runs
from modedetect.traces.silences import LONGEST_SPARSE_S, Step

Layer = dict[str, Any]
"""Rows of detections as columns: arrays, or one value for all rows."""

SLACK = 1.8
"""A trip fills its silence if that is at most this many times as long as the trip usually takes."""
_NO_EVIDENCE = "There are no fixes in this time, and too few around it to say that the person stayed."
_ADDED = {"seen": True, "time_known": True, "silence_start": np.nan, "silence_end": np.nan, "silence_m": np.nan}


def infer_silences(
    rows: pd.DataFrame, path: pd.DataFrame, model: Model, inputs: MethodInputs, edges: Ints
) -> pd.DataFrame:
    """Return a method's detections with each silence settled. Nothing is inferred across one of the sorted `edges`.

    Added columns: `seen`, which is false for an unseen trip; `time_known`, which is false where such a trip could
    have been made at another time of its silence; `silence_start` and `silence_end`, for an unseen trip and
    for the stay that is inferred beside it; and `silence_m`, the straight distance of an unseen trip.
    """
    if rows.empty:
        return rows.assign(**_ADDED)
    silences = find_silences(path, rows, edges)
    unsupported = silences.where(~silences.supports_stay & (silences.kind != Step.ELSEWHERE))
    reason = np.where(unsupported.kind == Step.IN_PLACE, _NO_EVIDENCE, REASONS[GAP]).astype(object)
    layers = [_as_layer(rows), {"start": unsupported.start, "end": unsupported.end, "mode": GAP, "reason": reason}]
    possible = silences.metres <= FASTEST * (silences.end - silences.start)
    moved = silences.where((silences.kind == Step.ELSEWHERE) & possible)
    if len(moved.start):
        layers += [_stays(moved.where(moved.supports_stay)), _unseen_trips(moved, path, model, inputs)]
    return _flatten(layers)


def _as_layer(table: pd.DataFrame) -> Layer:
    return {str(name): column.to_numpy() for name, column in table.items()}


def _stays(silences: Silences) -> Layer:
    bounds = {"silence_start": silences.start, "silence_end": silences.end}
    return {"start": silences.start, "end": silences.end, "mode": STATIONARY, "reason": REASONS[STATIONARY], **bounds}


def _unseen_trips(silences: Silences, path: pd.DataFrame, model: Model, inputs: MethodInputs) -> Layer:
    """Return a detection for each silence: its likely mode, and the time in the silence that fits best."""
    unknown = np.array(inputs.modes.names)[~match_modes(model.modes, inputs.modes).any(axis=0)]
    predictions, usual_s = predict_unseen(silences, path, replace(inputs, never=inputs.never.union(unknown)))
    silent_s = silences.end - silences.start
    fills = silent_s <= np.maximum(SLACK * usual_s, usual_s + inputs.limits.stay_s)
    seconds = np.where(fills, silent_s, np.rint(usual_s)).astype(np.int64)
    # It adjoins any travel that was seen. Else a device that wakes on moving woke for it, or it may be anywhere.
    follows, precedes = (~np.isin(side, NOT_TRAVEL) for side in (silences.before, silences.after))
    lateness = np.select([precedes, follows, silences.resumes], [1, 0, 1], 0.5)
    start = silences.start + np.rint((silent_s - seconds) * lateness).astype(np.int64)
    return {
        **_as_layer(predictions),
        "start": start,
        "end": start + seconds,
        "seen": False,
        "time_known": fills | (silent_s <= LONGEST_SPARSE_S),
        "silence_start": silences.start,
        "silence_end": silences.end,
        "silence_m": silences.metres,
    }


def _flatten(layers: Sequence[Layer]) -> pd.DataFrame:
    """Return layers of rows as one table, with later ones on top. Neighbouring gaps become one."""

    def stacked(name: str) -> np.ndarray:
        values = (layer.get(name, _ADDED.get(name, np.nan)) for layer in layers)
        return np.concatenate([np.broadcast_to(v, len(one["start"])) for v, one in zip(values, layers, strict=True)])

    edges, (top,) = partition((stacked("start"), stacked("end")))
    first, after = runs(np.where(stacked("mode")[top] == GAP, -1, top))
    columns = {name: stacked(name)[top[first]] for name in (*layers[0], *_ADDED)}
    texts = {name: pd.array(columns[name], "str") for name in ("mode", "reason")}
    return pd.DataFrame({**columns, **texts, "start": edges[first], "end": edges[after]})
