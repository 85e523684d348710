from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from modedetect.demo.phones import PHONES
from modedetect.demo.travellers import simulate
from modedetect.errors import Refusal
from modedetect.methods import context
from modedetect.methods.model import Model
from modedetect.modes import DEFAULT_MODES, Mode, Modes
from modedetect.traces.cleaning import clean
from tests.journeys import LIMITS, T0, intervals, method_inputs_with, trace_of

WALK = (400, 1.3)
EBIKE = Mode(name="e-bike", group="bike", colour="#123456")


def over_time(model, travellers, inputs):
    """The true and the detected mode of every tenth second of travel."""
    true, detected = [], []
    for trace, legs in travellers:
        rows = context.detect(model, trace, inputs)
        for leg in legs.itertuples():
            moments = np.arange(leg.start, leg.end, 10)
            true += [leg.mode] * len(moments)
            detected += rows["mode"].iloc[np.searchsorted(rows["start"], moments, "right") - 1].tolist()
    return pd.Series(true), pd.Series(detected)


def joined(traces):
    """One trace of several, cleaned again so that it knows the silences between them."""
    return clean(pd.concat(traces, ignore_index=True), LIMITS)


def named(model, travellers, inputs):
    tables = [context.classify(model, trace, legs, inputs).assign(true=legs["mode"]) for trace, legs in travellers]
    return pd.concat(tables, ignore_index=True)


@pytest.mark.parametrize(("spacing_s", "with_stops", "least"), [(1, True, 0.9), (15, False, 0.75), (60, True, 0.7)])
def test_the_starter_knows_a_town_that_it_has_never_seen(town, spacing_s, with_stops, least):
    people = [simulate(town, number, days=1, spacing_s=spacing_s) for number in (1, 2, 3)]
    inputs = method_inputs_with(*[town.stops] * with_stops)
    days = [(clean(p.fixes.assign(device=0), LIMITS), p.truth.query("mode != 'stationary'")) for p in people]
    true, detected = over_time(context.untrained(inputs), days, inputs)
    assert (true.replace("motorcycle", "car") == detected).mean() > least


@pytest.mark.parametrize("common", ["car", "motorcycle"])
def test_before_labels_a_private_vehicle_is_the_common_one_and_not_sure(travellers, town_inputs, common):
    inputs = replace(town_inputs, modes=Modes(common_motor=common))
    legs = named(context.untrained(inputs), travellers[:3], inputs).query("true in ('car', 'motorcycle')")
    assert legs["mode"].mode().tolist() == [common]
    assert legs["confidence"].max() < 0.7


def test_labels_teach_the_difference_between_car_and_motorcycle(fitted, travellers, town_inputs):
    before, after = (
        np.mean(np.equal(*over_time(model, travellers[:3], town_inputs)))
        for model in (context.untrained(town_inputs), fitted["context"])
    )
    assert after > before + 0.1


@pytest.mark.parametrize("mode", ["walk", "bus", "motorcycle"])
def test_labels_of_a_single_mode_change_nothing(town_examples, travellers, town_inputs, mode):
    model = context.fit(town_examples["context"].query("mode == @mode"), town_inputs)
    before, after = (named(m, travellers[:2], town_inputs) for m in (context.untrained(town_inputs), model))
    assert after.filter(like="p_").to_numpy() == pytest.approx(before.filter(like="p_").to_numpy(), abs=1e-4)


def test_a_mode_without_labels_is_still_found(town_examples, travellers, town_inputs):
    model = context.fit(town_examples["context"].query("mode != 'bus'"), town_inputs)
    assert (named(model, travellers[:3], town_inputs).query("true == 'bus'")["mode"] == "bus").all()


def test_what_labels_take_from_the_car_does_not_go_to_the_motorcycle(town_examples, travellers, town_inputs):
    inputs = replace(town_inputs, modes=Modes(common_motor="car"))
    # Slow rides are called car and fast ones train, so the labels speak against the car where the starter is for it.
    labels = (
        town_examples["context"].query("mode != 'train'").replace({"mode": {"car": "train", "motorcycle": "train"}})
    )
    model = context.fit(labels.replace({"mode": {"bus": "car"}}), inputs)
    legs = named(model, travellers, inputs)
    assert (legs["p_motorcycle"] < legs["p_car"]).all()


