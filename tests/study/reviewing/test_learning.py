import datetime as dt

import numpy as np
import pandas as pd
import pytest

from modedetect.api import table
from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.intervals import clip_to_windows, containing_span, spans_of
from modedetect.modes import DEFAULT_MODES, NOT_TRAVEL, Mode, Modes
from modedetect.study.edits import save_edits
from modedetect.study.importing.imports import store_fixes
from modedetect.study.importing.stops import store_stops
from modedetect.study.labels.imported import imported_edits
from modedetect.study.modelling.detection import detect
from modedetect.study.people.my_trips import my_day
from modedetect.study.reporting.error_correction import cached_held_out_amounts, detect_held_out
from modedetect.study.reviewing.day_view import day_view
from modedetect.study.reviewing.leg_predictions import leg_details
from modedetect.study.reviewing.legs_to_review import review_outlook
from modedetect.study.reviewing.lessons import legs_changed_by
from modedetect.study.scoring.later_days import score_later_days
from modedetect.study.settings import change_settings
from modedetect.study.timelines import read_detections, read_model_detections, read_timeline
from tests.commuter import at
from tests.people import action, apply_actions, study_as

RIDES = [at(clock, day) for day in (2, 3, 4) for clock in ("08:17", "17:17")]


@pytest.fixture
def commuters(routine):
    detect(routine, "context")
    return routine


def rides(study, participant="P1"):
    rows = read_timeline(study, participant)
    return rows.iloc[containing_span(spans_of(rows), np.array(RIDES))]


def correction(study, kind="label", **fields):
    """An action that gives the first ride another mode than it has."""
    ride = rides(study).iloc[0]
    return action(kind, ride["start"], ride["end"], mode="car" if ride["mode"] == "bus" else "bus", **fields)


def test_the_models_chances_are_said_to_be_from_before_labels_once_labels_change_them(commuters):
    def reasons(legs):
        return [leg_details(commuters, "P1", leg.start, leg.end)["opinions"][0]["reason"] for leg in legs.itertuples()]

    before = read_detections(commuters, "P1")
    assert reasons(rides(commuters)[:1])[0].startswith("Chances")
    apply_actions(commuters, "P1", correction(commuters))
    both = read_detections(commuters, "P1").merge(before, on=["start", "end"])
    nudged = both[((both["confidence_x"] - both["confidence_y"]).abs() > 0) & (both["lesson"] == 0)]
    assert reasons(nudged[:1])[0].startswith("Before labels: “")


def test_a_correction_reaches_every_page_and_export_until_it_is_undone(commuters):
    before, label = rides(commuters), correction(commuters)
    mode, tuesday = label["spans"][0]["mode"], before.iloc[2]
    unlabelled, earlier = table(commuters, "legs"), dt.datetime.now(dt.UTC)
    apply_actions(commuters, "P1", label)

    assert rides(commuters)[["mode", "source"]][1:].values.tolist() == [[mode, "detected"]] * 5
    assert list(rides(commuters, "P2")["mode"]) == list(before["mode"])
    exported = table(commuters, "legs").query("participant == 'P1' and mode == @mode")
    assert (exported["source"] == "detected").sum() >= 5
    shared = table(commuters, "legs", share=True)
    assert ((shared["mode"] == mode) & (shared["source"] == "detected")).sum() >= 5
    assert not {"lesson", "teacher", "reason"} & {*exported, *shared}
    assert not shared.astype(str).map(lambda text: "trip of" in str(text)).any(axis=None)
    pd.testing.assert_frame_equal(table(commuters, "legs", as_of=earlier), unlabelled)
    asked = my_day(study_as(commuters, "participant", "P1"), "2025-06-03")
    for rows in day_view(commuters, "P1", dt.date(2025, 6, 3))["rows"], asked["rows"], asked["detections"]:
        assert [row["mode"] for row in rows if row["start"] == tuesday["start"]] == [mode]
    reason = leg_details(commuters, "P1", tuesday["start"], tuesday["end"])["opinions"][0]["reason"]
    assert reason.startswith("Like the trip of Monday 2 June, 08:")
    changed = {leg["start"]: (leg["was"], leg["mode"]) for leg in legs_changed_by(commuters, "P1", [label["id"]])}
    assert [changed[start] for start in before["start"][1:]] == [(was, mode) for was in before["mode"][1:]]

    apply_actions(commuters, "P1", undo := action("undo", target=label["id"]))
    pd.testing.assert_frame_equal(rides(commuters), before)
    assert {leg["start"] for leg in legs_changed_by(commuters, "P1", [undo["id"]])} == set(changed)


def test_bulk_and_blind_labels_teach_nothing_and_a_participants_answer_does(commuters):
    model, answer = read_model_detections(commuters, "P1"), correction(commuters)
    apply_actions(commuters, "P1", correction(commuters, blind=True), correction(commuters, "route"))
    pd.testing.assert_frame_equal(read_detections(commuters, "P1"), model)
    blind = day_view(commuters, "P1", dt.date(2025, 6, 3), blind=True)["detections"]

    apply_actions(study_as(commuters, "participant", "P1"), "P1", answer)
    assert set(rides(commuters)["mode"]) == {answer["spans"][0]["mode"]}
    assert str(day_view(commuters, "P1", dt.date(2025, 6, 3), blind=True)["detections"]) == str(blind)


