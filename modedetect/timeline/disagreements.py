"""Find where two people gave the same time different labels, and the owner has not ruled since."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.intervals import partition, spans_from
from modedetect.modes import OTHER, STATIONARY, STAYING, Modes
from modedetect.timeline.edits import EXTENSIONS, REVIEWED, Entry, Kind, marks_of
from modedetect.traces.runs import runs

COLUMNS = {"start": "int64", "end": "int64", "mode": "str", "author": "str", "other_mode": "str", "other_author": "str"}


def open_disagreements(entries: Sequence[Entry], modes: Modes) -> pd.DataFrame:
    """Return each interval's winning `mode` and `author`, with each `other_mode` given by an `other_author`."""
    # To move a boundary is to say that the seconds moved have the mode of the row that grew.
    reviewed = [entry for entry in entries if entry.edit.source in REVIEWED]
    kinds: tuple[Kind, ...] = ("label", *EXTENSIONS)
    labels = [(e, m._replace(value=m.value or m.shown)) for kind in kinds for e, m in marks_of(reviewed, kind)]
    labels.sort(key=lambda pair: (pair[0].rank, pair[0].seq))
    starts, ends = spans_from(mark[1:3] for _, mark in labels)
    edges, (winning,) = partition((starts, ends))
    meaning = {wording: modes.meaning(wording) or OTHER for wording in {mark.value for _, mark in labels}}
    found = []
    for author in sorted({entry.author for entry, _ in labels}):
        own = np.flatnonzero([entry.author == author for entry, _ in labels])
        authors_own = np.append(own, -1)[partition((starts[own], ends[own]), cuts=edges).layers[0]]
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