def test_an_added_mode_is_learnt_from_its_labels():
    inputs = method_inputs_with(modes=Modes(modes=(*DEFAULT_MODES, EBIKE)))

    def ride(speed, day):
        return trace_of(*[(100, speed), (15, 0)] * 6, jitter_m=1, start=T0 + day * 86_400)

    speeds = {"bike": np.linspace(3.5, 4.5, 15), "e-bike": np.linspace(6, 7, 15)}
    rides = [(mode, speed) for mode in speeds for speed in speeds[mode]]
    trace = joined([ride(speed, day) for day, (_, speed) in enumerate(rides)])
    legs = intervals(*((day * 86_400, day * 86_400 + 690) for day in range(30))).assign(mode=[m for m, _ in rides])
    model = context.fit(context.examples(trace, legs, inputs).assign(person=0), inputs)
    assert [context.detect(model, ride(speed, 0), inputs)["mode"].tolist() for speed in (4, 6.5)] == [
        ["bike"],
        ["e-bike"],
    ]


def test_someone_who_never_drives_rides_a_motorcycle(travellers, town_inputs):
    inputs = replace(town_inputs, never=frozenset({"car"}))
    legs = named(context.untrained(inputs), travellers[:3], inputs)
    assert (legs["p_car"] == 0).all()
    assert set(legs.query("true == 'car'")["mode"]) == {"motorcycle"}


def test_a_list_without_a_whole_group_still_gets_only_its_own_modes(travellers):
    inputs = method_inputs_with(modes=Modes(modes=(EBIKE, Mode(name="tuk-tuk", group="motorised", colour="#654321"))))
    _, detected = over_time(context.untrained(inputs), travellers[1:2], inputs)
    assert set(detected) - {"stationary"} == {"e-bike", "tuk-tuk"}


def test_a_flight_is_other_with_its_taxiing():
    inputs = method_inputs_with()
    trace = trace_of((1800, 0), (300, 8), (30, 60), (2700, 220), (30, 60), (300, 8), (1800, 0), spacing_s=15)
    assert context.detect(context.untrained(inputs), trace, inputs)["mode"].tolist() == [
        "stationary",
        "other",
        "stationary",
    ]


@pytest.mark.parametrize(("never", "speed", "mode"), [(("car", "motorcycle"), 70, "train"), (("train",), 70, "other")])
def test_no_leg_is_faster_than_its_mode_can_go(never, speed, mode):
    inputs = method_inputs_with(never=never)
    assert context.detect(context.untrained(inputs), trace_of((1200, speed)), inputs)["mode"].tolist() == [mode]


def test_labels_that_call_milling_about_a_walk_make_it_one(town_inputs):
    day = trace_of(WALK, *[(60, 0.8), (60, -0.8)] * 40, WALK)
    legs = intervals((0, 5600)).assign(mode="walk")
    taught = context.fit(context.examples(day, legs, town_inputs).assign(person=0), town_inputs)
    before, after = (context.detect(model, day, town_inputs) for model in (context.untrained(town_inputs), taught))
    assert before["mode"].tolist() == ["walk", "stationary", "walk"]
    assert after["mode"].tolist() == ["walk"]


def test_an_interval_inside_a_stay_can_still_be_named(town_inputs):
    row = context.classify(
        context.untrained(town_inputs), trace_of((3600, 0), jitter_m=3), intervals((60, 600)), town_inputs
    )
    assert row["mode"].tolist() == ["walk"]


def test_without_a_labelled_leg_there_is_nothing_to_fit(town_examples, town_inputs):
    with pytest.raises(Refusal, match="no labelled legs"):
        context.fit(town_examples["context"][:0], town_inputs)


def test_a_model_of_other_features_or_with_missing_weights_is_refused(fitted, town_inputs):
    model = fitted["context"]
    with pytest.raises(Refusal, match="other features"):
        context.detect(replace(model, features=("speed",)), trace_of(WALK), town_inputs)
    arrays = {name: array for name, array in model.arrays.items() if name != "study_weights_1"}
    with pytest.raises(Refusal, match="damaged"):
        context.detect(replace(model, arrays=arrays), trace_of(WALK), town_inputs)


