"""The study's rules for which days and people count, and for a trip's main mode."""

from typing import ClassVar

from pydantic import Field

from modedetect.settings import Section

VALID, NO_DATA, NOT_CARRIED, TOO_SHORT = "valid", "no data", "not carried", "too few hours"
"""The status of a day."""


class Counting(Section):
    """Which days and people count in the results."""

    key: ClassVar[str] = "counting"

    valid_day_h: float = Field(
        8,
        ge=0,
        le=23,
        title="Hours that make a valid day",
        description="Hours of travel and stays. A logger that sleeps in one place counts as a stay.",
    )
    not_carried_h: float = Field(
        1,
        ge=0,
        le=23,
        title="Most hours without the logger",
        description="A day on which the logger was marked as not carried for longer than this is missing.",
    )
    valid_days: int = Field(
        1,
        ge=1,
        le=365,
        title="Valid days that a person needs",
        description="In each wave, if there are waves. Studies of physical activity often ask for 4.",
    )
    week_days: int = Field(
        4,
        ge=1,
        le=7,
        title="Valid days needed for a weekly figure",
        description="Only people with this many are compared with the WHO's 150 active minutes a week.",
    )
    ranking: tuple[str, ...] = Field(
        (),
        title="Ranking of modes for a trip's main mode",
        description="The first of these that a trip uses is its main mode. Otherwise rail or the distance decides.",
    )
    rail_percent: float = Field(
        25,
        ge=0,
        le=100,
        title="Rail is the main mode above (% of distance)",
        description="A trip by train and bus is a train trip, as in most surveys. At 100 only the distance decides.",
    )
