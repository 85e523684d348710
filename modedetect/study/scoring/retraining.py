"""Retraining in one step, the history of models with their scores, and going back to one."""

from collections.abc import Sequence

import pandas as pd

from modedetect.analysis.scoring.comparison import Comparison
from modedetect.errors import Refusal
from modedetect.methods import registry
from modedetect.progress import Progress, progress_part, silent
from modedetect.store import models
from modedetect.study.access import Study, require_owner
from modedetect.study.modelling.detection import refresh_for_pages
from modedetect.study.modelling.models import ModelChoice, chosen_model, model_history, use_model
from modedetect.study.modelling.training import train, training_key
from modedetect.study.running.locking import data_lock
from modedetect.study.scoring.comparison import compare, compare_in_turn
from modedetect.study.scoring.cross_validation import TooFewLabels

_SCORES = ["accuracy", "kappa", "macro_f1"]


def learning_method(study: Study) -> str:
    """Return the study's method if it learns from labels, and otherwise the default method."""
    own = chosen_model(study, ModelChoice).method
    return own if registry.method_info(own).learns else registry.DEFAULT


def retrain(study: Study, method: str = registry.DEFAULT, progress: Progress = silent) -> None:
    """Fit a method to the labels, detect with it, and score all methods."""
    with data_lock(study, progress):
        train(study, method, progress_part(progress, 0, 0.25))
        refresh_for_pages(study, progress_part(progress, 0.25, 0.45))
    try:
        run_evaluation(study, progress_part(progress, 0.45, 1))
    except TooFewLabels:
        return  # Labels can be enough to train and too few to score. Compare then says what is missing.


def evaluate(study: Study, methods: Sequence[str] = (), progress: Progress = silent) -> Comparison:
    """Run `compare`, and record the scores in the history of each model that was fitted to the current labels."""
    inputs = {method: training_key(study, method) for method in registry.METHODS}
    comparison = compare(study, methods, progress)
    table = comparison.scores().table().set_index("method")[_SCORES]
    new = {
        record.key: table.loc[record.method].dropna().to_dict()
        for record in model_history(study)
        if record.method in comparison.methods and record.summary.get("inputs") == inputs[record.method]
    }
    models.add_scores(study.folder, new)
    return comparison


def run_evaluation(study: Study, progress: Progress) -> None:
    """Run `evaluate` for a page, method by method. It returns nothing, as a job's result must name no participant."""
    compare_in_turn(study, progress)
    evaluate(study)


def history(study: Study) -> pd.DataFrame:
    """Return every model, the newest first: when it came, which labels it was fitted to, and the scores then.

    `labels_at` is the time of its labels, and `current` whether they are still the same. An imported
    model has no scores here: see `score_model`.
    """
    require_owner(study)
    scores, in_use, records = models.read_scores(study.folder), chosen_model(study).model, model_history(study)
    inputs = {method: training_key(study, method) for method in {record.method for record in records}}
    rows = [
        {
            "model": record.key,
            "method": record.method,
            "origin": record.origin,
            "at": record.at,
            "labels_at": record.summary.get("labels_at"),
            "participants": record.summary.get("people", 0),
            "legs": sum(record.summary.get("legs", {}).values()),
            "labels": ", ".join(f"{count:,} {mode}" for mode, count in record.summary.get("legs", {}).items()),
            "current": record.summary.get("inputs") == inputs[record.method],
            "in_use": record.key == in_use,
            "retired": record.retired,
            **scores.get(record.key, {}),
        }
        for record in reversed(records)
    ]
    columns = ["model", "method", "origin", "at", "labels_at", "participants", "legs", "labels"]
    return pd.DataFrame(rows, columns=[*columns, *_SCORES, "current", "in_use", "retired"])


def labels_time(study: Study, model: int) -> float:
    """Return the time at which a model's training labels were read. For model 0, the starter, that is 0."""
    times = {0: 0, **{record.key: record.summary.get("labels_at") for record in model_history(study)}}
    if (at := times.get(model)) is None:
        known = ", ".join(str(key) for key, at in times.items() if at is not None)
        raise Refusal(f"No model {model} was trained in this study. Choose from {known}, where 0 is the starter.")
    return float(at)


def switch_model(study: Study, choice: ModelChoice, progress: Progress = silent) -> None:
    """Make a model the study's own, and detect with it. If that fails, the study keeps the one that it had."""
    with data_lock(study, progress):
        own, in_use = chosen_model(study, ModelChoice), chosen_model(study)
        use_model(study, choice)
        try:
            refresh_for_pages(study, progress)
        except Exception:
            use_model(study, own)
            use_model(study, in_use, as_own=False)
            raise
