"""Running the Utrecht analysis on a study's labels, and adopting its best metrics."""

from collections.abc import Sequence

import pandas as pd

from modedetect.analysis.utrecht import summaries
from modedetect.analysis.utrecht.speed_patterns import SpeedPatterns, has_variant, variant_tables
from modedetect.analysis.utrecht.validation import merge_motorised
from modedetect.errors import Cancelled, Refusal
from modedetect.methods.settings import DiscriminantChoice
from modedetect.modes import Modes
from modedetect.progress import Progress, progress_part, silent
from modedetect.store import edits
from modedetect.study.access import Study, require_owner, visible_participants
from modedetect.study.caching import cache_get, cache_put, study_key
from modedetect.study.modelling.models import ModelChoice, chosen_model
from modedetect.study.modelling.training import train
from modedetect.study.running.locking import data_lock
from modedetect.study.scoring.cross_validation import participant_groups
from modedetect.study.scoring.sequences import observed_labels, sequences, speed_profile
from modedetect.study.settings import change_settings, read_settings
from modedetect.traces.sequences import SequenceLimits

__all__ = ["analyse", "has_labels", "last_analysis", "run_analysis", "sequences", "use_metrics"]

_NAME = "speed patterns"
_EXAMPLES_OF_A_MODE = 5


def analyse(study: Study, progress: Progress = silent, merged: bool | None = None) -> SpeedPatterns:
    """Return the Utrecht analysis: from the cache, unless the labels or settings have changed.

    If `merged` is given, only the variant with (or without) the motorised modes merged is computed, in half the time.
    """
    inputs, people = _analysis_key(study), visible_participants(study)
    tables, current = cache_get(study, _NAME, inputs)
    wanted = (False, True) if merged is None else (merged,)
    missing = [variant for variant in wanted if not (current and has_variant(tables, variant))]
    if not current:
        tables = _measure(study, progress_part(progress, 0, 0.2)) | {"inputs": pd.DataFrame({"inputs": [inputs]})}
    modes, k = read_settings(study, Modes), read_settings(study, DiscriminantChoice).neighbours
    for number, variant in enumerate(missing):
        part = progress_part(progress, 0.2 + 0.8 * number / len(missing), 0.2 + 0.8 * (number + 1) / len(missing))
        tables |= variant_tables(tables["sequences"].drop(columns="merged_mode"), modes, k, variant, part)
    if missing:
        with data_lock(study, progress):
            if not set(people.values()) <= set(visible_participants(study).values()):
                raise Cancelled("A participant was withdrawn meanwhile. Run the analysis again.")
            cache_put(study, _NAME, inputs, tables)
    return SpeedPatterns(tables, merged=bool(merged))


def _measure(study: Study, progress: Progress) -> dict[str, pd.DataFrame]:
    """Return the tables that all variants share: the `sequences`, the labelled `time`, and example `profiles`."""
    modes = read_settings(study, Modes)
    found = sequences(study, progress_part(progress, 0, 0.5), singles=True)
    if found["mean_kmh"].count() == 0:
        raise Refusal(
            "There is no labelled travel with moving fixes to analyse. Confirm or correct some legs in Review,"
            " or import labels."
        )
    labels = observed_labels(study, progress_part(progress, 0.5, 0.75))
    # People who share a recording count as one, or a sequence would be named by its own copy.
    linked = participant_groups(study, progress_part(progress, 0.75, 1))
    representative = {number: id for id, number in linked.items()}
    found["participant"] = found["participant"].map(linked).map(representative)
    measured = found.dropna(subset="mean_kmh")
    return {
        "sequences": measured.assign(merged_mode=merge_motorised(measured, modes.groups)["mode"]),
        "time": summaries.time_table(labels, found, modes.names),
        "profiles": _profiles(study, labels[labels["mode"].isin(modes.names)]),
    }


def run_analysis(study: Study, progress: Progress) -> None:
    """Run `analyse` as a job, and return nothing."""
    analyse(study, progress)


def last_analysis(study: Study) -> tuple[SpeedPatterns | None, bool]:
    """Return the cached analysis if it has every variant, and whether the labels and settings are still the same."""
    tables, current = cache_get(study, _NAME, _analysis_key(study))
    whole = has_variant(tables, merged=False) and has_variant(tables, merged=True)
    return (SpeedPatterns(tables), current) if whole else (None, False)


def has_labels(study: Study) -> bool:
    require_owner(study)
    return bool(edits.last_edits(study.folder))


def use_metrics(study: Study, metrics: Sequence[str], progress: Progress = silent) -> None:
    """Make these the metrics of the study's `discriminant`, and fit it again.

    The study goes on detecting with the method that it had.
    """
    before = read_settings(study, DiscriminantChoice).metrics
    change_settings(study, DiscriminantChoice, metrics=tuple(metrics))
    try:
        train(study, "discriminant", progress, as_own=chosen_model(study, ModelChoice).method == "discriminant")
    except Refusal:
        change_settings(study, DiscriminantChoice, metrics=before)
        raise


def _analysis_key(study: Study) -> str:
    limits, k = read_settings(study, SequenceLimits), read_settings(study, DiscriminantChoice).neighbours
    return study_key(study, "labels", limits, k)


def _profiles(study: Study, legs: pd.DataFrame) -> pd.DataFrame:
    examples = summaries.sort_by_typicality(legs[legs["fixes"] > 1]).groupby("mode").head(_EXAMPLES_OF_A_MODE)
    numbered = examples.assign(example=examples.groupby("mode").cumcount())
    return pd.concat(
        speed_profile(study, leg.participant, leg.start, leg.end).assign(
            mode=leg.mode, example=leg.example, participant=leg.participant
        )
        for leg in numbered.itertuples()
    )
