import numpy as np
import pandas as pd
import pytest

from modedetect.errors import Refusal
from modedetect.study.reviewing.bulk import preview_area, preview_route
from modedetect.study.timelines import read_timeline, read_true_labels
from modedetect.timeline.same_route import transfer_labels
from tests.commuter import at
from tests.people import action, apply_actions
from tests.routine import WORK, degrees, square

MORNING = [("08:00", "08:10", "walk"), ("08:10", "08:20", "bus"), ("08:20", "08:35", "bike")]


def test_an_area_holds_the_stays_inside_it_on_every_day_but_not_a_persons_label(routine):
    apply_actions(routine, "P1", action("label", at("09:00", 2), at("10:00", 2), mode="stationary"))
    preview = preview_area(routine, "P1", square(WORK))
    at_work_s = at("17:00") - at("08:35")
    assert {day["date"]: day["seconds"] for day in preview["days"]} == pytest.approx(
        {"2025-06-02": at_work_s - 3600, "2025-06-03": at_work_s, "2025-06-04": at_work_s}, abs=100
    )
    assert preview["checked_s"] == 3600

    apply_actions(routine, "P1", action("area", spans=preview["spans"]))
    assert set(read_timeline(routine, "P1").query("mode == 'indoor'")["source"]) == {"bulk"}
    assert list(read_true_labels(routine, "P1")["mode"]) == ["stationary"]
    assert preview_area(routine, "P1", square(WORK))["spans"] == []
    assert "indoor" not in set(read_timeline(routine, "P2")["mode"])


def test_walking_through_a_hall_is_indoor_and_driving_past_one_is_not(routine):
    spans = preview_area(routine, "P1", square((400, 0), 85))["spans"]
    assert [span["end"] - span["start"] for span in spans] == pytest.approx([170 / 800 * 600] * 6, abs=10)
    assert preview_area(routine, "P1", square((800, 4000), 80))["spans"] == []


def test_trips_on_the_same_route_get_the_same_legs_there_and_back(routine):
    apply_actions(
        routine, "P1", *(action("label", at(start, 2), at(end, 2), mode=mode) for start, end, mode in MORNING)
    )
    apply_actions(routine, "P1", action("label", at("17:10", 4), at("17:25", 4), mode="car"))
    trips = preview_route(routine, "P1", at("08:15", 2))

    starts = [at("17:00", 2), at("08:00", 3), at("17:00", 3), at("08:00", 4)]
    assert [trip["start"] for trip in trips] == pytest.approx(starts, abs=30)
    back, there = trips[0]["spans"], trips[1]["spans"]
    assert [span["mode"] for span in there] == ["walk", "bus", "bike"] == [span["mode"] for span in reversed(back)]
    assert [span["start"] for span in there[1:]] == pytest.approx([at("08:10"), at("08:20")], abs=30)
    assert [span["start"] for span in back[1:]] == pytest.approx([at("17:15", 2), at("17:25", 2)], abs=30)


def test_a_trip_must_be_reviewed_before_it_is_passed_on(routine):
    with pytest.raises(Refusal, match="Confirm or correct each leg"):
        preview_route(routine, "P1", at("08:15", 2))


@pytest.mark.parametrize(("detour_m", "seconds", "same"), [(30, 600, True), (600, 600, False), (0, 1800, False)])
def test_another_way_or_pace_between_the_same_places_is_another_route(detour_m, seconds, same):
    share = np.linspace(0, 1, 121)
    lat, lon = degrees(np.append(0 * share, detour_m * np.sin(share * np.pi)), np.tile(share * 3000, 2))
    path = pd.DataFrame({"t": np.append(share * 600, 9000 + share * seconds), "lat": lat, "lon": lon, "step_m": 25})
    rows = pd.DataFrame({"start": [0], "end": [601], "mode": ["bike"]})
    assert (transfer_labels(rows, path, 9000, 9001 + seconds) is not None) == same
