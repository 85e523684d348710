"""Legs, trips and labels, read from the timeline."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.modes import NOT_TRAVEL, Modes
from modedetect.timeline.edits import DETECTED, Entry
from modedetect.timeline.overlay import NO_DETECTIONS, overlay, unmerged_rows


def trip_numbers(timeline: pd.DataFrame, stay_s: float) -> np.ndarray:
    """Return each row's trip, counted from 0, or -1 between trips. A pause shorter than `stay_s` is in the trip."""
    legs = np.flatnonzero(~timeline["mode"].isin(NOT_TRAVEL).to_numpy())
    pauses = timeline["start"].to_numpy()[legs[1:]] - timeline["end"].to_numpy()[legs[:-1]]
    trips = np.full(len(timeline), -1)
    for number, trip in enumerate(np.split(legs, np.flatnonzero(pauses >= stay_s) + 1) if len(legs) else []):
        trips[trip[0] : trip[-1] + 1] = number
    return trips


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
