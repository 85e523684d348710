"""Unseen trips in the tables. The person rests, is 20 km further east after a silence, and rests again."""

from dataclasses import replace

import numpy as np
import pytest

from modedetect.analysis.travel.daily_totals import day_table, minute_tables
from modedetect.analysis.travel.timeline_tables import add_end_coordinates, leg_table, stay_table, trip_table
from modedetect.modes import Modes
from modedetect.timeline.measuring import overlay_on_path
from modedetect.traces.geometry import METRES_PER_DEGREE
from modedetect.traces.path import build_path
from tests.measured_timelines import HOUR, at, log_entry, measured_timeline, rows_from, trace_at

T0 = at("2024-03-04T06:00Z")
SILENT, BACK = T0 + 2 * HOUR, T0 + 8 * HOUR
LEAVES, ARRIVES = T0 + 4 * HOUR, T0 + 5 * HOUR


def timeline_with(*entries, rest="gap", **counting):
    parts = [("stationary", 2 * HOUR), (rest, 2 * HOUR), ("bike", HOUR), (rest, 3 * HOUR), ("stationary", 2 * HOUR)]
    rows = rows_from(T0, parts).assign(silence_start=np.nan, silence_end=np.nan, silence_m=np.nan, time_known=True)
    rows.loc[[2] if rest == "gap" else [1, 2, 3], ["silence_start", "silence_end"]] = SILENT, BACK
    rows.loc[2, ["silence_m", "time_known"]] = 20_000, False
    t = np.concatenate([np.arange(T0, SILENT + 1, 10.0), np.arange(BACK, BACK + 2 * HOUR + 1, 10.0)])
    rows, path = overlay_on_path(rows, build_path(trace_at(t, 20_000 * (t >= BACK))), entries, Modes())
    return replace(measured_timeline("2024-03-04T06:00Z", parts, entries, **counting), rows=rows, path=path)


def label(start, end, mode):
    return log_entry("label", start, end, mode)


def legs_of(timeline):
    legs = leg_table(timeline).round({"distance_m": -1})
    return legs[["start", "end", "mode", "distance_m"]].to_numpy().tolist()


def test_an_unseen_trip_has_its_whole_distance_and_both_ends_and_is_kept_apart():
    timeline = timeline_with()
    assert legs_of(timeline) == [[LEAVES, ARRIVES, "bike", 20_000]]
    for table in (leg_table(timeline), trip_table(timeline)):
        assert table[["seen", "time_known"]].to_numpy().tolist() == [[False, False]]
    ends = add_end_coordinates(timeline, trip_table(timeline)).iloc[0]
    assert [ends["start_lon"], ends["end_lon"] * METRES_PER_DEGREE] == pytest.approx([0, 20_000])
    (day,) = day_table(timeline).itertuples()
    assert (day.valid, day.bike_min, day.unseen_min) == (False, 60, 60)
    assert [day.bike_km, day.unseen_km] == pytest.approx([20, 20], rel=1e-3)
    assert next(minute_tables(timeline))["unseen_s"].sum() == HOUR


def test_a_trip_of_uncertain_time_gives_active_minutes_and_valid_hours_once_it_is_confirmed():
    before, after = (timeline_with(*entries, valid_day_h=5) for entries in ([], [label(LEAVES, ARRIVES, "bike")]))
    columns = ["active_min", "valid", "unseen_min"]
    assert day_table(before)[columns].to_numpy().tolist() == [[0, False, 60]]
    assert day_table(after)[columns].to_numpy().tolist() == [[60, True, 60]]


@pytest.mark.parametrize("rest", ["gap", "stationary"])
@pytest.mark.parametrize("start", [SILENT - 300, SILENT + 600, LEAVES + 900, ARRIVES - 600, BACK - 1500])
def test_a_label_at_another_time_of_the_silence_replaces_the_trip_and_has_its_distance(start, rest):
    timeline = timeline_with(label(start, start + 1800, "car"), rest=rest)
    assert legs_of(timeline) == [[start, start + 1800, "car", 20_000]]
    assert not leg_table(timeline)["seen"].any()
    if rest == "stationary":
        assert (stay_table(timeline)["lon"] * METRES_PER_DEGREE).round().tolist() == [0, 20_000]


def test_labels_share_the_distance_by_how_far_each_could_go():
    walk, train = legs_of(timeline_with(label(LEAVES, LEAVES + 300, "walk"), label(LEAVES + 300, ARRIVES, "train")))
    assert walk[3] < 500
    assert walk[3] + train[3] == 20_000


def test_the_seen_and_the_unseen_part_of_a_confirmed_ride_are_two_legs_without_a_transfer():
    timeline = timeline_with(label(SILENT - 600, SILENT, "bus"), label(SILENT, SILENT + 1800, "bus"))
    assert leg_table(timeline)["seen"].tolist() == [True, False]
    assert trip_table(timeline)["transfers"].tolist() == [0]


def test_a_label_that_cannot_be_the_trip_leaves_it_in_place():
    assert [leg[2] for leg in legs_of(timeline_with(label(SILENT + 600, SILENT + 1200, "walk")))] == ["walk", "bike"]
    morning, trip = legs_of(timeline_with(label(SILENT - 1800, SILENT + 600, "car")))
    assert (morning[3], trip) == (0, [LEAVES, ARRIVES, "bike", 20_000])


def test_the_parts_of_a_split_trip_are_labelled_one_by_one():
    half = LEAVES + 1800
    legs = legs_of(timeline_with(log_entry("cut", half, half), label(LEAVES, half, "car")))
    assert [leg[2] for leg in legs] == ["car", "bike"]


def test_moving_the_end_of_a_labelled_trip_keeps_its_distance():
    moved = timeline_with(label(LEAVES, ARRIVES, "bike"), log_entry("extend_start", ARRIVES - 600, ARRIVES))
    assert legs_of(moved) == [[LEAVES, ARRIVES - 600, "bike", 20_000]]


def test_nothing_is_inferred_across_time_not_carried():
    timeline = timeline_with(log_entry("not_carried", BACK - HOUR, BACK + HOUR), rest="stationary")
    assert legs_of(timeline) == []
    assert day_table(timeline)["stay_min"].tolist() == [180]


def test_a_label_in_a_gap_that_is_no_travel_gets_none_of_its_distance():
    parts = [("car", 600), ("gap", 6 * HOUR), ("car", 600)]
    timeline = measured_timeline("2024-03-04T06:00Z", parts)
    rows, path = rows_from(T0, parts), timeline.path.copy()
    path.loc[path["t"] == T0 + 600 + 6 * HOUR, "step_m"] = 90_000
    rows, path = overlay_on_path(rows, path, [label(LEAVES, ARRIVES, "walk")], Modes())
    walk = leg_table(replace(timeline, rows=rows, path=path)).iloc[1]
    assert (np.isnan(walk["distance_m"]), walk["seen"], walk["active_s"]) == (True, False, HOUR)
