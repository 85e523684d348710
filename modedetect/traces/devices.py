"""Tell which of a participant's recordings come from one device, and when several devices recorded at once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.intervals import DAY_S
from modedetect.traces.geometry import distance_m
from modedetect.traces.runs import runs

NOT_FOLLOWED = -1
"""The `device` of a fix that was taken while another device was followed."""
_OVERLAP_S = 60
"""Successive files of one device may overlap this much, as when one starts with a stale fix."""


class RecordingSpan(NamedTuple):
    """A recording's first and last time, and what its file says of its origin."""

    first: float
    last: float
    recording: int
    file: str
    format: str
    device: str | None


def number_devices(spans: Iterable[RecordingSpan]) -> dict[int, int]:
    """Return a device number for each recording: the lowest recording number among those of its device.

    Recordings are one device's if they name the same device. If they name none, they are one device's if they have
    one format and follow each other in time.
    """
    named: dict[str, list[RecordingSpan]] = defaultdict(list)
    unnamed: dict[str, list[list[RecordingSpan]]] = defaultdict(list)
    for span in sorted(spans, key=lambda span: (span.first, span.recording)):
        (named[span.device] if span.device else _series_for(span, unnamed[span.format])).append(span)
    numbers: dict[int, int] = {}
    for series in (*named.values(), *(series for of_format in unnamed.values() for series in of_format)):
        recordings = [span.recording for span in series]
        numbers |= dict.fromkeys(recordings, min(recordings))
    return numbers


def _series_for(span: RecordingSpan, known: list[list[RecordingSpan]]) -> list[RecordingSpan]:
    """Return the series of files that a recording continues, or add a new one to `known`."""
    overlap_s = min(_OVERLAP_S, (span.last - span.first) / 2)
    ended = [series for series in known if series[-1].last <= span.first + overlap_s]
    recent = [series for series in ended if series[-1].last > span.first - DAY_S]
    if len(recent) > 1:  # Two devices that both write a file a day are told apart by the files' names.
        return max(recent, key=lambda series: SequenceMatcher(None, series[-1].file, span.file).ratio())
    if recent or (ended and len(ended) == len(known)):
        return max(ended, key=lambda series: series[-1].last)
    known.append([])
    return known[-1]


def shared_times(
    spans: Iterable[RecordingSpan], numbers: Mapping[int, int], join_s: float
) -> list[tuple[float, float]]:
    """Return the intervals in which two devices or more were in use. Those less than `join_s` apart are joined."""
    in_use: dict[int, tuple[float, float]] = {}
    for span in spans:
        first, last = in_use.get(numbers[span.recording], (np.inf, -np.inf))
        in_use[numbers[span.recording]] = min(first, span.first), max(last, span.last)
    shared: list[tuple[float, float]] = []
    reach = -np.inf
    for first, last in sorted(in_use.values()):
        if first <= (end := min(reach, last)):
            if shared and first < shared[-1][1] + join_s:
                shared[-1] = shared[-1][0], max(shared[-1][1], end)
            else:
                shared.append((first, end))
        reach = max(reach, last)
    return shared


def by_minute(fixes: pd.DataFrame) -> pd.DataFrame:
    """Return the first of each minute's fixes, with the number of `fixes` in that minute and the time of the `last`."""
    t = fixes["t"].to_numpy()
    first, after = runs(t // 60)
    return fixes[["t", "lat", "lon", "accuracy"]].iloc[first].assign(fixes=after - first, last=t[after - 1])


def are_copies(one: pd.DataFrame, other: pd.DataFrame) -> bool:
    """Return whether two tables of `by_minute` mostly hold the same fixes, in the minutes that both have."""
    _, a, b = np.intersect1d(one["t"].to_numpy() // 60, other["t"].to_numpy() // 60, return_indices=True)
    (t1, *place1), (t2, *place2) = (rows[["t", "lat", "lon"]].to_numpy().T for rows in (one.iloc[a], other.iloc[b]))
    same = (np.abs(t1 - t2) < 1) & (distance_m(*place1, *place2) < 0.5)
    return bool(same.sum() > len(same) / 2)
