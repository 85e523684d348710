"""`modedetect import`, `stops`, `zones`, `labels` and `deployments`."""

import dataclasses
import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from modedetect.cli.answers import Column, DateOrder, Encoding, Rollover, SpeedUnit, StartTime, Timezone, answers_from
from modedetect.cli.terminal import StudyPath, load_study, progress_bar, warn
from modedetect.errors import Refusal

if TYPE_CHECKING:
    from modedetect.study.access import Study
    from modedetect.study.importing.outcomes import Outcome

Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zips.")]
Readmit = Annotated[
    list[str] | None, typer.Option(metavar="ID", help="Someone who withdrew has agreed to take part again.")
]
Mode = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=MODE", help="What a name in the labels means, such as xe_om=motorcycle. The study remembers it."
    ),
]
IdFrom = Annotated[
    str | None,
    typer.Option(
        metavar="name|start|folder|N",
        help="Which part of a path is the ID: the file's name, its start, its folder, or level N (1 is PATH itself).",
    ),
]
SamePerson = Annotated[
    bool, typer.Option("--same-person", help="Import files even if they put someone in two places at once.")
]
TraceTimezone = Annotated[
    str | None,
    typer.Option(
        metavar="ZONE", help="The time zone, where a file does not state it: UTC, Asia/Ho_Chi_Minh, +07:00, or local."
    ),
]
_NAMED_EACH = 3


def open_for_import(path: Path, readmitted: list[str] | None, meanings: list[str] | None = None) -> "Study":
    """Open or create the study, and apply `--readmit` and `--mode`."""
    from modedetect.study.labels.imported import map_modes
    from modedetect.study.people.withdrawal import readmit

    study = load_study(path, create=True)
    if wrong := [pair for pair in meanings or () if not all(pair.rpartition("="))]:
        raise Refusal(f"--mode takes NAME=MODE, not '{wrong[0]}'.")
    if meanings:
        map_modes(study, dict(pair.rpartition("=")[::2] for pair in meanings))
    for participant in readmitted or ():
        readmit(study, participant)
    return study


def report_outcomes(study: "Study", outcomes: "list[Outcome]") -> None:
    """Print the summary to standard output and remarks to standard error, and refuse if any file was refused."""
    from modedetect.study.importing.outcomes import join_names, summarise
    from modedetect.study.labels.imported import unknown_modes

    typer.echo("\n".join(summarise(outcomes)))
    remarks, refusals = defaultdict(list), defaultdict(list)
    for outcome in outcomes:
        for remark in [*outcome.warnings, *[outcome.cause] * (outcome.status in ("skipped", "unchanged"))]:
            remarks[outcome.with_hint(remark)].append(outcome.name)
        if outcome.status == "refused":
            refusals[outcome.with_hint(outcome.cause)].append(outcome.name)
    for remark, names in remarks.items():
        warn(f"{join_names(names, _NAMED_EACH)}: {remark}")
    if any(outcome.labels for outcome in outcomes) and (unknown := unknown_modes(study)):
        modes = join_names([f"{name} ({count:,})" for name, count in unknown.items()], 20)
        warn(f"These names of modes are not known, and count as other: {modes}. Map them with --mode NAME=MODE.")
    if refusals:
        raise Refusal("\n".join(f"{join_names(names, len(names))}: {cause}" for cause, names in refusals.items()))
    if all(outcome.status == "skipped" for outcome in outcomes):
        raise Refusal("None of these files holds what this command imports.")


def import_(
    study: StudyPath,
    paths: Paths,
    participant: Annotated[
        str | None, typer.Option(metavar="ID", help="The participant to whom all these traces belong.")
    ] = None,
    id_from: IdFrom = None,
    same_person: SamePerson = False,
    timezone: TraceTimezone = None,
    date_order: DateOrder = None,
    column: Column = None,
    encoding: Encoding = None,
    speed_unit: SpeedUnit = None,
    start_time: StartTime = None,
    rollover: Rollover = None,
    mode: Mode = None,
    readmit: Readmit = None,
) -> None:
    """Store traces from files, folders and zips. To find their modes, run `detect` next."""
    from modedetect.study.importing.imports import import_traces
    from modedetect.study.importing.local_time import parse_trace_zone
    from modedetect.study.importing.stops import far_off_sources, stop_sources
    from modedetect.study.streets.area import area_warning

    answers = answers_from(None, date_order, column, speed_unit, start_time, rollover, encoding)
    answers = dataclasses.replace(answers, timezone=timezone and parse_trace_zone(timezone))
    target = open_for_import(study, readmit, mode)
    with progress_bar() as progress:
        outcomes = import_traces(
            target, paths, participant, answers, progress, id_from=id_from, same_person=same_person
        )
    if any(outcome.fixes for outcome in outcomes):
        for key, warning in far_off_sources(target).items():
            warn(f"{stop_sources(target).set_index('key')['name'][key]}: {warning}")
        if outside := area_warning(target):
            warn(outside)
    report_outcomes(target, outcomes)


