"""What the results report. Each measure is a ratio of two sums of amounts, averaged over days and then people."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from modedetect.arrays import Floats

ALL = "all modes"
SHARES = {"trips": "Share of trips (%)", "minutes": "Share of time (%)", "km": "Share of distance (%)"}
DAILY = {"trips": "Trips a day", "minutes": "Minutes a day", "km": "Kilometres a day"}
ACTIVE_DAY, ACTIVE_WEEK = "Active minutes a day", "Active minutes a week"
ACTIVE_BY_MODE = "Active minutes a day, by mode"
HALTS = "Minutes of halts a day"
CHECKED, REVIEWED = "Travel time checked by people (%)", "Travel time reviewed (%)"
"""Checked time is reviewed or has an imported label."""
REACHING = "People with 150 active minutes a week (%)"
WHO_MINUTES = 150
ACTIVE = (ACTIVE_DAY, ACTIVE_BY_MODE, ACTIVE_WEEK, REACHING, HALTS)
CORRECTED = (ACTIVE_DAY, ACTIVE_WEEK, *SHARES.values())
TIME_USE = tuple(
    f"Hours a day {how}" for how in ("at home", "at work or school", "elsewhere", "travelling", "without data")
)
"""They add up to the day. Waits are elsewhere, and unsure time is without data."""
OF_DAYS = ("home_min", "work_min", "stay_min", "travel_min", "day_min")
"""The amounts that are columns of the table of days, and so take no notice of a filter on purposes."""

_BY_MODE = (*DAILY, "active_min")
_OF_LEGS = ("halt_min", "checked_min", "reviewed_min")
_WHOLE = (*_OF_LEGS, *OF_DAYS, "day")


@dataclass(frozen=True)
class Measures:
    """Turns rows of daily amounts into measures, by matrix products.

    A row has trips, minutes, kilometres and active minutes for each mode, and then the amounts of `_WHOLE`.
    """

    modes: Sequence[str]
    names: pd.DataFrame
    """`measure` and `mode`."""
    numerator: Floats
    denominator: Floats
    scale: Floats
    """Each has a row for each amount and a column for each measure. `scale` sums what a measure is a part of."""

    @classmethod
    def of(cls, modes: Sequence[str], has_weeks: bool = True) -> Self:
        """Build the measures for a list of modes. Unless the days make up weeks, weekly ones are missing."""
        days_a_week = 7 if has_weeks else np.nan
        unit = np.eye(len(_BY_MODE) * len(modes) + len(_WHOLE))
        by_mode = dict(zip(_BY_MODE, np.split(unit[: -len(_WHOLE)], len(_BY_MODE)), strict=True))
        halts, checked, reviewed, home, work, stays, travel, length, day = unit[-len(_WHOLE) :]
        of_modes = by_mode.pop("active_min")
        active, uses = of_modes.sum(axis=0), (home, work, stays - home - work, travel, length - stays - travel)
        rows = []
        for amount, parts in by_mode.items():
            whole = parts.sum(axis=0)
            rows += [(SHARES[amount], m, 100 * x, whole, 100 * whole) for m, x in zip(modes, parts, strict=True)]
            rows += [(DAILY[amount], m, x, day, whole) for m, x in zip([*modes, ALL], [*parts, whole], strict=True)]
        minutes = by_mode["minutes"].sum(axis=0)
        rows += [
            (ACTIVE_DAY, ALL, active, day, minutes),
            (ACTIVE_WEEK, ALL, days_a_week * active, day, days_a_week * minutes),
            *((ACTIVE_BY_MODE, mode, part, day, minutes) for mode, part in zip(modes, of_modes, strict=True)),
            *((name, ALL, use / 60, day, length / 60) for name, use in zip(TIME_USE, uses, strict=True)),
            (HALTS, ALL, halts, day, minutes),
            (CHECKED, ALL, 100 * checked, minutes, 100 * minutes),
            (REVIEWED, ALL, 100 * reviewed, minutes, 100 * minutes),
        ]
        names = pd.DataFrame([row[:2] for row in rows], columns=["measure", "mode"])
        numerator, denominator, scale = (np.column_stack([row[n] for row in rows]) for n in (2, 3, 4))
        return cls(modes, names, numerator, denominator, scale)

    def by_day(self, days: pd.DataFrame, amounts: pd.DataFrame) -> Floats:
        """Return a row of amounts for each of `days`, from a long table of amounts with `participant`."""
        key, count = ["participant", "date"], len(self.modes)
        day = pd.MultiIndex.from_frame(days[key]).get_indexer(pd.MultiIndex.from_frame(amounts[key]))
        day, amounts = day[day >= 0], amounts[day >= 0]
        cell = day * count + pd.Index(self.modes).get_indexer(amounts["mode"]) % count
        by_mode = [np.bincount(cell, amounts[name], len(days) * count).reshape(-1, count) for name in _BY_MODE]
        whole = [np.bincount(day, amounts[name], len(days)) for name in _OF_LEGS]
        return np.column_stack([*by_mode, *whole, days.reindex(columns=OF_DAYS).fillna(0), np.ones(len(days))])

    @property
    def same_kind(self) -> Floats:
        """A matrix that gives each amount the sum of its kind, such as the minutes of all modes."""
        kinds = np.array([*np.repeat(_BY_MODE, len(self.modes)), *_WHOLE])
        return np.asarray(kinds[:, None] == kinds, float)

    def minutes_by_mode(self, rows: Floats) -> Floats:
        """Return the columns of rows of amounts that hold each mode's minutes."""
        first = _BY_MODE.index("minutes") * len(self.modes)
        return rows[..., first : first + len(self.modes)]

    def share_unchecked(self, row: Floats) -> float:
        """Return the share of a row's travel time that nobody has checked."""
        minutes, checked = self.minutes_by_mode(row).sum(), row[_WHOLE.index("checked_min") - len(_WHOLE)]
        return float(np.clip(1 - checked / minutes, 0, 1)) if minutes > 0 else 1.0

    def values(self, rows: Floats) -> Floats:
        """Return the measures of one row of amounts, or of each of several. They are missing where the divisor is 0."""
        denominator = rows @ self.denominator
        return np.asarray(rows @ self.numerator / np.where(denominator > 0, denominator, np.nan))

    def bounded(self, values: Floats) -> Floats:
        """Clip values to what each measure can be: at least 0, and at most 100 for a percentage."""
        return np.asarray(values.clip(0, np.where(self.names["measure"].str.endswith("(%)"), 100, np.inf)))

    def bounded_differences(self, values: Floats) -> Floats:
        """Clip differences of percentages to 100 points either way."""
        return np.asarray(np.sign(values) * self.bounded(np.abs(values)))


def day_weights(days: pd.DataFrame) -> Floats:
    """Return a weight for each day. They sum to 1, and each person's days together weigh the same."""
    person, people = pd.factorize(days["participant"])
    return np.asarray(1 / (np.bincount(person)[person] * len(people)))
