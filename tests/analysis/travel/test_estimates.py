import numpy as np
import pandas as pd
import pytest
from scipy import stats

from modedetect.analysis.travel.audit_sample import audited_in_order, even_order
from modedetect.analysis.travel.corrected_tables import correct_results
from modedetect.analysis.travel.counting import Counting
from modedetect.analysis.travel.difference_estimator import correct_estimate, extra_days_needed
from modedetect.analysis.travel.estimates import estimate_measures, trips_by_hour, trips_by_length, trips_by_purpose
from modedetect.analysis.travel.measures import (
    ACTIVE_BY_MODE,
    ACTIVE_DAY,
    ACTIVE_WEEK,
    CHECKED,
    REACHING,
    SHARES,
    TIME_USE,
)
from modedetect.analysis.travel.selection import Selection, TravelTables, select_days
from modedetect.errors import Refusal

TIME = SHARES["minutes"]


def travel_of(rows, attributes=None, **counting):
    """From rows of participant, day of March 2025, minutes on foot and minutes by bus, with any other columns."""
    days = pd.DataFrame(rows)
    usual = {"wave": "", "status": "valid", "counted": True, "reviewed": False, "purpose": "", "bus": 0}
    days = days.assign(**{name: days[name].fillna(value) if name in days else value for name, value in usual.items()})
    dates = pd.Timestamp("2025-02-28") + pd.to_timedelta(days["day"], "D")
    days = days.assign(date=dates.dt.strftime("%Y-%m-%d"), weekday=dates.dt.day_of_week + 1)
    days = days.astype({"counted": bool, "reviewed": bool})
    amounts = days.melt(["participant", "date", "purpose", "reviewed"], ["walk", "bus"], "mode", "minutes")
    amounts = amounts[amounts["minutes"] > 0].assign(trips=1, km=lambda a: a["minutes"] / 10, halt_min=0, hour=8)
    amounts["active_min"] = amounts["minutes"] * (amounts["mode"] == "walk")
    amounts["checked_min"] = amounts["reviewed_min"] = amounts["minutes"] * amounts["reviewed"]
    days = days.assign(travel_min=days["walk"] + days["bus"], checked=days["reviewed"])
    return TravelTables(
        days, amounts, amounts, pd.DataFrame(attributes, dtype=str), ("walk", "bus"), Counting(**counting)
    )


def day(participant, number, walk, **others):
    return {"participant": participant, "day": number, "walk": walk, **others}


def results(rows, attributes=None, **selection):
    return estimate_measures(select_days(travel_of(rows, attributes, week_days=1), Selection(**selection)))


def test_someone_with_many_days_counts_no_more_than_someone_with_one():
    found = results([*(day("A", n, 10, bus=30) for n in range(1, 10)), day("B", 1, 50, bus=10, reviewed=True)])
    assert found.of(ACTIVE_DAY)["estimate"] == pytest.approx(30)
    assert found.of(ACTIVE_WEEK)["estimate"] == pytest.approx(210)
    assert found.of(TIME, "walk")["estimate"] == pytest.approx(60)
    assert found.of(CHECKED)["estimate"] == pytest.approx(60)
    assert found.of(REACHING)["estimate"] == 50


def test_a_day_at_home_lowers_the_mean_and_a_missing_day_does_not():
    missing = [day("A", n, 0, status=status) for n, status in enumerate(["no data", "not carried"], 3)]
    travel = travel_of([day("A", 1, 30), day("A", 2, 0), *missing, day("B", 1, 5, status="too few hours")])
    chosen = select_days(travel, Selection())
    assert estimate_measures(chosen).of(ACTIVE_DAY)[["estimate", "people", "days"]].tolist() == [15, 1, 2]
    assert chosen.removed[["days_removed", "people_removed"]].to_numpy().tolist() == [[0, 0], [1, 0], [1, 0], [1, 1]]
    assert list(travel.days_at_home()["date"][:1]) == ["2025-03-02"]


def test_one_person_gives_no_interval():
    assert results([day("A", 1, 30), day("A", 2, 10)]).table.query("measure != @REACHING")["low"].isna().all()


