"""A study's cross-validation folds, and the model that is fitted for each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, TypeVar

import pandas as pd

from modedetect.analysis.scoring import duplicate_traces, splits
from modedetect.analysis.scoring.splits import Folds
from modedetect.errors import Refusal
from modedetect.intervals import clip_to_windows
from modedetect.methods import registry
from modedetect.methods.interface import MethodInputs
from modedetect.methods.model import Model
from modedetect.methods.settings import RuleLimits, with_paper_speeds
from modedetect.progress import Progress, progress_part, silent
from modedetect.settings import Section
from modedetect.store import recordings
from modedetect.study.access import Study, require_owner, visible_participants
from modedetect.study.caching import cache_get, cache_key, cache_put, compute_cached
from modedetect.study.fixes import fixes_in_pieces
from modedetect.study.modelling.detection import detect_with
from modedetect.study.modelling.method_inputs import read_method_inputs
from modedetect.study.modelling.training import examples, training_key
from modedetect.study.participants import recorded_days, timezone_of
from modedetect.study.running.parallel import run_tasks
from modedetect.study.scoring.measured_legs import legs_with_fixes
from modedetect.study.settings import read_settings, read_settings_of_each
from modedetect.timeline.days import Calendar, days_touching

K = TypeVar("K")


class TooFewLabels(Refusal):
    """There are too few labels to fit or to score. The message says which are missing."""


class Tuning(Section):
    """The start times of one participant's legs on which the rules' thresholds were tuned."""

    key: ClassVar[str] = "tuning"

    legs: tuple[int, ...] = ()


@dataclass(frozen=True)
class FoldModels:
    """For each fold, a model that was fitted to the other folds."""

    folds: Folds
    models: Mapping[int, Model]

    def units_of(self, participants: Iterable[str]) -> pd.DataFrame:
        units, groups = self.folds.units, [self.folds.groups[id] for id in participants]
        return units if self.folds.by == "day" else units[units["group"].isin(groups)]

    def for_people(self, participants: Iterable[str]) -> "FoldModels":
        """Return a copy with only the models of the folds in which these participants are held out."""
        return FoldModels(self.folds, {fold: self.models[fold] for fold in self.units_of(participants)["fold"]})


def _fingerprints(study: Study, participant: str) -> pd.DataFrame:
    pieces = [fixes for _, fixes in fixes_in_pieces(study, participant, recorded_days(study, participant))]
    return pd.concat(map(duplicate_traces.fingerprints, pieces or [pd.DataFrame()]), ignore_index=True)


def participant_groups(study: Study, progress: Progress = silent) -> dict[str, int]:
    """Return a group number for each participant. People who share all or part of a recording get the same."""
    require_owner(study)
    ids = {key: id for id, key in visible_participants(study).items()}
    text = "Looking for recordings that are filed twice"
    prints = compute_cached(
        study, "fingerprints", _fingerprints, depends="fixes", progress=progress, reads_fixes=True, text=text
    )
    files = [{ids[key] for key in keys if key in ids} for keys in recordings.participants_sharing_files(study.folder)]
    return duplicate_traces.group_people(
        list(ids.values()), files + (duplicate_traces.find_shared_fixes(prints) if len(prints) else [])
    )


def study_folds(study: Study, progress: Progress = silent) -> Folds:
    """Return folds by participant, or by day if fewer than three people have labels. Every participant has a fold."""
    groups = participant_groups(study, progress_part(progress, 0, 0.5))
    legs = legs_with_fixes(study, progress_part(progress, 0.5, 1))
    if legs.empty:
        raise TooFewLabels("There are no labelled legs with fixes yet. Confirm or correct some days in Review.")
    if legs["participant"].map(groups).nunique() >= splits.FEWEST_PEOPLE:
        return splits.by_participant(legs, groups)
    zone, hour = timezone_of(study, legs["participant"].iloc[0]), read_settings(study, Calendar).day_start_hour
    slices = [one for key in visible_participants(study).values() for one in recordings.slices(study.folder, key)]
    days = days_touching([(one.first, one.last) for one in slices], zone, hour)
    folds = splits.by_day(legs, groups, days["start"].to_numpy())
    if folds.count < 2:
        raise TooFewLabels(
            "All labels are from one day of one or two people, so nothing unseen is left to score on."
            " Label a second day, or a day each of three participants."
        )
    return folds


def is_tuned(study: Study) -> bool:
    """Return whether the rules' thresholds were tuned on this study's labels."""
    return any(tuning.legs for tuning in read_settings_of_each(study, Tuning).values())


def uses_tuned_thresholds(study: Study, method: str) -> bool:
    """Return whether a method that is not trained has still learnt from the labels, through tuned thresholds."""
    info = registry.method_info(method)
    return not info.learns and RuleLimits in info.settings and is_tuned(study)


def scoring_inputs(study: Study, participant: str | None = None) -> MethodInputs:
    """Return the method inputs for scoring, in which the paper's thresholds replace any tuned on the labels."""
    inputs = read_method_inputs(study, participant)
    limits = inputs.setting(RuleLimits)
    paper = with_paper_speeds(limits)
    return inputs.with_setting(paper) if paper != limits and is_tuned(study) else inputs


