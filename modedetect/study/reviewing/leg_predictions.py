"""What each method predicts for a leg, the leg's speeds and nearest stops, and where the methods disagree."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from modedetect.errors import Refusal
from modedetect.intervals import DAY_S
from modedetect.methods import registry
from modedetect.modes import NOT_TRAVEL, UNSURE
from modedetect.progress import Progress, silent
from modedetect.study.access import Study, require_team
from modedetect.study.caching import compute_cached, is_cached
from modedetect.study.fixes import read_trace, traces_in_pieces
from modedetect.study.lines import LineFinder
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.modelling.method_inputs import method_settings, read_method_inputs
from modedetect.study.modelling.models import ModelChoice, choice_for, chosen_model, load_model
from modedetect.study.participants import timezone_of
from modedetect.study.reviewing.day_view import MARGIN_S
from modedetect.study.reviewing.lessons import describe_lesson
from modedetect.study.streets.area import read_visible_network
from modedetect.study.timelines import read_detections, read_model_detections

_CACHE_NAME = "method disagreements"


def usable_models(study: Study) -> list[ModelChoice]:
    """Return the model in use, then one of each other method that is trained or needs no training."""
    in_use, inputs = chosen_model(study), read_method_inputs(study)
    others = (choice_for(study, name) for name in registry.METHODS if name != in_use.method)
    return [in_use, *(c for c in others if c.model is not None or registry.get_method(c.method).untrained(inputs))]


def leg_details(study: Study, participant: str, start: int, end: int, blind: bool = False) -> dict[str, Any]:
    """Return an interval's `speeds` in m/s, the `stops` nearest its ends, and unless blind `opinions` and `lines`."""
    require_team(study)
    if not 0 < end - start <= 3 * MARGIN_S:
        raise Refusal(f"A leg lasts at most {3 * MARGIN_S // DAY_S} days.")
    trace = read_trace(study, participant, start, end)
    fixes = trace[(trace["t"] >= start) & (trace["t"] < end) & ~trace["inferred"]]
    lines = None if blind else LineFinder(study).describe_leg(participant, start, end)
    if fixes.empty:
        return {"speeds": None, "stops": [], "opinions": [], "lines": lines}
    transit = read_visible_network(study)
    metres, rows = transit.nearest(fixes["lat"].iloc[[0, -1]], fixes["lon"].iloc[[0, -1]])
    stops = transit.stops.iloc[rows[rows >= 0]][["name", "kind"]].fillna("").assign(metres=metres[rows >= 0])
    return {
        # No top speed: one jump of the position makes it thousands of km/h.
        "speeds": {"median": fixes["speed"].median(), "p95": fixes["speed"].quantile(0.95)},
        "stops": stops.to_dict("records"),
        "opinions": [] if blind else _predict_with_each_method(study, participant, trace, start, end),
        "lines": lines,
    }


def _predict_with_each_method(
    study: Study, participant: str, trace: pd.DataFrame, start: int, end: int
) -> list[dict[str, Any]]:
    inputs, leg = read_method_inputs(study, participant), pd.DataFrame({"start": [start], "end": [end]})
    detected = read_detections(study, participant).merge(leg)
    # Labels also change how sure a detection is, and its reason still gives the model's own chances.
    sure = ["start", "end", "confidence"]
    adjusted = len(detected) > len(detected[sure].merge(read_model_detections(study, participant)[sure]))
    predictions = []
    for number, choice in enumerate(usable_models(study)):
        try:
            # What the model in use said of a leg within its trip may differ from what it says of the leg alone.
            stored = number == 0 and len(detected)
            method = registry.get_method(choice.method)
            prediction = (detected if stored else method.classify(load_model(study, choice), trace, leg, inputs)).iloc[
                0
            ]
        except Refusal as refusal:
            prediction = pd.Series({"mode": UNSURE, "confidence": np.nan, "reason": str(refusal)})
        opinion = {"method": choice.method, "in_use": number == 0, **prediction[["mode", "confidence", "reason"]]}
        lesson = describe_lesson(prediction, timezone_of(study, participant))
        if lesson or (number == 0 and adjusted):
            opinion["reason"] = f"{lesson} Before labels: “{prediction['reason']}”".lstrip()
        predictions.append(opinion)
    return predictions


def _count_disagreeing_methods(
    study: Study, participant: str, choices: list[ModelChoice], *_settings: object
) -> pd.DataFrame:
    detected, inputs = read_model_detections(study, participant), read_method_inputs(study, participant)
    legs = detected.loc[~detected["mode"].isin(NOT_TRAVEL), ["start", "end", "mode"]].assign(disagreeing=0)
    for group, trace in traces_in_pieces(study, participant, legs):
        for choice in choices[1:]:
            method, model = registry.get_method(choice.method), load_model(study, choice)
            predicted = method.classify(model, trace, group[["start", "end"]], inputs)["mode"].to_numpy()
            legs.loc[group.index, "disagreeing"] += np.asarray(
                (predicted != group["mode"].to_numpy()) & (predicted != UNSURE), int
            )
    return legs.drop(columns="mode").reset_index(drop=True)


def _models_and_settings(study: Study) -> tuple[Any, ...]:
    choices = usable_models(study)
    if len(choices) < 2:
        raise Refusal("Only one method can detect so far. Train the others on the Compare page.")
    return choices, [method_settings(study, choice.method) for choice in choices]


def method_disagreements(
    study: Study, progress: Progress = silent, only: Collection[str] | None = None
) -> pd.DataFrame:
    """Return `participant`, `start` and `end` of each detected leg, and the number of methods `disagreeing`."""
    require_team(study)
    refresh_detections(study, progress=progress)
    arguments, text = _models_and_settings(study), "Asking each method"
    return compute_cached(
        study,
        _CACHE_NAME,
        _count_disagreeing_methods,
        *arguments,
        depends="fixes",
        only=only,
        progress=progress,
        reads_fixes=True,
        text=text,
    )


def compute_method_disagreements(study: Study, progress: Progress = silent) -> None:
    method_disagreements(study, progress)


def method_disagreements_are_cached(study: Study) -> bool:
    return is_cached(study, _CACHE_NAME, *_models_and_settings(study), depends="fixes")
