"""The study's sources of stops, lines and streets."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from modedetect.errors import Cancelled, Refusal
from modedetect.formats.contents import Answers, StopFile
from modedetect.formats.reading import read_stops
from modedetect.formats.sources.finding import Source
from modedetect.formats.transit.map_grid import NothingSelected, Selection
from modedetect.formats.transit.streets import PATHS, ROADS
from modedetect.progress import Progress, progress_part, silent
from modedetect.store import recordings
from modedetect.store.fix_files import read_blocks
from modedetect.store.maps import kept_squares, stops
from modedetect.study.access import Study, require_owner
from modedetect.study.importing.imports import open_sources
from modedetect.study.importing.outcomes import ALREADY_HERE, Outcome, outcome_of_refusal
from modedetect.study.importing.questions import KnownAnswers, known_answers
from modedetect.study.running.locking import data_lock
from modedetect.study.streets.area import people_by_square, trace_squares
from modedetect.traces.geometry import EARTH_RADIUS_M, to_xyz

NEAR_M = 20_000
_DAYS_LOOKED_AT, _FIXES_A_DAY = 150, 10


def import_stops(
    study: Study, paths: Iterable[str | Path], answers: Answers | None = None, progress: Progress = silent
) -> list[Outcome]:
    """Store stops, and lines and streets where a file has them. Sources add up."""
    require_owner(study)
    with data_lock(study, progress), open_sources(paths) as (sources, refused):
        answering = known_answers(study, answers)
        return refused + [store_stop_file(study, source, answering, progress) for source in sources]


def store_stop_file(study: Study, source: Source, answering: KnownAnswers, progress: Progress) -> Outcome:
    """Store one file. Of OpenStreetMap it keeps what lies near the traces, or all if nothing does."""
    kept_for: dict[int, list[int]] = {}

    def near_traces() -> Selection:
        kept_for.update(people_by_square(trace_squares(study.folder, progress_part(progress, 0, 0.1))))
        return Selection(frozenset(kept_for) or None, progress_part(progress, 0.1, 1))

    try:
        try:
            file, notes = answering.read(source, partial(read_stops, select=near_traces))
        except NothingSelected:
            kept_for.clear()
            file, notes = answering.read(source, partial(read_stops, select=lambda: Selection(None, progress)))
    except Cancelled:
        raise
    except Refusal as refusal:
        return outcome_of_refusal(source.name, refusal, "stops")
    file.warnings += notes
    return store_and_report(study, source.name, file, kept_for or None)


def store_and_report(study: Study, name: str, file: StopFile, kept_for: stops.KeptFor | None) -> Outcome:
    if not store_stops(study, name, file, kept_for):
        return Outcome(name, "unchanged", ALREADY_HERE, "stops")
    warnings = [*file.warnings, *filter(None, [None if kept_for else _far_off(study, file)])]
    outcome = Outcome(name, "imported", holds="stops", dropped=file.dropped, warnings=warnings)
    outcome.stops, outcome.lines = len(file.stops) - file.repeats, int(file.lines["line"].nunique())
    outcome.streets = 0 if file.streets is None else int(file.streets["kind"].isin([*ROADS, *PATHS]).sum())
    return outcome


def store_stops(study: Study, name: str, file: StopFile, kept_for: stops.KeptFor | None = None) -> bool:
    require_owner(study)
    return stops.add(study.folder, name, file, kept_for)


def stop_sources(study: Study) -> pd.DataFrame:
    """Return each source's `key`, `name`, `format`, numbers of `stops` and `lines`, and time of import (`at`)."""
    require_owner(study)
    return stops.sources(study.folder)


def remove_stops(study: Study, key: int) -> None:
    if key not in set(stop_sources(study)["key"]):
        raise Refusal(f"This study has no source of stops numbered {key}.")
    stops.remove(study.folder, key)


def far_off_sources(study: Study) -> dict[int, str]:
    """Return a warning for each source that lies far from all traces, by the source's key."""
    files = zip(stop_sources(study)["key"].tolist(), stops.read(study.folder), strict=False)
    near = set(kept_squares.read(study.folder)["source"])
    return {key: warning for key, file in files if key not in near and (warning := _far_off(study, file))}


def _far_off(study: Study, file: StopFile) -> str | None:
    return far_off_warning(study, file.stops if len(file.stops) else file.lines, "stops")


def far_off_warning(study: Study, points: pd.DataFrame, what: str) -> str | None:
    """Return a warning if all points (`lat`, `lon`) lie far from the study's traces. `what` names them."""
    if points.empty:
        return None
    lat, lon = np.unique(points[["lat", "lon"]].to_numpy(float).round(2), axis=0).T
    places, swapped = to_xyz(lat, lon), to_xyz(lon, lat)
    nearest = nearest_swapped = np.inf
    for fixes in _samples(study):
        if (nearest := min(nearest, _apart_m(places, fixes))) <= NEAR_M:
            return None
        nearest_swapped = min(nearest_swapped, _apart_m(swapped, fixes))
    if np.isinf(nearest):
        return None
    hint = "Latitude and longitude seem to be swapped." if nearest_swapped <= NEAR_M else "Is it the right file?"
    return f"These {what} lie nowhere near the traces: about {float(f'{nearest / 1000:.2g}'):,.0f} km away. {hint}"


def _apart_m(some: np.ndarray, others: np.ndarray) -> float:
    cosine = (some @ others.T).max(initial=-np.inf) / EARTH_RADIUS_M**2
    return float(EARTH_RADIUS_M * np.arccos(np.clip(cosine, -1, 1)))


def _samples(study: Study) -> Iterator[np.ndarray]:
    """Yield a few fixes of each of some days, as points in space. Every time zone is among the days."""
    blocks = [block for recording in recordings.read(study.folder).values() for block in recording.blocks]
    for block in [*blocks[:: len(blocks) // _DAYS_LOOKED_AT + 1], *{block.zone: block for block in blocks}.values()]:
        [fixes] = read_blocks(study.folder.fixes_dir, block.fix_file, [block.row_group])
        yield to_xyz(*fixes[1:3, :: block.fixes // _FIXES_A_DAY + 1])