@pytest.mark.parametrize(
    ("selection", "minutes"),
    [
        ({"first": "2025-03-02", "last": "2025-03-03"}, 30),
        ({"first": "2025-03-03"}, 40),
        ({"weekdays": (6, 7)}, 15),
        ({"reviewed_only": True}, 20),
        ({"purposes": ("work",)}, 40 / 3),
    ],
)
def test_filters_choose_days_and_a_purpose_chooses_trips(selection, minutes):
    rows = [day("A", 1, 10), day("A", 2, 20, reviewed=True), day("A", 3, 40, purpose="work")]  # Saturday to Monday
    assert results(rows, **selection).of(ACTIVE_DAY)["estimate"] == pytest.approx(minutes)


@pytest.mark.parametrize("people", [6, 40])
def test_the_interval_of_a_mean_is_close_to_students(people):
    minutes = np.random.default_rng(3).normal(60, 10, people)
    found = results([day(f"P{n}", 1, value) for n, value in enumerate(minutes)]).of(ACTIVE_DAY)
    low, high = stats.t.interval(0.95, people - 1, minutes.mean(), stats.sem(minutes))
    assert found["high"] - found["low"] == pytest.approx(high - low, rel=0.1)


def test_waves_of_the_same_people_are_compared_within_people():
    rows = [day(f"P{n}", 1, 10 * n, wave="spring") for n in range(1, 9)]
    rows += [day(f"P{n}", 20, 10 * n + 5, wave="autumn") for n in range(1, 9)]
    row = results(rows, group_by="wave").differences.set_index("measure").loc[ACTIVE_DAY]
    assert (row["group"], row["reference"]) == ("autumn", "spring")
    assert row[["difference", "low", "high"]].tolist() == pytest.approx([5, 5, 5])


def reaching_difference(first, second, **selection):
    """Return the difference in people who reach 150 minutes, between groups given as {participant: reaches}."""
    groups = {"a": second, "b": first}
    rows = [day(id, 1 + 7 * (w == "b"), 30 * yes, wave=w) for w, group in groups.items() for id, yes in group.items()]
    found = results(rows, group_by="wave", **selection).differences.set_index("measure")
    return found.loc[REACHING, ["difference", "low", "high"]].tolist()


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ((9, 10), (3, 10), [60, 17.05, 80.9]),
        ((0, 10), (0, 10), [0, -27.75, 27.75]),
        ((10, 10), (0, 10), [100, 60.75, 100]),
    ],
)
def test_the_difference_in_people_who_reach_150_minutes_has_newcombes_interval(first, second, expected):
    groups = [{f"{name}{n}": n < yes for n in range(size)} for name, (yes, size) in {"A": first, "B": second}.items()]
    assert reaching_difference(*groups) == pytest.approx(expected, abs=0.02)


def test_that_interval_is_narrower_for_the_same_people_in_two_waves_but_never_empty():
    people, others = ({f"{name}{n}": n < 10 for n in range(20)} for name in "AB")
    assert 5 < reaching_difference(people, people)[2] < reaching_difference(people, others)[2] / 2


def test_no_difference_of_shares_goes_beyond_100_points():
    rows = [day(id, 1, walk, bus=100 - walk) for id, walk in zip("ABCD", [0, 90, 10, 100], strict=True)]
    found = results(rows, {"arm": dict(zip("ABCD", "aabb", strict=True))}, group_by="arm").differences
    assert found.loc[found["measure"] == TIME, ["low", "high"]].abs().max(axis=None) == 100


@pytest.mark.parametrize(
    ("selection", "words", "week"),
    [
        ({}, "", 70),
        ({"first": "2025-03-01", "last": "2025-03-01"}, "2025-03-01", np.nan),
        ({"weekdays": (6,), "group_by": "sex"}, "Sat only; by sex", np.nan),
        ({"first": "2025-03-08"}, "2025-03-08 to the last day", np.nan),
        ({"last": "2025-03-07", "purposes": ("work",)}, "the first day to 2025-03-07; trips for work only", 70),
    ],
)
def test_results_say_their_filters_and_only_all_seven_weekdays_make_a_week(selection, words, week):
    found = results([day("A", n, 10, purpose="work") for n in range(1, 11)], {"sex": {"A": "f"}}, **selection)
    assert set(found.table["filters"]) == {words}
    assert found.of(ACTIVE_WEEK)["estimate"] == pytest.approx(week, nan_ok=True)
    assert np.isnan(found.of(REACHING)["estimate"]) == np.isnan(week)


