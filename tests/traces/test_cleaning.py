import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modedetect.traces.cleaning import clean, find_faults
from modedetect.traces.devices import NOT_FOLLOWED
from tests.journeys import LIMITS, T0, journey, trace_of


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


def test_a_device_that_was_not_followed_is_left_out():
    fixes = journey((20, 1.4)).assign(device=[0, NOT_FOLLOWED, 0, 0, 0])
    assert reasons(fixes) == {1: "second device"}


def test_of_two_fixes_of_one_time_the_more_accurate_is_kept():
    fixes = journey((20, 1.4)).assign(t=T0 + np.array([0, 5, 5, 15, 20]), accuracy=[5, 900, 5, 5, 5])
    assert reasons(fixes) == {1: "repeated time"}


def test_overlapping_copies_of_one_recording_give_that_recording():
    whole = journey((3000, 4), jitter_m=2)
    fixes = pd.concat([whole[:400], whole[250:]]).sort_values("t", ignore_index=True)
    pd.testing.assert_frame_equal(clean(fixes, LIMITS), clean(whole, LIMITS))
    assert set(reasons(fixes).values()) == {"repeated time"}


@given(
    st.lists(st.tuples(st.integers(0, 2000), st.floats(-90, 90), st.floats(-180, 180), st.integers(0, 2))),
    st.sampled_from([1, 30]),
    st.sampled_from([1, 1e-4]),
    st.data(),
)
def test_any_fixes_give_rising_times_and_finite_speeds(rows, stretch, shrink, data):
    fixes = pd.DataFrame(sorted(rows), columns=["t", "lat", "lon", "device"])
    accuracy = [data.draw(st.sampled_from([np.nan, 5, 300, 1500, 20_000])) for _ in rows]
    fixes = (fixes * [stretch, shrink, shrink, 1]).assign(logged_speed=0.0, accuracy=accuracy)
    trace = clean(fixes, LIMITS)
    assert (np.diff(trace["t"]) > 0).all()
    assert np.isfinite(trace["speed"]).all()
    assert (~trace["inferred"]).sum() == (find_faults(fixes, LIMITS) == "").sum()
