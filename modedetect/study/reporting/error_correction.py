"""Correcting the results for the detector's errors, with the audit sample."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from modedetect.analysis.travel import daily_totals
from modedetect.analysis.travel.audit_sample import FEWEST_DAYS
from modedetect.analysis.travel.corrected_tables import CorrectedResults, correct_results, is_audited
from modedetect.analysis.travel.selection import SelectedDays, Selection, TravelTables, select_days
from modedetect.errors import Refusal
from modedetect.progress import Progress, progress_part, silent
from modedetect.store import recordings
from modedetect.study.access import Study, visible_participants
from modedetect.study.audit import audit_days
from modedetect.study.caching import cache_get, cache_put, study_key
from modedetect.study.modelling.method_inputs import method_settings
from modedetect.study.modelling.models import chosen_model
from modedetect.study.modelling.training import training_key
from modedetect.study.reporting.results import load_travel
from modedetect.study.reporting.timeline_loader import TimelineLoader
from modedetect.study.running.parallel import Shared, run_tasks
from modedetect.study.scoring.cross_validation import (
    FoldModels,
    cross_validation_models,
    held_out_detections,
    uses_tuned_thresholds,
)
from modedetect.study.timelines import read_edits, read_model_detections, read_path

_NAME = "amounts by unseen models"


class HeldOutAmounts(NamedTuple):
    amounts: pd.DataFrame
    latest: bool
    """Whether the models were fitted to the latest labels. Older ones give valid but wider intervals."""


def audit_status(study: Study) -> pd.DataFrame:
    """Return the recorded days that count, with `in_sample`, `checked`, `reviewed` and `audited` (usable here)."""
    return audit_days(study).query("counted").astype({"date": str})


def select_correctable_days(all_travel: TravelTables, selection: Selection) -> SelectedDays:
    """Choose days without the filters on purpose and review, which exist only for reviewed days."""
    return select_days(all_travel, replace(selection, purposes=(), reviewed_only=False))


def corrected_results(
    study: Study, selection: Selection | None = None, progress: Progress = silent
) -> CorrectedResults:
    """Estimate what the results would be if every day were reviewed, with intervals."""
    all_travel = load_travel(study, progress_part(progress, 0, 0.2))
    days, sample = select_correctable_days(all_travel, selection or Selection()), audit_status(study)
    if (count := is_audited(days.days, sample).sum()) < FEWEST_DAYS:
        raise Refusal(
            f"A correction needs {FEWEST_DAYS} fully reviewed days of the audit sample, and there are {count}."
        )
    detect_held_out(study, progress_part(progress, 0.2, 1))
    if (found := cached_held_out_amounts(study)) is None:
        raise Refusal("The study changed meanwhile. Please try again.")
    return correct_results(days, found.amounts, sample)


def _is_fitted(study: Study) -> bool:
    choice = chosen_model(study)
    return choice.model is not None or uses_tuned_thresholds(study, choice.method)


def _inputs(study: Study) -> tuple[str, str]:
    """Return two cache keys: of the inputs that must match, and of the labels that the models were fitted to."""
    method, fitted, rules = chosen_model(study).method, _is_fitted(study), TimelineLoader(study).rules
    usable = study_key(study, "fixes", method, method_settings(study, method), fitted, rules.counting.ranking)
    return usable, training_key(study, method) if fitted else ""


def cached_held_out_amounts(study: Study) -> HeldOutAmounts | None:
    """Return the cached amounts of `detect_held_out`, or None if they are missing or out of date."""
    usable, labels = _inputs(study)
    tables, current = cache_get(study, _NAME, usable)
    return HeldOutAmounts(tables["amounts"], tables["about"]["labels"].iloc[0] == labels) if current else None


def detect_held_out(study: Study, progress: Progress = silent) -> None:
    """Compute and cache each participant's amounts from detections alone, by a model fitted without them."""
    (usable, labels), last = _inputs(study), cached_held_out_amounts(study)
    if last and last.latest:
        return
    unseen = (
        cross_validation_models(study, chosen_model(study).method, progress_part(progress, 0, 0.4))
        if _is_fitted(study)
        else None
    )
    keys, sizes, shared = (
        visible_participants(study),
        recordings.count_fixes(study.folder),
        Shared((TimelineLoader(study), unseen)),
    )
    work = {id: sizes.get(key, 0) if unseen else 0 for id, key in keys.items()}
    found = dict(
        run_tasks(
            _amounts, {id: (shared, id) for id in keys}, work, progress_part(progress, 0.4, 1), "Detecting afresh"
        )
    )
    amounts = pd.concat([found[id].assign(participant=id) for id in keys], ignore_index=True)
    cache_put(study, _NAME, usable, {"amounts": amounts, "about": pd.DataFrame({"labels": [labels]})})


def _amounts(shared: Shared[tuple[TimelineLoader, FoldModels | None]], participant: str) -> pd.DataFrame:
    loader, unseen = shared.value
    study = loader.study
    found = (
        read_model_detections(study, participant) if unseen is None else held_out_detections(study, participant, unseen)
    )
    carrying = [entry for entry in read_edits(study, participant) if entry.edit.action == "not_carried"]
    return daily_totals.amount_table(loader.measure(participant, found, read_path(study, participant), carrying))