def stops(
    study: StudyPath,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Files of stops or lines. Leave them out to list those in the study."),
    ] = None,
    column: Column = None,
    encoding: Encoding = None,
    remove: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Remove the source that has this number in the list.")
    ] = None,
    download: Annotated[
        bool, typer.Option("--download", help="Get them from OpenStreetMap, around the traces.")
    ] = False,
    overpass: Annotated[
        str | None, typer.Option(metavar="URL", help="The server to download from. The study remembers it.")
    ] = None,
) -> None:
    """Store stops, and lines and streets where the file has them. Earlier stops are kept."""
    from modedetect.study.importing.stops import import_stops, remove_stops, stop_sources
    from modedetect.study.streets.download import set_overpass_address

    if paths and download:
        raise Refusal("Give files or --download, not both.")
    target, answers = load_study(study, create=bool(paths)), answers_from(column=column, encoding=encoding)
    if overpass is not None:
        set_overpass_address(target, overpass)
    for key in remove or ():
        remove_stops(target, key)
    if download:
        _download(target)
    elif paths:
        with progress_bar() as progress:
            outcomes = import_stops(target, paths, answers, progress)
        report_outcomes(target, outcomes)
    else:
        sources = stop_sources(target).rename(columns={"key": "number"}).drop(columns="at")
        typer.echo(sources.to_string(index=False) if len(sources) else "This study has no stops.")


def zones(
    study: StudyPath,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="Files of zones. Leave them out to list those in the study."),
    ] = None,
    column: Column = None,
    encoding: Encoding = None,
    remove: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Remove the file that has this number in the list.")
    ] = None,
) -> None:
    """Store polygons, such as districts or parks, each with a column `name`."""
    from modedetect.study.importing.zones import import_zones, remove_zones, zone_sources

    target = load_study(study, create=bool(paths))
    for key in remove or ():
        remove_zones(target, key)
    if paths:
        report_outcomes(target, import_zones(target, paths, answers_from(column=column, encoding=encoding)))
    else:
        sources = zone_sources(target).rename(columns={"key": "number"})
        typer.echo(sources.to_string(index=False) if len(sources) else "This study has no zones.")


def _download(study: "Study") -> None:
    """Say who will learn what, and in a terminal ask whether to go on."""
    from modedetect.study.streets.download import download_map, plan_download

    plan = plan_download(study)
    if plan.squares:
        warn(plan.disclosure)
        if sys.stdin.isatty() and not typer.confirm("Download?", err=True):
            raise Refusal("Nothing was downloaded.")
    with progress_bar() as progress:
        outcomes = download_map(study, plan, progress)
    report_outcomes(study, outcomes)


def labels(
    study: StudyPath,
    file: Annotated[Path, typer.Argument(help="A table, or a folder or zip of them.")],
    participant: Annotated[
        str | None, typer.Option(metavar="ID", help="The participant to whom all these labels belong.")
    ] = None,
    mode: Mode = None,
    shift_hours: Annotated[
        float, typer.Option(metavar="N", help="Add so many hours to each label's start and end.")
    ] = 0,
    replace: Annotated[
        bool, typer.Option("--replace", help="Remove the labels of earlier files of the same name.")
    ] = False,
    timezone: Timezone = None,
    date_order: DateOrder = None,
    column: Column = None,
    encoding: Encoding = None,
    readmit: Readmit = None,
) -> None:
    """Store labels from a table of participant, start, end and mode. Times without a zone are local."""
    from modedetect.study.labels.diaries import DiaryOptions, import_labels

    answers, options = (
        answers_from(timezone, date_order, column, encoding=encoding),
        DiaryOptions(participant, shift_hours, replace),
    )
    target = open_for_import(study, readmit, mode)
    with progress_bar() as progress:
        outcomes = import_labels(target, file, answers, options, progress)
    report_outcomes(target, outcomes)


def deployments(
    study: StudyPath,
    file: Annotated[
        Path | None, typer.Argument(help="The table. Leave it out to list the study's deployments.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Remove all earlier deployments first.")] = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove the deployments, so that each logger's files are whole again.")
    ] = False,
    timezone: Timezone = None,
    date_order: DateOrder = None,
    column: Column = None,
    encoding: Encoding = None,
    readmit: Readmit = None,
) -> None:
    """Say who wore which logger when, by a table with the columns device, participant, wave, from and to."""
    from modedetect.cli.recordings import in_utc
    from modedetect.study.importing import deployments as table

    if file and remove:
        raise Refusal("Give a file or --remove, not both. To remove the earlier deployments, use --replace.")
    target = open_for_import(study, readmit) if file else load_study(study)
    if file:
        with progress_bar() as progress:
            outcomes = table.import_deployments(
                target, file, answers_from(timezone, date_order, column, encoding=encoding), replace, progress
            )
        report_outcomes(target, outcomes)
    elif remove:
        typer.echo(" ".join(["The deployments are removed.", *table.remove_deployments(target).in_words]))
    elif len(rows := table.deployments(target)):
        typer.echo(in_utc(rows, "start", "end").to_string(index=False))
    else:
        typer.echo("This study has no deployments.")
