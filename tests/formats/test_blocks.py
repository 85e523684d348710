"""A large table is read a block at a time, which must not show in the result."""

import datetime as dt
import io
import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from modedetect.formats.contents import Answers, Question
from modedetect.formats.reading import read_trace
from modedetect.formats.tables import cells, delimited, parquet, time_zones

T = 1_717_200_000  # 2024-06-01 00:00:00 UTC


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 300)
    monkeypatch.setattr(parquet, "_BLOCK_ROWS", 7)
    monkeypatch.setattr(time_zones, "_BLOCK", 7)


def table(stamps):
    return "time,lat,lon\n" + "".join(f"{stamp},{52 + n / 1e6},5.1\n" for n, stamp in enumerate(stamps))


def written(times, spelling):
    return [dt.datetime.fromtimestamp(t, dt.UTC).strftime(spelling) for t in times]


def test_a_date_in_the_last_block_settles_the_order_of_all(trace, small_blocks):
    times = list(range(T, T + 13 * 86_400, 3600))
    assert trace(table(written(times, "%d/%m/%Y %H:%M:%SZ"))).fixes["t"].tolist() == times
    with pytest.raises(Question, match="01/06/2024 could be"):
        trace(table(written(times[:-24], "%d/%m/%Y %H:%M:%SZ")))


def test_blocks_with_faults_and_other_spellings_join_the_clean_ones(trace, small_blocks):
    stamps = written(range(T, T + 400), "%Y-%m-%dT%H:%M:%SZ")
    stamps[250], stamps[300], stamps[350], stamps[399] = "?", T + 300, stamps[10], stamps[250]
    got = trace(table(stamps))
    assert got.fixes["t"].tolist() == [T + n for n in range(399) if n != 350]
    assert got.fixes["lat"][[10, 250]].tolist() == pytest.approx([52.00001, 52.000399], abs=1e-9)
    assert got.dropped == {"no readable time": 1, "a repeated time": 1}


@pytest.mark.parametrize("direction", [1, -1])
def test_the_hour_that_comes_twice_is_followed_across_blocks(trace, small_blocks, direction):
    change = 1_729_990_800  # 2024-10-27 01:00:00 UTC
    times = list(range(change - 7200, change + 7200, 60))
    stamps = written([t + (7200 if t < change else 3600) for t in times], "%Y-%m-%d %H:%M:%S")
    assert trace(table(stamps[::direction]), timezone="Europe/Amsterdam").fixes["t"].tolist() == times


def test_parquet_gives_the_rows_of_every_block(trace, small_blocks):
    saved = io.BytesIO()
    pd.DataFrame({"time": range(T, T + 50), "lat": 52.0, "lon": 5.0, "device": ["a"] * 30 + ["b"] * 20}).to_parquet(
        saved
    )
    fixes = trace(saved.getvalue(), "file.parquet").fixes
    assert fixes["t"].tolist() == list(range(T, T + 50))
    assert fixes["device"].tolist() == ["a"] * 30 + ["b"] * 20


def test_a_long_table_keeps_neither_its_text_nor_copies_of_its_fixes(saved, monkeypatch):
    count, text_held, numbers = 200_000, [], cells.numbers
    stamps = np.arange(T, T + count).astype("datetime64[s]").astype(str)
    source = saved(table(f"{stamp}Z" for stamp in stamps))
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 100_000)
    read_trace(saved(table([T]), "first.csv"), Answers())  # Whatever is imported on the way does not count.
    before = pa.total_allocated_bytes()

    def watched(column):
        text_held.append(pa.total_allocated_bytes() - before)
        return numbers(column)

    monkeypatch.setattr(cells, "numbers", watched)
    tracemalloc.start()
    try:
        fixes = read_trace(source, Answers()).fixes
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(fixes) == count
    assert max(text_held) < source.size / 4
    assert peak < count * 8 * 9  # The three columns that were read, and the five that are returned.
