"""`modedetect import`, `stops` and `labels`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from modedetect.cli.answers import Column, DateOrder, SpeedUnit, StartTime, Timezone, answers_from
from modedetect.cli.terminal import StudyPath, opened, progress_bar
from modedetect.errors import Refusal

if TYPE_CHECKING:
    from modedetect.study.imports import Outcome

Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zips.")]


def _report(outcomes: "list[Outcome]") -> None:
    typer.echo(f"Imported {sum(outcome.status == 'imported' for outcome in outcomes):,} files.")
    if refused := [f"{o.name}: {o.cause}" for o in outcomes if o.status == "refused"]:
        raise Refusal("\n".join(refused))


def import_(
    study: StudyPath,
    paths: Paths,
    participant: Annotated[str | None, typer.Option(metavar="ID", help="Whose traces these all are.")] = None,
    timezone: Timezone = None,
    date_order: DateOrder = None,
    column: Column = None,
    speed_unit: SpeedUnit = None,
    start_time: StartTime = None,
) -> None:
    """Store traces from files, folders and zips. It does not detect."""
    from modedetect.study.imports import import_traces

    answers = answers_from(timezone, date_order, column, speed_unit, start_time)
    with progress_bar() as progress:
        outcomes = import_traces(opened(study, create=True), paths, participant, answers, progress)
    _report(outcomes)


def stops(study: StudyPath, paths: Paths, column: Column = None) -> None:
    """Store stops, and lines where the file has them."""
    from modedetect.study.stops import import_stops

    _report(import_stops(opened(study, create=True), paths, answers_from(column=column)))


def labels(
    study: StudyPath,
    file: Path,
    timezone: Timezone = None,
    date_order: DateOrder = None,
    column: Column = None,
) -> None:
    """Store labels from a table of participant, start, end and mode."""
    from modedetect.study.diaries import import_labels

    _report(import_labels(opened(study, create=True), file, answers_from(timezone, date_order, column)))
