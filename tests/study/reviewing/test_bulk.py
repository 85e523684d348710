import numpy as np
import pandas as pd
import pytest

from modedetect.api import table
from modedetect.errors import Refusal
from modedetect.study.detection import detect
from modedetect.study.importing.imports import store_fixes
from modedetect.study.reviewing.bulk import preview_action, preview_route
from modedetect.study.timelines import read_timeline, read_true_labels
from modedetect.timeline.actions import Action
from modedetect.timeline.same_route import transfer_labels
from tests.commuter import at
from tests.people import action, apply_actions
from tests.routine import HOME, WORK, degrees, square

MORNING = [("08:00", "08:10", "walk"), ("08:10", "08:20", "bus"), ("08:20", "08:35", "bike")]


def area(corners, id="a"):
    return action("area", area={"id": id, "corners": corners})


def indoor(study, participant="P1"):
    rows = read_timeline(study, participant).query("mode == 'indoor'")
    return list(zip(rows["start"], rows["end"], strict=True))


def changes(study, step, column):
    return {day["date"]: day[column] for day in preview_action(study, "P1", Action(**step))["days"]}


def test_an_area_holds_the_stays_inside_it_on_every_day_but_not_a_persons_label(routine):
    apply_actions(routine, "P1", action("label", at("09:00", 2), at("10:00", 2), mode="stationary"))
    work, at_work_s = area(square(WORK)), at("17:00") - at("08:35")
    assert changes(routine, work, "indoor_s") == pytest.approx(
        {"2025-06-02": at_work_s - 3600, "2025-06-03": at_work_s, "2025-06-04": at_work_s}, abs=100
    )
    assert preview_action(routine, "P1", Action(**work))["checked_s"] == 3600
    assert indoor(routine) == []

    apply_actions(routine, "P1", work)
    assert list(table(routine, "labels").query("mode == 'indoor'")["source"]) == ["bulk"] * 4
    assert list(read_true_labels(routine, "P1")["mode"]) == ["stationary"]
    assert changes(routine, area(square(WORK), "the same again"), "indoor_s") == {}
    assert len(changes(routine, action("undo", target=work["id"]), "outdoor_s")) == 3
    assert indoor(routine, "P2") == []


def test_an_area_holds_for_later_days_and_can_be_moved_removed_and_brought_back(routine):
    apply_actions(routine, "P1", area(square(WORK)))
    t, (lat, lon) = np.arange(at("09:00", 10), at("12:00", 10), 10.0), degrees(*WORK)
    store_fixes(
        routine, "P1", "later", pd.DataFrame({"t": t, "lat": lat, "lon": lon, "logged_speed": np.nan, "accuracy": 7.0})
    )
    detect(routine, "rules")
    at_work = indoor(routine)
    assert len(at_work) == 4
    assert at_work[-1] == pytest.approx((t[0], t[-1]), abs=10)

    apply_actions(routine, "P1", moved := area(square(HOME)))
    at_home = indoor(routine)
    assert at_home[0] == pytest.approx((at("07:00", 2), at("08:00", 2)), abs=60)
    assert not set(at_home) & set(at_work)
    apply_actions(routine, "P1", removed := area([]))
    assert indoor(routine) == []
    apply_actions(routine, "P1", action("undo", target=removed["id"]), action("undo", target=moved["id"]))
    assert indoor(routine) == at_work


def test_walking_through_a_hall_is_indoor_and_driving_past_one_is_not(routine):
    apply_actions(routine, "P1", area(square((400, 0), 85)), area(square((800, 4000), 80), "roadside"))
    assert [end - start for start, end in indoor(routine)] == pytest.approx([170 / 800 * 600] * 6, abs=10)


@pytest.mark.parametrize("metres", [12, 30, 60, 390, 785])
def test_an_area_leaves_no_slivers(routine, metres):
    apply_actions(routine, "P1", area(square(WORK, metres)), area(square((WORK[0] - metres, WORK[1]), 10), "porch"))
    rows = read_timeline(routine, "P1")
    assert len(indoor(routine)) == 3
    assert (rows["end"] - rows["start"]).min() > 30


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
