from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modedetect.analysis.travel import daily_totals, timeline_tables
from modedetect.modes import DEFAULT_MODES, Mode, Modes
from modedetect.traces.path import build_path
from tests.measured_timelines import HOUR, at, log_entry, measured_timeline, trace_at

MORNING = "2025-03-03T03:00Z"
COMMUTE = [("stationary", 5 * HOUR), ("walk", 600), ("bus", 1200), ("walk", 300), ("stationary", 10 * HOUR)]
KINDS = ["walk", "bike", "bus", "other", "stationary", "indoor", "unsure"]
CLOCKS = [
    ("2025-03-29T15:17:03Z", "Europe/Amsterdam"),
    ("2025-10-25T15:17:03Z", "Europe/Amsterdam"),
    ("2025-04-05T01:00:00Z", "Australia/Lord_Howe"),
    ("2025-03-03T00:00:00Z", "Asia/Kathmandu"),
]


@given(
    parts=st.lists(st.tuples(st.sampled_from([*KINDS, "gap"]), st.integers(1, 40_000)), min_size=1, max_size=8),
    marks=st.lists(
        st.tuples(st.sampled_from([*KINDS, ""]), st.integers(-9000, 90_000), st.integers(1, 30_000)), max_size=4
    ),
    clock=st.sampled_from(CLOCKS),
    hour=st.sampled_from([0, 2, 3]),
)
def test_legs_days_and_minutes_agree_and_each_day_is_filled(parts, marks, clock, hour):
    first = at(clock[0])
    entries = [log_entry("label" if mode else "not_carried", first + a, first + a + n, mode) for mode, a, n in marks]
    one = measured_timeline(clock[0], parts, entries, zone=clock[1], hour=hour, spacing_s=60)
    legs, days, minutes = (
        timeline_tables.leg_table(one),
        daily_totals.day_table(one),
        pd.concat(daily_totals.minute_tables(one)),
    )

    for mode in ("walk", "bike", "bus", "other"):
        own = legs[legs["mode"] == mode]
        assert days[f"{mode}_min"].sum() * 60 == pytest.approx(own["duration_s"].sum())
        assert minutes[f"{mode}_s"].sum() == own["duration_s"].sum()
        assert days[f"{mode}_km"].sum() * 1000 == pytest.approx(own["distance_m"].sum(), abs=1e-3)
    assert minutes["active_s"].sum() == legs["active_s"].sum() == pytest.approx(days["active_min"].sum() * 60)
    assert days["trips"].sum() == len(timeline_tables.trip_table(one)) == daily_totals.amount_table(one)["trips"].sum()
    assert days["stay_min"].sum() * 60 == pytest.approx(timeline_tables.stay_table(one)["duration_s"].sum())

    filling = days[["travel_min", "stay_min", "unsure_min", "gap_min"]].fillna(0)
    assert (filling >= 0).all(axis=None)
    assert filling.sum(axis=1).to_numpy() * 60 == pytest.approx((days["end"] - days["start"]).to_numpy())
    assert list(days["start"][1:]) == list(days["end"][:-1])
    columns = [f"{name}_s" for name in (*one.rules.travel_modes, "stay", "unsure", "gap")]
    assert (minutes[columns].sum(axis=1) == 60).all()


def test_a_commute_is_one_trip_by_the_mode_of_its_longest_distance():
    (trip,) = timeline_tables.trip_table(measured_timeline(MORNING, COMMUTE)).itertuples()
    assert (trip.main_mode, trip.modes, trip.legs, trip.duration_s) == ("bus", "walk > bus > walk", 3, 2100)
    assert trip.distance_m == pytest.approx(900 * 1.25 + 1200 * 10, rel=0.005)


def test_the_legs_of_one_mode_add_up_to_the_main_mode_unless_a_ranking_decides():
    parts = [("bike", 600), ("bus", 500), ("bike", 600)]  # 3 km, 5 km, 3 km
    assert list(timeline_tables.trip_table(measured_timeline(MORNING, parts))["main_mode"]) == ["bike"]
    assert list(
        timeline_tables.trip_table(measured_timeline(MORNING, parts, ranking=("train", "bus", "bike")))["main_mode"]
    ) == ["bus"]


@pytest.mark.parametrize("jitter_m", [0, 3])
@pytest.mark.parametrize(("wait_s", "halt_s"), [(45, 0), (80, 80), (240, 240)])
def test_only_halts_of_a_minute_or_more_are_taken_from_active_minutes(wait_s, halt_s, jitter_m):
    t = np.arange(0.0, 600 + wait_s + 1)
    east, north = np.random.default_rng(0).normal(0, jitter_m, (2, len(t)))
    east += np.interp(t, [0, 300, 300 + wait_s, 600 + wait_s], [0, 400, 400, 800])
    one = replace(
        measured_timeline(MORNING, [("walk", 600 + wait_s)]), path=build_path(trace_at(at(MORNING) + t, east, north))
    )
    (leg,) = timeline_tables.leg_table(one).itertuples()
    assert leg.halt_s == pytest.approx(halt_s, abs=8)
    assert leg.active_s + leg.halt_s == 600 + wait_s


def test_a_mode_that_is_switched_off_gives_no_active_minutes():
    modes = Modes(modes=(DEFAULT_MODES[0], Mode(name="bike", group="bike", colour="#000000", active=False)))
    days = daily_totals.day_table(measured_timeline(MORNING, [("walk", 600), ("bike", 1200)], modes=modes))
    assert (days["active_min"][0], days["bike_min"][0]) == (10, 20)


