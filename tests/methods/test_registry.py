"""A method that is known only to its own module and the registry. This module is that method."""

from typing import ClassVar

import numpy as np

from modedetect.methods import registry
from modedetect.methods.model import Model
from modedetect.methods.predictions import cut_then_classify, prediction_table
from modedetect.settings import Section
from modedetect.study.modelling import detection
from modedetect.study.modelling.models import model_history
from modedetect.study.modelling.training import train
from modedetect.study.scoring.comparison import compare
from modedetect.study.settings import change_settings


class Guess(Section):
    key: ClassVar[str] = "guess"

    mode: str = "bus"


def untrained(inputs):
    return Model("guess", inputs.modes.names, ())


def detect(model, trace, inputs):
    return cut_then_classify(classify, model, trace, inputs)


def classify(model, trace, legs, inputs):
    guessed = np.array(inputs.modes.names) == inputs.setting(Guess).mode
    return prediction_table(np.tile(guessed * 1.0, (len(legs), 1)), inputs.modes.names).set_axis(legs.index)


def test_a_registered_method_trains_detects_and_is_scored_with_its_own_settings(study, monkeypatch):
    info = registry.MethodInfo(__name__, "Guess", "One mode.", "guessed", learns=False, settings=(Guess,))
    monkeypatch.setitem(registry.METHODS, "guess", info)
    assert train(study, "Guess").model is None
    assert not model_history(study)
    detection.detect(study)
    assert set(compare(study, ["guess"]).rows["guess"]) == {"bus"}

    change_settings(study, Guess, mode="car")
    assert len(detection.stale_detections(study)) == 4
    assert set(compare(study, ["guess"]).rows["guess"]) == {"car"}
