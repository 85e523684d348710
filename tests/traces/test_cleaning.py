import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modedetect.traces.cleaning import clean, find_faults
from tests.journeys import LIMITS, METRES_A_DEGREE, T0, journey, trace_of


def merged(*recordings):
    tables = [fixes.assign(recording=number) for number, fixes in enumerate(recordings)]
    return pd.concat(tables).sort_values("t", kind="stable", ignore_index=True)


def reasons(fixes):
    found = find_faults(fixes, LIMITS)
    return found[found != ""].to_dict()


@pytest.mark.parametrize("spacing_s", [0.2, 1, 5, 60])
@pytest.mark.parametrize("origin", [(0, 0), (70, 179.99)])
def test_speed_comes_from_positions_where_none_is_logged(spacing_s, origin):
    trace = trace_of((600, 7), spacing_s=spacing_s, origin=origin)
    assert trace["speed"].to_numpy() == pytest.approx(7, abs=0.02)
    assert not trace["logged"].any()


def test_no_speed_is_measured_across_a_gap():
    assert trace_of((100, 1), (1000, 30, "silent"), (100, 1))["speed"].max() == pytest.approx(1, abs=0.01)


def test_a_logged_zero_is_believed_only_while_the_position_stands_still():
    trace = clean(journey((120, 10), (120, 0), (120, 10), spacing_s=1, jitter_m=1).assign(logged_speed=0.0), LIMITS)
    assert trace["speed"][10:110].mean() == pytest.approx(10, abs=0.5)
    assert not trace["logged"][10:110].any()
    assert (trace["speed"][125:235] == 0).all()


def test_a_logged_speed_is_preferred_unless_it_is_a_code_for_unknown():
    fixes = journey((20, 10)).assign(logged_speed=[9, 9, -1, 9, 9])
    assert clean(fixes, LIMITS)["speed"].tolist() == pytest.approx([9, 9, 10, 9, 9], abs=0.01)


def test_each_fault_is_named_and_the_fixes_are_left_alone():
    fixes = journey((300, 1.4))
    fixes.loc[10, "accuracy"] = 101
    fixes.loc[20, "t"] = fixes.loc[19, "t"]
    fixes.loc[[30, 40, 41, 42], "lat"] += 0.05
    before = fixes.copy()
    jumps = dict.fromkeys([30, 40, 41, 42], "impossible jump")
    assert reasons(fixes) == {10: "poor accuracy", 20: "repeated time", **jumps}
    assert len(clean(fixes, LIMITS)) == 61 - 6
    pd.testing.assert_frame_equal(fixes, before)


@pytest.mark.parametrize("rows", [[0], [0, 1], [60], [30, 32], [0, 30, 60]])
def test_far_off_fixes_are_left_out_wherever_they_stand(rows):
    fixes = journey((300, 1.4), origin=(52, 5))
    fixes.loc[rows, ["lat", "lon"]] = 0
    assert list(reasons(fixes)) == rows


def test_a_plane_and_a_turn_between_sparse_fixes_are_no_jumps():
    assert reasons(journey((60, 0), (1200, 240), (60, 0))) == {}
    assert reasons(journey((300, 15), (300, -15), spacing_s=60)) == {}


def test_two_devices_carried_at_once_do_not_zigzag():
    one, other = journey((3000, 1.4), spacing_s=2), journey((3000, 1.4), spacing_s=4, start=T0 + 1)
    other["lat"] += 25 / METRES_A_DEGREE
    fixes = merged(one, other)
    assert clean(fixes, LIMITS)["speed"].max() < 1.5
    assert set(reasons(fixes).values()) == {"second device"}


def test_a_second_device_fills_the_silence_of_the_first():
    trace = clean(merged(journey((200, 5), (200, 5, "silent"), (200, 5), spacing_s=1), journey((600, 5))), LIMITS)
    assert np.diff(trace["t"]).max() <= 25


def test_overlapping_copies_of_one_recording_give_that_recording():
    whole = journey((3000, 4), jitter_m=2)
    fixes = merged(whole[:400], whole[250:])
    pd.testing.assert_frame_equal(clean(fixes, LIMITS), clean(whole, LIMITS))
    assert set(reasons(fixes).values()) == {"repeated time"}


@given(st.lists(st.tuples(st.integers(0, 2000), st.floats(-90, 90), st.floats(-180, 180), st.integers(0, 2))))
def test_any_fixes_give_rising_times_and_finite_speeds(rows):
    fixes = pd.DataFrame(sorted(rows), columns=["t", "lat", "lon", "recording"])
    fixes = fixes.assign(logged_speed=0.0, accuracy=np.nan)
    trace = clean(fixes, LIMITS)
    assert (np.diff(trace["t"]) > 0).all()
    assert np.isfinite(trace["speed"]).all()
    assert len(trace) == (find_faults(fixes, LIMITS) == "").sum()
