"""Detecting in a long trace a piece at a time, and again only where it changed.

Detections on one side of a long stay or gap do not depend on the other side. So results can be split in the
middle of one, and put together again.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.intervals import FOREVER
from modedetect.modes import GAP, STATIONARY

SPLIT_S = 3600


class Detected(NamedTuple):
    rows: pd.DataFrame
    path: pd.DataFrame


class SplitPoint(NamedTuple):
    """Results are cut at `at`. Work on either side reads the trace from `since`, or up to `until`."""

    since: float
    at: int
    until: float


START, END = SplitPoint(-FOREVER, -FOREVER, -FOREVER), SplitPoint(FOREVER, FOREVER, FOREVER)
Reader = Callable[[float, float], pd.DataFrame]


def _split_points(rows: pd.DataFrame) -> list[SplitPoint]:
    long = rows[rows["mode"].isin((STATIONARY, GAP)) & (rows["end"] - rows["start"] >= SPLIT_S)]
    return [SplitPoint(a - SPLIT_S, (a + b) // 2, b + SPLIT_S) for a, b in zip(long["start"], long["end"], strict=True)]


def _changed_ranges(old: pd.DataFrame, changed: Sequence[tuple[float, float]]) -> list[tuple[SplitPoint, SplitPoint]]:
    """Return the split points on either side of each changed interval. Ranges that touch are merged."""
    splits = [START, *_split_points(old), END]
    since, until = np.array([s.since for s in splits]), np.array([s.until for s in splits])
    found: list[tuple[SplitPoint, SplitPoint]] = []
    for first, last in sorted(changed):
        before, after = splits[np.searchsorted(until, first) - 1], splits[np.searchsorted(since, last, "right")]
        if found and before.at <= found[-1][1].at:
            found[-1] = found[-1][0], max(found[-1][1], after)
        else:
            found.append((before, after))
    return found


def _clip(found: Detected, start: int, end: int) -> Detected:
    rows, path = found
    if start != START.at or end != END.at:
        rows = rows[(rows["end"] > start) & (rows["start"] < end)]
        rows = rows.assign(start=np.maximum(rows["start"], start), end=np.minimum(rows["end"], end))
        path = path[(path["t"] >= start) & (path["t"] < end)]
    return Detected(rows, path)


def _detect_pieces(
    read: Reader,
    detect: Callable[[pd.DataFrame], Detected],
    stops: Sequence[float],
    left: SplitPoint,
    right: SplitPoint,
) -> Iterator[tuple[int, Detected]]:
    for stop in (stop for stop in stops if left.until < stop < right.since):
        fixes = read(left.since, stop)
        if fixes.empty:
            continue
        found, t = detect(fixes), fixes["t"].to_numpy()
        # A split point in the later half bounds what is read twice. Unbroken travel or stillness is simply cut.
        usable = [s for s in _split_points(found.rows) if s.since >= max(t[len(t) // 2], left.at) and s.until <= t[-1]]
        at = max(int(t[-1]) - SPLIT_S, left.at)
        split = usable[-1] if usable else SplitPoint(t[max(np.searchsorted(t, at - SPLIT_S) - 1, 0)], at, at)
        yield left.at, _clip(found, left.at, split.at)
        left = split
    yield left.at, _clip(detect(read(left.since, right.until)), left.at, right.at)


def update_detections(
    old: Detected | None,
    changed: Sequence[tuple[float, float]],
    read: Reader,
    detect: Callable[[pd.DataFrame], Detected],
    stops: Sequence[float],
) -> Detected:
    """Bring `old` up to date with the changed intervals, or detect everything.

    `read(start, end)` gives fixes, and is asked for little more than lies between two of the `stops`.
    """
    pieces: list[tuple[int, Detected]] = []
    done = START.at
    for left, right in [(START, END)] if old is None else _changed_ranges(old.rows, changed):
        if old is not None:
            pieces.append((done, _clip(old, done, left.at)))
        pieces.extend(_detect_pieces(read, detect, stops, left, right))
        done = right.at
    if old is not None:
        pieces.append((done, _clip(old, done, END.at)))
    return _concatenate(pieces)


def _concatenate(pieces: list[tuple[int, Detected]]) -> Detected:
    """Join consecutive pieces, and merge the two halves of each row that a split point cut."""
    filled = [piece for _, piece in pieces if len(piece.rows) or len(piece.path)] or [pieces[0][1]]
    if len(filled) == 1:
        return Detected(*(table.reset_index(drop=True) for table in filled[0]))
    rows = pd.concat([piece.rows for piece in filled], ignore_index=True)
    goes_on = rows["start"].isin([at for at, _ in pieces]) & (rows["mode"] == rows["mode"].shift())
    first = np.flatnonzero(~goes_on)
    ends = np.maximum.reduceat(rows["end"].to_numpy(), first)
    path = pd.concat([piece.path for piece in filled], ignore_index=True)
    return Detected(rows.iloc[first].assign(end=ends).reset_index(drop=True), path)
