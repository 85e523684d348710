"""`modedetect export`."""

from pathlib import Path
from typing import Annotated

import typer

from modedetect.cli.terminal import StudyPath, opened, progress_bar


def export(
    study: StudyPath,
    what: Annotated[str, typer.Argument(metavar="WHAT", help="legs, labels or model.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The file to write.")],
) -> None:
    """Write a table or the model to a file."""
    from modedetect.study import exports

    with progress_bar() as progress:
        exports.export(opened(study), what, out, progress)
    typer.echo(f"Wrote {out}.")
