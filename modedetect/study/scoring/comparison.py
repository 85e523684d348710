"""Cross-validating the methods on labelled legs. Each comparison is cached until the labels change."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.splits import Folds
from modedetect.analysis.scoring.thresholds import with_paper_speeds
from modedetect.methods import registry
from modedetect.methods.predictions import FEWEST_LEGS
from modedetect.methods.settings import DiscriminantChoice, RuleLimits
from modedetect.modes import Modes
from modedetect.progress import Progress, progress_part, silent
from modedetect.study.access import Study, require_owner
from modedetect.study.audit import Audit, audit_days
from modedetect.study.caching import cache_get, cache_key, cache_put, input_keys
from modedetect.study.method_inputs import method_settings, read_network
from modedetect.study.models import checked_method
from modedetect.study.scoring.cross_validation import (
    FoldModels,
    TooFewLabels,
    all_true_legs,
    cross_validation_models,
    is_tuned,
    study_folds,
)
from modedetect.study.scoring.predicting import predict_legs
from modedetect.study.settings import About, read_settings
from modedetect.study.training import examples
from modedetect.transit.network import BUS_KINDS

Work = Callable[[Study, Sequence[str], Progress], Comparison]


def compare(study: Study, methods: Sequence[str] = (), progress: Progress = silent) -> Comparison:
    """Score all methods, or those named, on the labelled legs of participants who were held out of training."""
    return cached_comparison(study, "unseen", _compare, methods, progress)


def last_comparison(study: Study, kind: str = "unseen") -> tuple[Comparison | None, bool]:
    """Return the cached comparison of a kind, and whether the labels and settings are still the same."""
    tables, current = cache_get(study, f"comparison {kind}", _comparison_key(study))
    if not tables:
        return None, False
    about = json.loads(tables["about"]["json"].iloc[0])
    groups = dict(zip(tables["groups"]["participant"], tables["groups"]["group"].tolist(), strict=True))
    folds = Folds(about.pop("by"), groups, tables["units"])
    about |= {"modes": Modes(**about["modes"]), "methods": tuple(about["methods"])}
    return Comparison(tables["rows"], folds=folds, details=tables["details"], **about), current


def cached_comparison(study: Study, kind: str, work: Work, methods: Sequence[str], progress: Progress) -> Comparison:
    """Return the cached comparison if it is current, or compute it. Only one of all methods is cached."""
    inputs, asked = _comparison_key(study), {checked_method(name) for name in methods}
    comparison, current = last_comparison(study, kind)
    if comparison is None or not current:
        wanted = [name for name in registry.NAMES if name in asked or not asked]
        comparison = replace(work(study, wanted, progress), kind=kind, at=time.time())
        if len(wanted) == len(registry.NAMES):
            cache_put(study, f"comparison {kind}", inputs, _as_tables(comparison))
    if asked:
        comparison = comparison.with_methods(list(asked))
    if not comparison.methods:
        raise TooFewLabels(" ".join(comparison.missing.values()))
    return comparison


def _comparison_key(study: Study) -> str:
    require_owner(study)
    settings = [method_settings(study, name) for name in registry.NAMES]
    return cache_key(list(input_keys(study, "labels").values()), settings, read_settings(study, Audit), is_tuned(study))


def _as_tables(comparison: Comparison) -> dict[str, pd.DataFrame]:
    about = {name: getattr(comparison, name) for name in ("methods", "at", "kind", "missing", "notes")}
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
            " legs in Review, best of three participants or more, or import labels. Bulk and blind labels do not count."
        )
    if legs["mode"].nunique() < 2:
        raise TooFewLabels(
            f"Scoring needs labels of at least two modes, and all{which} are {legs['mode'].iloc[0]}."
            " Label legs of another mode in Review."
        )


def legs_to_score(study: Study, progress: Progress) -> Comparison:
    """Return a comparison without methods yet: the labelled legs of two fixes or more, and their folds."""
    require_labels(study)
    features = examples(study, "forest", progress_part(progress, 0, 0.5))
    _require_enough(features, " with fixes")
    folds = study_folds(study, progress_part(progress, 0.5, 0.9))
    features = features[["participant", "start", "p95_speed", "median_speed", "near_stops"]]
    legs = all_true_legs(study).merge(features, on=["participant", "start"])
    legs = legs.assign(leg=np.arange(len(legs)), unit=folds.unit_of(legs), audit=_audited(study, legs))
    return Comparison(legs, (), read_settings(study, Modes), folds, time.time())


def _audited(study: Study, legs: pd.DataFrame) -> np.ndarray:
    """Return which legs start on a fully reviewed day of the audit sample.

    The labels of a partly reviewed day may be only its hard cases.
    """
    days = audit_days(study)
    days = days.loc[days["in_sample"] & days["reviewed"].astype(bool), ["participant", "start", "end"]]
    within = legs[["participant", "start"]].reset_index().merge(days, on="participant", suffixes=("", "_of_day"))
    within = within[(within["start"] >= within["start_of_day"]) & (within["start"] < within["end"])]
    return np.asarray(legs.index.isin(within["index"]))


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


def _compare(study: Study, methods: Sequence[str], progress: Progress) -> Comparison:
    base = legs_to_score(study, progress_part(progress, 0, 0.15))
    fitted, missing = fit_methods(
        methods,
        lambda method, step: cross_validation_models(study, method, step, base.folds),
        progress_part(progress, 0.15, 0.8),
    )
    rows = predict_legs(study, base.rows, fitted, progress_part(progress, 0.8, 1))
    return replace(
        base, rows=rows, methods=tuple(fitted), missing=missing, notes=_notes(study), details=_importances(fitted)
    )


def _importances(fitted: Mapping[str, FoldModels]) -> pd.DataFrame:
    """Return the forest's `importance` of each `feature`, averaged over its folds."""
    models = fitted["forest"].models.values() if "forest" in fitted else ()
    means = pd.DataFrame([model.details["importances"] for model in models], dtype=float).mean()
    return pd.DataFrame({"feature": means.index.astype(str), "importance": means.to_numpy()})


def _notes(study: Study) -> dict[str, str]:
    limits, rules, notes = read_settings(study, RuleLimits), [], {}
    if not read_network(study).has(BUS_KINDS):
        rules.append("With no bus stops loaded, the rules cannot find a bus.")
    if limits != with_paper_speeds(limits):
        rules.append(
            "The rules are scored with the paper's thresholds, because the study's were tuned on these labels."
            if is_tuned(study)
            else "The rules are scored with the thresholds in Settings, which are not the paper's."
        )
    if rules:
        notes["rules"] = " ".join(rules)
    if read_settings(study, DiscriminantChoice).metrics != DiscriminantChoice.model_fields["metrics"].default:
        notes["discriminant"] = (
            "The discriminant's metrics are not the paper's. If they were picked on these labels, that flatters it."
        )
    if read_settings(study, About).simulated:
        notes["context"] = "The starter model of context was fitted to trips from this simulator, which flatters it."
    return notes
