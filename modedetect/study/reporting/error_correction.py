"""Correcting the results for the detector's errors, with the audit sample."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from modedetect.analysis.travel import daily_totals
from modedetect.analysis.travel.corrected_tables import Corrections, audited_among, corrections
from modedetect.analysis.travel.difference_estimator import FEWEST_DAYS, random_part
from modedetect.analysis.travel.selection import Chosen, Selection, Travel, choose
from modedetect.errors import Refusal
from modedetect.progress import Progress, part, silent
from modedetect.store import recordings
from modedetect.study.access import Study, visible
from modedetect.study.audit import audit_days
from modedetect.study.caching import digest, keep, kept, stamps
from modedetect.study.method_inputs import method_settings
from modedetect.study.models import chosen
from modedetect.study.parallel import Shared, each
from modedetect.study.reporting.results import travel
from modedetect.study.reporting.timeline_loader import Itineraries
from modedetect.study.scoring.cross_validation import Unseen, is_tuned, unseen_detections, unseen_models
from modedetect.study.timelines import detections
from modedetect.study.training import training_inputs
from modedetect.timeline.overlay import overlay

_NAME = "amounts by unseen models"


class Detected(NamedTuple):
    amounts: pd.DataFrame
    latest: bool
    """Whether the models were fitted to the latest labels. Older ones give valid but wider intervals."""


def audit(study: Study, all_travel: Travel) -> pd.DataFrame:
    """Return the recorded days that count, with `in_sample`, `reviewed` and `audited` (usable for the correction)."""
    counted = all_travel.days.loc[all_travel.days["counted"], ["participant", "date", "reviewed"]]
    days = audit_days(study)[["participant", "date", "draw", "in_sample"]].astype({"date": str}).merge(counted)
    usable = days["reviewed"] & days["in_sample"]
    return days.assign(audited=random_part(days["draw"].to_numpy(), usable.to_numpy()))


def correctable(all_travel: Travel, selection: Selection) -> Chosen:
    """Choose days without the filters on purpose and review, which exist only for reviewed days."""
    return choose(all_travel, replace(selection, purposes=(), reviewed_only=False))


def corrected_results(study: Study, selection: Selection | None = None, progress: Progress = silent) -> Corrections:
    """Estimate what the results would be if every day were reviewed, with intervals."""
    all_travel = travel(study, part(progress, 0, 0.2))
    days, sample = correctable(all_travel, selection or Selection()), audit(study, all_travel)
    if (count := audited_among(days.days, sample).sum()) < FEWEST_DAYS:
        raise Refusal(
            f"A correction needs {FEWEST_DAYS} fully reviewed days of the audit sample, and there are {count}."
        )
    detect_unseen(study, part(progress, 0.2, 1))
    if (found := last_detected(study)) is None:
        raise Refusal("The study changed meanwhile. Please try again.")
    return corrections(days, found.amounts, sample)


def _is_fitted(study: Study) -> bool:
    choice = chosen(study)
    return choice.model is not None or (choice.method == "rules" and is_tuned(study))


def _inputs(study: Study) -> tuple[str, str]:
    """Return two cache keys: of the inputs that must match, and of the labels that the models were fitted to."""
    method, fitted, rules = chosen(study).method, _is_fitted(study), Itineraries(study).rules
    usable = digest(stamps(study, "fixes"), method, method_settings(study, method), fitted, rules.counting.ranking)
    return usable, training_inputs(study, method) if fitted else ""


def last_detected(study: Study) -> Detected | None:
    """Return the cached amounts of `detect_unseen`, or None if they are missing or out of date."""
    usable, labels = _inputs(study)
    tables, current = kept(study, _NAME, usable)
    return Detected(tables["amounts"], tables["about"]["labels"].iloc[0] == labels) if current else None


def detect_unseen(study: Study, progress: Progress = silent) -> None:
    """Compute and cache each participant's amounts from detections alone, by a model fitted without them."""
    (usable, labels), last = _inputs(study), last_detected(study)
    if last and last.latest:
        return
    unseen = unseen_models(study, chosen(study).method, part(progress, 0, 0.4)) if _is_fitted(study) else None
    keys, sizes, shared = visible(study), recordings.sizes(study.folder), Shared((Itineraries(study), unseen))
    work = {id: sizes.get(key, 0) if unseen else 0 for id, key in keys.items()}
    found = dict(each(_amounts, {id: (shared, id) for id in keys}, work, part(progress, 0.4, 1), "Detecting afresh"))
    amounts = pd.concat([found[id].assign(participant=id) for id in keys], ignore_index=True)
    keep(study, _NAME, usable, {"amounts": amounts, "about": pd.DataFrame({"labels": [labels]})})


def _amounts(shared: Shared[tuple[Itineraries, Unseen | None]], participant: str) -> pd.DataFrame:
    loader, unseen = shared.value
    study, timeline = loader.study, loader.of(participant)
    found = detections(study, participant) if unseen is None else unseen_detections(study, participant, unseen)
    return daily_totals.amounts(replace(timeline, timeline=overlay(found, [], timeline.rules.modes)))
