"""`modedetect recordings`: list the imported files, and remove, move or correct them."""

import re
from datetime import timedelta
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Annotated

import typer

from modedetect.cli.terminal import StudyPath, load_study, progress_bar
from modedetect.errors import Refusal

if TYPE_CHECKING:
    import pandas as pd

_UNIT_S = {
    unit[0]: int(timedelta(**{unit: 1}).total_seconds()) for unit in ("weeks", "days", "hours", "minutes", "seconds")
}
_AMOUNT = r"(\d+(?:\.\d+)?)\s*(w(?:eeks?)?|d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\s*"


def parse_shift(amount: str) -> float:
    """Return the seconds of an amount of time, such as 1024w or -1h30m."""
    if not re.fullmatch(rf"[+-]?({_AMOUNT})+", amount):
        raise Refusal(f"--shift takes weeks, days, hours, minutes or seconds, such as 1024w or -1h30m, not '{amount}'.")
    seconds = sum(float(number) * _UNIT_S[unit[0]] for number, unit in re.findall(_AMOUNT, amount))
    return -seconds if amount.startswith("-") else seconds


def in_utc(rows: "pd.DataFrame", *columns: str) -> "pd.DataFrame":
    import pandas as pd

    return rows.assign(**{c: pd.to_datetime(rows[c], unit="s").dt.strftime("%Y-%m-%dT%H:%M:%SZ") for c in columns})


def _chosen(rows: "pd.DataFrame", patterns: list[str]) -> "pd.DataFrame":
    keys = set()
    for pattern in patterns:
        named = rows["name"].map(lambda name, pattern=pattern: name == pattern or fnmatchcase(name, pattern))
        found = rows["recording"][(rows["recording"].astype(str) == pattern) | named]
        if found.empty:
            raise Refusal(f"No recording has the number or name {pattern}. `modedetect recordings STUDY` lists them.")
        keys |= set(found)
    return rows[rows["recording"].isin(keys)]


def recordings(
    study: StudyPath,
    which: Annotated[
        list[str] | None, typer.Argument(metavar="[WHICH]...", help="Numbers, names, or patterns such as 'P01/*'.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take them out of the study, with their labels.")] = False,
    move_to: Annotated[str | None, typer.Option(metavar="ID", help="Give them to this participant.")] = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The time zone that their times were really written in.")
    ] = None,
    shift: Annotated[str | None, typer.Option(metavar="AMOUNT", help="Time to add, such as 1024w or -1h30m.")] = None,
    with_diaries: Annotated[
        bool, typer.Option("--with-diaries", help="Do the same to the labels that came from diaries.")
    ] = False,
) -> None:
    """List the imported files; or remove some, move them, or correct their times."""
    import pandas as pd

    from modedetect.study.importing.outcomes import counted, describe_dropped
    from modedetect.study.importing.recordings import (
        correct_zone,
        list_recordings,
        move_recordings,
        remove_recordings,
        shift_recordings,
    )

    owner, changes = load_study(study), remove + sum(option is not None for option in (move_to, timezone, shift))
    if changes > 1 or (changes and not which):
        raise Refusal("Name the recordings, and give one of --remove, --move-to, --timezone and --shift.")
    rows, readings = list_recordings(owner), list_recordings(owner, readings=True)
    rows = pd.concat([rows, readings], ignore_index=True) if len(readings) else rows
    if rows.empty:
        raise Refusal("This study has no traces yet. Add some with `modedetect import`.")
    rows = _chosen(rows, which) if which else rows
    keys = set(rows["recording"].tolist())
    files = counted(len(keys), "recording")
    if not changes:
        shown = rows.assign(
            participant=rows["participant"].fillna("(nobody)"), left_out=rows["dropped"].map(describe_dropped)
        )
        columns = [
            "recording",
            "name",
            *["series"] * ("series" in rows),
            "participant",
            "device",
            "zone",
            "offset_s",
            "fixes",
            "first",
            "last",
            "left_out",
        ]
        typer.echo(in_utc(shown[columns], "first", "last").fillna("").to_string(index=False))
        return
    with progress_bar() as progress:
        if move_to is not None:
            done, labels = "Moved", move_recordings(owner, keys, move_to, with_diaries, progress)
        elif timezone is not None:
            done, labels = "Corrected", correct_zone(owner, keys, timezone, with_diaries, progress)
        elif shift is not None:
            done, labels = "Shifted", shift_recordings(owner, keys, parse_shift(shift), with_diaries, progress)
        else:
            done, labels = "Removed", remove_recordings(owner, keys, progress, with_diaries)
    typer.echo(" ".join([f"{done} {files}.", *labels.in_words]))
