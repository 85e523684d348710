"""Arithmetic on intervals of time. Times are seconds, and an interval includes its start and excludes its end."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Floats, Ints

DAY_S = 86_400
FOREVER = 2**40
"""Later than any time. Its negative is earlier than any."""

Spans = tuple[Ints, Ints]
"""The starts and the ends of some intervals."""


def spans_of(rows: pd.DataFrame) -> Spans:
    """Return the `start` and `end` columns of a table."""
    return rows["start"].to_numpy(np.int64), rows["end"].to_numpy(np.int64)


def spans_from(pairs: Iterable[Sequence[Any]]) -> Spans:
    """Return the spans of pairs of a start and an end."""
    starts, ends = np.array(list(pairs), np.int64).reshape(-1, 2).T
    return starts, ends


class Partition(NamedTuple):
    """Time cut into cells, each from one edge to the next."""

    edges: Ints
    layers: list[Ints]
    """For each layer of spans, and each cell: the position of the last span that covers the cell, or -1."""


def partition(*layers: Spans, cuts: Ints | Sequence[int] = ()) -> Partition:
    """Cut time at every start and end of some layers of spans, and at `cuts`. Spans may overlap, in any order."""
    edges = np.unique(np.concatenate([np.asarray(cuts, np.int64), *(times for spans in layers for times in spans)]))
    return Partition(edges, [_last_covering(edges, spans) for spans in layers])


def _last_covering(edges: Ints, spans: Spans) -> Ints:
    covering = np.full(max(len(edges) - 1, 0), -1)
    for number, (first, after) in enumerate(np.searchsorted(edges, np.column_stack(spans)).tolist()):
        covering[first:after] = number
    return covering


def containing_span(spans: Spans, t: Floats | Ints) -> Ints:
    """Return the position of the span that contains each time, or -1. The spans are in order and do not overlap."""
    position = np.searchsorted(spans[0], t, "right") - 1
    return np.where(t < np.append(spans[1], 0)[position], position, -1)


def overlapping_spans(spans: Spans, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Return, for each interval, the position of the first span that overlaps it and the position after the last.

    The spans are in order and do not overlap.
    """
    first = np.searchsorted(spans[1], start, "right")
    return first, np.maximum(np.searchsorted(spans[0], end), first)


def overlap_s(spans: Spans, start: Ints, end: Ints) -> Ints:
    """Return how many seconds of each interval lie in the spans, which are in order and do not overlap."""
    if not len(spans[0]):
        return np.zeros(len(start), np.int64)
    edges = np.column_stack(spans).ravel()
    total = np.repeat(np.append(0, np.cumsum(spans[1] - spans[0])), 2)[1:-1]
    return np.asarray(np.rint(np.interp(end, edges, total) - np.interp(start, edges, total)), np.int64)


def clip_to_windows(rows: pd.DataFrame, windows: pd.DataFrame) -> pd.DataFrame:
    """Return the parts of the rows that lie in the sorted windows, each with the position of its `window`."""
    starts, ends = windows["start"].to_numpy(), windows["end"].to_numpy()
    first, after = overlapping_spans((starts, ends), rows["start"].to_numpy(), rows["end"].to_numpy())
    count = after - first
    window = np.repeat(first - np.cumsum(count) + count, count) + np.arange(count.sum())
    pieces = rows.iloc[np.repeat(np.arange(len(rows)), count)].reset_index(drop=True)
    return pieces.assign(
        start=np.maximum(pieces["start"].to_numpy(), starts[window]),
        end=np.minimum(pieces["end"].to_numpy(), ends[window]),
        window=window,
    )
