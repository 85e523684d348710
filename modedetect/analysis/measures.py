"""What the results report. Each measure is a ratio of two sums of amounts, averaged over days and then people."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from modedetect.traces.geometry import Floats

ALL = "all modes"
SHARES = {"trips": "Share of trips (%)", "minutes": "Share of time (%)", "km": "Share of distance (%)"}
DAILY = {"trips": "Trips a day", "minutes": "Minutes a day", "km": "Kilometres a day"}
ACTIVE_DAY, ACTIVE_WEEK = "Active minutes a day", "Active minutes a week"
HALTS, CHECKED = "Minutes of halts a day", "Travel time checked by people (%)"
REACHING = "People with 150 active minutes a week (%)"
WHO_MINUTES = 150
ACTIVE = (ACTIVE_DAY, ACTIVE_WEEK, REACHING, HALTS)
CORRECTED = (ACTIVE_DAY, ACTIVE_WEEK, *SHARES.values())

_BY_MODE = tuple(DAILY)
_WHOLE = ("active_min", "halt_min", "checked_min", "day")


@dataclass(frozen=True)
class Measures:
    """A day is a row of amounts: trips, minutes and kilometres by mode, then the amounts of `_WHOLE`."""

    modes: Sequence[str]
    names: pd.DataFrame
    """`measure` and `mode`."""
    above: Floats
    below: Floats
    scale: Floats
    """Each has a row for each amount and a column for each measure. `scale` sums what a measure is a part of."""

    @classmethod
    def of(cls, modes: Sequence[str], days_a_week: int = 7) -> Self:
        unit = np.eye(len(_BY_MODE) * len(modes) + len(_WHOLE))
        by_mode = dict(zip(_BY_MODE, np.split(unit[: -len(_WHOLE)], len(_BY_MODE)), strict=True))
        active, halts, checked, day = unit[-len(_WHOLE) :]
        rows = []
        for amount, parts in by_mode.items():
            whole = parts.sum(axis=0)
            rows += [(SHARES[amount], m, 100 * x, whole, 100 * whole) for m, x in zip(modes, parts, strict=True)]
            rows += [(DAILY[amount], m, x, day, whole) for m, x in zip([*modes, ALL], [*parts, whole], strict=True)]
        minutes = by_mode["minutes"].sum(axis=0)
        rows += [
            (ACTIVE_DAY, ALL, active, day, minutes),
            (ACTIVE_WEEK, ALL, days_a_week * active, day, days_a_week * minutes),
            (HALTS, ALL, halts, day, minutes),
            (CHECKED, ALL, 100 * checked, minutes, 100 * minutes),
        ]
        names = pd.DataFrame([row[:2] for row in rows], columns=["measure", "mode"])
        above, below, scale = (np.column_stack([row[n] for row in rows]) for n in (2, 3, 4))
        return cls(modes, names, above, below, scale)

    def by_day(self, days: pd.DataFrame, amounts: pd.DataFrame) -> Floats:
        """The row of each of `days`, from a table of `daybook.amounts` with `participant`."""
        key, count = ["participant", "date"], len(self.modes)
        day = pd.MultiIndex.from_frame(days[key]).get_indexer(pd.MultiIndex.from_frame(amounts[key]))
        day, amounts = day[day >= 0], amounts[day >= 0]
        cell = day * count + pd.Index(self.modes).get_indexer(amounts["mode"]) % count
        by_mode = [np.bincount(cell, amounts[name], len(days) * count).reshape(-1, count) for name in _BY_MODE]
        whole = [np.bincount(day, amounts[name], len(days)) for name in _WHOLE[:-1]]
        return np.column_stack([*by_mode, *whole, np.ones(len(days))])

    def values(self, rows: Floats) -> Floats:
        """The measures of a row of amounts, or of each of several. A share of nothing is missing."""
        below = rows @ self.below
        return np.asarray(rows @ self.above / np.where(below > 0, below, np.nan))

    def bounded(self, values: Floats) -> Floats:
        return np.asarray(values.clip(0, np.where(self.names["measure"].str.endswith("(%)"), 100, np.inf)))


def day_weights(days: pd.DataFrame) -> Floats:
    """Weights that add up to 1, and give each person the same however many days they have."""
    person, people = pd.factorize(days["participant"])
    return np.asarray(1 / (np.bincount(person)[person] * len(people)))
