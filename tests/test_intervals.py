"""Each function against the same question asked of every single second."""

from itertools import pairwise

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from modedetect.intervals import clip_to_windows, containing_span, overlap_s, overlapping_spans, partition, spans_from

SECONDS = np.arange(40)
any_pairs = st.lists(st.lists(st.integers(0, 39), min_size=2, max_size=2, unique=True).map(sorted), max_size=6)
ordered_pairs = st.dictionaries(st.integers(0, 39), st.booleans(), max_size=9).map(
    lambda edges: [pair for pair in pairwise(sorted(edges)) if edges[pair[0]]]
)


def last_holding(pairs, second):
    return max((number for number, (start, end) in enumerate(pairs) if start <= second < end), default=-1)


@given(any_pairs, any_pairs, st.lists(st.integers(0, 39), max_size=3))
def test_every_second_of_a_cell_lies_under_the_span_that_the_partition_names(one, other, cuts):
    edges, layers = partition(spans_from(one), spans_from(other), cuts=cuts)
    assert edges.tolist() == sorted({*cuts, *(edge for pair in one + other for edge in pair)})
    for pairs, layer in zip((one, other), layers, strict=True):
        for (start, end), named in zip(pairwise(edges), layer, strict=True):
            assert {last_holding(pairs, second) for second in range(start, end)} == {named}


@given(ordered_pairs, any_pairs)
def test_overlaps_agree_with_counting_seconds(windows, rows):
    spans, (start, end) = spans_from(windows), spans_from(rows)
    holders = [last_holding(windows, second) for second in SECONDS]
    assert containing_span(spans, SECONDS).tolist() == holders
    inside = [[holder for holder in holders[a:b] if holder >= 0] for a, b in rows]
    assert overlap_s(spans, start, end).tolist() == [len(seconds) for seconds in inside]
    found = [set(range(a, b)) for a, b in zip(*overlapping_spans(spans, start, end), strict=True)]
    assert found == [set(seconds) for seconds in inside]
    pieces = clip_to_windows(*(pd.DataFrame({"start": a, "end": b}) for a, b in ((start, end), spans)))
    assert pieces["window"].repeat(pieces["end"] - pieces["start"]).tolist() == [w for row in inside for w in row]
