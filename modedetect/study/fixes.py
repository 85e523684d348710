"""Reading a participant's fixes, raw or cleaned."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from modedetect.store.fix_files import read_slices
from modedetect.study.access import Study, require_participant
from modedetect.study.devices import trace_slices
from modedetect.study.settings import read_settings
from modedetect.traces.cleaning import clean
from modedetect.traces.limits import TraceLimits

MARGIN_S = 3600
"""How much of the trace around an interval is read with it, as its context."""
PIECE_FIXES = 1_000_000
"""About how many fixes are in memory at once."""


def read_fixes(study: Study, participant: str, start: float, end: float) -> pd.DataFrame:
    """Return the fixes of an interval as they were imported, each with its `recording` and `device`."""
    slices = trace_slices(study.folder, require_participant(study, participant))
    return read_slices(study.folder.fixes_dir, slices, start, end)


def read_trace(study: Study, participant: str, start: float, end: float) -> pd.DataFrame:
    """Return the cleaned trace of an interval, with `MARGIN_S` more on either side."""
    fixes = read_fixes(study, participant, start - MARGIN_S, end + MARGIN_S)
    return clean(fixes, read_settings(study, TraceLimits))


def fixes_in_pieces(
    study: Study, participant: str, intervals: pd.DataFrame
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Yield groups of the ordered intervals, each with the raw fixes in and around it, to bound memory."""
    slices = trace_slices(study.folder, require_participant(study, participant))
    if intervals.empty:
        return
    starts, ends = intervals["start"].to_numpy() - MARGIN_S, intervals["end"].to_numpy() + MARGIN_S
    near = [s for s in slices if np.searchsorted(ends, s.first) < np.searchsorted(starts, s.last, "right")]
    before = np.cumsum([0, *(s.fixes for s in near)])[np.searchsorted([s.first for s in near], starts)]
    for rows in np.split(np.arange(len(intervals)), np.flatnonzero(np.diff(before // PIECE_FIXES)) + 1):
        yield intervals.iloc[rows], read_slices(study.folder.fixes_dir, near, starts[rows[0]], ends[rows[-1]])


def traces_in_pieces(
    study: Study, participant: str, intervals: pd.DataFrame
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Yield the groups of `fixes_in_pieces`, with their fixes cleaned."""
    limits = read_settings(study, TraceLimits)
    for group, fixes in fixes_in_pieces(study, participant, intervals):
        yield group, clean(fixes, limits)
