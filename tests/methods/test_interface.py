"""What every method promises."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modedetect.methods import registry
from modedetect.methods.incremental import SPLIT_S
from modedetect.methods.model import Model
from modedetect.modes import DEFAULT_MODES, NOT_TRAVEL, Modes
from modedetect.traces.cleaning import clean
from tests.journeys import LIMITS, T0, intervals, journey, method_inputs_with, stops_at, trace_of

pytestmark = pytest.mark.parametrize("name", registry.METHODS)

PARTS = st.lists(
    st.tuples(
        st.sampled_from([30, 250, 400, 1500]), st.sampled_from([0, 1.3, -5, 13]), st.sampled_from(["", "silent"])
    ),
    min_size=1,
    max_size=5,
)


@settings(max_examples=8)
@given(before=PARTS, after=PARTS, seam=st.sampled_from([(3900, 0), (3900, 2, "silent"), (3900, 0, "silent")]))
def test_nothing_beyond_an_hours_stay_or_gap_changes_a_detection(name, fitted, before, after, seam):
    fixes, inputs = journey(*before, seam, *after, jitter_m=4), method_inputs_with(stops_at(*range(-9000, 9000, 500)))
    middle = T0 + sum(part[0] for part in before) + 1950
    t = fixes["t"]

    def detected(rows):
        return registry.get_method(name).detect(fitted[name], clean(fixes[rows], LIMITS), inputs)

    whole = detected(t > 0)
    early, late = detected(t <= middle + 1950 + SPLIT_S), detected(t >= middle - 1950 - SPLIT_S)
    for piece, side in ((early, f"end < {middle}"), (late, f"start > {middle}")):
        pd.testing.assert_frame_equal(*(rows.query(side).reset_index(drop=True) for rows in (whole, piece)), atol=1e-4)
    kept = clean(fixes, LIMITS)["t"]
    assert whole["start"].tolist() == [kept.iloc[0], *whole["end"][:-1]]
    assert whole["end"].iloc[-1] == kept.iloc[-1]
    assert (whole["end"] > whole["start"]).all()


@pytest.mark.parametrize("count", [0, 1, 2, 3])
def test_a_tiny_trace_is_no_trouble(name, fitted, count):
    method, inputs = registry.get_method(name), method_inputs_with(stops_at(0, 500))
    trace, legs = trace_of((60, 10), start=T0 + 0.4)[:count], intervals((0, 60), (500, 600))
    rows = method.detect(fitted[name], trace, inputs)
    assert (rows["end"] - rows["start"]).sum() == [0, 0, 6, 11][count]
    assert {"mode", "confidence", "reason", "p_walk"} <= set(rows)
    assert method.classify(fitted[name], trace, legs, inputs)["mode"].iloc[1] == "unsure"
    assert method.classify(fitted[name], trace, legs[:0], inputs).empty
    assert set(method.examples(trace, legs.assign(mode="car"), inputs)["start"]) <= {T0}


def test_the_same_labels_give_the_same_file_which_gives_the_same_answers(
    name, fitted, town_examples, town_inputs, travellers
):
    method, table = registry.get_method(name), town_examples[name]
    reordered = table.assign(person=8 - table["person"]).sort_values("person", kind="stable", ignore_index=True)
    content = method.fit(reordered, town_inputs).to_bytes()
    assert content == fitted[name].to_bytes()
    answers = [
        method.detect(model, travellers[0][0], town_inputs) for model in (fitted[name], Model.from_bytes(content))
    ]
    pd.testing.assert_frame_equal(*answers)


def test_a_model_serves_a_study_with_other_modes(name, fitted, travellers):
    trace, legs = travellers[0]
    modes = Modes(modes=tuple(mode for mode in DEFAULT_MODES if mode.name != "motorcycle"))
    inputs = method_inputs_with(modes=modes, never=["bus"])
    named = registry.get_method(name).classify(fitted[name], trace, legs, inputs)
    allowed = {"walk", "bike", "car", "train"} | ({"motorcycle"} if name == "rules" else set())
    assert set(named["mode"]) - set(NOT_TRAVEL) <= allowed
    assert np.allclose(named.filter(like="p_").dropna().sum(axis=1), 1)
