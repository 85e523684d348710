"""Cross-validating the methods on labelled legs. Each comparison is cached until the labels change."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.splits import Folds
from modedetect.analysis.travel.counting import Counting
from modedetect.methods import registry
from modedetect.methods.predictions import FEWEST_LEGS
from modedetect.modes import Modes
from modedetect.progress import Progress, progress_part, silent
from modedetect.study.access import Study, require_owner
from modedetect.study.audit import Audit, undetected_participants
from modedetect.study.caching import cache_get, cache_put, study_key
from modedetect.study.modelling.method_inputs import method_settings
from modedetect.study.scoring.audited_days import on_audited_days
from modedetect.study.scoring.cross_validation import (
    FoldModels,
    TooFewLabels,
    cross_validation_models,
    is_tuned,
    scoring_inputs,
    study_folds,
    uses_tuned_thresholds,
)
from modedetect.study.scoring.measured_legs import all_true_legs, count_left_out, legs_with_fixes
from modedetect.study.scoring.predicting import predict_legs
from modedetect.study.settings import About, read_settings

Work = Callable[[Study, Sequence[str], Progress], Comparison]


class MethodsMissing(TooFewLabels):
    """There are legs to score, but none of the methods asked for can be fitted."""


def compare(study: Study, methods: Sequence[str] = (), progress: Progress = silent) -> Comparison:
    """Score all methods, or those named, on the labelled legs of participants who were held out of training.

    The cache holds one comparison, to which each method is added when it is first asked for.
    """
    asked, key = [registry.method_name(name) for name in methods] or list(registry.METHODS), _comparison_key(study)
    comparison, current = last_comparison(study)
    if comparison is None or not current:
        comparison = legs_to_score(study, progress_part(progress, 0, 0.15))
        comparison = replace(comparison, pending=tuple(registry.METHODS), notes=method_caveats(study))
    if wanted := [name for name in comparison.pending if name in asked]:
        comparison = _add_methods(study, comparison, wanted, progress_part(progress, 0.15, 1))
        cache_put(study, "comparison unseen", key, _as_tables(comparison))
    return _only_methods(comparison, asked)


def compare_in_turn(study: Study, progress: Progress) -> None:
    """Run `compare` for one method after another, so that a page can show each as soon as it is scored."""
    for number, name in enumerate(registry.METHODS):
        share = 1 / len(registry.METHODS)
        with suppress(MethodsMissing):
            compare(study, [name], progress_part(progress, number * share, (number + 1) * share))


def last_scored_at(study: Study) -> float | None:
    """Return the `at` of the cached result of `compare`. This is quick enough to ask every second."""
    tables, _ = cache_get(study, "comparison unseen", "")
    return json.loads(tables["about"]["json"].iloc[0])["at"] if tables else None


def last_comparison(study: Study, kind: str = "unseen") -> tuple[Comparison | None, bool]:
    """Return the cached comparison of a kind, and whether the labels and settings are still the same."""
    tables, current = cache_get(study, f"comparison {kind}", _comparison_key(study))
    if not tables:
        return None, False
    about = json.loads(tables["about"]["json"].iloc[0])
    groups = dict(zip(tables["groups"]["participant"], tables["groups"]["group"].tolist(), strict=True))
    folds = Folds(about.pop("by"), groups, tables["units"])
    about |= {
        "modes": Modes(**about["modes"]),
        "methods": tuple(about["methods"]),
        "pending": tuple(about.get("pending", ())),
    }
    return Comparison(tables["rows"], folds=folds, details=tables["details"], **about), current


def cached_comparison(study: Study, kind: str, work: Work, methods: Sequence[str], progress: Progress) -> Comparison:
    """Return the cached comparison if it is current, or compute it. Only one of all methods is cached."""
    inputs, asked = _comparison_key(study), {registry.method_name(name) for name in methods}
    comparison, current = last_comparison(study, kind)
    if comparison is None or not current:
        wanted = [name for name in registry.METHODS if name in asked or not asked]
        comparison = replace(work(study, wanted, progress), kind=kind, at=time.time())
        if len(wanted) == len(registry.METHODS):
            cache_put(study, f"comparison {kind}", inputs, _as_tables(comparison))
    return _only_methods(comparison, list(asked)) if asked else comparison


def _only_methods(comparison: Comparison, methods: Sequence[str]) -> Comparison:
    comparison = comparison.with_methods(methods)
    if not comparison.methods:
        raise MethodsMissing(" ".join(comparison.missing.values()))
    return comparison


def _comparison_key(study: Study) -> str:
    require_owner(study)
    settings = [method_settings(study, name) for name in registry.METHODS]
    audit = read_settings(study, Audit), read_settings(study, Counting), undetected_participants(study)
    return study_key(study, "labels", settings, audit, is_tuned(study))


def _as_tables(comparison: Comparison) -> dict[str, pd.DataFrame]:
    about = {
        name: getattr(comparison, name) for name in ("methods", "at", "kind", "missing", "pending", "left_out", "notes")
    }
    about |= {"by": comparison.folds.by, "modes": comparison.modes.model_dump()}
    return {
        "about": pd.DataFrame({"json": [json.dumps(about)]}),
        "rows": comparison.rows,
        "details": comparison.details,
        "units": comparison.folds.units,
        "groups": pd.DataFrame(comparison.folds.groups.items(), columns=["participant", "group"]),
    }


def require_labels(study: Study) -> None:
    """Raise TooFewLabels if there are too few labels to score. This is quick, as it reads no fixes."""
    _require_enough(all_true_legs(study), "")


def _require_enough(legs: pd.DataFrame, which: str) -> None:
    if len(legs) < FEWEST_LEGS:
        raise TooFewLabels(
            f"Scoring needs at least {FEWEST_LEGS} labelled legs{which}, and there are {len(legs)}. Confirm or correct"
            " legs in Review, ideally for three participants or more, or import labels. Bulk and blind labels do "
            "not count."
        )
    if legs["mode"].nunique() < 2:
        raise TooFewLabels(
            f"Scoring needs labels of at least two modes, and all{which} are {legs['mode'].iloc[0]}."
            " Label legs of another mode in Review."
        )


def legs_to_score(study: Study, progress: Progress) -> Comparison:
    """Return a comparison without methods yet: the labelled legs of two fixes or more, and their folds."""
    require_labels(study)
    legs = legs_with_fixes(study, progress_part(progress, 0, 0.5))
    _require_enough(legs, " with fixes")
    folds = study_folds(study, progress_part(progress, 0.5, 0.9))
    audited = on_audited_days(study, legs, progress_part(progress, 0.9, 1))
    legs = legs.assign(leg=np.arange(len(legs)), unit=folds.unit_of(legs), audit=audited)
    left_out = count_left_out(study, len(legs))
    return Comparison(legs, (), read_settings(study, Modes), folds, time.time(), left_out=left_out)


def fit_methods(
    methods: Sequence[str], fit: Callable[[str, Progress], FoldModels], progress: Progress
) -> tuple[dict[str, FoldModels], dict[str, str]]:
    """Return the fold models of each method that can be fitted, and for each other method the reason why not."""
    fitted, missing = {}, {}
    for number, method in enumerate(methods):
        try:
            fitted[method] = fit(method, progress_part(progress, number / len(methods), (number + 1) / len(methods)))
        except TooFewLabels as refusal:
            missing[method] = str(refusal)
    return fitted, missing


def _add_methods(study: Study, base: Comparison, methods: Sequence[str], progress: Progress) -> Comparison:
    fitted, missing = fit_methods(
        methods,
        lambda method, step: cross_validation_models(study, method, step, base.folds),
        progress_part(progress, 0, 0.75),
    )
    return replace(
        base,
        rows=predict_legs(study, base.rows, fitted, progress_part(progress, 0.75, 1)) if fitted else base.rows,
        methods=tuple(name for name in registry.METHODS if name in fitted or name in base.methods),
        missing=base.missing | missing,
        pending=tuple(name for name in base.pending if name not in methods),
        details=pd.concat([base.details, _importances(fitted)], ignore_index=True),
        at=time.time(),
    )


def _importances(fitted: Mapping[str, FoldModels]) -> pd.DataFrame:
    """Return the `importance` of each `feature` to each `method` whose models give it, averaged over the folds."""
    rows = [
        (method, feature, importance)
        for method, fold_models in fitted.items()
        for model in fold_models.models.values()
        for feature, importance in model.details.get("importances", {}).items()
    ]
    table = pd.DataFrame(rows, columns=["method", "feature", "importance"]).astype({"importance": float})
    return table.groupby(["method", "feature"], sort=False, as_index=False).mean()


def method_caveats(study: Study) -> dict[str, str]:
    """Return the caveats about each method's scores."""
    inputs, simulated, notes = scoring_inputs(study), read_settings(study, About).simulated, {}
    for name, info in registry.METHODS.items():
        caveats = info.caveats(inputs)
        if uses_tuned_thresholds(study, name):
            caveats.append(
                f"The {name} are scored with the paper's thresholds, because the study's were tuned on these labels."
            )
        if simulated and info.has_starter:
            caveats.append(
                f"The starter model of {name} was fitted to trips from this simulator, so it scores too well here."
            )
        if caveats:
            notes[name] = " ".join(caveats)
    return notes
