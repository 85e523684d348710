"""Where people spent their time and travelled, by the study's zones."""

from typing import NamedTuple

import pandas as pd

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.analysis.travel.selection import Selection, select_days
from modedetect.analysis.travel.timeline_tables import stay_table
from modedetect.analysis.travel.zone_tables import ZoneResults, minutes_by_zone, trips_between_zones
from modedetect.analysis.travel.zones import Zones, minutes_in_zones, trip_ends
from modedetect.errors import Refusal
from modedetect.progress import Progress, progress_part, silent
from modedetect.study.access import Study
from modedetect.study.caching import cache_get, cache_key, cache_put, compute_cached
from modedetect.study.importing.zones import load_zones, zone_sources
from modedetect.study.reporting.results import join_parts, load_travel, split_parts, travel_key
from modedetect.study.reporting.timeline_loader import TimelineLoader

_NAME = "travel in zones"
_PARTS = {
    "minutes": {"date": str, "zone": str, "mode": str, "minutes": float},
    "ends": {"trip": int, **dict.fromkeys(["from_lat", "from_lon", "to_lat", "to_lon"], float)},
}


class LocatedTravel(NamedTuple):
    """Everyone's `minutes_in_zones` and `trip_ends`, each with `participant`."""

    minutes: pd.DataFrame
    ends: pd.DataFrame


def zone_results(study: Study, selection: Selection | None = None, progress: Progress = silent) -> ZoneResults:
    """Return minutes by zone and trips between zones. Cells of under five people are left out."""
    if zone_sources(study).empty:
        raise Refusal("The study has no zones.", hint="Add them with `modedetect zones`.")
    chosen = select_days(load_travel(study, progress_part(progress, 0, 0.5)), selection or Selection())
    locate_travel(study, progress_part(progress, 0.5, 1))
    if (located := cached_located_travel(study)) is None:
        raise Refusal("The study changed meanwhile. Please try again.")
    trips = trips_between_zones(chosen, located.ends, load_zones(study))
    return ZoneResults(minutes_by_zone(chosen, located.minutes), trips)


def zones_key(study: Study) -> str:
    """Return a cache key for the zones and the timelines."""
    return cache_key(travel_key(study), zone_sources(study)["key"].tolist())


def cached_located_travel(study: Study) -> LocatedTravel | None:
    """Return what `locate_travel` cached, or None if it is out of date."""
    tables, current = cache_get(study, _NAME, zones_key(study))
    return LocatedTravel(**tables) if current else None


def locate_travel(study: Study, progress: Progress = silent) -> None:
    """Find the zones of the timelines that changed, and cache the tables of all participants."""
    inputs = zones_key(study)
    if cache_get(study, _NAME, inputs)[1]:
        return
    loader, zones = TimelineLoader(study), load_zones(study)
    rows = compute_cached(
        study,
        f"{_NAME} of each",
        lambda _, participant, sources: _rows(loader.of(participant), zones),
        zone_sources(study)["key"].tolist(),
        depends="timeline",
        progress=progress,
        text="Finding the zones of stays and trips",
    )
    cache_put(study, _NAME, inputs, split_parts(rows, _PARTS))


def _rows(timeline: MeasuredTimeline, zones: Zones) -> pd.DataFrame:
    stays = stay_table(timeline)
    return join_parts({"minutes": minutes_in_zones(timeline, stays, zones), "ends": trip_ends(timeline, stays)}, _PARTS)
