"""How long each reading holds, and so a series' mean or sum in any interval."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.analysis.exposure.series import Series
from modedetect.arrays import Bools, Floats, Ints
from modedetect.intervals import Spans

HOLDS_SPACINGS = 3
"""A reading holds until the next if that comes within this many usual spacings, and otherwise for one."""
_ROUNDING_S = 1e-4
_RISING_SHARE, _FEWEST_CHANGES = 0.95, 20


class Recorded(NamedTuple):
    """The readings of one recording, in time order."""

    t: Floats
    values: Floats
    spacing_s: float


class HeldReadings(NamedTuple):
    """Readings as intervals, in order and without overlap. A count's `rate` is what it adds in each second."""

    start: Floats
    end: Floats
    rate: Floats

    def only(self, chosen: Bools) -> "HeldReadings":
        return HeldReadings(*(column[chosen] for column in self))

    def totals(self, start: Ints, end: Ints) -> tuple[Floats, Floats]:
        """Return, for each interval, the sum of rate times seconds, and the seconds that readings cover."""
        first = np.searchsorted(self.end, start, "right")
        count = np.maximum(np.searchsorted(self.start, end) - first, 0)
        interval = np.repeat(np.arange(len(start)), count)
        reading = np.repeat(first - np.cumsum(count) + count, count) + np.arange(count.sum())
        seconds = np.minimum(self.end[reading], end[interval]) - np.maximum(self.start[reading], start[interval])
        amount, covered_s = (
            np.bincount(interval, part, len(start)) for part in (seconds * self.rate[reading], seconds)
        )
        return amount.astype(float), covered_s.astype(float)


def usual_spacing_s(t: Floats) -> float | None:
    """Return the median time between readings, or None for a single one."""
    return round(float(np.median(np.diff(t))), 3) if len(t) > 1 else None


def _hold_ends(t: Floats, spacing_s: Floats | float) -> Floats:
    following = np.append(t[1:], np.inf)
    return np.where(following - t <= HOLDS_SPACINGS * spacing_s + _ROUNDING_S, following, t + spacing_s)


def hold_readings(recordings: Sequence[Recorded], series: Series) -> HeldReadings:
    """Join a participant's recordings of a series, oldest first. Where two overlap, the newer one counts.

    A missing value ends the reading before it, and covers nothing.
    """
    parts = [np.empty((3, 0))]
    for number, (t, values, spacing_s) in enumerate(recordings):
        kept = np.ones(len(t), bool)
        for newer in recordings[number + 1 :]:
            if newer.t[0] <= t[-1] and t[0] < newer.t[-1] + newer.spacing_s:
                before = np.searchsorted(newer.t, t, "right") - 1
                kept &= (before < 0) | (t >= _hold_ends(newer.t, newer.spacing_s)[before])
        parts.append(np.stack([t[kept], values[kept], np.full(kept.sum(), spacing_s)]))
    joined = np.concatenate(parts, axis=1)
    t, values, spacings = joined[:, np.unique(joined[0], return_index=True)[1]] if len(parts) > 2 else joined
    end = _hold_ends(t, spacings)
    held = HeldReadings(t, end, values / (end - t) if series.kind == "count" else values)
    return held.only(np.isfinite(values) & ~np.isin(values, series.missing) & (end > t))


def outside_spans(held: HeldReadings, hidden: Spans) -> HeldReadings:
    """Return the readings that may be shared: those that lie wholly outside the hidden time.

    None of a running total may be, such as a pedometer's, since its rise would tell what happened within.
    """
    changes = np.diff(held.rate)
    is_total = (changes > 0).sum() >= max(_RISING_SHARE * np.count_nonzero(changes), _FEWEST_CHANGES)
    touches = np.searchsorted(hidden[1], held.start, "right") < np.searchsorted(hidden[0], held.end)
    return held.only(~touches & ~is_total)


def add_series_columns(table: pd.DataFrame, readings: Iterable[tuple[Series, HeldReadings]]) -> pd.DataFrame:
    """Add each series' mean or sum, and the seconds that it covers, to intervals. Rows without an end are minutes."""
    start = table["start"].to_numpy(np.int64)
    end = table["end"].to_numpy(np.int64) if "end" in table else start + 60
    columns = {}
    for series, held in readings:
        amount, covered_s = held.totals(start, end)
        value = amount / np.where(covered_s > 0, 1 if series.kind == "count" else covered_s, np.nan)
        # Sums of many readings end in noise. Very small values would be lost by rounding, and keep it.
        columns[series.value_column] = np.where(np.abs(value) >= 1e-3, value.round(9), value)
        columns[series.covered_column] = covered_s.round(3)
    return table.assign(**columns)
