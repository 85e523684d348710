"""What people were exposed to, by mode and by kind of place."""

from collections.abc import Sequence

import pandas as pd

from modedetect.analysis.exposure.exposure_estimates import Exposure, estimate_exposure
from modedetect.analysis.exposure.exposure_totals import COLUMNS, exposure_totals
from modedetect.analysis.exposure.series import Series
from modedetect.analysis.travel.selection import SelectedDays, Selection, select_days
from modedetect.errors import Refusal
from modedetect.progress import Progress, progress_part, silent
from modedetect.study.access import Study, require_owner
from modedetect.study.caching import cache_key, compute_cached, is_cached, study_key
from modedetect.study.reporting.results import load_travel, result_settings_key
from modedetect.study.reporting.timeline_loader import TimelineLoader, read_result_settings
from modedetect.study.sensors import find_series, list_series, read_held

_NAME = "exposure of each"


def exposure(study: Study, series: str, selection: Selection | None = None, progress: Progress = silent) -> Exposure:
    """Estimate a series' level in each mode and kind of place, and their shares of the time and of the exposure."""
    wanted, selection = find_series(study, series), selection or Selection()
    chosen = select_days(load_travel(study, progress_part(progress, 0, 0.5)), selection)
    found = estimate_each(study, chosen, [wanted], selection.purposes, progress_part(progress, 0.5, 1))
    if not found:
        raise Refusal(f"No day that counts has readings of {wanted.name}.")
    return found[0]


def estimate_each(
    study: Study,
    chosen: SelectedDays,
    series: Sequence[Series],
    purposes: Sequence[str] = (),
    progress: Progress = silent,
) -> list[Exposure]:
    """Return the exposure to each series that has readings on these days. With `purposes`, only on such trips."""
    if not series or chosen.days.empty:
        return []
    totals = load_totals(study, progress)
    totals = totals[totals["purpose"].isin(purposes)] if purposes else totals
    return [found for one in series if (found := estimate_exposure(chosen, totals, one))]


def _inputs(study: Study) -> str:
    series = [(one.id, one.kind, one.missing) for one in list_series(study)]
    return cache_key(result_settings_key(study, read_result_settings(study)), series)


def load_totals(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """Return the `exposure_totals` of all participants, computing those that are out of date."""
    require_owner(study)
    loader, series = TimelineLoader(study), list_series(study)

    def of(_: Study, participant: str, inputs: str) -> pd.DataFrame:
        timeline = loader.of(participant)
        return pd.concat([exposure_totals(timeline, one, read_held(study, participant, one)) for one in series])

    totals = compute_cached(
        study, _NAME, of, _inputs(study), depends="readings", progress=progress, text="Adding up the readings"
    )
    return totals.reindex(columns=["participant", *COLUMNS])


def compute_totals(study: Study, progress: Progress = silent) -> None:
    """Compute `load_totals` and cache it. Jobs call this."""
    load_totals(study, progress)


def totals_key(study: Study) -> str:
    return study_key(study, "readings", _inputs(study))


def totals_are_cached(study: Study) -> bool:
    return is_cached(study, _NAME, _inputs(study), depends="readings")
