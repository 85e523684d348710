"""Read the marks that are not about modes: purposes, and time in which the logger was not carried."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.intervals import Spans, partition, spans_from
from modedetect.timeline.edits import Entry, Kind, marks_of

PURPOSES = ("home", "work", "education", "shopping", "leisure", "visit", "escort", "errand", "business")
"""Those that the pages offer. A person may type any other."""


def _newest_values(entries: Sequence[Entry], kind: Kind) -> tuple[Spans, list[str]]:
    """Return the intervals of the marks of one kind, and their values. Where marks overlap, the newest counts."""
    marks = [mark for _, mark in marks_of(entries, kind)]
    edges, (newest,) = partition(spans_from(mark[1:3] for mark in marks))
    covered = newest >= 0
    return (edges[:-1][covered], edges[1:][covered]), [marks[number].value for number in newest[covered]]


def not_carried_spans(entries: Sequence[Entry]) -> Spans:
    """Return the time in which the logger was not carried."""
    (starts, ends), values = _newest_values(entries, "not_carried")
    left_behind = np.array([value != "no" for value in values], bool)
    return starts[left_behind], ends[left_behind]


def trip_purposes(entries: Sequence[Entry], trips: pd.DataFrame) -> list[str]:
    """Return for each trip the purpose that was given to most of its time, or an empty text."""
    (starts, ends), values = _newest_values(entries, "purpose")
    if not values:
        return [""] * len(trips)
    shared = (np.minimum(ends, b) - np.maximum(starts, a) for a, b in zip(trips["start"], trips["end"], strict=True))
    return [values[seconds.argmax()] if seconds.max() > 0 else "" for seconds in shared]
