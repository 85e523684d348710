"""Read the marks that are not about modes: purposes, and time in which the logger was not carried."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.timeline.edits import Entry, Kind, marks_of
from modedetect.timeline.overlay import last_covering

PURPOSES = ("home", "work", "education", "shopping", "leisure", "visit", "escort", "errand", "business")
"""Those that the pages offer. A person may type any other."""


def _newest_values(entries: Sequence[Entry], kind: Kind) -> pd.DataFrame:
    """Return `start`, `end` and `value` of the marks of one kind. Where they overlap, the newest counts."""
    marks = [mark for _, mark in marks_of(entries, kind)]
    spans = np.array([mark[1:3] for mark in marks], np.int64).reshape(-1, 2)
    edges = np.unique(spans)
    top = last_covering(edges, *spans.T)
    values = pd.array([marks[number].value for number in top[top >= 0]], dtype=str)
    return pd.DataFrame({"start": edges[:-1][top >= 0], "end": edges[1:][top >= 0], "value": values})


def not_carried_intervals(entries: Sequence[Entry]) -> pd.DataFrame:
    """Return `start` and `end` of the time in which the logger was not carried."""
    spans = _newest_values(entries, "not_carried")
    return spans.loc[spans["value"] != "no", ["start", "end"]].reset_index(drop=True)


def trip_purposes(entries: Sequence[Entry], trips: pd.DataFrame) -> list[str]:
    """Return for each trip the purpose that was given to most of its time, or an empty text."""
    given = _newest_values(entries, "purpose")
    if given.empty:
        return [""] * len(trips)
    starts, ends, values = given["start"].to_numpy(), given["end"].to_numpy(), given["value"].tolist()
    shared = (np.minimum(ends, b) - np.maximum(starts, a) for a, b in zip(trips["start"], trips["end"], strict=True))
    return [values[seconds.argmax()] if seconds.max() > 0 else "" for seconds in shared]
