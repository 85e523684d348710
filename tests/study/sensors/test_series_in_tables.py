import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modedetect.analysis.exposure.held_readings import (
    Recorded,
    add_series_columns,
    hold_readings,
    outside_spans,
    usual_spacing_s,
)
from modedetect.analysis.exposure.series import Series
from modedetect.analysis.travel.daily_totals import day_table, minute_tables
from modedetect.analysis.travel.timeline_tables import leg_table, stay_table, trip_table
from modedetect.formats.contents import Answers
from modedetect.study.access import Actor, Study, require_participant
from modedetect.study.importing.imports import import_traces
from modedetect.study.importing.sensors import import_sensors
from modedetect.study.people.own_data import zip_own_data
from modedetect.study.reporting.exports import export, table
from modedetect.study.sensors import change_series
from tests.measured_timelines import at, measured_timeline
from tests.study import walks

MODES = ["walk", "bus", "stationary", "indoor"]
LEVEL, COUNT = Series(id=1, name="x", missing=(-999,)), Series(id=2, name="n", kind="count", missing=(-999,))


def measured(rows, t, values):
    t, values = np.array(t, float), np.array(values, float)
    recorded = [Recorded(t, values, usual_spacing_s(t))]
    return add_series_columns(rows, [(series, hold_readings(recorded, series)) for series in (LEVEL, COUNT)])


def test_a_worked_case_with_irregular_spacing_a_silence_and_a_missing_value():
    # The usual spacing is 10 s. The reading at 20 holds for 30 s, that at 50 for 10 s, and that at 91 until 101.
    t, values = [0, 10, 20, 50, 81, 91, 101, 111], [1, 2, 6, 4, 5, 8, -999, 0]
    intervals = pd.DataFrame({"start": [0, 15, 60, 55, 101, 111], "end": [60, 30, 81, 111, 111, 200]})
    found = measured(intervals, t, values)
    assert found["x_covered_s"].tolist() == [60, 15, 0, 25, 0, 10]
    np.testing.assert_allclose(found["x_mean"], [250 / 60, 70 / 15, np.nan, 150 / 25, np.nan, 0])
    np.testing.assert_allclose(found["n_sum"], [13, 1 + 2, np.nan, 2 + 5 + 8, np.nan, 0])


@given(
    st.lists(st.tuples(st.sampled_from(MODES), st.integers(30, 9000)), min_size=1, max_size=8),
    st.lists(st.tuples(st.sampled_from([0.5, 7, 60, 60, 61, 170, 900]), st.integers(0, 99)), min_size=2, max_size=150),
)
def test_the_tables_agree_with_each_other(parts, readings):
    start = "2025-03-30T00:20Z"  # The clocks change, and then the day.
    timeline = measured_timeline(start, [("stationary", 600), *parts], zone="Europe/Amsterdam", hour=4, spacing_s=20)
    steps, values = zip(*readings, strict=True)
    t = at(start) + np.cumsum(steps)

    def sums(rows):
        rows = measured(rows, t, values)
        return pd.DataFrame({"x": rows["x_mean"] * rows["x_covered_s"], "n": rows["n_sum"], "s": rows["n_covered_s"]})

    legs, stays, days = leg_table(timeline), stay_table(timeline), day_table(timeline)
    minutes = pd.concat(minute_tables(timeline), ignore_index=True)
    close = {"rtol": 1e-6, "atol": 1e-4}
    np.testing.assert_allclose(sums(minutes).groupby(minutes["date"]).sum(), sums(days).fillna(0), **close)
    rest = pd.DataFrame({"start": [timeline.spans[1][-1]], "end": [days["end"].max()]})
    np.testing.assert_allclose(sum(sums(rows).sum() for rows in (legs, stays, rest)), sums(days).sum(), **close)
    in_trips = pd.concat([legs, stays.dropna(subset="trip")], ignore_index=True)
    by_trip = sums(in_trips).groupby(in_trips["trip"]).sum()
    np.testing.assert_allclose(by_trip, sums(trip_table(timeline)).fillna(0), **close)


def test_the_day_on_which_clocks_go_back_has_25_hours_of_readings(empty_study, tmp_path):
    import_traces(empty_study, [walks.write(tmp_path / "A.csv", walks.walk("2024-10-26T12:00"))])
    hours = pd.date_range("2024-10-26 03:00", periods=26, freq="h", tz="Europe/Amsterdam")
    rows = [f"A,{hour:%Y-%m-%d %H:%M},{number},10" for number, hour in enumerate(hours)]
    monitor = walks.table(tmp_path / "m.csv", "participant,time,PM2.5 (µg/m³),steps", *rows)
    import_sensors(empty_study, [monitor], answers=Answers("Europe/Amsterdam"))
    change_series(empty_study, "steps", kind="count")
    [day] = table(empty_study, "days").itertuples()
    assert (day.pm25_covered_s, day.pm25_mean, day.steps_sum) == (25 * 3600, 12, 250)
    codebook = pd.read_csv(export(empty_study, "minutes", tmp_path / "minutes.dta").files[1], index_col="column")
    assert codebook.loc[["pm25_mean", "pm25_covered_s"], "unit"].tolist() == ["µg/m³", "seconds"]

    own = Study(empty_study.folder, Actor("participant", "A", require_participant(empty_study, "A")))
    with zipfile.ZipFile(io.BytesIO(zip_own_data(own))) as archive:
        download = pd.read_csv(archive.open("readings-pm25.csv"))
    assert download["pm25 (µg/m³)"].tolist() == list(range(26))


def test_shared_tables_are_the_same_whatever_was_read_in_the_circles(study, tmp_path):
    shown = table(study, "fixes", share=True)
    code = table(study, "codes").set_index("participant")["code"]["S01"]
    shown = (shown.loc[shown["participant"] == code, "time"] - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy()
    t = np.arange(shown[0] - 7200, shown[-1] + 7200, 10)
    is_outside = (shown[0] <= t) & (np.searchsorted(shown, t + 20) > np.searchsorted(shown, t - 20))
    pd.DataFrame({"time": t, "a": 1, "b": np.where(is_outside, 1, 1000)}).to_csv(tmp_path / "S01.csv", index=False)
    import_sensors(study, [tmp_path / "S01.csv"])
    assert table(study, "days")["b_mean"].max() > 500
    for what in ("minutes", "stays", "days"):
        rows = table(study, what, share=True)
        pd.testing.assert_series_equal(rows["a_mean"], rows["b_mean"], check_names=False)
    assert 0 < rows["b_covered_s"].sum() <= 10 * is_outside.sum()


@pytest.mark.parametrize(("values", "shared"), [(np.arange(100) % 3, 97), (np.arange(100) ** 2, 0)])
def test_a_reading_that_reaches_into_hidden_time_is_not_shared_and_a_running_total_never_is(values, shared):
    held = hold_readings([Recorded(np.arange(100) * 10.0, values * 1.0, 10)], LEVEL)
    assert len(outside_spans(held, (np.array([105]), np.array([130]))).rate) == shared
