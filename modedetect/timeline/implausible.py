"""Legs that cannot be true as they stand, whether detected or labelled."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.intervals import overlap_s, partition, spans_from, spans_of
from modedetect.modes import NOT_TRAVEL, OTHER, Modes
from modedetect.timeline.edits import Entry, marks_of
from modedetect.timeline.legs import travelled_m
from modedetect.traces.silences import Step

TOO_FAST, TOO_SLOW, TOO_LONG = "too fast", "too slow", "too long"
POSITION_ERROR_M = 200
"""A leg may be this much longer than its mode's top speed allows."""
LEAST_KMH = {"walk": 0.5, "bike": 2, "motorised": 2}
SLOW_FROM_S = 1800
"""A shorter leg may be that slow because of a queue or a wait."""
MOST_HOURS = {"walk": 10, "bike": 12, "motorised": 20}
ACCEPTED_SHARE = 0.9
"""A leg that was accepted stays so when its edges move a little."""


def find_implausible(rows: pd.DataFrame, path: pd.DataFrame, entries: Sequence[Entry], modes: Modes) -> list[str]:
    """Return for each row what is implausible about it, or an empty text. `path` is fitted to the rows.

    A leg that a person has accepted in its present mode is plausible.
    """
    (start, end), mode = spans_of(rows), rows["mode"]
    seconds, metres, group = end - start, travelled_m(path, start, end), mode.map(modes.groups)
    speeds = modes.top_speeds
    top = mode.map(speeds).fillna(speeds[OTHER]).to_numpy(float)
    least, most_s = group.map(LEAST_KMH).to_numpy(float) / 3.6, group.map(MOST_HOURS).to_numpy(float) * 3600
    followed_s = _followed_s(path, rows) * rows["seen"].to_numpy()
    faults = {
        TOO_FAST: metres > top * seconds + POSITION_ERROR_M,
        TOO_SLOW: (followed_s >= SLOW_FROM_S) & (metres < least * followed_s),
        TOO_LONG: seconds > most_s,
    }
    is_open = ~mode.isin(NOT_TRAVEL).to_numpy() & (_accepted_s(rows, entries) < ACCEPTED_SHARE * seconds)
    return list(np.select([holds & is_open for holds in faults.values()], list(faults), "").tolist())


def _followed_s(path: pd.DataFrame, rows: pd.DataFrame) -> np.ndarray:
    """Return the seconds of each row in which the device was not silent. A silent one says nothing of a slow pace."""
    if path.empty:
        return np.zeros(len(rows))
    t = path["t"].to_numpy(float)
    clock = np.cumsum(np.diff(t, prepend=t[0]) * (path["step"].to_numpy() <= Step.BRIDGED))
    return np.asarray(np.interp(rows["end"], t, clock) - np.interp(rows["start"], t, clock))


def _accepted_s(rows: pd.DataFrame, entries: Sequence[Entry]) -> np.ndarray:
    """Return the seconds of each row that a person accepted in the mode that it has now."""
    marks, seconds = [mark for _, mark in marks_of(entries, "accept")], np.zeros(len(rows))
    for mode in {mark.shown for mark in marks}:
        edges, (covering,) = partition(spans_from(mark[1:3] for mark in marks if mark.shown == mode))
        spans = edges[:-1][covering >= 0], edges[1:][covering >= 0]
        seconds += overlap_s(spans, *spans_of(rows)) * (rows["mode"] == mode).to_numpy()
    return seconds
