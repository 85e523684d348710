"""The Utrecht discriminant as a method: name each sequence, and give a leg the mode of most of its time."""

import numpy as np
import pandas as pd

from modedetect.errors import Refusal
from modedetect.methods.interface import Scene
from modedetect.methods.model import Model
from modedetect.methods.verdicts import cut_then_classify, in_study_modes, trainable, verdicts
from modedetect.traces.geometry import Floats, Ints
from modedetect.traces.sequences import METRICS, sequences


def untrained(scene: Scene) -> None:
    return None


def examples(trace: pd.DataFrame, legs: pd.DataFrame, scene: Scene) -> pd.DataFrame:
    """All seven metrics of each sequence, of any duration, that has them."""
    found = sequences(trace, legs, scene.sequences, scene.limits)
    found = found[found["fixes"] > 1].reset_index(drop=True)
    of_leg = legs[["start", "end", "mode"]].iloc[found["interval"]].reset_index(drop=True)
    return of_leg.join(found[list(METRICS)])


def fit(examples: pd.DataFrame, scene: Scene) -> Model:
    """The model is the labelled sequences' metrics, sorted so that it tells nothing of who or when."""
    metrics = scene.discriminant.metrics
    usable = trainable(examples.dropna(subset=metrics) if len(examples) else examples, scene, "discriminant")
    usable = usable.sort_values([*metrics, "mode"])
    modes = tuple(name for name in scene.modes.names if (usable["mode"] == name).any())
    details = {
        "neighbours": scene.discriminant.neighbours,
        "sequences": len(usable),
        "groups": {mode: scene.modes.groups[mode] for mode in modes},
    }
    arrays = {
        "points": usable[list(metrics)].to_numpy(float),
        "classes": pd.Index(modes).get_indexer(usable["mode"]).astype(np.int8),
    }
    return Model("discriminant", modes, metrics, details, arrays)


def detect(model: Model, trace: pd.DataFrame, scene: Scene) -> pd.DataFrame:
    return cut_then_classify(classify, model, trace, scene)


def classify(model: Model, trace: pd.DataFrame, legs: pd.DataFrame, scene: Scene) -> pd.DataFrame:
    """A mode's probability is the share of the leg's moving time whose sequences were named so."""
    from modedetect.methods.neighbours import Neighbours

    points, classes = _labelled(model)
    found = sequences(trace, legs, scene.sequences, scene.limits).dropna(subset=model.features)
    # Each class stands in as a person, so that a mode which the participant never uses casts no vote.
    voters = np.array([[scene.modes.meaning(mode) not in scene.never] for mode in model.modes])
    winners = Neighbours(points, classes, classes).name(
        found[list(model.features)].to_numpy(float), voters | ~voters.any(), model.details["neighbours"]
    )
    seconds = np.zeros((len(legs), len(model.modes)))
    np.add.at(seconds, (found["interval"], winners[:, 0]), found["end"] - found["start"])
    moving = seconds.sum(axis=1)
    shares = in_study_modes(seconds / np.maximum(moving, 1)[:, None], model, scene)
    table = verdicts(shares, scene.modes.names, moving > 0).set_axis(legs.index)
    return table.assign(reason=table["reason"].str.replace("Chances:", "The moving time is most like:"))


def _labelled(model: Model) -> tuple[Floats, Ints]:
    """The points and their classes. A model file may come from anyone, and compiled code checks no bounds."""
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
