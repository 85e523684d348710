import pytest

from modedetect.study.audit import Audit
from modedetect.study.people.links import assign
from modedetect.study.reviewing.disagreements import disagreements
from modedetect.study.reviewing.queues import first_day, participant_days, review_queue
from modedetect.study.settings import change_settings
from modedetect.study.timelines import read_timeline
from modedetect.timeline.review_orders import Order
from tests.commuter import at
from tests.people import action, apply_actions, study_as


def label_day(study, participant, day, mode="walk", **how):
    apply_actions(study, participant, action("label", at("03:00", day), at("03:00", day + 1), mode=mode, **how))


def test_review_begins_with_a_day_of_travel_and_goes_on_to_days_at_home(routine):
    assert first_day(routine) == ("P1", "2025-06-02")
    label_day(routine, "P1", 2, "walk")
    assert first_day(routine) == ("P1", "2025-06-02")
    assert list(review_queue(routine, "implausible")["date"]) == ["2025-06-02"]
    for day in (2, 3, 4, 5):
        label_day(routine, "P1", day, "other")
    assert first_day(routine) == ("P2", "2025-06-02")
    assert first_day(routine, "P1") == ("P1", "2025-06-06")
    label_day(routine, "P1", 6, "stationary")
    assert participant_days(routine, "P1")["done"].all()


def test_a_day_without_the_logger_needs_no_review(routine):
    apply_actions(routine, "P1", action("not_carried", at("03:00", 2), at("03:00", 3)))
    assert list(participant_days(routine, "P1")["done"]) == [True, False, False, False, False]
    assert "2025-06-02" not in set(review_queue(routine, "queue", "P1")["date"])


def test_without_confidences_the_longest_legs_are_the_most_doubtful(routine):
    legs = review_queue(routine, "queue", "P1")
    underground = legs["at"].between(at("12:00", 5), at("12:20", 5))
    assert underground.sum() == 1
    assert list(legs.loc[~underground, "mode"]) == ["bike", *["motorcycle"] * 6, *["walk"] * 12]
    assert legs["at"][0] == pytest.approx(at("03:00", 5), abs=30)


def test_the_queue_puts_first_the_legs_whose_label_mends_most(study):
    legs = review_queue(study, "queue", "S01").query("not done")
    rows = read_timeline(study, "S01")
    found = [rows[(rows["start"] <= t) & (rows["end"] > t)].iloc[0] for t in legs["at"]]
    wrong_s = [(row["end"] - row["start"]) * (1 - row["confidence"]) for row in found]
    assert len(wrong_s) > 2
    assert legs["mended_s"].is_monotonic_decreasing
    assert (legs["mended_s"] >= wrong_s).all()
    assert legs["mended_s"].iloc[-1] == min(wrong_s)


def test_a_mode_filter_keeps_the_days_that_have_it(routine):
    assert list(review_queue(routine, "days", "P2", "motorcycle")["date"]) == ["2025-06-02", "2025-06-03", "2025-06-04"]


def test_the_rules_never_say_train_so_the_methods_disagree_on_train_rides(study):
    trains = review_queue(study, "queue", mode="train").query("not done")
    assert len(trains) > 0
    assert set(trains["at"]) <= set(review_queue(study, "disagree")["at"])
    assert len(review_queue(study, "disagree")) < len(review_queue(study, "queue"))


def test_a_disagreement_waits_until_the_owner_rules(routine):
    ride = at("08:10"), at("08:25")
    apply_actions(study_as(routine, "participant", "P1"), "P1", action("label", *ride, mode="bus"))
    apply_actions(routine, "P1", action("label", *ride, mode="car"))
    assert disagreements(routine).to_numpy().tolist() == [["P1", *ride, "bus", "participant", "car", "owner"]]
    assert list(review_queue(routine, "disputes", mode="car")["date"]) == ["2025-06-03"]
    apply_actions(routine, "P1", action("label", *ride, mode="car", ruling=True))
    assert review_queue(routine, "disputes").empty


def test_raters_get_the_same_blind_days_and_each_their_own_progress(routine):
    assign(routine, "Lan", ["P1", "P2"])
    lan = study_as(routine, "reviewer", "Lan")
    sample = review_queue(routine, "blind")
    participant, date = sample.query("date < '2025-06-04'").iloc[0][["participant", "date"]]
    label_day(lan, participant, int(date[-2:]), blind=True)
    theirs = review_queue(lan, "blind")
    assert theirs[["participant", "date"]].equals(sample[["participant", "date"]])
    assert (len(sample), theirs["done"].sum(), review_queue(routine, "blind")["done"].sum()) == (8, 1, 0)


@pytest.mark.parametrize("order", Order)
def test_every_order_holds_only_a_reviewers_own_participants(routine, order):
    change_settings(routine, Audit, share=1)
    assign(routine, "Lan", ["P2"])
    assign(routine, "Minh", [])
    found = set(review_queue(study_as(routine, "reviewer", "Lan"), order, mode=None)["participant"])
    assert found <= {"P2"}
    assert found or order in ("disputes", "disagree", "implausible")
    assert review_queue(study_as(routine, "reviewer", "Minh"), order, mode="walk").empty
