"""Working out where a label goes when its fixes move to another participant or another time."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from modedetect.intervals import partition, spans_from


class Destination(NamedTuple):
    """The participant to whom some fixes go, the seconds added to their times, and the recording that they are of."""

    participant: str | None
    """None if they leave every trace."""
    shift_s: int
    recording: int | None


MovedInterval = tuple[int, int, Destination | None]
"""A start, an end, and where the fixes between them go. None is for an interval without fixes."""


class MoveMap:
    """The destination of each moment of one participant's time. Where intervals overlap, the last one counts."""

    def __init__(self, intervals: Sequence[MovedInterval]) -> None:
        self._edges, [covering] = partition(spans_from(interval[:2] for interval in intervals))
        self._cells = [intervals[number][2] if number >= 0 else None for number in covering.tolist()]
        # A gap, such as a ride underground, goes along when the fixes on both sides of it do.
        filled = [(number, to) for number, to in enumerate(self._cells) if to]
        for (before, one), (after, other) in pairwise(filled):
            if one[:2] == other[:2]:
                self._cells[before:after] = [one] * (after - before)

    def place(self, start: int, end: int) -> list[MovedInterval]:
        """Return the parts of an interval with their destinations. It is split only where its fixes part ways.

        A part that lies on several recordings gets the one that covers most of it.
        """
        first = max(int(np.searchsorted(self._edges, start, "right")) - 1, 0)
        after = int(np.searchsorted(self._edges, max(end, start + 1)))
        cells = [
            (max(int(self._edges[number]), start), min(int(self._edges[number + 1]), end), to)
            for number, to in enumerate(self._cells[first:after], first)
            if to
        ]
        # Fixes that leave every trace may come back one recording at a time.
        parts = [list(part) for _, part in groupby(cells, lambda cell: cell[2][:2] if cell[2].participant else cell[2])]
        if not parts:
            return [(start, end, None)]
        edges = pairwise([start, *(part[0][0] for part in parts[1:]), end])
        longest = (max(part, key=lambda cell: cell[1] - cell[0]) for part in parts)
        return [(*span, cell[2]) for span, cell in zip(edges, longest, strict=True)]
