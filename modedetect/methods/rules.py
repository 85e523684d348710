"""The five rules of the Hanoi study, as published. They know five modes, whatever the study lists."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from modedetect.methods.hanoi_features import FEATURES, examples, leg_features
from modedetect.methods.interface import MethodInputs
from modedetect.methods.model import Model
from modedetect.methods.predictions import cut_then_classify, mark_unsure
from modedetect.methods.settings import RuleLimits, with_paper_speeds
from modedetect.modes import Modes
from modedetect.transit.network import BUS_KINDS

__all__ = ["caveats", "classify", "detect", "examples", "fit", "mode_by_rules", "named", "untrained"]

MODES = ("walk", "bike", "bus", "car", "motorcycle")
"""The IDs of the modes, which a study may have renamed."""
_NO_STOPS = "With no bus stops loaded, the rules cannot find a bus."


def mode_by_rules(legs: pd.DataFrame, limits: RuleLimits) -> NDArray[np.str_]:
    """Return the ID of each leg's mode by the Hanoi hierarchy: the first step that matches decides."""
    p95, median = legs["p95_speed"], legs["median_speed"]
    steps = {
        "walk": (p95 < limits.walk_p95) & (median < limits.walk_median),
        "bike": (p95 < limits.bike_p95) & (median < limits.bike_median),
        "bus": (p95 < limits.bus_p95) & (median > limits.bus_median) & (legs["near_stops"] == 1),
        "car": (p95 > limits.car_p95) & (median > limits.car_median),
    }
    return np.select(list(steps.values()), list(steps), default="motorcycle")


def named(ids: Iterable[str], modes: Modes) -> NDArray[np.str_]:
    """Return the study's names for the IDs that the rules give."""
    names = {id: modes.name_of(id) for id in MODES}
    return np.array([names[id] for id in ids], str)


def untrained(inputs: MethodInputs) -> Model:
    return Model("rules", MODES, FEATURES[:3])


def fit(examples: pd.DataFrame, inputs: MethodInputs) -> Model:
    return untrained(inputs)


def detect(model: Model, trace: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    return cut_then_classify(classify, model, trace, inputs)


def classify(model: Model, trace: pd.DataFrame, legs: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    features = leg_features(trace, legs, inputs)
    modes = mode_by_rules(features, inputs.setting(RuleLimits))
    steps = _steps_in_words(inputs.setting(RuleLimits))
    note = "" if inputs.network.has(BUS_KINDS) else f" {_NO_STOPS}"
    reasons = [
        steps[mode].format(p95=f"95th percentile {p95 * 3.6:.1f} km/h", median=f"median {median * 3.6:.1f} km/h")
        + (note if mode in ("car", "motorcycle") else "")
        for mode, p95, median in zip(modes, features["p95_speed"], features["median_speed"], strict=True)
    ]
    names = named(modes, inputs.modes)
    table: dict[str, Any] = {"mode": pd.array(names, "str"), "confidence": np.nan, "reason": pd.array(reasons, "str")}
    table |= {f"p_{name}": (names == name).astype(float) for name in (*inputs.modes.names, *named(MODES, inputs.modes))}
    return mark_unsure(features["p95_speed"].notna().to_numpy(), pd.DataFrame(table, index=legs.index))


def caveats(inputs: MethodInputs) -> list[str]:
    """Return what a reader of the rules' scores must know."""
    limits, notes = inputs.setting(RuleLimits), [] if inputs.network.has(BUS_KINDS) else [_NO_STOPS]
    if limits != with_paper_speeds(limits):
        notes.append("The rules are scored with the thresholds in Settings, which are not the paper's.")
    return notes


def _steps_in_words(limits: RuleLimits) -> dict[str, str]:
    kmh = {name: f"{value * 3.6:.1f}" for name, value in limits.model_dump().items()}
    return {
        "walk": f"Step 1: {{p95}} is under {kmh['walk_p95']} and {{median}} is under {kmh['walk_median']}.",
        "bike": f"Step 2: {{p95}} is under {kmh['bike_p95']} and {{median}} is under {kmh['bike_median']}.",
        "bus": f"Step 3: {{p95}} is under {kmh['bus_p95']}, {{median}} is over {kmh['bus_median']},"
        f" and both ends are within {limits.stop_m:g} m of a bus stop.",
        "car": f"Step 4: {{p95}} is over {kmh['car_p95']} and {{median}} is over {kmh['car_median']}.",
        "motorcycle": "Step 5: no earlier step fits {p95} and {median}.",
    }
