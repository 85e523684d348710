"""What holds for every format: a trace reads back the same, and damage never escapes as another error."""

import gzip
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.formats.reading import read_trace
from modedetect.formats.sources.finding import find_sources
from modedetect.formats.tables.formula_escaping import escape_formula, unescape_formula
from tests.formats.trace_writers import WITHOUT_SPEED, WRITERS, journey

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=10)
journeys = st.builds(
    journey,
    count=st.integers(1, 60),
    seed=st.integers(0, 1000),
    start=st.integers(1_000_000_000, 1_750_000_000),
    lat=st.floats(1, 70) | st.floats(-70, -1),
    lon=st.floats(1, 179) | st.floats(-179, -1),
    spacing=st.sampled_from([1, 5, 30]),
)
STREAMED = [name for name in WRITERS if not name.endswith(("xlsx", "parquet", "kml", "kmz", "gpkg", "shp"))]


def read(path):
    return read_trace(find_sources([path])[0][0], Answers(rollover="no"))


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(fixes=journeys)
def test_a_trace_written_in_each_format_reads_back_the_same(name, fixes):
    with tempfile.TemporaryDirectory() as folder:
        WRITERS[name](Path(folder, name), fixes)
        got = read(Path(folder, name))
    written = np.array(fixes)
    assert got.fixes["t"].tolist() == written[:, 0].tolist()
    np.testing.assert_allclose(got.fixes[["lat", "lon"]], written[:, 1:3], rtol=0, atol=2e-7)
    speeds = np.full(len(fixes), np.nan) if name in WITHOUT_SPEED else written[:, 3]
    np.testing.assert_allclose(got.fixes["logged_speed"], speeds, atol=1e-3)
    assert got.dropped == {}


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_gives_sound_fixes_or_a_refusal(name, tmp_path, damaged):
    path = tmp_path / name
    WRITERS[name](path, journey(30))
    for data in damaged(path.read_bytes()):
        path.write_bytes(data)
        with suppress(Refusal):
            fixes = read(path).fixes
            assert (np.diff(fixes["t"]) > 0).all()
            assert fixes["lat"].between(-90, 90).all()
            assert fixes["lon"].between(-180, 180).all()


@pytest.mark.parametrize("name", STREAMED)
def test_a_file_cut_short_gives_the_fixes_that_it_has_and_says_so(name, tmp_path):
    path, fixes = tmp_path / name, journey(40)
    WRITERS[name](path, fixes)
    whole = path.read_bytes()
    # Early in a line, so that what is left of it cannot pass for a whole record.
    path.write_bytes(whole[: len(whole) // 2 + 3 if name == "ride.fit" else whole.index(b"\n", len(whole) // 2) + 16])
    got = read(path)
    assert 12 < len(got.fixes) < 28
    np.testing.assert_allclose(got.fixes["lon"], [fix.lon for fix in fixes[: len(got.fixes)]], rtol=0, atol=2e-7)
    assert "cut short" in " ".join([*got.warnings, *got.dropped])


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "layer.shp"])
def test_each_format_reads_when_gzipped(name, tmp_path):
    WRITERS[name](tmp_path / name, journey(5))
    packed = tmp_path / f"{name}.gz"
    packed.write_bytes(gzip.compress((tmp_path / name).read_bytes()))
    assert len(read(packed).fixes) == 5


@settings(seeded, max_examples=200)
@given(st.text("'=+-@\t a1"))
def test_text_guarded_for_a_spreadsheet_is_no_formula_and_reads_back(text):
    assert not escape_formula(text).startswith(("=", "+", "-", "@", "\t"))
    assert unescape_formula(escape_formula(text)) == text
