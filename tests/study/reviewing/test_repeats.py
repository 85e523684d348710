import numpy as np
import pandas as pd
import pytest

from modedetect.study.reviewing.repeats import count_repeats, preview_repeats
from modedetect.study.timelines import read_timeline
from modedetect.timeline.trips.same_route import transfer_labels
from tests.commuter import at
from tests.people import action, apply_actions
from tests.routine import degrees

MORNING = [("08:00", "08:10", "walk"), ("08:10", "08:20", "bus"), ("08:20", "08:35", "bike")]
SHOWN = pd.DataFrame([(at(a, 2), at(b, 2), mode) for a, b, mode in MORNING], columns=["start", "end", "mode"])


def test_trips_on_the_same_route_get_the_same_legs_there_and_back(routine):
    apply_actions(routine, "P1", action("label", at("17:10", 4), at("17:25", 4), mode="car"))
    trips = preview_repeats(routine, "P1", SHOWN)["trips"]

    starts = [at("17:00", 2), at("08:00", 3), at("17:00", 3), at("08:00", 4)]
    assert [trip["start"] for trip in trips] == pytest.approx(starts, abs=30)
    back, there = trips[0]["spans"], trips[1]["spans"]
    assert [span["mode"] for span in there] == ["walk", "bus", "bike"] == [span["mode"] for span in reversed(back)]
    assert [span["start"] for span in there[1:]] == pytest.approx([at("08:10"), at("08:20")], abs=30)
    assert [span["start"] for span in back[1:]] == pytest.approx([at("17:15", 2), at("17:25", 2)], abs=30)


def test_a_repeat_that_has_the_same_legs_keeps_its_own_edges(routine):
    rows = read_timeline(routine, "P1")[["start", "end", "mode"]]
    monday, tuesday = (rows[rows["start"].between(at("07:55", day), at("08:30", day))] for day in (2, 3))
    shifted = monday.assign(start=monday["start"] + [0, 60, 0], end=monday["end"] + [60, 0, 0])
    assert preview_repeats(routine, "P1", shifted)["trips"][1]["spans"] == tuesday.to_dict("records")


def test_repeats_are_offered_once_the_whole_trip_is_checked(routine):
    for start, end, mode in SHOWN.to_numpy():
        assert count_repeats(routine, "P1", at("08:15", 2)) == 0
        apply_actions(routine, "P1", action("label", start - 30, end + 30, mode=mode))
    assert count_repeats(routine, "P1", at("08:15", 2)) == 5


@pytest.mark.parametrize(("detour_m", "seconds", "same"), [(30, 600, True), (600, 600, False), (0, 1800, False)])
def test_another_way_or_pace_between_the_same_places_is_another_route(detour_m, seconds, same):
    share = np.linspace(0, 1, 121)
    lat, lon = degrees(np.append(0 * share, detour_m * np.sin(share * np.pi)), np.tile(share * 3000, 2))
    path = pd.DataFrame({"t": np.append(share * 600, 9000 + share * seconds), "lat": lat, "lon": lon, "step_m": 25})
    rows = pd.DataFrame({"start": [0], "end": [601], "mode": ["bike"]})
    assert (transfer_labels(rows, path, 9000, 9001 + seconds) is not None) == same
