"""Local days, as intervals of UTC seconds. Days only select from the timeline; detection ignores them."""

import datetime as dt
from collections.abc import Iterable
from typing import Annotated, ClassVar
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from pydantic import AfterValidator, Field

from modedetect.settings import Section


def _validate_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError) as error:
        raise ValueError(f"{name} is not a time zone. Use a name such as Asia/Ho_Chi_Minh.") from error


Zone = Annotated[str, AfterValidator(_validate_zone)]


class Calendar(Section):
    """The settings that say when a day begins."""

    key: ClassVar[str] = "calendar"

    timezone: Zone | None = Field(
        None, title="Time zone", description="Without one, each participant's is found from where they were."
    )
    day_start_hour: int = Field(
        3,
        ge=0,
        le=12,
        title="Days start at (hour)",
        description="Travel between midnight and this hour belongs to the day before.",
    )


def day_start(date: dt.date, zone: str, hour: int) -> int:
    """Return the time at which a date's day starts: the given local hour."""
    return int(dt.datetime.combine(date, dt.time(hour), ZoneInfo(zone)).timestamp())


def day_window(date: dt.date, zone: str, hour: int) -> tuple[int, int]:
    """Return the start and end of a day, which is not 24 hours long when the clocks change."""
    return day_start(date, zone, hour), day_start(date + dt.timedelta(days=1), zone, hour)


def date_at(t: float, zone: str, hour: int) -> dt.date:
    """Return the date of the day that a time belongs to."""
    date = dt.datetime.fromtimestamp(t, ZoneInfo(zone)).date()
    return date if t >= day_start(date, zone, hour) else date - dt.timedelta(days=1)


def days_touching(spans: Iterable[tuple[float, float]], zone: str, hour: int) -> pd.DataFrame:
    """Return `date` (ISO text), `start` and `end` of each day that a span touches, its last moment included."""
    ordinals: set[int] = set()
    for first, last in spans:
        ordinals.update(range(date_at(first, zone, hour).toordinal(), date_at(last, zone, hour).toordinal() + 1))
    dates = [dt.date.fromordinal(ordinal) for ordinal in sorted(ordinals)]
    windows = np.array([day_window(date, zone, hour) for date in dates], np.int64).reshape(-1, 2)
    iso = pd.array([date.isoformat() for date in dates], dtype=str)
    return pd.DataFrame({"date": iso, "start": windows[:, 0], "end": windows[:, 1]})
