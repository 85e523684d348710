"""Phones' faults, from fixes to detections. The true course of each journey is known."""

import numpy as np
import pandas as pd
import pytest

from modedetect.methods import context, rules
from modedetect.methods.unseen import infer_silences
from modedetect.modes import NOT_TRAVEL
from modedetect.traces.cleaning import clean
from modedetect.traces.path import build_path
from tests.journeys import LIMITS, METRES_A_DEGREE, T0, journey, method_inputs_with, stops_at

HOUR = 3600
REST, WALK, RIDE = (HOUR, 0), (600, 1.4), (900, 25)


def detected(fixes, *stops, never=(), edges=(), method=context):
    inputs, trace = method_inputs_with(*stops, never=never), clean(fixes.reset_index(drop=True), LIMITS)
    model, path = method.untrained(inputs), build_path(trace)
    rows = infer_silences(method.detect(model, trace, inputs), path, model, inputs, np.array(edges, np.int64))
    assert rows["start"].tolist()[1:] == rows["end"].tolist()[:-1]
    odometer = (np.interp(rows[edge], path["t"], path["step_m"].cumsum()) for edge in ("end", "start"))
    return rows.assign(km=np.subtract(*odometer) / 1000, minutes=(rows["end"] - rows["start"]) / 60)


def legs_of(rows):
    return rows[~rows["mode"].isin(NOT_TRAVEL)]


def kinds(rows):
    """Return what follows what, with neighbouring legs as one `travel`."""
    kind = rows["mode"].where(rows["mode"].isin(NOT_TRAVEL), np.where(rows["seen"], "travel", "unseen"))
    return kind[kind != kind.shift()].tolist()


def at_masts(fixes, since, until, accuracy, apart_m=2000, seed=0):
    """Give the fixes between two seconds the position of a mast nearby."""
    fixes, chosen = fixes.copy(), fixes["t"].between(T0 + since, T0 + until)
    metres = fixes.loc[chosen, ["lat", "lon"]] * METRES_A_DEGREE + 700
    metres += np.random.default_rng(seed).normal(0, 500, metres.shape)
    fixes.loc[chosen, ["lat", "lon"]] = ((metres / apart_m).round() * apart_m - 700) / METRES_A_DEGREE
    fixes.loc[chosen, "accuracy"] = accuracy
    return fixes


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("spacing_s", "accuracy"), [(10, 1400), (10, np.nan), (30, 900), (120, 1400)])
def test_masts_that_move_are_a_ride(spacing_s, accuracy, seed):
    fixes = journey(REST, RIDE, REST, spacing_s=spacing_s, jitter_m=3)
    rows = detected(at_masts(fixes, HOUR, HOUR + 900, accuracy, seed=seed))
    assert kinds(rows.assign(seen=True)) == ["stationary", "travel", "stationary"]
    assert legs_of(rows)["km"].sum() == pytest.approx(22.5, rel=0.15)
    assert legs_of(rows)["minutes"].sum() == pytest.approx(15, abs=5)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("spacing_s", "accuracy"), [(10, np.nan), (60, 1400), (60, 800), (600, 1400)])
@pytest.mark.parametrize("between", [(HOUR, 4 * HOUR), (HOUR, 5 * HOUR), (0, 5 * HOUR)])
def test_masts_that_hop_round_one_place_are_a_stay(between, spacing_s, accuracy, seed):
    fixes = journey((5 * HOUR, 0), spacing_s=spacing_s, jitter_m=3)
    assert kinds(detected(at_masts(fixes, *between, accuracy, seed=seed))) == ["stationary"]


def test_a_stay_between_two_rides_is_found_from_masts_alone():
    fixes = at_masts(journey(RIDE, (2 * HOUR, 0), (900, -25), spacing_s=20), 0, 3 * HOUR, 1400)
    assert kinds(detected(fixes)) == ["travel", "stationary", "travel"]


