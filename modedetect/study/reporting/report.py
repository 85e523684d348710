"""Collecting the contents of the report from a study."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.travel.estimates import estimate_measures
from modedetect.analysis.travel.selection import WAVE, Selection, select_days
from modedetect.errors import Cancelled, Refusal
from modedetect.exports.report import render_report
from modedetect.exports.report_text import ReportContents
from modedetect.files import atomic_write
from modedetect.methods.registry import method_info
from modedetect.methods.settings import RuleLimits
from modedetect.progress import Progress, progress_part
from modedetect.store.models import ModelRecord
from modedetect.study.access import Study
from modedetect.study.audit import Audit
from modedetect.study.importing.quality import quality
from modedetect.study.importing.zones import zone_sources
from modedetect.study.modelling.method_inputs import method_settings, read_network
from modedetect.study.modelling.models import chosen_model, model_history
from modedetect.study.reporting.error_correction import corrected_results
from modedetect.study.reporting.exposure import estimate_each
from modedetect.study.reporting.masking import Masker
from modedetect.study.reporting.results import load_travel, masked_travel
from modedetect.study.reporting.timeline_loader import read_result_settings
from modedetect.study.reporting.zone_results import zone_results
from modedetect.study.scoring.comparison import compare
from modedetect.study.scoring.cross_validation import uses_tuned_thresholds
from modedetect.study.scoring.tuning import by_thresholds, tuning_split
from modedetect.study.sensors import list_series
from modedetect.study.settings import About, read_settings
from modedetect.timeline.days import Calendar

T = TypeVar("T")
_MASKED = (
    "Made for sharing. Near each person's frequent places, durations and distances are estimates, so these results "
    "differ a little from the study's own."
)
_NO_EXPOSURE = "A report for sharing leaves exposure out, since most of it falls within the hidden circles."
_NOT_SHARED = "A report for sharing leaves the correction out, since it rests on the true amounts."


def write_report(
    study: Study, path: Path, as_of: str, warnings: Sequence[str], masker: Masker | None, progress: Progress
) -> None:
    """Write the report. With a `masker`, its results are those of the tables for sharing."""
    with atomic_write(path) as draft:
        draft.write_text(render_report(_collect_contents(study, as_of, warnings, masker, progress)), encoding="utf-8")


def _collect_contents(
    study: Study, as_of: str, warnings: Sequence[str], masker: Masker | None, progress: Progress
) -> ReportContents:
    about, rules, method = read_settings(study, About), read_result_settings(study), chosen_model(study).method
    record = next((record for record in model_history(study) if record.key == chosen_model(study).model), None)
    loading = progress_part(progress, 0, 0.1)
    everyone = masked_travel(study, masker, loading) if masker else load_travel(study, loading)
    days = select_days(everyone, Selection())
    waves = _result_or_refusal(lambda: select_days(everyone, Selection(group_by=WAVE)))
    general = [read_settings(study, Calendar), rules.limits, rules.counting, read_settings(study, Audit)]
    comparison = _result_or_refusal(lambda: compare(study, progress=progress_part(progress, 0.25, 0.7)))
    corrections = (
        _NOT_SHARED
        if masker
        else _result_or_refusal(lambda: corrected_results(study, progress=progress_part(progress, 0.7, 1)))
    )
    has_zones = len(zone_sources(study)) > 0
    series = list_series(study)
    exposure = (
        _NO_EXPOSURE if masker and series else estimate_each(study, days, series, (), progress_part(progress, 1, 1))
    )
    return ReportContents(
        name=about.name,
        simulated=about.simulated,
        as_of=as_of,
        warnings=[*warnings, _MASKED] if masker else warnings,
        rules=rules,
        settings=[*general, *method_settings(study, method)],
        quality=quality(study, progress_part(progress, 0.1, 0.25)),
        stops=len(read_network(study).stops),
        method=method,
        origin=_origin(study, method, record),
        accuracy=_accuracy(study, method, record, comparison),
        comparison=comparison,
        corrections=corrections,
        chosen=days,
        exposure=exposure,
        estimates=estimate_measures(days) if len(days.days) else None,
        by_wave=estimate_measures(waves) if not isinstance(waves, str) and len(waves.groups) > 1 else None,
        # Beside the shared tables, the true figures could tell what those hide.
        zones=zone_results(study, progress=progress_part(progress, 1, 1)) if has_zones and not masker else None,
    )


def _result_or_refusal(work: Callable[[], T]) -> T | str:
    """Return the result of `work`, or the message with which it refused."""
    try:
        return work()
    except Cancelled:
        raise
    except Refusal as refusal:
        return str(refusal)


def _accuracy(study: Study, method: str, record: ModelRecord | None, comparison: Comparison | str) -> Comparison | str:
    """Return the comparison that scores what detected the legs, or a sentence on why there is none."""
    if isinstance(comparison, str) or method not in comparison.methods:
        return "Its accuracy was not measured in this study."
    if uses_tuned_thresholds(study, method):
        held_back = tuning_split(study, comparison)[1]
        if held_back.rows.empty:
            return "No labels were held back from the tuning, so its accuracy was not measured."
        return by_thresholds(held_back, **{method: read_settings(study, RuleLimits)})
    if method_info(method).learns and (record is None or record.origin != "trained"):
        return "That model was not fitted to this study's labels, and its accuracy here was not measured."
    return comparison.with_methods([method])


def _origin(study: Study, method: str, record: ModelRecord | None) -> str:
    """Describe where the model in use came from, as a phrase for the methods text."""
    if uses_tuned_thresholds(study, method):
        return "with thresholds that were tuned on this study's labels"
    if record is None:
        return "with the software's starter model" if method_info(method).learns else "with the study's thresholds"
    if record.origin == "imported":
        return f"with a model from another study (SHA-256 {record.digest[:12]})"
    legs, people = sum(record.summary["legs"].values()), record.summary["people"]
    return f"with a model fitted to {legs:,} labelled legs of {people:,} participants (SHA-256 {record.digest[:12]})"