def test_groups_ignore_letter_case_and_leave_out_people_without_a_value():
    rows = [day(id, 1, minutes) for id, minutes in zip("ABCDE", [10, 20, 40, 60, 99], strict=True)]
    travel = travel_of(rows, {"sex": dict(zip("ABCDE", ["F", "f ", "M", "m", "NA"], strict=True))})
    chosen = select_days(travel, Selection(group_by="sex"))
    assert (chosen.groups, chosen.removed["people_removed"].iloc[-1]) == (["F", "M"], 1)
    assert estimate_measures(chosen).differences.set_index("measure").loc[ACTIVE_DAY, "difference"] == pytest.approx(35)


def test_ages_become_thirds_and_a_column_of_names_is_refused():
    ids = [f"P{n}" for n in range(15)]
    table = {"age": {id: str(n + 8) for n, id in enumerate(ids)}, "name": {id: f"x{id}" for id in ids}}
    travel = travel_of([day(id, 1, 10) for id in ids], table)
    assert select_days(travel, Selection(group_by="age")).groups == ["8 to 12", "13 to 17", "18 to 22"]
    with pytest.raises(Refusal, match="name has 15 different values"):
        select_days(travel, Selection(group_by="name"))


def test_trips_by_length_and_hour_are_those_of_the_average_person():
    chosen = select_days(travel_of([day("A", 1, 4), day("A", 2, 0), day("B", 1, 15, bus=100)]), Selection())
    lengths = trips_by_length(chosen).stack()
    assert lengths[lengths > 0].to_dict() == {
        ("under 0.5", "walk"): 0.25,
        ("1 to 2", "walk"): 0.5,
        ("10 to 20", "bus"): 0.5,
    }
    assert trips_by_hour(chosen).loc[8].tolist() == [0.75, 0.5]


def test_only_people_with_four_days_are_compared_with_the_whos_week():
    few = [day("B", 1, 90), day("C", 1, 90)]
    found = estimate_measures(select_days(travel_of([*(day("A", n, 10) for n in range(1, 5)), *few]), Selection()))
    assert found.of(REACHING)[["estimate", "people"]].tolist() == [0, 1]
    assert np.isnan(estimate_measures(select_days(travel_of(few), Selection())).of(REACHING)["estimate"])


def test_amounts_have_the_median_and_quartiles_of_people_who_each_have_a_row():
    found = results(
        [day("A", 2, 20), *(day(id, 1, x, bus=5) for id, x in zip("ABCDE", [0, 20, 30, 40, 400], strict=True))]
    )
    assert found.of(ACTIVE_DAY)[["estimate", "q1", "median", "q3"]].tolist() == [100, 20, 30, 40]
    assert [found.of(ACTIVE_BY_MODE, mode)["estimate"] for mode in ("walk", "bus")] == [100, 0]
    row = found.people.set_index("participant").loc["A"]
    assert row[["days", "Active minutes a day: walk", "Minutes a day: bus"]].tolist() == [2, 10, 2.5]


def test_the_hours_at_home_at_work_elsewhere_travelling_and_without_data_make_a_day():
    found = results([day("A", 1, 30, bus=30, home_min=720, work_min=420, stay_min=1260, day_min=1440)])
    assert [found.of(use)["estimate"] for use in TIME_USE] == pytest.approx([12, 7, 2, 1, 2])


def test_modes_by_purpose_add_up_to_all_trips_and_can_leave_out_typed_purposes():
    rows = [day("A", 1, 5, bus=9, purpose="work"), day("A", 2, 5, purpose="to Anna"), day("B", 1, 5)]
    found = trips_by_purpose(select_days(travel_of(rows), Selection()), ["work"])
    assert found.T.to_dict("list") == {"work": [0.25, 0.25], "not known": [0.5, 0], "other": [0.25, 0]}


def misdetected(seed=0, wrong=1 / 3):
    """40 people over 10 days. The detector calls a share of all walking, on average, bus."""
    random = np.random.default_rng(seed)
    true = [day(f"P{p}", n, random.gamma(2, 15), bus=random.gamma(2, 15)) for p in range(40) for n in range(1, 11)]
    lost = [row["walk"] * (random.random() < wrong) for row in true]
    seen = [row | {"walk": row["walk"] - x, "bus": row["bus"] + x} for row, x in zip(true, lost, strict=True)]
    arms = {"arm": {f"P{p}": "ab"[p % 2] for p in range(40)}}
    share = 100 * sum(row["walk"] for row in true) / sum(row["walk"] + row["bus"] for row in true)
    return travel_of(true, arms), travel_of(seen).amounts, share


