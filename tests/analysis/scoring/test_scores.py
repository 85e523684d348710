import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from modedetect.analysis.scoring import findings, splits
from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.formatting import format_scores
from modedetect.analysis.scoring.scores import Scores
from modedetect.modes import Modes

MODES = ["walk", "bike", "bus"]


def legs(cells, unit=0):
    """From {(true, named): count}."""
    pairs = [pair for pair, count in cells.items() for _ in range(count)]
    return pd.DataFrame(pairs, columns=["mode", "a"]).assign(unit=unit, seconds=60.0)


def comparison(rows, methods):
    rows = rows.reset_index(drop=True)
    usual = {"source": "imported", "order": "", "audit": False, "device": "phone", "spacing_s": 1.0}
    rows = pd.DataFrame(usual | dict(rows)).assign(participant=rows["unit"].astype(str), leg=rows.index)
    rows = rows.assign(start=rows.index * 100, end=rows.index * 100 + 60)
    folds = splits.by_participant(rows, {id: int(id) for id in rows["participant"]})
    return Comparison(rows, methods, Modes(), folds, 0)


WORKED = {("walk", "walk"): 20, ("walk", "bus"): 5, ("bus", "walk"): 10, ("bus", "bus"): 15}


def test_scores_agree_with_a_case_worked_by_hand():
    # 35 of 50 agree, and chance gives (25 * 30 + 25 * 20) / 2500 = 0.5. F1 is 40/55 for walk and 30/45 for bus.
    scores = Scores.of(legs(WORKED), ["a"], MODES)
    assert scores.confusion("a").tolist() == [[20, 0, 5], [0, 0, 0], [10, 0, 15]]
    assert scores.table().loc[0, ["accuracy", "kappa", "macro_f1"]].tolist() == pytest.approx([0.7, 0.4, 23 / 33])
    walk = scores.by_mode().iloc[0]
    assert (walk["support"], walk["precision"], walk["recall"]) == pytest.approx((25, 2 / 3, 0.8))


def test_a_mode_without_labels_is_absent_and_not_zero_even_when_a_method_names_it():
    scores = Scores.of(legs({("walk", "walk"): 3, ("bus", "bike"): 1}), ["a"], MODES)
    _, bike, bus = format_scores(scores.by_mode())[["Precision", "Recall", "F1"]].to_numpy().tolist()
    assert bike == ["absent"] * 3
    assert bus == ["–", "0.0%", "0.00"]
    assert scores.table()["macro_f1"][0] == 0.5


def test_no_answer_is_a_wrong_answer():
    scores = Scores.of(legs({("walk", "walk"): 3, ("bus", "unsure"): 1}), ["a"], MODES)
    assert scores.modes == (*MODES, "unsure")
    assert scores.table()["accuracy"][0] == 0.75


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
@given(
    st.lists(st.tuples(*[st.sampled_from(MODES)] * 2, st.integers(0, 1), st.integers(1, 900)), min_size=1),
    st.booleans(),
)
def test_scores_agree_with_scikit_learn(rows, minutes):
    table = pd.DataFrame(rows, columns=["mode", "a", "unit", "seconds"])
    true, named, weights = table["mode"], table["a"], table["seconds"] if minutes else None
    expected = [
        metrics.accuracy_score(true, named, sample_weight=weights),
        metrics.cohen_kappa_score(true, named, sample_weight=weights),
        metrics.f1_score(true, named, labels=true.unique(), average="macro", sample_weight=weights),
    ]
    found = Scores.of(table, ["a"], MODES, minutes).table().loc[0, ["accuracy", "kappa", "macro_f1"]]
    assert found.tolist() == pytest.approx(expected, nan_ok=True, abs=1e-9)


