import datetime as dt

import pytest
from pydantic_core import to_json

from modedetect.errors import Forbidden, Refusal
from modedetect.study.people.links import assign
from modedetect.study.reviewing.day_view import day_trace, day_view
from modedetect.study.reviewing.leg_predictions import leg_details
from modedetect.study.timelines import read_true_labels
from modedetect.timeline.blind import UNLABELLED
from tests.commuter import at
from tests.people import action, apply_actions, study_as


def june(study, day, **options):
    return day_view(study, "P1", dt.date(2025, 6, day), **options)


def modes(day):
    return [row["mode"] for row in day["rows"]]


def test_a_leg_across_the_start_of_a_day_is_one_leg_on_both_days_and_a_stay_is_cut(routine):
    night, morning = june(routine, 4)["rows"], june(routine, 5)["rows"]
    assert night[-1] == pytest.approx(morning[0], nan_ok=True)
    assert [morning[0]["start"], morning[0]["end"]] == pytest.approx([at("02:45", 5), at("03:15", 5)], abs=30)
    assert (night[0]["start"], morning[-1]["end"]) == (at("03:00", 4), at("03:00", 6))


def test_a_day_has_its_own_history_and_each_author_their_own_undo(routine):
    assign(routine, "Lan", ["P1"])
    lan = study_as(routine, "reviewer", "Lan")
    first, second = (action("label", at("08:10"), at("08:25"), mode=mode) for mode in ("bus", "car"))
    apply_actions(routine, "P1", action("label", at("08:10", 2), at("08:25", 2), mode="bus"), first, second)
    apply_actions(routine, "P1", action("undo", target=second["id"]))
    apply_actions(lan, "P1", note := action("note", at("08:10"), at("08:25"), text="Line 7"))

    day = june(routine, 3)
    assert [(edit["id"], edit["undone"]) for edit in day["edits"][1:]] == [
        (first["id"], False),
        (second["id"], True),
        (note["id"], False),
    ]
    assert (day["undo"], day["redo"]) == ([first["id"]], [second["id"]])
    assert june(lan, 3)["undo"] == [note["id"]]
    assert (day["edits"][-1]["marks"][0]["value"], day["edits"][-1]["author"]) == ("Line 7", "Lan")
    assert "bus" in modes(day)


def test_a_blind_rater_gets_no_detected_mode_and_nobody_elses_words(routine):
    assign(routine, "Lan", ["P1"])
    lan = study_as(routine, "reviewer", "Lan")
    ride = at("08:10"), at("08:25")
    apply_actions(routine, "P1", action("label", *ride, mode="bus"), action("note", *ride, text="a secret"))
    apply_actions(routine, "P1", action("label", *ride, mode="train", blind=True))

    day = june(lan, 3, blind=True)
    assert modes(day) == ["stationary", UNLABELLED, "stationary", UNLABELLED, "stationary"]
    del day["modes"]  # The study's list, which is the same on every day.
    sent = to_json([day, leg_details(lan, "P1", *ride, blind=True)], inf_nan_mode="null").decode()
    assert [word for word in ("walk", "motorcycle", "bus", "train", "secret", "owner") if word in sent] == []

    apply_actions(lan, "P1", action("label", *ride, mode="bike", blind=True))
    assert modes(june(lan, 3, blind=True))[1:4] == [UNLABELLED, "bike", UNLABELLED]
    assert "bike" not in modes(june(lan, 3))
    assert list(read_true_labels(routine, "P1")["mode"]) == ["bus"]


def test_the_trace_has_every_fix_and_measures_the_way(routine):
    fixes = day_trace(routine, "P1", at("08:10"), at("08:25"))["fixes"]
    assert fixes["t"] == list(range(at("08:10") - 10, at("08:25") + 1, 10))
    assert fixes["metres"][-1] - fixes["metres"][1] == pytest.approx(9000, rel=0.01)
    assert day_trace(routine, "P1", at("08:00", 20), at("09:00", 20))["fixes"]["t"] == []
    with pytest.raises(Refusal, match="at most 6 days"):
        day_trace(routine, "P1", 0, at("08:00"))


def test_a_legs_details_give_its_speed_and_the_step_of_the_rules(routine):
    details = leg_details(routine, "P1", at("08:11"), at("08:24"))
    assert details["speeds"]["median"] == pytest.approx(10, rel=0.01)
    rules = details["opinions"][0]
    assert (rules["method"], rules["in_use"], rules["mode"]) == ("rules", True, "motorcycle")
    assert rules["reason"].startswith("Step 5")
    assert "median 36.0 km/h" in rules["reason"]


def test_a_reviewer_sees_only_those_assigned_and_a_participant_nothing(routine):
    assign(routine, "Lan", ["P2"])
    for visitor in (study_as(routine, "reviewer", "Lan"), study_as(routine, "participant", "P1")):
        with pytest.raises(Forbidden):
            june(visitor, 3)
        for read in (day_trace, leg_details):
            with pytest.raises(Forbidden):
                read(visitor, "P1", at("08:00"), at("09:00"))
