"""Further comparisons: a random split, raw traces, a learning curve, and before and after corrections."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from modedetect.analysis.scoring import splits
from modedetect.analysis.scoring.boundaries import leg_scores
from modedetect.analysis.scoring.comparison import Comparison
from modedetect.errors import Refusal
from modedetect.methods import registry
from modedetect.modes import STATIONARY
from modedetect.progress import Progress, progress_part, silent
from modedetect.study.access import Study
from modedetect.study.modelling.training import examples
from modedetect.study.scoring import later_days
from modedetect.study.scoring.comparison import cached_comparison, compare, fit_methods, last_comparison
from modedetect.study.scoring.cross_validation import (
    FoldModels,
    TooFewLabels,
    cross_validation_models,
    fit_each,
    fit_folds,
)
from modedetect.study.scoring.fixed_models import score_model
from modedetect.study.scoring.predicting import detect_and_align, predict_legs

CURVE_LEGS = (20, 50, 200, 1000)


def compare_at_random(study: Study, methods: Sequence[str] = (), progress: Progress = silent) -> Comparison:
    """Score the methods on the Hanoi study's random 75/25 split of legs, holding out each quarter in turn."""
    return cached_comparison(study, "random", _at_random, methods, progress)


def _at_random(study: Study, methods: Sequence[str], progress: Progress) -> Comparison:
    base = compare(study, methods, progress_part(progress, 0, 0.1))
    folds = splits.by_leg(base.rows, base.folds.groups)

    def fit(method: str, step: Progress) -> FoldModels:
        if not registry.method_info(method).learns:
            return cross_validation_models(study, method, step, folds)
        table = _examples_of(study, method, base.rows, progress_part(step, 0, 0.2))
        return fit_folds(study, method, folds, table, progress_part(step, 0.2, 1))

    fitted, missing = fit_methods(base.methods, fit, progress_part(progress, 0.1, 0.7))
    rows = predict_legs(study, base.rows, fitted, progress_part(progress, 0.7, 1))
    return replace(base, rows=rows, methods=tuple(fitted), missing=base.missing | missing, details=pd.DataFrame())


def _examples_of(study: Study, method: str, legs: pd.DataFrame, progress: Progress) -> pd.DataFrame:
    """Return a method's training examples of the given legs only."""
    table = examples(study, method, progress)
    return table.merge(legs[["participant", "start"]], on=["participant", "start"])


def compare_on_traces(study: Study, methods: Sequence[str] = (), progress: Progress = silent) -> Comparison:
    """Score what the methods detect in raw traces, moment by moment. `details` says how well they cut legs."""
    return cached_comparison(study, "traces", _on_traces, methods, progress)


def _on_traces(study: Study, methods: Sequence[str], progress: Progress) -> Comparison:
    base = compare(study, methods, progress_part(progress, 0, 0.1))
    fitted, _ = fit_methods(
        base.methods,
        lambda method, step: cross_validation_models(study, method, step, base.folds),
        progress_part(progress, 0.1, 0.15),
    )
    legs = base.rows.drop(columns=list(registry.METHODS), errors="ignore")
    rows = detect_and_align(study, legs, fitted, progress_part(progress, 0.15, 1))
    details = pd.DataFrame([{"method": method, **leg_scores(rows, method)} for method in fitted])
    travel = rows[rows["mode"] != STATIONARY].astype({"leg": int, "unit": int, "audit": bool})
    return replace(base, rows=travel, methods=tuple(fitted), details=details)


def learning_curve(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """Return `Scores.table` of each method that learns, by the number of `legs` that it was fitted to."""
    return curve_table(cached_comparison(study, "curve", _curve, (), progress))


def curve_table(curve: Comparison) -> pd.DataFrame:
    scores = curve.scores().table().rename(columns={"method": "column"})
    return curve.details.merge(scores, on="column").drop(columns="column")


def _curve(study: Study, methods: Sequence[str], progress: Progress) -> Comparison:
    base = compare(study, methods, progress_part(progress, 0, 0.1))
    # Every method gets the same random legs, and each size holds those of the smaller ones.
    shuffled = base.rows.sample(frac=1, random_state=0)
    pools = {fold: shuffled[base.folds.training_rows(shuffled, fold)] for fold in range(base.folds.count)}
    sizes = [len(pool) for pool in pools.values()]
    learners = [method for method in base.methods if registry.method_info(method).learns]
    wanted = [
        (method, size)
        for method in learners
        for size in (0, *CURVE_LEGS)
        if size < min(sizes) and (size or registry.method_info(method).has_starter)
    ]
    runs, points = {}, [(method, method, round(np.mean(sizes))) for method in learners]
    for number, (method, size) in enumerate(wanted):
        step = progress_part(progress, 0.1 + 0.5 * number / len(wanted), 0.1 + 0.5 * (number + 1) / len(wanted))
        tables = {fold: _examples_of(study, method, pool[:size], silent) for fold, pool in pools.items()}
        with suppress(TooFewLabels):  # Twenty random legs may all be of one mode. The curve then starts later.
            runs[f"{method} {size}"] = FoldModels(base.folds, fit_each(study, method, tables, step))
            points.append((f"{method} {size}", method, size))
    details = pd.DataFrame(points, columns=["column", "method", "legs"]).sort_values(["method", "legs"])
    rows = predict_legs(study, base.rows, runs, progress_part(progress, 0.6, 1))
    return replace(base, rows=rows, methods=tuple(details["column"]), details=details)


def _since_kind(method: str, since: float) -> str:
    return f"{method} since {since:.3f}"


def before_and_after(study: Study, method: str, since: float = 0, progress: Progress = silent) -> Comparison:
    """Compare a method fitted to the labels as they were at time `since` (`before`) with one fitted to today's.

    The stored models have seen the labels, so neither is scored. Both are fitted again for each fold, and
    scored on the same legs with today's labels. With `since` 0, `before` is the starter model.
    """
    method = registry.method_name(method)

    def work(study: Study, methods: Sequence[str], progress: Progress) -> Comparison:
        base = compare(study, methods, progress_part(progress, 0, 0.1))
        if method in base.missing:
            raise Refusal(base.missing[method])
        table = examples(study, method, progress_part(progress, 0.1, 0.3), until=since)
        before = fit_folds(study, method, base.folds, table, progress_part(progress, 0.3, 0.8))
        rows = predict_legs(study, base.rows, {"before": before}, progress_part(progress, 0.8, 1))
        return replace(base, rows=rows.assign(after=rows[method]), methods=("before", "after"), missing={})

    return cached_comparison(study, _since_kind(method, since), work, (), progress)


def last_before_and_after(study: Study, method: str, since: float) -> tuple[Comparison | None, bool]:
    return last_comparison(study, _since_kind(method, since))


def run_experiment(study: Study, kind: str, *arguments: str | float, progress: Progress) -> None:
    """Run one of the comparisons above as a job. It returns nothing, as a job's result must name no participant."""
    experiments: dict[str, Callable[..., object]] = {
        "random": compare_at_random,
        "traces": compare_on_traces,
        "curve": learning_curve,
        "corrections": before_and_after,
        "model": score_model,
        later_days.KIND: later_days.score_later_days,
    }
    experiments[kind](study, *arguments, progress=progress)
