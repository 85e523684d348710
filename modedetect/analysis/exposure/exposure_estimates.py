"""A series' level in each mode and kind of place, and their shares of the time and of the exposure.

As for all results, amounts are averaged within each person first, and intervals come from resampling people.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from modedetect.analysis.bootstrap import interval, resample_counts
from modedetect.analysis.exposure.exposure_totals import INDOORS, PLACES, UNKNOWN
from modedetect.analysis.exposure.series import Series
from modedetect.analysis.travel.selection import EVERYONE, SelectedDays
from modedetect.arrays import Floats, Ints

LEVEL, TIME_SHARE, EXPOSURE_SHARE = "Level", "Share of time (%)", "Share of exposure (%)"
MEASURES = (LEVEL, TIME_SHARE, EXPOSURE_SHARE)
WHOLE = "All the time"
_DAY = ["participant", "date"]


@dataclass(frozen=True)
class Exposure:
    series: Series
    table: pd.DataFrame
    """`group`, `measure`, `setting`, `estimate`, `low` and `high`.

    Then what they rest on: the `people` and `days` that have readings, the `hours` a day that those cover, the
    `people_there` who have some in that setting, and the `filters`.
    """
    differences: pd.DataFrame
    """`group`, `reference`, `measure`, `setting`, `difference`, `low` and `high`, for each two groups."""


def estimate_exposure(chosen: SelectedDays, totals: pd.DataFrame, series: Series) -> Exposure | None:
    """Estimate for the chosen days that have readings, or return None if none has. See `exposure_totals`."""
    rows = totals[totals["series"] == series.id].merge(chosen.days[[*_DAY, "group"]], on=_DAY)
    if rows.empty:
        return None
    order = [*chosen.measures.modes, *PLACES, UNKNOWN, INDOORS]
    settings = [setting for setting in order if (rows["setting"] == setting).any()]
    names = pd.MultiIndex.from_product([MEASURES, [*settings, WHOLE]], names=["measure", "setting"]).to_frame(False)
    everyone = pd.Index(chosen.days["participant"].unique())
    weights = np.vstack([np.ones(len(everyone)), resample_counts(len(everyone))])
    values, sizes, tables = {}, {}, []
    for group in (EVERYONE, *(group for group in chosen.groups if (rows["group"] == group).any())):
        own = rows if group == EVERYONE else rows[rows["group"] == group]
        days = own.groupby("participant")["date"].nunique()
        amount, seconds = (_mean_day(own, name, settings, days) for name in ("amount", "seconds"))
        resampled = weights[:, everyone.get_indexer(days.index)]
        values[group] = _measures(resampled @ amount, resampled @ seconds, series)
        there = (seconds > 0).sum(axis=0)
        sizes[group] = np.concatenate([there, np.full(2 * len(there), len(days))])
        basis = {"people": len(days), "days": days.sum(), "hours": seconds[:, -1].mean() / 3600}
        estimates = _with_intervals(names, values[group], sizes[group], "estimate", amount.min() >= 0)
        tables.append(estimates.assign(group=group, **basis, people_there=np.tile(there, 3), filters=chosen.filters))
    differences = [
        _with_intervals(names, values[group] - values[first], np.minimum(sizes[group], sizes[first]), "difference")
        .assign(group=group, reference=first)
        for first, group in combinations(list(values)[1:], 2)
    ]  # fmt: skip
    columns = ["group", "reference", "measure", "setting", "difference", "low", "high"]
    table = pd.concat(tables, ignore_index=True)
    return Exposure(
        series,
        table[["group", *table.columns.drop("group")]],
        pd.concat(differences, ignore_index=True)[columns] if differences else pd.DataFrame(columns=columns),
    )


def _mean_day(rows: pd.DataFrame, name: str, settings: list[str], days: pd.Series) -> Floats:
    """Return each person's mean day: a column for each setting, and one for the whole, of which indoors is a part."""
    sums = (
        rows.groupby(["participant", "setting"])[name].sum().unstack().reindex(days.index, columns=settings).fillna(0)
    )
    whole = sums.drop(columns=INDOORS, errors="ignore").sum(axis=1)
    return np.asarray(np.column_stack([sums, whole]) / days.to_numpy()[:, None])


def _measures(amount: Floats, seconds: Floats, series: Series) -> Floats:
    """Return MEASURES side by side, for each row of sums. Values below zero, as of a temperature, have no shares."""

    def ratio(part: Floats, whole: Floats) -> Floats:
        return np.asarray(part / np.where(whole > 0, whole, np.nan))

    level = ratio(amount, seconds) * (60 if series.kind == "count" else 1)
    exposure = ratio(amount, amount[:, -1:]) * (1 if amount[0].min() >= 0 else np.nan)
    return np.hstack([level, 100 * ratio(seconds, seconds[:, -1:]), 100 * exposure])


def _with_intervals(
    names: pd.DataFrame, values: Floats, people: Ints, name: str, from_zero: bool = False
) -> pd.DataFrame:
    """Add each column's value and interval to its name. The first row is the study's, and the others are resamples."""
    ends = np.empty((2, values.shape[1]))
    for count in np.unique(people):
        columns = people == count
        ends[:, columns] = interval(values[0, columns], values[1:, columns], int(count))
    most = np.where(names["measure"] == LEVEL, np.inf, 100)
    is_share = (names["measure"] != LEVEL) & (name == "estimate")
    low, high = ends.clip(np.where(is_share | from_zero, 0, -most), most)
    return names.assign(**{name: values[0]}, low=low, high=high)
