"""Apply labels, cuts, joins and moved boundaries to detections, in the order in which they were made.

assets/timeline/cells.js does the same in the browser, and tests/browser/test_shared_timeline.py compares the two.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.arrays import Ints
from modedetect.intervals import partition, spans_of
from modedetect.modes import NOT_TRAVEL
from modedetect.timeline.edits import EXTENSIONS, REVIEWED, Entry, Mark

SLIVER_S = 20
"""What a label leaves over of a detection is no row of its own when it is shorter than this."""
NONE, STRANDED = -1, -2
"""In place of a position: no label, detection or cut; and a sliver that has labels on both sides."""


class Cells:
    """Time cut at every edge of a detection or a mark, with what each cell shows.

    Cell `i` runs from `edges[i]` to `edges[i + 1]`. It shows `labels[label[i]]` if it has a label, and otherwise
    row `detection[i]` of the detections. `cut[i]` is the rank of whoever split the trace at `edges[i]`.
    """

    def __init__(self, detections: pd.DataFrame, entries: Sequence[Entry], more_edges: Ints) -> None:
        kinds = ("label", "cut", "join", *EXTENSIONS)
        marks = [(entry, mark) for entry in entries for mark in entry.edit.marks if mark.kind in kinds]
        times = np.array([mark[1:3] for _, mark in marks], np.int64).reshape(-1, 2)
        starts, ends = spans_of(detections)
        known = np.concatenate([starts, ends, times.ravel()])
        inner = more_edges.clip(known.min(), known.max()) if len(known) else known
        self.edges, (self.detection,) = partition((starts, ends), cuts=np.append(times, inner))
        self.labels: list[tuple[Entry, Mark]] = []
        self.label, self.cut = np.full(len(self.detection), NONE), np.full(len(self.edges), NONE)
        self._rank = np.full(len(self.detection), NONE)
        self._deliberate = np.zeros(len(self.detection), bool)
        self._detected_s = np.append(ends - starts, [0, 0])
        self._is_leg = np.append(~detections["mode"].isin(NOT_TRAVEL).to_numpy(), [False, False])

        for (entry, mark), (first, after) in zip(marks, np.searchsorted(self.edges, times).tolist(), strict=True):
            if mark.kind == "label":
                self._apply_label(first, after, entry, mark)
            elif mark.kind == "cut":
                self.cut[first] = max(self.cut[first], entry.rank)
            elif mark.kind == "join":
                self._apply_join(first, after, entry.rank)
            else:
                self._apply_extension(first, after, entry.rank, forwards=mark.kind == "extend_end")
        self._absorb_slivers(0, len(self.detection))

    def runs(self) -> tuple[Ints, Ints]:
        """Return the first cell of each run that shows one label or detection and has no cut, and the cell after it."""
        detection = np.where(self.label == NONE, self.detection, NONE)
        changes = (np.diff(self.label, prepend=-3) != 0) | (np.diff(detection, prepend=-3) != 0)
        first = np.flatnonzero(changes | (self.cut[:-1] != NONE))
        return first, np.append(first[1:], len(detection))[: len(first)]

    def _apply_label(self, first: int, after: int, entry: Entry, mark: Mark) -> None:
        rank = entry.rank
        wins = self._rank[first:after] <= rank
        self.label[first:after][wins], self._rank[first:after][wins] = len(self.labels), rank
        self.labels.append((entry, mark))
        if after - first > 1 and entry.edit.source in REVIEWED:
            self._remove_cuts(first, after, rank)

    def _remove_cuts(self, first: int, after: int, rank: int) -> None:
        """Remove the cuts between some cells, except where the cut or a label beside it has a higher rank."""
        wins, cuts = self._rank[first:after] <= rank, self.cut[first + 1 : after]
        cuts[wins[:-1] & wins[1:] & (cuts <= rank)] = NONE

    def _apply_join(self, first: int, after: int, rank: int) -> None:
        """Give some cells to the detected leg that fills most of them."""
        rows, place = np.unique(self.detection[first:after], return_inverse=True)
        seconds = np.bincount(place, np.diff(self.edges[first : after + 1]))
        self.detection[first:after] = rows[np.lexsort((seconds, self._is_leg[rows]))[-1]]
        self._deliberate[first:after] = True
        self._remove_cuts(first, after, rank)

    def _apply_extension(self, first: int, after: int, rank: int, forwards: bool) -> None:
        """Give some cells to the row before them (`forwards`) or after them, unless a higher rank holds them."""
        old_edge, new_edge, anchor = (first, after, first - 1) if forwards else (after, first, after)
        if (self._rank[first:after] > rank).any() or self.cut[old_edge] > rank:
            return
        self._absorb_slivers(first, after)  # The person saw them as parts of these rows.
        exists = 0 <= anchor < len(self.label)
        self.label[first:after] = self.label[anchor] if exists else NONE
        self.detection[first:after] = self.detection[anchor] if exists else NONE
        self._rank[first:after] = min(self._rank[anchor], rank) if exists else NONE
        self._remove_cuts(first, after, rank)
        self.cut[new_edge], self.cut[old_edge] = max(self.cut[new_edge], self.cut[old_edge]), NONE
        for start, end in self._slivers(first, after):
            self._deliberate[start:end] = True

    def _slivers(self, first: int, after: int) -> list[tuple[int, int]]:
        """Return the runs that touch some cells and are a short remainder of a detection, not made on purpose."""
        start, end = self.runs()
        longest_s = np.minimum(SLIVER_S, self._detected_s[self.detection[start]])
        short = (self.label[start] == NONE) & (self.edges[end] - self.edges[start] < longest_s)
        found = short & (start <= after) & (end >= first)
        return [(a, b) for a, b in zip(start[found], end[found], strict=True) if not self._deliberate[a:b].any()]

    def _absorb_slivers(self, first: int, after: int) -> None:
        """Give each sliver beside a label to the detection on its other side, if it has one."""
        for a, b in self._slivers(first, after):
            sides = [
                (cell, self.cut[edge] != NONE) for cell, edge in ((a - 1, a), (b, b)) if 0 <= cell < len(self.label)
            ]
            free = [(cell, is_cut) for cell, is_cut in sides if self.label[cell] == NONE]
            if len(free) < len(sides) and not all(is_cut for _, is_cut in free or sides):
                self.detection[a:b] = self.detection[free[0][0]] if free else STRANDED
