"""The Hanoi study's random forest: its seven features, and no class weights."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from modedetect.arrays import Floats, Ints
from modedetect.errors import Refusal
from modedetect.methods import hanoi_features, stay_width
from modedetect.methods.hanoi_features import FEATURES, leg_features
from modedetect.methods.interface import MethodInputs
from modedetect.methods.model import Model
from modedetect.methods.predictions import (
    cut_then_classify,
    join_same_mode,
    prediction_table,
    select_training_examples,
    to_study_modes,
)
from modedetect.modes import GAP, STATIONARY
from modedetect.traces.runs import expand_ranges, true_runs

TREES = 100
MOST_LEGS = 20_000
"""Each tree draws at most this many legs, which bounds the model's size."""
LONGEST_BREAK_S = 3600
LONGEST_JAM_S = 400


def untrained(inputs: MethodInputs) -> None:
    return None


def examples(trace: pd.DataFrame, legs: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    return stay_width.add_evidence(hanoi_features.examples(trace, legs, inputs), trace, legs, inputs.limits)


def fit(examples: pd.DataFrame, inputs: MethodInputs) -> Model:
    from sklearn.ensemble import RandomForestClassifier

    legs = select_training_examples(examples, inputs, "forest")
    forest = RandomForestClassifier(TREES, random_state=0, max_samples=MOST_LEGS if len(legs) > MOST_LEGS else None)
    forest.fit(legs[list(FEATURES)].to_numpy(), legs["mode"].to_numpy(str))
    trees = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
    children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
    modes = tuple(forest.classes_.tolist())
    details = {
        "legs": len(legs),
        "pottering_is_travel": stay_width.choose_narrowing(legs),
        "groups": {mode: inputs.modes.groups[mode] for mode in modes},
        "importances": dict(zip(FEATURES, forest.feature_importances_.round(6).tolist(), strict=True)),
    }
    arrays: dict[str, NDArray[Any]] = {
        "roots": roots.astype(np.int32),
        "children": np.vstack([np.where(c < 0, -1, c + r) for c, r in zip(children, roots, strict=True)]).astype(
            np.int32
        ),
        "feature": np.concatenate([tree.feature for tree in trees]).astype(np.int8),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "shares": np.vstack([tree.value[:, 0] for tree in trees]).astype(np.float32),
    }
    return Model("forest", modes, FEATURES, details, arrays)


def detect(model: Model, trace: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    """Detect legs. The forest was fitted to whole rides, so the pieces of a broken ride are classified again as one."""
    rows = cut_then_classify(classify, model, trace, inputs)
    first, after = _broken_rides(rows, inputs)
    start, end = rows["start"].to_numpy(), rows["end"].to_numpy()
    predicted = classify(model, trace, pd.DataFrame({"start": start[first], "end": end[after - 1]}), inputs)
    piece, ride = expand_ranges(first, after)
    is_leg = ~rows["mode"].isin((STATIONARY, GAP)).to_numpy()[piece]
    rows.loc[piece[is_leg], predicted.columns] = predicted.iloc[ride[is_leg]].set_axis(piece[is_leg])
    return join_same_mode(rows).reset_index(drop=True)


def _broken_rides(rows: pd.DataFrame, inputs: MethodInputs) -> tuple[Ints, Ints]:
    """Return the row ranges of rides of one group that no walk separates, or only a short one that may be a jam."""
    mode, group = rows["mode"].to_numpy(), rows["mode"].map(inputs.modes.groups).to_numpy()
    rides = np.flatnonzero(np.isin(group, ("bike", "motorised")))
    before, later = rides[:-1], rides[1:]
    walks = np.cumsum(group == "walk")
    apart_s = rows["start"].to_numpy()[later] - rows["end"].to_numpy()[before]
    broken = (group[before] == group[later]) & (walks[before] == walks[later]) & (apart_s < LONGEST_BREAK_S)
    jammed = (later == before + 2) & (mode[before] == mode[later]) & (apart_s < LONGEST_JAM_S)
    first, last = true_runs(broken | jammed)
    return rides[first], rides[last] + 1


def classify(model: Model, trace: pd.DataFrame, legs: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    model.require_features(FEATURES)
    features = leg_features(trace, legs, inputs).to_numpy()
    try:
        probabilities = to_study_modes(predict_proba(model, features), model, inputs)
    except (LookupError, ValueError) as error:
        raise Refusal("This model is damaged: its trees do not fit together.") from error
    return prediction_table(probabilities, inputs.modes.names, ~np.isnan(features[:, 0])).set_axis(legs.index)


def predict_proba(model: Model, features: Floats) -> Floats:
    """Return each mode's probability for each row of features, equal to scikit-learn's `predict_proba`."""
    children, feature, threshold = (model.arrays[name] for name in ("children", "feature", "threshold"))
    if ((children >= 0) & (children <= np.arange(len(children))[:, None])).any():
        raise Refusal("This model is damaged: one of its trees has a loop.")
    roots, features32 = model.arrays["roots"], features.astype(np.float32)
    node = np.tile(roots, len(features))
    active = np.arange(len(node))
    while len(active := active[children[node[active], 0] >= 0]):
        at = node[active]
        node[active] = children[at, (features32[active // len(roots), feature[at]] > threshold[at]).astype(int)]
    return np.asarray(model.arrays["shares"][node.reshape(-1, len(roots))].mean(axis=1, dtype=float))
