"""Find where two people gave the same time different labels, and the owner has not ruled since."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.modes import OTHER, STATIONARY, STAYING, Modes
from modedetect.timeline.edits import REVIEWED, Entry, marks_of
from modedetect.timeline.overlay import last_covering
from modedetect.traces.runs import runs

COLUMNS = {"start": "int64", "end": "int64", "mode": "str", "author": "str", "other_mode": "str", "other_author": "str"}


def open_disagreements(entries: Sequence[Entry], modes: Modes) -> pd.DataFrame:
    """Return each interval's winning `mode` and `author`, with each `other_mode` given by an `other_author`."""
    labels = [(entry, mark) for entry, mark in marks_of(entries, "label") if entry.edit.source in REVIEWED]
    labels.sort(key=lambda pair: (pair[0].rank, pair[0].seq))
    spans = np.array([mark[1:3] for _, mark in labels], np.int64).reshape(-1, 2)
    edges = np.unique(spans)
    winning = last_covering(edges, *spans.T)
    meaning = {wording: modes.meaning(wording) or OTHER for wording in {mark.value for _, mark in labels}}
    found = []
    for author in sorted({entry.author for entry, _ in labels}):
        own = np.flatnonzero([entry.author == author for entry, _ in labels])
        authors_own = np.append(own, -1)[last_covering(edges, *spans[own].T)]
        for first, after in zip(*runs(winning, authors_own), strict=True):
            if authors_own[first] in (-1, winning[first]):
                continue
            (winner, winning_mark), (loser, other) = labels[winning[first]], labels[authors_own[first]]
            ruled = winner.edit.circumstances.ruling and winner.seq > loser.seq
            mode, other_mode = meaning[winning_mark.value], meaning[other.value]
            if not ruled and _without_indoor(mode) != _without_indoor(other_mode):
                found.append((edges[first], edges[after], mode, winner.author, other_mode, author))
    return pd.DataFrame(sorted(found), columns=list(COLUMNS)).astype(COLUMNS)


def _without_indoor(mode: str) -> str:
    """Return the mode with `indoor` counted as `stationary`, since the two do not contradict each other."""
    return STATIONARY if mode in STAYING else mode
