"""The Utrecht discriminant as a method: classify each sequence, and give a leg the mode of most of its time."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from modedetect.arrays import Floats, Ints
from modedetect.errors import Refusal
from modedetect.methods.interface import MethodInputs
from modedetect.methods.model import Model
from modedetect.methods.predictions import cut_then_classify, prediction_table, select_training_examples, to_study_modes
from modedetect.methods.settings import DiscriminantChoice
from modedetect.traces.sequences import METRICS, SequenceLimits, find_sequences

if TYPE_CHECKING:
    from modedetect.methods.neighbours import Neighbours


def untrained(inputs: MethodInputs) -> None:
    return None


def examples(trace: pd.DataFrame, legs: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    """Return the seven metrics of each sequence of two fixes or more, with its leg's `start`, `end` and `mode`."""
    found = find_sequences(trace, legs, inputs.setting(SequenceLimits), inputs.limits)
    found = found[found["fixes"] > 1].reset_index(drop=True)
    of_leg = legs[["start", "end", "mode"]].iloc[found["interval"]].reset_index(drop=True)
    return of_leg.join(found[list(METRICS)])


def fit(examples: pd.DataFrame, inputs: MethodInputs) -> Model:
    """Return a model of the labelled sequences' metrics, sorted so that their order reveals no person or time."""
    metrics = inputs.setting(DiscriminantChoice).metrics
    usable = select_training_examples(
        examples.dropna(subset=metrics) if len(examples) else examples, inputs, "discriminant"
    )
    usable = usable.sort_values([*metrics, "mode"])
    modes = tuple(name for name in inputs.modes.names if (usable["mode"] == name).any())
    details = {
        "neighbours": inputs.setting(DiscriminantChoice).neighbours,
        "sequences": len(usable),
        "groups": {mode: inputs.modes.groups[mode] for mode in modes},
    }
    arrays = {
        "points": usable[list(metrics)].to_numpy(float),
        "classes": pd.Index(modes).get_indexer(usable["mode"]).astype(np.int8),
    }
    return Model("discriminant", modes, metrics, details, arrays)


def detect(model: Model, trace: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    return cut_then_classify(classify, model, trace, inputs)


def classify(model: Model, trace: pd.DataFrame, legs: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    """Predict each leg's mode. A mode's probability is its share of the time in the leg's classified sequences."""
    classifier = _classifier(model)
    found = find_sequences(trace, legs, inputs.setting(SequenceLimits), inputs.limits).dropna(subset=model.features)
    # Each class stands in as a person, so that a mode which the participant never uses casts no vote.
    voters = np.array([[inputs.modes.meaning(mode) not in inputs.never] for mode in model.modes])
    winners = classifier.predict(
        found[list(model.features)].to_numpy(float), voters | ~voters.any(), model.details["neighbours"]
    )
    seconds = np.zeros((len(legs), len(model.modes)))
    np.add.at(seconds, (found["interval"], winners[:, 0]), found["end"] - found["start"])
    moving = seconds.sum(axis=1)
    shares = to_study_modes(seconds / np.maximum(moving, 1)[:, None], model, inputs)
    table = prediction_table(shares, inputs.modes.names, moving > 0).set_axis(legs.index)
    return table.assign(reason=table["reason"].str.replace("Chances:", "The moving time is most like:"))


def caveats(inputs: MethodInputs) -> list[str]:
    """Return what a reader of the discriminant's scores must know."""
    if inputs.setting(DiscriminantChoice).metrics == DiscriminantChoice().metrics:
        return []
    return ["The discriminant's metrics are not the paper's. If they were picked on these labels, that flatters it."]


@lru_cache(maxsize=1)
def _classifier(model: Model) -> "Neighbours":
    """Return the model's search tree, which is slow to build and serves one participant after another."""
    from modedetect.methods.neighbours import Neighbours

    points, classes = _training_points(model)
    return Neighbours(points, classes, classes)


def _training_points(model: Model) -> tuple[Floats, Ints]:
    """Return the model's points and their classes, validated, since the compiled vote checks no array bounds."""
    points, classes = model.arrays.get("points", np.zeros(0)), model.arrays.get("classes", np.zeros(0))
    sound = (
        set(model.features) <= set(METRICS)
        and classes.ndim == 1
        and points.shape == (len(classes), len(model.features))
        and points.size
        and np.isfinite(points).all()
        and set(np.unique(classes)) == set(range(len(model.modes)))
        and model.details.get("neighbours") in range(1, 101)
    )
    if not sound:
        raise Refusal("This discriminant model is damaged. Train or export it again.")
    return points.astype(float), classes.astype(np.int64)
