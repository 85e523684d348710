"""Exporting a study: its tables, its model and its report."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pandas as pd

from modedetect.errors import Refusal
from modedetect.exports.writing import MAP_ENDINGS, TableSpec, checked_ending, write_table
from modedetect.progress import Progress, progress_part, silent
from modedetect.study.access import Study, require_owner, visible_participants
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.modelling.models import ModelInUse, chosen_model, export_model
from modedetect.study.reporting.export_rows import TableOptions, participant_codes, table_batches
from modedetect.study.reporting.masking import Masker
from modedetect.study.reporting.provenance import as_of_text, provenance
from modedetect.study.reporting.timeline_loader import read_result_settings
from modedetect.study.running.locking import data_lock
from modedetect.study.sensors import list_series
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_path
from modedetect.study.upkeep import writing_output
from modedetect.timeline.days import Calendar

TABLES = {
    "legs": "A row for each part of a trip in one mode",
    "trips": "A row for each journey from one activity to the next",
    "stays": "A row for each time spent at one place",
    "places": "A row for each of a person's places, with its name and kind",
    "days": "A row for each person and day, with minutes and kilometres by mode",
    "minutes": "A row for each person and minute, with seconds in each mode",
    "fixes": "Every fix, with its mode",
    "labels": "The labels now in force",
    "sequences": "Runs of non-zero speed in labelled travel, with the Utrecht metrics",
    "codes": "Which participant has which code in the tables made for sharing",
}
SHAPES = {"legs": "LineString", "trips": "LineString", "stays": "Point", "places": "Point", "fixes": "Point"}
"""The tables that can be maps."""
WITH_COORDINATES = ("legs", "trips", "stays", "places", "minutes", "fixes")

When = str | datetime | None


@dataclass(frozen=True)
class Exported:
    files: list[Path]
    as_of: str
    """The time to pass as `as_of` to get the same export again."""
    warnings: list[str]


def table(study: Study, what: str, coordinates: bool = False, share: bool = False, as_of: When = None) -> pd.DataFrame:
    """Return one of TABLES, whole and in memory. Its times are in UTC, beside each row's `timezone`."""
    _check_table(what, coordinates, share, geometry=False)
    with _locked_snapshot(study, what, share, as_of, silent) as snapshot:
        options = TableOptions(what, coordinates, masker=Masker(snapshot, silent) if share else None)
        return pd.concat(_batches(snapshot, options, silent), ignore_index=True)


def export(
    study: Study,
    what: str,
    out: str | Path,
    coordinates: bool = False,
    share: bool = False,
    as_of: When = None,
    progress: Progress = silent,
) -> Exported:
    """Write one of TABLES, the `model` or the `report`, whole or not at all. Detection is updated first."""
    what, path = what.lower(), Path(out).expanduser()
    if what == "report" and path.suffix.lower() not in (".html", ".htm"):
        raise Refusal(f"{path.name}: the report is a web page. End the name with .html.")
    if what not in ("model", "report"):
        _check_table(what, coordinates, share, checked_ending(path) in MAP_ENDINGS)
    share = share and what != "model"
    preparing = progress_part(progress, 0, 0.3)
    with writing_output(study, path, preparing), _locked_snapshot(study, what, share, as_of, preparing) as snapshot:
        stamp, files, writing = as_of_text(snapshot), [path], progress_part(progress, 0.5, 1)
        masker = Masker(snapshot, progress_part(progress, 0.3, 0.5)) if share else None
        warnings = _warnings(snapshot, as_of)
        if what == "model":
            export_model(snapshot, path)
        elif what == "report":
            from modedetect.study.reporting.report import write_report

            write_report(snapshot, path, stamp, warnings, masker, writing)
        else:
            files = _write_table(snapshot, TableOptions(what, coordinates, masker=masker), path, stamp, writing)
    if masker and masker.new_places:
        warnings.append(
            f"Places that have become frequent since the last export for sharing: {masker.new_places:,}. They are "
            "hidden from now on. Earlier tables may show a single visit to them."
        )
    return Exported(files, stamp, warnings)


def _write_table(study: Study, options: TableOptions, path: Path, as_of: str, progress: Progress) -> list[Path]:
    geometry, shape = checked_ending(path) in MAP_ENDINGS, SHAPES.get(options.what, "")
    multipart = geometry and shape == "LineString" and (options.masker is not None or _crosses_antimeridian(study))
    modes = read_result_settings(study).travel_modes
    shape = f"Multi{shape}" if multipart else shape
    spec = TableSpec(options.what, modes, shape, provenance(study, as_of), list_series(study))
    return write_table(_batches(study, options._replace(geometry=geometry, multipart=multipart), progress), path, spec)


def _crosses_antimeridian(study: Study) -> bool:
    from modedetect.exports.geographic import antimeridian_steps

    return any(len(antimeridian_steps(read_path(study, id)["lon"].to_numpy())) for id in visible_participants(study))


def _check_table(what: str, coordinates: bool, share: bool, geometry: bool) -> None:
    if what not in TABLES:
        raise Refusal(f"There is nothing called {what} to export. Choose from {', '.join(TABLES)}, model, report.")
    if geometry and what not in SHAPES:
        raise Refusal(f"{what} cannot be a map: only {', '.join(SHAPES)} can. End the name with .csv, say.")
    if coordinates and what not in WITH_COORDINATES:
        raise Refusal(
            f"{what} has no coordinates: only {', '.join(WITH_COORDINATES)} have.", hint="Leave out --coordinates."
        )
    if share and what == "codes":
        raise Refusal("The codes say who is who, so they are never for sharing.", hint="Leave out --share.")


def _batches(study: Study, options: TableOptions, progress: Progress) -> Iterator[pd.DataFrame]:
    if options.what == "codes":
        return iter([pd.DataFrame(participant_codes(study).items(), columns=["participant", "code"], dtype=str)])
    return table_batches(study, options, progress)


@contextmanager
def _locked_snapshot(study: Study, what: str, share: bool, as_of: When, progress: Progress) -> Iterator[Study]:
    """Yield the study now or as of a time, with detection up to date. No import or training runs meanwhile."""
    require_owner(study)
    snapshot = study if as_of is None else study.as_of(_parse_as_of(study, as_of))
    with data_lock(study, progress):
        if share or what not in ("model", "labels", "sequences", "codes"):
            refresh_detections(snapshot, progress=progress)
        yield snapshot


def _parse_as_of(study: Study, when: str | datetime) -> float:
    """Convert an `--as-of` time to seconds since 1970."""
    example = "as in 2025-06-01T18:00+07:00"
    try:
        moment = datetime.fromisoformat(when.strip().upper()) if isinstance(when, str) else when
    except ValueError as error:
        raise Refusal(f"{when} is not a time that can be read. Give the year first, {example}.") from error
    if moment.tzinfo is None:
        zone = read_settings(study, Calendar).timezone
        if zone is None:
            raise Refusal(f"{when} has no offset from UTC, and the study sets no time zone. Add one, {example}.")
        moment = moment.replace(tzinfo=ZoneInfo(zone))
    return moment.timestamp()


def _warnings(study: Study, as_of: When) -> list[str]:
    nobody = "The study has no participants." if as_of is None else "The study had no participants then."
    conditions = {
        nobody: not visible_participants(study),
        "That time is still to come, so these numbers can still move.": as_of and study.folder.as_of > time.time(),
        "The model of that time was erased when a participant withdrew. The starter model stood in for it, so "
        "detected legs may differ.": as_of and read_settings(study, ModelInUse).model != chosen_model(study).model,
    }
    return [text for text, holds in conditions.items() if holds]