def test_a_few_fast_legs_do_not_rename_every_main_line_train(town_examples, town_inputs):
    def express(day):
        return trace_of((100, 15), (3000, 50), (100, 15), jitter_m=1, start=T0 + day * 86_400)

    trace = joined([express(day) for day in range(3)])
    wrong = intervals(*((day * 86_400, day * 86_400 + 3200) for day in range(3))).assign(mode="car")
    table = pd.concat([town_examples["context"], context.examples(trace, wrong, town_inputs).assign(person=99)])
    model = context.fit(table.reset_index(drop=True), town_inputs)
    assert context.detect(model, express(5), town_inputs)["mode"].tolist() == ["train"]


def test_a_model_of_the_first_release_detects_from_the_features_that_it_lists(travellers, town_inputs):
    model = Model.from_bytes((Path(__file__).parents[1] / "stored" / "context-1.model").read_bytes())
    assert set(model.features) < set(context.untrained(town_inputs).features)
    true, detected = over_time(model, travellers[:3], town_inputs)
    assert (true.replace("motorcycle", "car") == detected.replace("motorcycle", "car")).mean() > 0.85


@pytest.mark.parametrize("phone", ["masts", "sparse", "duty-cycled", "on the move", "tunnel"])
def test_the_starter_calls_a_ride_motorised_on_a_phone(town, town_inputs, phone):
    people = [simulate(town, number, days=1, phone=PHONES[phone]) for number in (2, 3, 4)]
    rides = [(clean(p.fixes.assign(device=0), LIMITS), p.legs.query("mode in ('car', 'bus', 'train')")) for p in people]
    _, detected = over_time(context.untrained(town_inputs), rides, town_inputs)
    assert detected[~detected.isin(["stationary", "gap"])].isin(["car", "bus", "train"]).mean() > 0.75


def test_slow_buses_and_shared_taxis_are_motorised_without_stops(town):
    people, inputs = [simulate(town, number, days=2, spacing_s=5) for number in (7, 10, 16, 19)], method_inputs_with()
    rides = [(clean(p.fixes.assign(device=0), LIMITS), p.legs.query("mode in ('car', 'bus')")) for p in people]
    _, detected = over_time(context.untrained(inputs), rides, inputs)
    assert detected.isin(["walk", "bike"]).mean() < 0.15


def test_a_ride_begins_when_it_pulls_away_and_ends_at_its_last_stop():
    inputs = method_inputs_with()
    trace = trace_of(WALK, (200, 0), *[(60, 11), (20, 0)] * 6, (60, 11), WALK, jitter_m=1)
    legs = context.detect(context.untrained(inputs), trace, inputs)
    assert (legs["start"] - T0).tolist() == pytest.approx([0, 600, 1140], abs=10)


@pytest.mark.parametrize(
    "parts", [[(3600, 3.1)], [(60, 3), (1800, 8), (60, 3)], [(600, 4.5)]], ids=["long run", "ferry", "ski lift"]
)
def test_what_is_unlike_every_known_mode_is_doubted(parts):
    inputs = method_inputs_with()
    (leg,) = context.detect(context.untrained(inputs), trace_of(*parts, jitter_m=2), inputs).itertuples()
    assert leg.confidence < 0.65
    assert "unlike" in leg.reason


def test_ordinary_cycling_is_not_doubted(travellers, town_inputs):
    legs = named(context.untrained(town_inputs), travellers, town_inputs).query("true == 'bike'")
    assert legs["confidence"].median() > 0.75


def test_labels_make_the_unusual_known():
    inputs = method_inputs_with()
    runs = [trace_of((3600, 3.1), jitter_m=2, start=T0 + day * 86_400) for day in range(3)]
    legs = intervals(*((day * 86_400, day * 86_400 + 3600) for day in range(2))).assign(mode="bike")
    model = context.fit(context.examples(joined(runs[:2]), legs, inputs).assign(person=0), inputs)
    assert context.detect(model, runs[2], inputs)["confidence"].min() > 0.85
