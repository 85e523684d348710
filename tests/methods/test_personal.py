import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modedetect.intervals import DAY_S, spans_from
from modedetect.methods.personal.learner import Learner, Lesson
from modedetect.methods.personal.queue_order import seconds_mended
from modedetect.modes import Modes
from modedetect.traces.geometry import METRES_PER_DEGREE, wrap_degrees

MODES = Modes()
HOME, WORK, SHOP, PARK = 0j, 6000j, -6000 + 0j, 6000 + 6000j
CAR = {"car": 0.55, "motorcycle": 0.3, "bus": 0.12, "bike": 0.01, "train": 0.01, "walk": 0.01}
WALK = {"walk": 0.9, "bike": 0.04, "bus": 0.03, "car": 0.03}


def leg(day, hour, origin, destination, chances=CAR, minutes=15):
    start = round(day * DAY_S + hour * 3600)
    return start, start + minutes * 60, origin, destination, chances


def person(*legs, lon=5.0):
    """Return the detections and the path of straight legs on the equator."""
    rows = [
        {"start": start, "end": end, "mode": max(chances, key=chances.get), "confidence": max(chances.values())}
        | {f"p_{name}": chances.get(name, 0.0) for name in MODES.names}
        for start, end, _, _, chances in legs
    ]
    t = np.concatenate([np.linspace(one[0], one[1], 30) for one in legs])
    points = np.array([np.linspace(one[2], one[3], 30) for one in legs])
    step_m, degrees = np.abs(np.diff(points, prepend=points[:, :1])).ravel(), points.ravel() / METRES_PER_DEGREE
    path = pd.DataFrame({"t": t, "lat": degrees.imag, "lon": wrap_degrees(lon + degrees.real), "step_m": step_m})
    return pd.DataFrame(rows).assign(seen=True, silence_start=np.nan, silence_end=np.nan), path


def learner(legs, labels, **place):
    """`labels` gives the mode of some legs, by their position."""
    table = pd.DataFrame([(*legs[i][:2], labels[i], i) for i in sorted(labels)], columns=["start", "end", "mode", "at"])
    return Learner(*person(*legs, **place), table, MODES)


WEEK = [one for day in range(5) for one in (leg(day, 8, HOME, WORK), leg(day, 17, WORK, HOME))]


@pytest.mark.parametrize("lon", [5, 180])
def test_one_label_names_the_same_route_on_other_days_there_and_back(lon):
    rows = learner(WEEK, {0: "bus"}, lon=lon).detections()[1:]
    assert set(zip(rows["mode"], rows["lesson"], rows["teacher"], strict=True)) == {("bus", Lesson.ROUTE, 8 * 3600)}


def test_each_route_keeps_its_own_mode_and_walks_stay_walks():
    shopping = [leg(day, 19, HOME, SHOP) for day in range(5)]
    walks = [leg(day, 21, HOME, 1000j, WALK) for day in range(5)]
    legs = sorted([*WEEK, *shopping, *walks], key=lambda one: one[0])
    assert list(learner(legs, {0: "bus", 2: "car"}).detections()["mode"][4:]) == ["bus", "bus", "car", "walk"] * 4


def test_one_route_at_two_speeds_has_two_modes():
    unsure = {"bike": 0.3, "bus": 0.3, "car": 0.4}
    legs = [leg(day, 8, HOME, WORK, unsure, minutes) for day, minutes in enumerate([10, 30, 31, 11])]
    assert list(learner(legs, {0: "bus", 1: "bike"}).detections()["mode"][2:]) == ["bike", "bus"]


def test_a_ride_from_where_the_car_was_left_is_likelier_by_car():
    either = {"car": 0.45, "bus": 0.55}
    first = leg(0, 8, HOME, WORK, either)
    here, elsewhere = (
        learner([first, leg(0, 17, origin, origin + 6000, either)], {0: "car"}).detections().iloc[1]
        for origin in (WORK, PARK)
    )
    assert here["p_bus"] < elsewhere["p_bus"] / 2
    assert (here["lesson"], elsewhere["lesson"]) == (Lesson.PARKED, Lesson.HABIT)


@pytest.mark.parametrize("label", ["walk", "stationary", "other"])
def test_a_label_that_is_impossible_or_no_mode_teaches_nothing(label):
    pd.testing.assert_frame_equal(learner(WEEK, {0: label}).detections(), person(*WEEK)[0])


def test_no_leg_gets_a_mode_that_is_ruled_out_or_too_slow_for_it():
    legs = [*WEEK[:4], leg(3, 8, HOME, WORK, minutes=5), leg(3, 17, WORK, HOME, {"car": 1.0})]
    assert list(learner(legs, dict.fromkeys(range(4), "bike")).detections()["p_bike"][4:]) == [0, 0]


def test_a_leg_that_changes_joins_its_neighbour_of_that_mode():
    legs = [WEEK[0], leg(1, 8, HOME, WORK), leg(1, 8.25, WORK, PARK, {"bus": 0.9, "car": 0.1})]
    rows = learner(legs, {0: "bus"}).detections()
    assert rows[["start", "end", "mode"]][1:].values.tolist() == [[legs[1][0], legs[2][1], "bus"]]


@given(st.dictionaries(st.integers(0, 9), st.sampled_from(MODES.names)), st.integers(0, 4))
def test_a_held_out_day_is_as_if_it_had_no_labels(labels, day):
    today = slice(2 * day, 2 * day + 2)
    chances = [f"p_{name}" for name in MODES.names]
    expected = learner(WEEK, {i: mode for i, mode in labels.items() if i // 2 != day}).detections()[today]
    rows = learner(WEEK, labels).detections(without=spans_from([(day * DAY_S, (day + 1) * DAY_S)]))
    assert list(rows["mode"][today]) == list(expected["mode"])
    np.testing.assert_allclose(rows[chances][today], expected[chances])
    np.testing.assert_allclose(rows[chances].sum(axis=1), 1)


def test_one_trip_of_a_repeated_route_comes_before_a_more_doubtful_single_trip():
    wrong_s = np.array([100.0] * 10 + [150])
    mended = seconds_mended(*person(*WEEK, leg(6, 8, SHOP, SHOP - 6000)), wrong_s)
    assert mended.argmax() == 0
    assert mended[-2:] == pytest.approx([100, 150])
