from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from modedetect.demo.town import build_town
from modedetect.demo.travellers import simulate
from modedetect.errors import Refusal
from modedetect.methods import discriminant
from modedetect.methods.interface import MethodInputs
from modedetect.methods.model import Model
from modedetect.methods.settings import DiscriminantChoice
from modedetect.modes import Modes
from modedetect.traces.cleaning import clean
from modedetect.traces.limits import TraceLimits
from modedetect.transit.network import Network

SCENE = MethodInputs(Modes(), Network.of([]), TraceLimits())


def steady(*runs):
    """A trace of (km/h, seconds) runs with a halt after each."""
    speed = np.concatenate([[kmh / 3.6] * seconds + [0] for kmh, seconds in runs])
    return pd.DataFrame({"t": np.arange(len(speed), dtype=float), "speed": speed, "logged": True, "inferred": False})


def legs(*edges):
    return pd.DataFrame(edges, columns=["start", "end"])


@pytest.fixture(scope="module")
def model():
    labelled = legs(*[(10 * n, 10 * n + 10) for n in range(18)]).assign(mode=np.repeat(["walk", "bus", "car"], 6))
    trace = steady(*[(kmh + n, 9) for kmh in (3, 30, 60) for n in range(6)])
    return discriminant.fit(discriminant.examples(trace, labelled, SCENE).assign(person=0), SCENE)


def test_a_leg_takes_the_mode_of_most_of_its_time_not_of_most_of_its_sequences(model):
    trace = steady((4, 10), (5, 10), (62, 80))
    (leg,) = discriminant.classify(model, trace, legs((0, 200)), SCENE).to_dict("records")
    assert leg["mode"] == "car"
    assert (leg["p_car"], leg["p_walk"], leg["p_bus"]) == pytest.approx((0.8, 0.2, 0), abs=1e-6)
    assert leg["reason"] == "The moving time is most like: car 80%, walk 20%."


def test_a_leg_without_a_sequence_is_unsure(model):
    named = discriminant.classify(model, steady((4, 10), (0, 10)), legs((0, 10), (12, 20), (50, 60)), SCENE)
    assert named["mode"].tolist() == ["walk", "unsure", "unsure"]
    assert discriminant.classify(model, steady((4, 10)), legs(), SCENE).empty


def test_a_mode_that_the_participant_never_uses_gives_way_to_the_next_nearest(model):
    inputs = replace(SCENE, never=frozenset({"car"}))
    assert discriminant.classify(model, steady((62, 80)), legs((0, 90)), inputs)["mode"].item() == "bus"


def test_a_model_keeps_its_metrics_when_the_study_chooses_others(model):
    inputs = SCENE.with_setting(DiscriminantChoice(metrics=("rcm",)))
    again = Model.from_bytes(model.to_bytes())
    assert discriminant.classify(again, steady((33, 20)), legs((0, 30)), inputs)["mode"].item() == "bus"


@pytest.mark.parametrize("arrays", [{"classes": np.full(18, -3)}, {"points": np.full((18, 3), np.nan)}])
def test_a_damaged_model_is_refused(model, arrays):
    with pytest.raises(Refusal, match="damaged"):
        discriminant.classify(replace(model, arrays=model.arrays | arrays), steady((4, 9)), legs((0, 9)), SCENE)


def test_an_unknown_metric_cannot_be_chosen():
    with pytest.raises(Refusal, match="Choose among mean_kmh"):
        DiscriminantChoice(metrics=("top_speed",))


def test_it_finds_the_groups_of_an_unseen_simulated_day():
    town = build_town()
    travellers = [simulate(town, number, days=1, spacing_s=3) for number in range(1, 10)]
    traces = [clean(each.fixes.assign(device=0), SCENE.limits) for each in travellers]
    examples = [discriminant.examples(traces[n], travellers[n].truth, SCENE).assign(person=n) for n in range(2, 9)]
    found = discriminant.detect(discriminant.fit(pd.concat(examples), SCENE), traces[1], SCENE)
    assert (found["start"].to_numpy()[1:] == found["end"].to_numpy()[:-1]).all()
    rides = travellers[1].truth.query("mode in ['bus', 'bike']")
    for ride in rides.itertuples():
        each_second = found["mode"].iloc[found["end"].searchsorted(range(ride.start, ride.end), "right")]
        assert each_second.map(SCENE.modes.groups).mode().item() == SCENE.modes.groups[ride.mode]