def audits(wrong, days, labelled_elsewhere=0.0, count=100):
    """Return the share of walking by repeated audits, less the true share: uncorrected, corrected, low and high."""
    travel, seen, share = misdetected(wrong=wrong)
    chosen, random, found = select_days(travel, Selection()), np.random.default_rng(1), []
    measures, true = chosen.measures, chosen.measures.by_day(chosen.days, travel.amounts.eval("checked_min = minutes"))
    detected, place = measures.by_day(chosen.days, seen), list(measures.names["measure"]).index(TIME)
    for _ in range(count):
        drawn = even_order(chosen.days["participant"], random.random(400), random.random(40).repeat(10))[:days]
        audited = np.isin(np.arange(400), drawn)
        labelled = np.where((audited | (random.random(400) < labelled_elsewhere))[:, None], true, detected)
        one = correct_estimate(measures, chosen.days.assign(audited=audited, drawable=True), detected, labelled)
        found.append([values[place] for values in (one.uncorrected, one.estimate, *one.interval(one.audit_margin))])
    return np.array(found).T - share


@pytest.mark.parametrize("labelled_elsewhere", [0, 0.5])
def test_an_audit_removes_most_of_a_large_bias_and_its_interval_holds_the_truth(labelled_elsewhere):
    uncorrected, corrected, low, high = audits(1 / 2, 80, labelled_elsewhere)
    assert np.abs(corrected).mean() < np.abs(uncorrected).mean() / 3
    assert ((low < 0) & (high > 0)).mean() >= 0.92
    assert (high - low).mean() < 7 * corrected.std()


def test_a_small_audit_leaves_a_good_detectors_figures_alone():
    uncorrected, corrected, low, high = audits(0.02, 12)
    assert (corrected == uncorrected).mean() > 0.95
    assert ((low < 0) & (high > 0)).all()


def test_where_every_day_has_labels_there_is_nothing_to_correct():
    assert np.abs(audits(1 / 2, 12, labelled_elsewhere=1, count=3)).max() < 1e-6


def test_the_draw_takes_a_day_of_everyone_before_a_second_of_anyone():
    people, random = pd.Series(list("A" * 50 + "B" * 3 + "C")), np.random.default_rng(0)
    order = people[even_order(people, random.random(54), people.map({"A": 0.9, "B": 0.1, "C": 0.5}).to_numpy())]
    assert "".join(order[:9]) == "BCABABAAA"


def test_an_audit_of_every_day_gives_the_truth_and_leaves_only_the_doubt_about_people():
    travel, seen, share = misdetected()
    chosen = select_days(travel, Selection(group_by="arm"))
    found, plain = (
        correct_results(chosen, seen, chosen.days[["participant", "date"]].assign(audited=True)),
        estimate_measures(chosen),
    )
    row = found.table.set_index(["group", "measure", "mode"]).loc["Everyone"].loc[TIME, "walk"]
    same = plain.of(TIME, "walk")
    assert row[["estimate", "audit_low", "audit_high"]].tolist() == pytest.approx([share] * 3)
    assert row["high"] - row["low"] == pytest.approx(same["high"] - same["low"], rel=0.1)
    ours, theirs = (one.differences.set_index("measure").loc[ACTIVE_DAY] for one in (found, plain))
    assert ours["difference"] == pytest.approx(theirs["difference"])
    assert ours["high"] - ours["low"] == pytest.approx(theirs["high"] - theirs["low"], rel=0.1)


def test_a_group_with_few_audited_days_is_not_corrected():
    travel, seen, _ = misdetected()
    chosen = select_days(travel, Selection(group_by="arm"))
    audit = chosen.days[["participant", "date"]].assign(audited=chosen.days.index < 13)  # Ten of P0, three of P1.
    found = correct_results(chosen, seen, audit)
    assert (found.too_few, list(found.table["group"].unique())) == ({"b": 3}, ["Everyone", "a"])


def test_days_reviewed_out_of_turn_do_not_enter_the_audit():
    reviewed = np.isin(np.arange(40), [*range(5), *range(6, 15), 25, 31])
    assert list(np.flatnonzero(audited_in_order(reviewed))) == [*range(5), *range(6, 15)]


def test_halving_the_margin_takes_about_four_times_the_days_unless_the_study_runs_out():
    assert extra_days_needed(4, 2, audited=50, days=10**9) == 150
    assert extra_days_needed(4, 2, audited=50, days=100) == 30
    assert extra_days_needed(1.5, 2, audited=50, days=100) == 0
