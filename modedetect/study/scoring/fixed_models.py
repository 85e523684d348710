"""Scoring one model as it is, such as another study's, on the labels that it was not fitted to."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from modedetect.analysis.scoring.comparison import ONE_MODEL, Comparison
from modedetect.errors import Refusal
from modedetect.methods import registry
from modedetect.methods.model import Model
from modedetect.progress import Progress, progress_part, silent
from modedetect.study.access import Study, require_owner
from modedetect.study.modelling.checksums import labelled_checksums
from modedetect.study.modelling.models import fitted_to, import_model, load_model, stored_model
from modedetect.study.scoring.comparison import cached_comparison, last_comparison, legs_to_score, method_caveats
from modedetect.study.scoring.cross_validation import FoldModels
from modedetect.study.scoring.predicting import predict_legs


def score_model(
    study: Study, model: int | str | Path, other_people: bool = False, progress: Progress = silent
) -> Comparison:
    """Score a model file, or a model of the history by its number. Its predictions are the column `model`.

    Participants whose traces it was fitted to are left out. A file that cannot tell who those were is refused,
    unless the caller vouches that it was fitted to `other_people` only.
    """
    require_owner(study)
    choice = stored_model(study, model) if isinstance(model, int) else import_model(study, model)
    assert choice.model is not None
    key, fitted = choice.model, load_model(study, choice)
    if not other_people and not knows_training(study, key):
        raise Refusal(
            f"{f'Model {key}' if isinstance(model, int) else Path(model).name} does not say which traces it was fitted"
            " to, so it may have seen these labels.",
            hint="If it was fitted to other people only, add --other-people (in Python, other_people=True).",
        )

    def work(study: Study, methods: Sequence[str], progress: Progress) -> Comparison:
        base = legs_to_score(study, progress_part(progress, 0, 0.4))
        seen = _participants_seen(study, key, fitted, progress_part(progress, 0.4, 0.5))
        groups = base.rows["participant"].map(base.folds.groups)
        is_seen = groups.isin([base.folds.groups[id] for id in seen])
        if is_seen.all():
            raise Refusal(
                "This model was fitted to the traces of every labelled participant here, so its score would be too "
                "high."
                " Label other participants to score it on."
            )
        models = FoldModels(base.folds, dict.fromkeys(range(base.folds.count), fitted))
        rows = predict_legs(study, base.rows[~is_seen], {ONE_MODEL: models}, progress_part(progress, 0.5, 1))
        left_out = base.left_out | {"seen": int(is_seen.sum())}
        note = f"{fitted.origin or ''} {method_caveats(study).get(fitted.method, '')}".strip()
        return replace(base, rows=rows, methods=(ONE_MODEL,), left_out=left_out, notes={ONE_MODEL: note})

    return replace(cached_comparison(study, _kind(key), work, (), progress), kind=ONE_MODEL)


def last_model_scores(study: Study, model: int) -> tuple[Comparison | None, bool]:
    """Return the last result of `score_model`, and whether the labels and settings are still the same."""
    comparison, current = last_comparison(study, _kind(model))
    return comparison and replace(comparison, kind=ONE_MODEL), current


def knows_training(study: Study, model: int) -> bool:
    """Return whether the study can tell which participants a stored model was fitted to."""
    fitted = load_model(study, stored_model(study, model))
    return fitted.origin is not None or not registry.method_info(fitted.method).learns or bool(fitted_to(study, model))


def _kind(model: int) -> str:
    return f"{ONE_MODEL} {model}"


def _participants_seen(study: Study, key: int, model: Model, progress: Progress) -> set[str]:
    checksums = labelled_checksums(study, progress)
    return {*fitted_to(study, key), *checksums["participant"][checksums["checksum"].isin(model.checksums)]}
