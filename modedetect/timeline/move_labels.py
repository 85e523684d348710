"""Working out where labels go when their fixes move to another participant or another time."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from modedetect.intervals import partition, spans_from
from modedetect.timeline.edits import Entry, Mark


class Move(NamedTuple):
    """The participant to whom fixes go, and the seconds added to their times."""

    participant: str
    shift_s: int


MovedInterval = tuple[int, int, Move | None]
"""From a first fix to just after a last one, and where they go. None is for fixes that stay."""
MovedMarks = list[tuple[Move | None, Mark]]


class MoveMap:
    """The move that applies at each moment of one participant's time. Where intervals overlap, the last one wins."""

    def __init__(self, stretches: Sequence[MovedInterval]) -> None:
        self._moves = list(dict.fromkeys(move for *_, move in stretches))
        self._edges, [covering] = partition(spans_from(stretch[:2] for stretch in stretches))
        numbers = {move: number for number, move in enumerate(self._moves)}
        cells = np.array([*(numbers[move] for *_, move in stretches), -1])[covering]
        # A gap, such as a ride underground, goes along when the fixes on both sides of it do.
        gaps = np.flatnonzero(cells < 0)
        bridged = gaps[cells[gaps - 1] == cells[gaps + 1]]
        cells[bridged] = cells[bridged - 1]
        self._cells = cells

    def place(self, mark: Mark) -> MovedMarks:
        """Return a mark's parts, each with its move. It is split only where its fixes go to different places."""
        first = max(int(np.searchsorted(self._edges, mark.start, "right")) - 1, 0)
        after = int(np.searchsorted(self._edges, max(mark.end, mark.start + 1)))
        under = [(number, cell) for number, cell in enumerate(self._cells[first:after], first) if cell >= 0]
        parts = [next(cells) for _, cells in groupby(under, key=lambda pair: pair[1])]
        if not parts:
            return [(None, mark)]
        edges = [mark.start, *(int(self._edges[number]) for number, _ in parts[1:]), mark.end]
        return [
            (self._moves[cell], mark._replace(start=start, end=end))
            for (_, cell), start, end in zip(parts, edges, edges[1:], strict=False)
        ]


def plan_moves(entries: Sequence[Entry], place: Callable[[Entry, Mark], MovedMarks]) -> list[tuple[Entry, MovedMarks]]:
    """Return the edits that must be replaced, oldest first, each with the moves and new times of its marks.

    The part of a replaced edit that stays becomes the newest, so later edits that overlap it are replaced too.
    """
    found: list[tuple[Entry, MovedMarks]] = []
    renewed: list[Mark] = []
    for entry in entries:
        placed = [part for mark in entry.edit.marks for part in place(entry, mark)]
        if any(move for move, _ in placed):
            found.append((entry, [(move, _shifted(mark, move)) for move, mark in placed]))
        elif entry.rank in {earlier.rank for earlier, _ in found} and _overlap(entry.edit.marks, renewed):
            found.append((entry, placed))
        else:
            continue
        renewed += [mark for move, mark in placed if move is None]
    return found


def _shifted(mark: Mark, move: Move | None) -> Mark:
    return mark._replace(start=mark.start + move.shift_s, end=mark.end + move.shift_s) if move else mark


def _overlap(some: Sequence[Mark], others: Sequence[Mark]) -> bool:
    return any(one.start < other.end and other.start < one.end for one in some for other in others)
