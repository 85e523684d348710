"""`modedetect link` and `modedetect withdraw`."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from modedetect.cli.terminal import StudyPath, opened, progress_bar, warn
from modedetect.errors import Refusal

Participant = Annotated[str, typer.Argument(help="The participant's ID.", show_default=False)]


def link(
    study: StudyPath,
    participant: Participant,
    days: Annotated[float | None, typer.Option(min=0, help="Let it expire after so many days.")] = None,
    new: Annotated[bool, typer.Option("--new", help="The participant has no fixes yet, and will upload.")] = False,
) -> None:
    """Make and print a new link for a participant. Earlier ones stay valid."""
    from modedetect.study.links import link_address, make_link
    from modedetect.study.participants import participants

    target = opened(study)
    if not new and participant not in participants(target):
        raise Refusal(f"This study has no participant {participant}. To invite someone new, add --new.")
    typer.echo(link_address(target, make_link(target, "participant", participant, days)))


def withdraw(
    study: StudyPath,
    participant: Participant,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm: this cannot be undone.")] = False,
) -> None:
    """Erase a participant's fixes, labels, links and results, and retire the models fitted to them."""
    from modedetect.study import withdrawal

    if not yes:
        raise Refusal(f"This erases {participant} for good. Add --yes to do it.")
    with progress_bar() as progress:
        backups = withdrawal.withdraw(opened(study), participant, progress)
    typer.echo(f"{participant} is erased from the study.")
    for path, at in backups:
        typer.echo(f"This backup of {datetime.fromtimestamp(at, UTC):%Y-%m-%d} still holds them: {path}")
    warn("The files that you imported, and exports that you made, are not the study's: delete those yourself.")