def test_intervals_resample_people_so_more_legs_of_the_same_people_do_not_narrow_them():
    def interval(times):
        people = [legs({("walk", "walk"): n * times, ("bus", "walk"): (9 - n) * times}, n) for n in range(1, 9)]
        return Scores.of(pd.concat(people), ["a"], MODES).table().loc[0, ["accuracy_low", "accuracy_high"]].tolist()

    assert interval(1) == pytest.approx(interval(50))
    # Their accuracies are 1/9 to 8/9, whose t interval is 0.5 +- 2.365 * 0.272 / sqrt(8).
    assert interval(1) == pytest.approx([0.272, 0.728], abs=0.02)


def test_two_people_give_no_interval():
    table = Scores.of(pd.concat([legs(WORKED, 0), legs(WORKED, 1)]), ["a"], MODES).table()
    assert table.filter(regex="_low|_high").isna().all(axis=None)


def test_a_mode_that_one_person_used_gets_no_interval():
    people = [legs({("walk", "walk"): 3, ("walk", "bus"): n}, n) for n in range(5)] + [legs({("bus", "bus"): 9})]
    assert Scores.of(pd.concat(people), ["a"], MODES).by_mode()["recall_low"].isna().tolist() == [False, True, True]


def people_with(right_a, right_b):
    """Twenty legs a person, of which each method gets the given number right."""
    true = np.array(["walk", "bus"] * 10)
    wrong = np.array(["bus", "walk"] * 10)
    tables = [
        pd.DataFrame({"mode": true, "a": [*true[:a], *wrong[a:]], "b": [*true[:b], *wrong[b:]], "unit": unit})
        for unit, (a, b) in enumerate(zip(right_a, right_b, strict=True))
    ]
    return comparison(pd.concat(tables).assign(seconds=60.0), ("a", "b"))


@pytest.mark.parametrize(
    ("right_a", "right_b", "words"),
    [
        # People differ far more than the methods do, so only a paired interval sees this.
        ([11, 20, 12, 19, 13, 18, 14, 17], [10, 19, 11, 18, 12, 17, 13, 16], "The a did best.* is more than noise"),
        ([12, 18, 12, 18, 12, 18, 12, 18], [18, 12, 18, 12, 18, 12, 18, 14], "The b did best.* could be noise"),
        ([20, 20, 20], [10, 10, 10], "with fewer than 6 participants that could be noise"),
        ([15] * 8, [15] * 8, "No method leads"),
    ],
)
def test_the_sentence_says_who_leads_and_whether_that_is_more_than_noise(right_a, right_b, words):
    found = people_with(right_a, right_b)
    assert re.search(words, findings.who_leads(found, found.scores()))


def test_groups_forgive_a_bus_called_car():
    found = comparison(legs({("walk", "walk"): 2, ("bus", "car"): 3, ("bike", "train"): 1}), ("a",))
    assert found.scores(groups=True).confusion("a").tolist() == [[2, 0, 0], [0, 0, 1], [0, 0, 3]]
    assert found.cell("a", "motorised", "motorised", groups=True)["mode"].tolist() == ["bus"] * 3


def test_scores_break_down_by_device_and_by_spacing():
    good = legs({("walk", "walk"): 3, ("bus", "bus"): 1}).assign(device="watch", spacing_s=1.0)
    poor = legs({("walk", "walk"): 1, ("bus", "walk"): 1}, 1).assign(device="phone", spacing_s=30.0)
    found = comparison(pd.concat([good, poor]), ("a",))
    assert found.breakdown("device")[["device", "legs", "accuracy"]].to_numpy().tolist() == [
        ["phone", 2, 0.5],
        ["watch", 4, 1],
    ]
    assert found.breakdown("spacing")["spacing"].tolist() == ["up to 2 s", "16 to 60 s"]


def test_the_mode_with_much_error_and_few_labels_needs_labels_most():
    cells = {("walk", "walk"): 50, ("bus", "bus"): 20, ("bus", "car"): 20, ("bike", "bike"): 2, ("bike", "walk"): 2}
    said = findings.describe_label_needs(comparison(legs(cells), ("a",)), "a")
    assert said.startswith("Label more bike legs first")
    assert said.endswith("no labels at all of motorcycle, car, train.")
