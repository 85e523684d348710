"""`modedetect sensors`: store readings, list the series, and say what they are."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from modedetect.cli.answers import Column, DateOrder, Encoding, StartTime, answers_from
from modedetect.cli.importing import IdFrom, Readmit, TraceTimezone, open_for_import, report_outcomes
from modedetect.cli.recordings import parse_shift
from modedetect.cli.terminal import StudyPath, load_study, progress_bar
from modedetect.errors import Refusal

if TYPE_CHECKING:
    from modedetect.study.access import Study

Names = list[str] | None


def _option(metavar: str, help: str) -> object:
    return typer.Option(metavar=metavar, help=help, show_default=False)


def sensors(
    study: StudyPath,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="Files of readings. Leave them out to list the study's series."),
    ] = None,
    participant: Annotated[str | None, _option("ID", "The participant to whom all these readings belong.")] = None,
    series: Annotated[
        Names, _option("COLUMN", "Take only this column. Repeat this option, or any about a series, for more.")
    ] = None,
    count: Annotated[Names, _option("NAME", "This series is a count, to be added up.")] = None,
    level: Annotated[Names, _option("NAME", "This series is a level, to be averaged.")] = None,
    unit: Annotated[Names, _option("NAME=UNIT", "The unit of a series.")] = None,
    missing: Annotated[Names, _option("NAME=VALUES", "The values that mean missing, such as pm25=-999,0.")] = None,
    shift: Annotated[Names, _option("NAME=AMOUNT", "Add time to all of a series' readings, such as pm25=-90s.")] = None,
    rename: Annotated[Names, _option("NAME=NEW", "Give a series another name.")] = None,
    id_from: IdFrom = None,
    timezone: TraceTimezone = None,
    date_order: DateOrder = None,
    column: Column = None,
    encoding: Encoding = None,
    start_time: StartTime = None,
    readmit: Readmit = None,
) -> None:
    """Store series from tables of times and numbers, ActiGraph's CSV or GGIR's time series."""
    from modedetect.study.importing.local_time import parse_trace_zone
    from modedetect.study.importing.recordings import shift_series
    from modedetect.study.importing.sensors import import_sensors
    from modedetect.study.sensors import change_series, parse_missing

    if files and shift:
        raise Refusal(
            "--shift moves all readings of a series, so import the files first, and then give it without files."
        )
    answers = answers_from(None, date_order, column, start_time=start_time, encoding=encoding)
    zone, chosen = timezone and parse_trace_zone(timezone), "\n".join(series or ()) or None
    answers = dataclasses.replace(answers, timezone=zone, series=chosen)
    units, names = _pairs("--unit", unit), _pairs("--rename", rename)
    absent = {name: parse_missing(text) for name, text in _pairs("--missing", missing).items()}
    shifts = {name: parse_shift(amount) for name, amount in _pairs("--shift", shift).items()}
    target = open_for_import(study, readmit) if files else load_study(study)
    if files:
        with progress_bar() as progress:
            outcomes = import_sensors(target, files, participant, answers, progress, id_from=id_from)
        for outcome in outcomes if count or level else ():
            outcome.warnings = [text for text in outcome.warnings if "--count" not in outcome.with_hint(text)]
        report_outcomes(target, outcomes)
    for name in dict.fromkeys([*(count or ()), *(level or ()), *units, *absent]):
        change_series(target, name, unit=units.get(name), missing=absent.get(name))
        if name in (count or ()) or name in (level or ()):
            change_series(target, name, kind="count" if name in (count or ()) else "level")
    for name, seconds in shifts.items():
        shift_series(target, name, seconds)
    for name, new in names.items():
        change_series(target, name, name=new)
    typer.echo(_series_in_words(target))


def _pairs(option: str, given: Names) -> dict[str, str]:
    if wrong := [pair for pair in given or () if not all(pair.partition("=")[:2])]:
        raise Refusal(f"{option} takes a series' name, = and a value, not '{wrong[0]}'.")
    return {name.strip(): value.strip() for name, _, value in (pair.partition("=") for pair in given or ())}


def _series_in_words(study: "Study") -> str:
    from modedetect.study.importing.recordings import series_table

    rows = series_table(study)
    return rows.to_string(index=False) if len(rows) else "This study has no readings."
