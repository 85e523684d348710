"""The timeline shown to someone who labels blind: it has no detected modes and nobody else's labels."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.modes import GAP, STATIONARY, Modes
from modedetect.timeline.edits import Entry, in_force
from modedetect.timeline.overlay import overlay
from modedetect.timeline.unseen import SILENCE_COLUMNS
from modedetect.traces.runs import runs

UNLABELLED = "not labelled?"
"""The mode of travel that the rater has not named yet. No study can have a mode of this name."""


def hide_modes(detections: pd.DataFrame) -> pd.DataFrame:
    """Return the detections as whole trips without a mode. Boundaries within a trip would be a hint."""
    mode = detections["mode"].where(detections["mode"].isin([STATIONARY, GAP]), UNLABELLED).to_numpy(dtype=object)
    first, after = runs(mode, np.asarray(detections.get("silence_start", pd.Series(0, detections.index)).fillna(0)))
    start, end = detections["start"].to_numpy()[first], detections["end"].to_numpy()[after - 1]
    silences = detections.filter(SILENCE_COLUMNS).iloc[first].reset_index(drop=True)
    return pd.DataFrame({"start": start, "end": end, "mode": mode[first], "confidence": np.nan}).join(silences)


def blind_timeline(detections: pd.DataFrame, log: Sequence[Entry], author: str, modes: Modes) -> pd.DataFrame:
    """Return the author's blind labels laid over trips without a mode."""
    own = in_force([entry for entry in log if entry.author == author], blind=True)
    return overlay(hide_modes(detections), own, modes)
