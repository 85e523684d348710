import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

from modedetect.errors import Refusal
from modedetect.methods import forest, rules
from modedetect.methods.hanoi_features import FEATURES, leg_features
from modedetect.methods.settings import RuleLimits
from tests.journeys import T0, degrees, intervals, method_inputs_with, stops_at, trace_of


@pytest.mark.parametrize(
    ("p95", "median", "near", "mode"),
    [
        (3.4, 1.9, 1, "walk"),
        (3.5, 1.9, 0, "bike"),
        (3.4, 2.0, 0, "bike"),
        (5.9, 3.9, 1, "bike"),
        (6.0, 3.9, 1, "bus"),
        (14.9, 9, 1, "bus"),
        (14.9, 9, 0, "car"),
        (15.0, 9, 1, "car"),
        (10, 3.5, 1, "motorcycle"),
        (12.0, 7, 0, "motorcycle"),
        (13, 6.0, 0, "motorcycle"),
        (80, 70, 0, "car"),
    ],
)
def test_the_five_steps_apply_in_order_with_strict_comparisons(p95, median, near, mode):
    leg = pd.DataFrame({"p95_speed": [p95], "median_speed": median, "near_stops": near})
    assert rules.mode_by_rules(leg, RuleLimits()).tolist() == [mode]


def test_the_seven_features_of_a_leg_worked_out_by_hand():
    # 100 m east, a halt, 100 m east, and 100 m north: one turn in 300 m.
    lat, lon = degrees([0, 100, 100, 200, 200], [0, 0, 0, 0, 100])
    trace = pd.DataFrame({"t": T0 + np.arange(0, 50, 10.0), "lat": lat, "lon": lon, "speed": [2, 10, 0, 4, 6.0]})
    found = leg_features(
        trace, intervals((0, 41), (0, 10)), method_inputs_with(stops_at(-70, 210), stops_at(200, kind="tram"))
    )
    assert found.iloc[0].tolist() == pytest.approx([9.2, 4, 0, 1 / 300, 0.2, 0.97, 0.6], rel=1e-3)
    assert found.iloc[1].isna().all()


@pytest.mark.parametrize(("stops", "near"), [((-74, 1074), 1), ((-76, 1000), 0), ((0, 1076), 0)])
def test_near_stops_needs_both_ends_within_75_m(stops, near):
    found = leg_features(trace_of((100, 10)), intervals((0, 101)), method_inputs_with(stops_at(*stops)))
    assert found["near_stops"].tolist() == [near]


def test_the_rules_find_a_bus_only_with_stops_and_say_so():
    trace = trace_of((900, 0), (300, 1.3), (600, 8), (300, 1.3), (900, 0))
    bare, served = (
        rules.detect(rules.untrained(s), trace, s)
        for s in (method_inputs_with(), method_inputs_with(stops_at(390, 5190)))
    )
    assert served["mode"].tolist() == ["stationary", "walk", "bus", "walk", "stationary"]
    assert served["reason"][2].startswith("Step 3: 95th percentile 28.8 km/h is under 54.0")
    assert bare["mode"][2] == "motorcycle"
    assert "cannot find a bus" in bare["reason"][2]


def test_the_stored_forest_votes_as_scikit_learn_does(fitted, town_examples):
    table = town_examples["forest"].sort_values(["start", "end", "mode"])
    plain = RandomForestClassifier(random_state=0).fit(table[list(FEATURES)].to_numpy(), table["mode"])
    unseen = table[list(FEATURES)].to_numpy() * np.random.default_rng(0).uniform(0.5, 2, (len(table), 7))
    assert forest.predict_proba(fitted["forest"], unseen) == pytest.approx(plain.predict_proba(unseen), abs=1e-6)
    assert list(fitted["forest"].details["importances"].values()) == pytest.approx(plain.feature_importances_, abs=1e-6)


def test_the_forest_says_which_labels_it_lacks(town_examples, town_inputs):
    table = town_examples["forest"]
    with pytest.raises(Refusal, match="at least 10 labelled legs, and there are 9"):
        forest.fit(table[:9], town_inputs)
    with pytest.raises(Refusal, match="two modes, and all are walk"):
        forest.fit(table[table["mode"] == "walk"], town_inputs)


def test_the_forest_names_a_ride_as_a_whole_across_a_lost_signal(fitted, town_inputs):
    trace = trace_of((300, 9), (2400, 9, "silent"), (900, 19), jitter_m=1)
    rows = forest.detect(fitted["forest"], trace, town_inputs)
    whole = forest.classify(fitted["forest"], trace, intervals((0, 3600)), town_inputs).iloc[0]
    assert rows["mode"].tolist() == [whole["mode"], "gap", whole["mode"]]
    assert rows["confidence"][0] == rows["confidence"][2] == whole["confidence"]