@pytest.mark.parametrize("spacing_s", [5, 60, 120])
@pytest.mark.parametrize("speed", [0, 1.4])
def test_unmarked_strays_add_no_distance(spacing_s, speed):
    fixes = journey((2 * HOUR, speed), spacing_s=spacing_s, jitter_m=2)
    fixes.loc[(fixes.index % 12 == 5) | (fixes.index % 24 == 6), "lat"] = 1200 / METRES_A_DEGREE
    assert legs_of(detected(fixes))["km"].sum() == pytest.approx(7.2 * speed, rel=0.05)


@pytest.mark.parametrize("off_m", [400, 8000])
def test_a_phone_that_wakes_in_the_wrong_place_made_no_trip(off_m):
    fixes = journey(REST, (2 * HOUR, 0, "silent"), REST, spacing_s=10)
    fixes.loc[fixes["t"] == T0 + 3 * HOUR, "lat"] = off_m / METRES_A_DEGREE
    assert kinds(detected(fixes)) == ["stationary"]


def test_a_position_that_lags_and_then_jumps_gives_a_possible_speed():
    rows = detected(journey(REST, (5, 700), REST, jitter_m=1))
    (leg,) = legs_of(rows).itertuples()
    assert leg.minutes > 5


@pytest.mark.parametrize("spacing_s", [300, 420, 600, 900])
def test_a_sparse_trace_gives_its_trips(spacing_s):
    parts = (2.1 * HOUR, 0), (2100, 1.3), (4 * HOUR, 0), (2100, -1.3), (2 * HOUR, 0)
    rows = detected(journey(*parts, spacing_s=spacing_s, jitter_m=5))
    assert kinds(rows) == ["stationary", "travel", "stationary", "travel", "stationary"]
    assert set(legs_of(rows)["mode"]) == {"walk"}
    assert legs_of(rows)["km"].sum() == pytest.approx(5.46, rel=0.08)


def test_a_duty_cycled_trace_gives_the_ride_without_the_time_around_it():
    fixes = journey((HOUR + 400, 0), (1000, 12), REST, spacing_s=10, jitter_m=3)
    rows = detected(fixes[(fixes["t"] - T0) % 600 < 60])
    assert kinds(rows) == ["stationary", "travel", "stationary"]
    assert legs_of(rows)["minutes"].sum() == pytest.approx(1000 / 60, abs=4)


def test_a_phone_that_logs_only_on_the_move_keeps_its_stays():
    wakes = (60, 4.5, "silent")
    parts = (360, 0), (8 * HOUR, 0, "silent"), wakes, (900, 4.5), (360, 0), (12 * HOUR, 0, "silent"), wakes, (900, 4.5)
    fixes = journey(*parts, spacing_s=15)
    rows = detected(fixes[~(fixes["t"] - T0).isin([360 + 8 * HOUR, 1680 + 20 * HOUR])])
    assert kinds(rows) == ["stationary", "travel", "stationary", "travel"]
    assert legs_of(rows)["km"].sum() == pytest.approx(2 * 4.32, rel=0.02)


def test_a_tunnel_is_part_of_its_leg():
    (leg,) = detected(journey(RIDE, (420, 25, "silent"), RIDE, jitter_m=2)).itertuples()
    assert (leg.seen, leg.km) == (True, pytest.approx(55.5, rel=0.01))


def test_a_silence_between_stations_is_an_unseen_ride_by_rail():
    rows = detected(journey(WALK, (600, 10, "silent"), WALK, jitter_m=1), stops_at(840, 6840, kind="subway"))
    assert rows[["mode", "seen", "time_known"]].to_numpy().tolist() == [
        ["walk", True, True],
        ["train", False, True],
        ["walk", True, True],
    ]
    assert (rows["end"] - T0).tolist() == [600, 1200, 1800]
    assert "from 840 m to 6840 m" in rows["reason"][1]


