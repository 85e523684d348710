import numpy as np
import pandas as pd
import pytest

from modedetect.api import table
from modedetect.study.importing.imports import store_fixes
from modedetect.study.modelling.detection import detect
from modedetect.study.reviewing.bulk import preview_action
from modedetect.study.timelines import read_timeline, read_true_labels
from modedetect.timeline.actions import Action
from tests.commuter import at
from tests.people import action, apply_actions
from tests.routine import HOME, WORK, degrees, square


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
