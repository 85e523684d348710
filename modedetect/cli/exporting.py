"""`modedetect export` and `modedetect participants`."""

from pathlib import Path
from typing import Annotated

import typer

from modedetect.cli.answers import Encoding
from modedetect.cli.terminal import StudyPath, load_study, progress_bar, warn

_WHAT = "legs, trips, stays, places, days, minutes, fixes, labels, sequences, codes, model or report."
_OUT = "The file to write. Its ending chooses the format: .csv, .xlsx, .dta, .parquet, .gpkg or .geojson; .html."


def export(
    study: StudyPath,
    what: Annotated[str, typer.Argument(metavar="WHAT", help=_WHAT)],
    out: Annotated[Path, typer.Argument(metavar="OUT", help=_OUT)],
    coordinates: Annotated[bool, typer.Option("--coordinates", help="Add latitudes and longitudes.")] = False,
    share: Annotated[
        bool, typer.Option("--share", help="Replace IDs, and hide each person's frequent places.")
    ] = False,
    as_of: Annotated[
        str | None, typer.Option(metavar="TIME", help="The study as it stood then, such as 2025-06-01T18:00+07:00.")
    ] = None,
) -> None:
    """Write a table, the model or the report to a file. Detection is brought up to date first."""
    from modedetect.study.reporting import exports

    with progress_bar() as progress:
        done = exports.export(load_study(study), what, out, coordinates, share, as_of, progress)
    for warning in done.warnings:
        warn(warning)
    typer.echo(f"Wrote {' and '.join(map(str, done.files))}.")
    if as_of is None:
        typer.echo(f"To get the same again after the study has changed, add --as-of {done.as_of}")


def participants(
    study: StudyPath,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV or Excel, a row a participant.")],
    encoding: Encoding = None,
) -> None:
    """Store a table of participants (sex, age, study arm), by whose columns results can be grouped."""
    from modedetect.study.reporting.attributes import import_attributes

    matched = import_attributes(load_study(study), file, encoding)
    if matched.undecoded:
        warn("Some of its text is not in UTF-8, and has lost letters. To keep them, give its encoding with --encoding.")
    if matched.unknown:
        warn(f"Not in the study, and left out: {', '.join(matched.unknown)}.")
    if matched.missing:
        warn(f"Not in the table: {', '.join(matched.missing)}.")
    typer.echo(f"Stored {', '.join(matched.columns)} for {matched.people:,} participants.")
