"""Participants, their time zones and their days."""

import unicodedata
from typing import ClassVar

import pandas as pd
from pydantic import Field

from modedetect.errors import Refusal
from modedetect.settings import Section
from modedetect.store import recordings
from modedetect.store.participants import spellings
from modedetect.store.upkeep import withdrawal
from modedetect.study.access import Study, require_participant, visible_participants
from modedetect.study.settings import read_settings, read_settings_of_each
from modedetect.timeline.days import Calendar, Zone, days_touching

MAX_ID = 120


class Withdrawn(Refusal):
    """Raised for the ID of someone who withdrew. Its one argument is the ID."""

    def __init__(self, participant: str) -> None:
        super().__init__(
            participant, hint=f"If they have agreed to take part again, import with --readmit {participant}."
        )

    def __str__(self) -> str:
        return f"Participant {self.args[0]} withdrew from this study."


class Habits(Section):
    """One participant's settings: the modes that they never use, and their time zone."""

    key: ClassVar[str] = "habits"

    never: tuple[str, ...] = Field(default=(), title="Never uses")
    timezone: Zone | None = Field(default=None, title="Time zone")


def participants(study: Study) -> list[str]:
    """Return the IDs of the participants whom the actor may see."""
    return list(visible_participants(study))


def validate_id(study: Study, text: str) -> str:
    """Return an ID as the study spells it, whatever its letter case. Refuse a bad or withdrawn one.

    A new ID is trimmed and put in Unicode NFC, since macOS decomposes accents.
    """
    participant = unicodedata.normalize("NFC", text).strip()
    if not 0 < len(participant) <= MAX_ID or not participant.isprintable():
        raise Refusal(f"A participant's ID needs 1 to {MAX_ID} printable characters.")
    if withdrawal.has_withdrawn(study.folder, participant):
        raise Withdrawn(participant)
    if len(known := spellings(study.folder, participant)) > 1:
        raise Refusal(f"The ID {participant} could be {' or '.join(known)}. Write it as the study has it.")
    return known[0] if known else participant


def _choose_timezone(habits: Habits, calendar: Calendar, found: str | None) -> str:
    return habits.timezone or calendar.timezone or found or "UTC"


def timezone_of(study: Study, participant: str) -> str:
    """Return the participant's time zone: as set for them or for the study, or else where they mostly were."""
    key = require_participant(study, participant)
    found = recordings.zones(study.folder, key).get(key)
    return _choose_timezone(read_settings(study, Habits, participant), read_settings(study, Calendar), found)


def timezones(study: Study) -> dict[str, str]:
    """Return the time zone of each participant whom the actor may see."""
    calendar, found = read_settings(study, Calendar), recordings.zones(study.folder)
    habits = read_settings_of_each(study, Habits)
    return {
        id: _choose_timezone(habits.get(id, Habits()), calendar, found.get(key))
        for id, key in visible_participants(study).items()
    }


def recorded_days(study: Study, participant: str) -> pd.DataFrame:
    """Return `date`, `start` and `end` of each local day on which the participant has fixes."""
    slices = recordings.slices(study.folder, require_participant(study, participant))
    hour = read_settings(study, Calendar).day_start_hour
    return days_touching([(s.first, s.last) for s in slices], timezone_of(study, participant), hour)