def test_a_day_at_home_is_zero_and_a_day_without_data_is_missing():
    days = daily_totals.day_table(
        measured_timeline(MORNING, [("stationary", 24 * HOUR), ("gap", 24 * HOUR), ("stationary", HOUR)])
    )
    assert list(days["status"]) == ["valid", "no data", "too few hours"]
    assert days.loc[0, ["walk_min", "active_min", "trips"]].tolist() == [0, 0, 0]
    assert days.loc[1:, ["walk_min", "walk_km", "active_min", "trips"]].isna().all(axis=None)


def test_a_logger_left_at_home_for_the_working_day_makes_the_day_missing():
    left = log_entry("not_carried", at("2025-03-03T08:00Z"), at("2025-03-03T17:00Z"))
    (day,) = daily_totals.day_table(measured_timeline(MORNING, [("stationary", 24 * HOUR)], [left])).itertuples()
    assert (day.status, day.valid, day.not_carried_min, day.stay_min) == ("not carried", False, 540, 900)
    assert np.isnan(day.active_min)


@pytest.mark.parametrize(("start", "minutes"), [("2025-03-29T03:00+01:00", 1380), ("2025-10-25T03:00+02:00", 1500)])
def test_a_day_on_which_the_clocks_change_has_its_true_length(start, minutes):
    one = measured_timeline(start, [("stationary", 30 * HOUR)], zone="Europe/Amsterdam", spacing_s=60)
    assert daily_totals.day_table(one).loc[0, ["day_min", "stay_min"]].tolist() == [minutes, minutes]


def test_a_night_ride_is_shared_between_two_days_and_its_trip_belongs_to_the_first():
    days = daily_totals.day_table(measured_timeline("2025-03-04T02:40+07:00", [("bus", 1800)], zone="Asia/Ho_Chi_Minh"))
    assert days[["date", "bus_min", "trips"]].to_numpy().tolist() == [["2025-03-03", 20, 1], ["2025-03-04", 10, 0]]


def test_a_person_needs_enough_valid_days_in_each_wave():
    first = at(MORNING)
    waves = [(first, first + 48 * HOUR, "a"), (first + 96 * HOUR, 2**32, "b")]
    parts = [("stationary", 48 * HOUR), ("gap", 48 * HOUR), ("stationary", 24 * HOUR)]
    days = daily_totals.day_table(measured_timeline(MORNING, parts, waves=waves, spacing_s=60, valid_days=2))
    assert days[["wave", "counted"]].to_numpy().tolist() == [["a", True], ["a", True], ["b", False]]


def test_a_label_beyond_the_trace_has_no_distance_rather_than_zero():
    later = log_entry("label", at("2025-03-05T08:00Z"), at("2025-03-05T08:30Z"), "bike")
    leg = timeline_tables.leg_table(measured_timeline(MORNING, COMMUTE, [later])).iloc[-1]
    assert np.isnan(leg["distance_m"])
    assert (leg["unobserved_s"], leg["active_s"]) == (1800, 1800)


def test_a_mode_named_like_a_column_does_not_replace_it():
    modes = Modes(modes=(DEFAULT_MODES[0], Mode(name="active", group="bike", colour="#000000")))
    days = daily_totals.day_table(measured_timeline(MORNING, [("walk", 600), ("active", 120)], modes=modes))
    assert days["mode_active_min"][0] == 2
    assert days["active_min"][0] == pytest.approx(10, abs=0.2)


def test_a_label_over_hours_of_a_sleeping_logger_does_not_make_them_active():
    whole = log_entry("label", at(MORNING), at(MORNING) + 1200 + 3 * HOUR, "walk")
    (leg,) = timeline_tables.leg_table(
        measured_timeline(MORNING, [("walk", 600), ("gap", 3 * HOUR), ("walk", 600)], [whole])
    ).itertuples()
    assert leg.active_s == pytest.approx(1200, abs=20)


def test_a_walk_that_was_added_within_a_gap_counts_in_full():
    added = log_entry("label", at(MORNING) + HOUR, at(MORNING) + 2 * HOUR, "walk")
    (leg,) = timeline_tables.leg_table(
        measured_timeline(MORNING, [("stationary", 600), ("gap", 3 * HOUR), ("indoor", 600)], [added])
    ).itertuples()
    assert (leg.active_s, np.isnan(leg.distance_m)) == (HOUR, True)


def test_indoor_time_is_a_stay_of_its_own_and_a_column_of_the_day():
    one = measured_timeline(MORNING, [("stationary", 5 * HOUR), ("indoor", HOUR), ("indoor", 600), ("stationary", 60)])
    stays = timeline_tables.stay_table(one)
    assert stays[["kind", "duration_s"]].to_numpy().tolist() == [
        ["stationary", 5 * HOUR],
        ["indoor", 4200],
        ["stationary", 60],
    ]
    assert daily_totals.day_table(one).loc[0, ["stay_min", "indoor_min"]].tolist() == [371, 70]


def test_stays_at_two_places_are_not_joined_when_the_ride_between_them_is_labelled_away():
    parts = [("stationary", HOUR), ("bus", 180), ("stationary", HOUR)]
    label = log_entry("label", at(MORNING), at(MORNING) + HOUR + 180, "stationary")
    stays = timeline_tables.stay_table(measured_timeline(MORNING, parts, [label]))
    assert list(stays["lon"] * 111_195) == pytest.approx([0, 1800], abs=5)