def _fit_fold(study: Study, method: str, table: pd.DataFrame) -> Model:
    inputs = read_method_inputs(study)
    starter = registry.get_method(method).untrained(inputs) if table.empty else None
    try:
        return starter or registry.get_method(method).fit(table.drop(columns="participant"), inputs)
    except Refusal as refusal:
        raise TooFewLabels(
            f"Too few labels are left to fit to once some are held back for scoring. {refusal}"
        ) from None


def fit_each(study: Study, method: str, tables: Mapping[K, pd.DataFrame], progress: Progress) -> dict[K, Model]:
    """Fit a model to each table of examples, in parallel. None of them is stored."""
    tasks = {name: (study, method, table) for name, table in tables.items()}
    # A row of examples is about as much work as ten fixes.
    work = {name: 10 * len(table) for name, table in tables.items()}
    found = dict(run_tasks(_fit_fold, tasks, work, progress, f"Fitting the {method} method"))
    return {name: found[name] for name in tables}


def fit_folds(study: Study, method: str, folds: Folds, table: pd.DataFrame, progress: Progress) -> FoldModels:
    """Fit to a table of `training.examples`, leaving out each fold in turn."""
    tables = {fold: table[folds.training_rows(table, fold)] for fold in range(folds.count)}
    return FoldModels(folds, fit_each(study, method, tables, progress))


def cross_validation_models(
    study: Study, method: str, progress: Progress = silent, folds: Folds | None = None
) -> FoldModels:
    """Return a method's model for each of `study_folds`, cached until the labels change."""
    name, labels = f"unseen {method} models", training_key(study, method)
    folds = folds or study_folds(study, progress_part(progress, 0, 0.2))
    if not registry.method_info(method).learns:
        return FoldModels(folds, dict.fromkeys(range(folds.count), _fit_fold(study, method, pd.DataFrame())))
    inputs = cache_key(labels, folds.groups, folds.units.to_numpy().tolist())
    tables, current = cache_get(study, name, inputs)
    if current:
        return FoldModels(folds, dict(enumerate(map(Model.from_bytes, tables["models"]["file"]))))
    table = examples(study, method, progress_part(progress, 0.2, 0.5))
    fold_models = fit_folds(study, method, folds, table, progress_part(progress, 0.5, 1))
    files = pd.DataFrame({"file": [model.to_bytes() for model in fold_models.models.values()]})
    cache_put(study, name, inputs, {"models": files, "people": table[["participant"]].drop_duplicates()})
    return fold_models


def held_out_detections(study: Study, participant: str, fold_models: FoldModels) -> pd.DataFrame:
    """Return a participant's detections by the model of the fold that holds them (or each of their days) out."""
    inputs, units = scoring_inputs(study, participant), fold_models.units_of([participant])
    units = units.assign(end=units["start"].shift(-1, fill_value=2**35))
    parts = [
        clip_to_windows(detect_with(study, participant, fold_models.models[fold], inputs), windows).drop(
            columns="window"
        )
        for fold, windows in units.groupby("fold")
    ]
    return pd.concat(parts).sort_values("start", ignore_index=True)
