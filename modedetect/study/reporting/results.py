"""How much people travelled, by which mode."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from modedetect.analysis.travel.daily_totals import AMOUNTS, amount_table, day_table
from modedetect.analysis.travel.estimates import Estimates, estimate_measures
from modedetect.analysis.travel.measured_timeline import MeasuredTimeline, ResultSettings
from modedetect.analysis.travel.measures import OF_DAYS
from modedetect.analysis.travel.selection import Selection, TravelTables, select_days
from modedetect.analysis.travel.timeline_tables import trip_table
from modedetect.errors import Refusal
from modedetect.exports.time_formats import to_utc
from modedetect.progress import Progress, progress_part, silent
from modedetect.study.access import Study, require_owner, visible_participants
from modedetect.study.caching import cache_get, cache_key, cache_put, compute_cached, study_key
from modedetect.study.importing.deployments import waves
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.reporting.attributes import read_attributes
from modedetect.study.reporting.masking import Masker
from modedetect.study.reporting.timeline_loader import TimelineLoader, read_result_settings

_NAME = "travel"
_FLAGS = ["counted", "checked", "reviewed"]
_PARTS = {
    "days": {
        "date": str,
        "weekday": int,
        "wave": str,
        "status": str,
        **dict.fromkeys(_FLAGS, bool),
        **dict.fromkeys(OF_DAYS, float),
        "implausible_legs": int,
    },
    "amounts": {"date": str, "mode": str, "purpose": str, **dict.fromkeys(AMOUNTS, float)},
    "trips": {"date": str, "trip": int, "mode": str, "purpose": str, "km": float, "hour": float},
}


def results(study: Study, selection: Selection | None = None, progress: Progress = silent) -> Estimates:
    """Estimate mode shares, trips and active minutes with their intervals, and the differences between groups."""
    chosen = select_days(load_travel(study, progress), selection or Selection())
    if chosen.days.empty:
        raise Refusal(f"No day counts. What each rule removed:\n{chosen.removed.to_string(index=False)}")
    return estimate_measures(chosen)


def load_travel(study: Study, progress: Progress = silent) -> TravelTables:
    """Return the days, amounts and trips of all participants, computing what is out of date."""
    require_owner(study)
    refresh_detections(study, progress=progress_part(progress, 0, 0.5))
    compute_travel(study, progress_part(progress, 0.5, 1))
    return _travel(study, cache_get(study, _NAME, "")[0])


def cached_travel(study: Study) -> TravelTables | None:
    """Return the same from the cache, or None if it is out of date."""
    tables, current = cache_get(study, _NAME, travel_key(study))
    return _travel(study, tables) if current else None


def masked_travel(study: Study, masker: Masker, progress: Progress) -> TravelTables:
    """Return the same from the timelines for sharing."""
    people, rows = list(visible_participants(study)), []
    for number, id in enumerate(people):
        progress(number / len(people), "Adding up the days")
        rows.append(_rows(masker.load(id)[0]).assign(participant=id))
    return _travel(study, split_parts(pd.concat(rows, ignore_index=True) if rows else pd.DataFrame(), _PARTS))


def _travel(study: Study, tables: dict[str, pd.DataFrame]) -> TravelTables:
    if not tables:
        raise Refusal("A participant was withdrawn meanwhile. Please try again.")
    rules = read_result_settings(study)
    return TravelTables(**tables, attributes=read_attributes(study), modes=rules.travel_modes, counting=rules.counting)


def result_settings_key(study: Study, rules: ResultSettings) -> str:
    return cache_key(rules.counting, rules.travel_modes, waves(study).to_numpy().tolist())


def travel_key(study: Study) -> str:
    """Return a cache key for all that the results and the exported tables depend on."""
    return study_key(study, "timeline", result_settings_key(study, read_result_settings(study)))


def compute_travel(study: Study, progress: Progress = silent) -> None:
    """Measure the timelines that changed, and cache the tables of all participants."""
    inputs = travel_key(study)
    if cache_get(study, _NAME, inputs)[1]:
        return
    loader = TimelineLoader(study)
    rows = compute_cached(
        study,
        "travel of each",
        lambda _, participant, settings: _rows(loader.of(participant)),
        result_settings_key(study, loader.rules),
        depends="timeline",
        progress=progress,
        text="Adding up the days",
    )
    cache_put(study, _NAME, inputs, split_parts(rows, _PARTS))


def join_parts(tables: Mapping[str, pd.DataFrame], parts: Mapping[str, Mapping[str, type]]) -> pd.DataFrame:
    """Return one participant's tables as one, told apart by the column `part`. `parts` has the columns of each."""
    return pd.concat([table[list(parts[name])].assign(part=name) for name, table in tables.items()])


def split_parts(rows: pd.DataFrame, parts: Mapping[str, Mapping[str, type]]) -> dict[str, pd.DataFrame]:
    """Part what `join_parts` joined, with `participant` and the given types of columns."""
    tables = {}
    for name, types in parts.items():
        own = rows[rows["part"] == name] if len(rows) else rows
        tables[name] = own.reindex(columns=["participant", *types]).astype({"participant": str, **types})
    return tables


def _rows(timeline: MeasuredTimeline) -> pd.DataFrame:
    """Return a participant's days, amounts and trips in one table."""
    days, trips = day_table(timeline), trip_table(timeline)
    hour = to_utc(trips["start"]).tz_convert(timeline.zone).hour.to_numpy()
    parts = {
        "days": days.astype(dict.fromkeys(_FLAGS, np.int8)),
        "amounts": amount_table(timeline),
        "trips": trips.assign(mode=trips["main_mode"], km=trips["distance_m"] / 1000, hour=hour),
    }
    return join_parts(parts, _PARTS)
