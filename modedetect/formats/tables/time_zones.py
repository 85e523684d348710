"""Look up time zones by name, and convert local times to UTC."""

import re
from datetime import timedelta, timezone, tzinfo
from difflib import get_close_matches
from functools import lru_cache
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd

from modedetect.arrays import Floats
from modedetect.errors import Refusal
from modedetect.formats.contents import Question, ReadReport

LOCAL = "local"
"""The answer on the time zone that lets the positions of the file, or of its participant, decide."""
_OFFSET = re.compile(r"(?:utc|gmt)?\s*([+-])(\d\d?)(?::?([0-5]\d))?", re.I)
_BLOCK = 200_000
"""Local times converted at once. The conversion makes about ten copies of them."""


def offset_seconds(text: str) -> int | None:
    """Return the seconds in an offset such as +07:00, -0330 or UTC+7, or None if the text is no offset."""
    found = _OFFSET.fullmatch(text.strip())
    if not found or int(found[2]) > 14:
        return None
    return int(f"{found[1]}1") * (int(found[2]) * 3600 + int(found[3] or 0) * 60)


@lru_cache(maxsize=64)
def zone_named(name: str) -> tzinfo:
    """Return the IANA time zone (in any letter case) or fixed offset. `str` of the result is a valid name."""
    if (seconds := offset_seconds(name)) is not None:
        return timezone(timedelta(seconds=seconds))
    if name.upper() == "UTC":
        return ZoneInfo("UTC")
    names = {known.lower(): known for known in available_timezones()}
    wanted = name.strip().lower().replace(" ", "_")
    if wanted in names:
        return ZoneInfo(names[wanted])
    close = [known for known in sorted(names) if known.endswith(f"/{wanted}")]
    close += get_close_matches(wanted, names, 1, 0.8)
    hint = f"Did you mean {names[close[0]]}?" if close else "Use a name such as Europe/Amsterdam, or UTC."
    raise Refusal(f"There is no time zone named '{name}'. {hint}", hint="Correct --timezone.")


def earliest_and_latest_utc(local_times: Floats, zone: tzinfo) -> tuple[Floats, Floats]:
    """Return the earliest and latest UTC time of each local time. NaN in the hour that clocks skip."""
    whole = np.floor(local_times)
    clock = pd.DatetimeIndex(np.where(np.abs(whole) < 9e9, whole, np.nan).astype("datetime64[s]"))
    instants = []
    for summer in (True, False):
        local = clock.tz_localize(zone, ambiguous=np.full(len(clock), summer), nonexistent="NaT")
        instants.append(np.where(local.isna(), np.nan, local.asi8) + (local_times - whole))
    return np.minimum(*instants), np.maximum(*instants)


def local_to_utc(local_times: Floats, zone: tzinfo, report: ReadReport) -> Floats:
    """Convert one person's local times, in the order recorded, to UTC.

    When clocks go back, an hour comes twice. The step back in the times shows where its second pass starts.
    """
    known = np.isfinite(local_times)
    if not known.all():
        instants = np.full(len(local_times), np.nan)
        instants[known] = local_to_utc(local_times[known], zone, report)
        return instants
    back, on = (local_times[1:] < local_times[:-1]).sum(), (local_times[1:] > local_times[:-1]).sum()
    direction = -1 if back > max(1, on) else 1
    local_times = local_times[::direction]
    chosen, repeated = np.empty(len(local_times)), np.empty(len(local_times), bool)
    for start in range(0, len(local_times), _BLOCK):
        block = slice(start, start + _BLOCK)
        early, late = earliest_and_latest_utc(local_times[block], zone)
        chosen[block], repeated[block] = early, late > early
    if skipped := int(np.isnan(chosen).sum()):
        report.warn(
            f"{skipped:,} times fall in the hour that clocks skip in {zone}. "
            "If the device does not follow daylight saving, give its fixed offset as the zone."
        )
    twice = np.flatnonzero(repeated)
    runs = np.split(twice, np.flatnonzero(np.diff(twice) > 1) + 1) if len(twice) else ()
    near = np.unique(np.clip([twice - 1, twice, twice + 1], 0, len(local_times) - 1))
    early, late = earliest_and_latest_utc(local_times[near], zone) if len(twice) else (chosen, chosen)
    for run in runs:
        first, last = np.searchsorted(near, run[[0, -1]])
        second = first + _second_pass(early, late, first, last, report)
        chosen[near[second : last + 1]] = late[second : last + 1]
    return chosen[::direction]


def _second_pass(early: Floats, late: Floats, first: int, last: int, report: ReadReport) -> int:
    """Return how many of the local times from `first` to `last` came before the clocks went back."""
    steps = np.diff(early[first : last + 1])
    if len(steps) and steps.min() < -60:
        return int(steps.argmin()) + 1
    since_before = early[first] - early[first - 1] if first else np.inf
    until_after = late[last + 1] - late[last] if last + 1 < len(late) else np.inf
    if steps.tolist() == [0] and min(since_before, until_after) >= 900:  # Hourly times do not step back, but repeat.
        return 1
    if (since_before < 900) == (until_after < 900):
        report.warn("Some times fall in the hour that comes twice when clocks go back, and could be either.")
    return 0 if until_after < since_before else last - first + 1


def ask_zone(example: str) -> Question:
    """Return the Question that asks for a file's time zone."""
    return Question(
        f"Its times, such as {example}, do not say which time zone they are in. "
        "Most GPS loggers keep UTC; phones and people write local time.",
        "timezone",
        hint="Give it with --timezone.",
    )


def zone_if_known(name: str) -> tzinfo | None:
    """Like `zone_named`, but return None for an empty or unknown name."""
    try:
        return zone_named(name) if name.strip() else None
    except Refusal:
        return None