def test_a_ride_that_a_diary_lets_last_all_day_teaches_nothing(commuters):
    mode, before = correction(commuters)["spans"][0]["mode"], rides(commuters)
    apply_actions(commuters, "P1", action("label", at("07:00", 2), at("23:00", 2), mode=mode))
    assert list(rides(commuters)["confidence"][2:]) == list(before["confidence"][2:])


def test_the_audit_measures_errors_with_detections_that_no_label_has_changed(commuters):
    apply_actions(commuters, "P1", correction(commuters))
    detect_held_out(commuters)
    amounts = cached_held_out_amounts(commuters).amounts.set_index("participant")
    pd.testing.assert_frame_equal(*(amounts.loc[id].reset_index(drop=True) for id in ("P1", "P2")))


def test_the_papers_methods_do_not_learn_and_give_no_outlook(routine):
    before = rides(routine)
    apply_actions(routine, "P1", correction(routine))
    assert list(rides(routine)["mode"][1:]) == list(before["mode"][1:])
    assert review_outlook(routine) is None


def test_the_outlook_rises_with_labels_and_is_complete_with_the_last(commuters):
    first = review_outlook(commuters)
    assert first.right + first.gain == pytest.approx(1)
    for participant in ("P1", "P2"):
        assert review_outlook(commuters).right >= first.right
        legs = read_timeline(commuters, participant).loc[lambda rows: ~rows["mode"].isin(NOT_TRAVEL)]
        labels = legs[["start", "end"]].assign(wording=legs["mode"])
        save_edits(commuters, participant, list(imported_edits(labels)))
    assert review_outlook(commuters) == (1, 0, 0)


def add_traveller(study, number, days):
    town = build_town()
    traveller = simulate(town, number, days, spacing_s=10)
    store_stops(study, "lines", town.stops)
    store_fixes(study, traveller.id, traveller.id, traveller.fixes)
    detect(study, "context")
    return traveller


def share_named(study, participant, true_legs, modes):
    """Of the time in the true legs that is detected as one of the modes, the share of the first mode."""
    rows = clip_to_windows(read_timeline(study, participant), true_legs).query("mode in @modes")
    return np.average(rows["mode"] == modes[0], weights=rows["end"] - rows["start"])


@pytest.mark.parametrize(
    ("number", "simulated", "habit", "rival", "common"),
    [
        (1, "motorcycle", "motorcycle", "car", "car"),
        (4, "car", "car", "motorcycle", "motorcycle"),
        (5, "bike", "e-bike", "bike", "car"),
    ],
)
def test_two_labels_settle_a_simulated_travellers_vehicle(empty_study, number, simulated, habit, rival, common):
    modes = (*DEFAULT_MODES, Mode(name="e-bike", group="bike", colour="#7B52C7"))
    change_settings(empty_study, Modes, modes=modes, common_motor=common)
    traveller = add_traveller(empty_study, number, days=5)
    own = traveller.truth.query("mode == @simulated")
    assert share_named(empty_study, traveller.id, own[2:], [habit, rival]) < 0.2

    save_edits(empty_study, traveller.id, list(imported_edits(own[:2][["start", "end"]].assign(wording=habit))))
    assert share_named(empty_study, traveller.id, own[2:], [habit, rival]) > 0.95


def test_most_trips_of_the_third_day_need_only_a_yes_once_two_days_are_answered(empty_study):
    traveller = add_traveller(empty_study, 1, days=3)
    own, legs = study_as(empty_study, "participant", traveller.id), traveller.legs
    tuesday_ends = dt.datetime.fromisoformat("2025-03-05T03:00+07:00").timestamp()
    answers = legs.loc[legs["end"] < tuesday_ends, ["start", "end", "mode"]].to_numpy()
    apply_actions(own, traveller.id, *(action("label", start, end, mode=mode) for start, end, mode in answers))
    asked = pd.DataFrame(my_day(own, "2025-03-05")["rows"])
    true = legs.iloc[containing_span(spans_of(legs), (asked["start"] + asked["end"]).to_numpy() // 2)]
    assert (true["mode"] == asked["mode"].to_numpy()).groupby(true["trip"]).all().mean() > 0.5


def test_later_days_are_scored_without_their_own_labels(commuters):
    legs = rides(commuters)[["start", "end", "mode"]]
    taught = "car" if legs["mode"].iloc[0] == "bus" else "bus"
    labels = legs.assign(wording=[taught] * 4 + ["train"] * 2).drop(columns="mode")
    for participant in ("P1", "P2"):
        save_edits(commuters, participant, list(imported_edits(labels)))
    later = score_later_days(commuters).rows
    assert set(later["start"]) == set(legs["start"][4:])
    assert (set(later["mode"]), set(later["after"])) == ({"train"}, {taught})
    assert set(later["before"]) == set(legs["mode"][4:])
