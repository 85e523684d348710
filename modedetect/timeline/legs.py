"""Legs, trips and labels, read from the timeline."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Ints
from modedetect.intervals import Spans, spans_of
from modedetect.modes import NOT_TRAVEL, Modes
from modedetect.timeline.edits import DETECTED, Entry
from modedetect.timeline.overlay import NO_DETECTIONS, overlay, unmerged_rows


class Wait(NamedTuple):
    """A statement that the pause whose middle lies in an interval is a wait, or is none."""

    start: int
    end: int
    is_wait: bool


def trip_numbers(timeline: pd.DataFrame, stay_s: float, waits: Sequence[Wait] = ()) -> Ints:
    """Return each row's trip, counted from 0, or -1 between trips.

    The last of the `waits` that is about a pause decides whether it is in the trip. Without one, a pause is in the
    trip if it is shorter than `stay_s`. assets/timeline/rows.js does the same in the browser.
    """
    legs = np.flatnonzero(~timeline["mode"].isin(NOT_TRAVEL).to_numpy())
    return number_trips(spans_of(timeline), legs, stay_s, waits)


def number_trips(rows: Spans, legs: Ints, stay_s: float, waits: Sequence[Wait]) -> Ints:
    """Return the same, from the spans of the rows and the positions of the legs among them."""
    start, end = rows[1][legs[:-1]], rows[0][legs[1:]]
    goes_on = end - start < stay_s
    about = np.searchsorted((start + end) // 2, [wait[:2] for wait in waits])
    for (first, after), wait in zip(about.tolist(), waits, strict=True):
        goes_on[first:after] = wait.is_wait
    ends = ~goes_on & (end > start)
    edges = np.zeros((2, len(rows[0]) + 1), np.int64)
    edges[0, np.append(legs[:1], legs[1:][ends])] = edges[1, np.append(legs[:-1][ends], legs[-1:]) + 1] = 1
    begun, ended = np.cumsum(edges[:, :-1], axis=1)
    return np.where(begun > ended, ended, -1)


def travelled_m(path: pd.DataFrame, start: np.ndarray | pd.Series, end: np.ndarray | pd.Series) -> np.ndarray:
    """Return the distance along the path in each interval."""
    if path.empty:
        return np.zeros(len(start))
    t, odometer = path["t"].to_numpy(), path["step_m"].to_numpy(dtype=float).cumsum()
    return np.asarray(np.interp(end, t, odometer) - np.interp(start, t, odometer))


def labels_in_force(entries: Sequence[Entry], modes: Modes) -> pd.DataFrame:
    """Return each label, or the part of it that no other label covers. They do not depend on the detections."""
    rows = unmerged_rows(NO_DETECTIONS, _about_modes(entries), modes)
    return rows[rows["source"] != DETECTED].reset_index(drop=True)


def labels_from_sources(entries: Sequence[Entry], modes: Modes, sources: Sequence[str]) -> pd.DataFrame:
    """Return the labels of the given sources, with the parts of one leg merged."""
    rows = overlay(NO_DETECTIONS, _about_modes(entries), modes)
    return rows[rows["source"].isin(sources)].reset_index(drop=True)


def _about_modes(entries: Sequence[Entry]) -> list[Entry]:
    """Return the edits except those that say that the logger was not carried, which would hide labels."""
    return [entry for entry in entries if entry.edit.action != "not_carried"]
