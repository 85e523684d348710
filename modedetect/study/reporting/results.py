"""How much people travelled, by which mode."""

import numpy as np
import pandas as pd

from modedetect.analysis.travel import daily_totals, timeline_tables
from modedetect.analysis.travel.estimates import Estimates, estimates
from modedetect.analysis.travel.measured_timeline import Rules
from modedetect.analysis.travel.selection import Selection, Travel, choose
from modedetect.errors import Refusal
from modedetect.exports.time_formats import instants
from modedetect.progress import Progress, part, silent
from modedetect.study.access import Study, require_owner
from modedetect.study.caching import digest, gather, keep, kept, stamps
from modedetect.study.detection import refresh
from modedetect.study.importing.deployments import waves
from modedetect.study.reporting.attributes import attributes
from modedetect.study.reporting.timeline_loader import Itineraries, rules_of

_NAME = "travel"
_ENDS = ["start_lat", "start_lon", "end_lat", "end_lon"]
_PARTS = {
    "days": {"weekday": int, "wave": str, "status": str, "counted": bool, "reviewed": bool, "minutes": float},
    "amounts": {"mode": str, "purpose": str, **dict.fromkeys(daily_totals.AMOUNTS, float)},
    "trips": {"mode": str, "purpose": str, **dict.fromkeys(["km", "hour", *_ENDS], float)},
}


def results(study: Study, selection: Selection | None = None, progress: Progress = silent) -> Estimates:
    """Estimate mode shares, trips and active minutes with their intervals, and the differences between groups."""
    chosen = choose(travel(study, progress), selection or Selection())
    if chosen.days.empty:
        raise Refusal(f"No day counts. What each rule removed:\n{chosen.removed.to_string(index=False)}")
    return estimates(chosen)


def travel(study: Study, progress: Progress = silent) -> Travel:
    """Return the days, amounts and trips of all participants, computing what is out of date."""
    require_owner(study)
    refresh(study, progress=part(progress, 0, 0.5))
    add_up(study, part(progress, 0.5, 1))
    return _travel(study, kept(study, _NAME, "")[0])


def kept_travel(study: Study) -> Travel | None:
    """Return the same from the cache, or None if it is out of date."""
    tables, current = kept(study, _NAME, timeline_inputs(study))
    return _travel(study, tables) if current else None


def _travel(study: Study, tables: dict[str, pd.DataFrame]) -> Travel:
    if not tables:
        raise Refusal("A participant was withdrawn meanwhile. Please try again.")
    rules = rules_of(study)
    return Travel(**tables, attributes=attributes(study), modes=rules.travel_modes, counting=rules.counting)


def _settings(study: Study, rules: Rules) -> str:
    return digest(rules.counting, rules.travel_modes, waves(study).to_numpy().tolist())


def timeline_inputs(study: Study) -> str:
    """Return a cache key for all that the results and the exported tables depend on."""
    return digest(stamps(study, "timeline"), _settings(study, rules_of(study)))


def add_up(study: Study, progress: Progress = silent) -> None:
    """Measure the timelines that changed, and cache the tables of all participants."""
    inputs = timeline_inputs(study)
    if kept(study, _NAME, inputs)[1]:
        return
    loader = Itineraries(study)
    rows = gather(
        study,
        "travel of each",
        lambda _, participant, settings: _rows(loader, participant),
        _settings(study, loader.rules),
        depends="timeline",
        progress=progress,
        text="Adding up the days",
    )
    tables = {}
    for name, types in _PARTS.items():
        own = rows[rows["part"] == name] if len(rows) else rows
        tables[name] = own.reindex(columns=["participant", "date", *types]).astype({"date": str, **types})
    keep(study, _NAME, inputs, tables)


def _rows(loader: Itineraries, participant: str) -> pd.DataFrame:
    """Return a participant's days, amounts and trips in one table, told apart by the column `part`."""
    timeline = loader.of(participant)
    days, trips = daily_totals.days(timeline), timeline_tables.with_ends(timeline, timeline_tables.trips(timeline))
    hour = instants(trips["start"]).tz_convert(timeline.zone).hour.to_numpy()
    parts = {
        "days": days.assign(minutes=days["travel_min"]).astype({"counted": np.int8, "reviewed": np.int8}),
        "amounts": daily_totals.amounts(timeline),
        "trips": trips.assign(mode=trips["main_mode"], km=trips["distance_m"] / 1000, hour=hour),
    }
    return pd.concat([table[["date", *_PARTS[name]]].assign(part=name) for name, table in parts.items()])
