"""`modedetect link` and `modedetect withdraw`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from modedetect.cli.terminal import StudyPath, load_study, progress_bar, warn
from modedetect.errors import Refusal

if TYPE_CHECKING:
    from modedetect.study.access import Study


def link(
    study: StudyPath,
    participant: Annotated[str | None, typer.Argument(help="The participant's ID.", show_default=False)] = None,
    new: Annotated[bool, typer.Option("--new", help="The participant has no fixes yet, and will upload.")] = False,
    everyone: Annotated[bool, typer.Option("--all", help="Links for all participants, as CSV.")] = False,
    reviewer: Annotated[str | None, typer.Option(metavar="NAME", help="A link for this reviewer.")] = None,
    assign: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Assign this participant to the reviewer. Repeat for more.")
    ] = None,
    owner: Annotated[bool, typer.Option("--owner", help="A link for the study's owner.")] = False,
    days: Annotated[float | None, typer.Option(help="Let it expire after so many days.")] = None,
    qr: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write QR codes to print.")] = None,
) -> None:
    """Make and print a new personal link. Earlier ones stay valid."""
    from modedetect.exports.invitations import merge_table, sheets
    from modedetect.study.participants import validate_id
    from modedetect.study.people import links
    from modedetect.study.settings import About, read_settings
    from modedetect.study.upkeep import write_text_output

    if (participant is not None) + everyone + (reviewer is not None) + owner != 1:
        raise Refusal("Say whom the link is for: a participant's ID, --all, --reviewer NAME or --owner.")
    if assign and reviewer is None:
        raise Refusal("--assign goes with --reviewer NAME.")
    target = load_study(study)
    if participant is not None:
        participant = validate_id(target, participant)
        paths = {participant: _participant_link(target, participant, new, days)}
    elif reviewer is not None:
        paths = {reviewer: _reviewer_link(target, reviewer.strip(), assign or [], days)}
    elif owner:
        paths = {"owner": links.make_link(target, "owner", days=links.OWNER_LINK_DAYS if days is None else days)}
    else:
        paths = links.make_links_for_all(target, days)
    site = links.site_address(target)
    addresses = {name: site + path for name, path in paths.items()}
    typer.echo(merge_table(addresses).rstrip() if everyone else next(iter(addresses.values())))
    if qr:
        write_text_output(target, qr, sheets(read_settings(target, About).name or "modedetect", addresses))
    if not owner and (warning := links.address_warning(site)):
        warn(f"{warning} Set the address for links in Settings.")


def _participant_link(study: "Study", participant: str, new: bool, days: float | None) -> str:
    from modedetect.study.participants import participants
    from modedetect.study.people.links import make_link

    if not new and participant not in participants(study):
        raise Refusal(f"This study has no participant {participant}. To invite someone new, add --new.")
    return make_link(study, "participant", participant, days)


def _reviewer_link(study: "Study", name: str, added: list[str], days: float | None) -> str:
    from modedetect.study.people.links import assign, make_link, reviewers

    team = reviewers(study)
    if added:
        assign(study, name, [*team.get(name, []), *added])
    elif name not in team:
        raise Refusal(f"This study has no reviewer {name}. To add one, name their participants with --assign ID.")
    return make_link(study, "reviewer", name, days)


def withdraw(
    study: StudyPath,
    participant: Annotated[str, typer.Argument(help="The participant's ID.", show_default=False)],
    yes: Annotated[bool, typer.Option("--yes", help="Confirm: this cannot be undone.")] = False,
) -> None:
    """Erase a participant's fixes, labels, links and results, and take the models trained on them out of use."""
    from modedetect.study.people import withdrawal

    if not yes:
        raise Refusal(f"This erases {participant} for good. Add --yes to do it.")
    with progress_bar() as progress:
        backups = withdrawal.withdraw(load_study(study), participant, progress)
    typer.echo(f"{participant} is erased from the study.")
    for path, at in backups:
        typer.echo(f"This backup of {datetime.fromtimestamp(at, UTC):%Y-%m-%d} still holds them: {path}")
    warn("The files that you imported, and exports that you made, are not the study's: delete those yourself.")
