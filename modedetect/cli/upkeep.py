"""`modedetect backup`, `restore` and `check`."""

from pathlib import Path
from typing import Annotated

import typer

from modedetect.cli.terminal import StudyPath, load_study, progress_bar, warn
from modedetect.errors import Refusal

Backup = Annotated[Path, typer.Argument(metavar="FILE", help="The backup, a zip file.", show_default=False)]


def backup(study: StudyPath, file: Backup) -> None:
    """Write the whole study to one file, also while the app runs."""
    from modedetect.study import upkeep

    with progress_bar() as progress:
        warnings = upkeep.backup(load_study(study), file, progress)
    typer.echo(f"Wrote {file}. It shows where people live: keep it as safe as the study.")
    for warning in warnings:
        warn(warning)


def restore(file: Backup, study: StudyPath) -> None:
    """Make a study from a backup, in a new folder."""
    from modedetect.study import upkeep

    with progress_bar() as progress:
        faults = upkeep.check(upkeep.restore(file, study), progress)
    typer.echo(f"Restored {study}.")
    warn("It is as it was at the backup: repeat any withdrawal, and revoke any link, that you did since.")
    if faults:
        raise Refusal("\n".join(["The study was damaged already when this backup was made:", *faults]))


def check(study: StudyPath) -> None:
    """Read everything that a study stores, and say what is damaged."""
    from modedetect.study import upkeep

    with progress_bar() as progress:
        faults = upkeep.check(load_study(study), progress)
    if faults:
        raise Refusal("\n".join(faults))
    typer.echo(f"{study} has no damage.")