def test_an_unseen_trip_is_never_by_a_mode_that_the_person_or_the_method_lacks():
    fixes, stations = journey(WALK, (600, 10, "silent"), WALK), stops_at(840, 6840, kind="subway")
    assert detected(fixes, stations, never=["train"])["mode"][1] in ("car", "bus")
    assert detected(fixes, stations, method=rules)["mode"][1] in ("car", "bus")


def test_a_trip_in_a_long_silence_takes_a_usual_time_and_the_rest_is_a_gap():
    rows = detected(journey(REST, (6 * HOUR, 20_000 / (6 * HOUR), "silent"), REST))
    assert kinds(rows) == ["stationary", "gap", "unseen", "gap", "stationary"]
    (trip,) = legs_of(rows).itertuples()
    assert 15 < trip.minutes < 60
    assert not trip.time_known
    assert trip.confidence < 0.7


def test_a_silence_too_short_for_any_ground_mode_is_a_flight():
    assert legs_of(detected(journey(REST, (3 * HOUR, 150, "silent"), REST)))["mode"].tolist() == ["other"]


@pytest.mark.parametrize("speed", [0, 1])
def test_nothing_is_inferred_across_a_day_a_change_of_device_or_a_deployments_edge(speed):
    fixes, expected = journey(REST, (3 * HOUR, speed, "silent"), REST), ["stationary", "gap", "stationary"]
    assert kinds(detected(fixes)) != expected
    assert kinds(detected(fixes, edges=[T0 + 2 * HOUR])) == expected
    assert kinds(detected(fixes.assign(device=(fixes["t"] > T0 + 2 * HOUR).astype(int)))) == expected
    assert kinds(detected(journey(REST, (25 * HOUR, speed, "silent"), REST))) == expected


def test_three_fixes_are_no_day_at_home_unless_the_device_resumes_on_moving():
    three = journey((14 * HOUR, 0), spacing_s=7 * HOUR, start=T0 + 30 * HOUR)
    assert kinds(detected(three)) == ["gap"]
    sleep = (5 * HOUR, 0, "silent")
    earlier = journey(WALK, sleep, (600, -1.4), sleep, WALK, sleep, (600, -1.4))
    rows = detected(pd.concat([earlier, three]))
    assert set(rows.loc[rows["end"] > T0 + 30 * HOUR, "mode"]) == {"stationary"}


def test_an_old_position_given_on_waking_leaves_the_trip_to_the_silence():
    rows = detected(journey(REST, (900, 0, "silent"), (30, 0), (5, 600), REST, jitter_m=1))
    assert kinds(rows) == ["stationary", "unseen", "stationary"]


def test_a_position_that_shifts_indoors_is_no_trip():
    assert kinds(detected(journey(REST, (20, 7), REST, jitter_m=1))) == ["stationary"]


def test_a_phone_that_dozes_through_the_night_is_at_home():
    assert kinds(detected(journey(*[(30, 0), (2 * HOUR, 0, "silent")] * 4, (30, 0)))) == ["stationary"]


@pytest.mark.parametrize("seed", range(3))
def test_unmarked_masts_that_a_phone_gives_now_and_then_indoors_are_no_trips(seed):
    fixes = at_masts(journey(WALK, (9 * HOUR, 0), WALK, spacing_s=30, jitter_m=3), 1500, 9 * HOUR, np.nan, seed=seed)
    indoors = fixes["t"].between(T0 + 1500, T0 + 9 * HOUR)
    assert kinds(detected(fixes[~indoors | (fixes.index % 40 == 0)])) == ["travel", "stationary", "travel"]


def test_a_position_that_freezes_at_each_stay_and_jumps_between_them_keeps_the_stays():
    rows = detected(journey((8 * HOUR, 0), (60, 300), (8 * HOUR, 0), (60, -300), (8 * HOUR, 0), spacing_s=60))
    assert kinds(rows) == ["stationary", "unseen", "stationary", "unseen", "stationary"]
