"""The results of the chosen days: averaged within each person first, with intervals from resampling people."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.analysis.bootstrap import difference_of_shares, interval, resample_counts, wilson_interval
from modedetect.analysis.travel.measures import (
    ACTIVE_BY_MODE,
    ACTIVE_DAY,
    ACTIVE_WEEK,
    ALL,
    CHECKED,
    DAILY,
    REACHING,
    REVIEWED,
    TIME_USE,
    WHO_MINUTES,
    Measures,
)
from modedetect.analysis.travel.selection import EVERYONE, SelectedDays
from modedetect.arrays import Floats

LENGTHS_KM = (0.5, 1, 2, 5, 10, 20, 50)
NO_PURPOSE = "not known"
_MOST_PURPOSES = 12


@dataclass(frozen=True)
class Estimates:
    table: pd.DataFrame
    """`group`, `measure`, `mode`, `estimate`, `low` and `high`; for amounts the people's `median`, `q1` and `q3`.

    Then what they rest on: `people`, `days`, the travel time that is `checked` and `reviewed` (%), and the `filters`.
    """
    differences: pd.DataFrame
    """`group`, `reference`, `measure`, `mode`, `difference`, `low`, `high` and `filters`, for each two groups."""
    weekly: pd.DataFrame
    """`group`, `participant`, their `active_min` a week and `active_min_a_day`, and whether they have `enough_days`."""
    people: pd.DataFrame
    """A row for each `participant` in each `group`, with their number of `days` and their own main measures."""

    def of(self, measure: str, mode: str = ALL, group: str = EVERYONE) -> pd.Series:
        """Return the row of `table` for one measure, mode and group."""
        table = self.table
        return table[(table["group"] == group) & (table["measure"] == measure) & (table["mode"] == mode)].iloc[0]


class _Group(NamedTuple):
    values: Floats
    """A column for each measure. The first row is of the study itself, and the others are of its resamples."""
    people: pd.DataFrame
    """Each participant's value of each measure."""
    days: pd.Series
    """Each participant's number of days."""

    def active_minutes(self, measures: Measures, measure: str) -> pd.Series:
        return self.people[measures.names["measure"].tolist().index(measure)]

    def has_week(self, chosen: SelectedDays) -> pd.Series:
        """Return whether each participant's days can stand for a week."""
        return (self.days >= chosen.week_days) & chosen.has_weeks

    def reaching(self, chosen: SelectedDays) -> pd.Series:
        """Return whether each participant with a week's worth of days reaches the WHO's minutes."""
        return self.active_minutes(chosen.measures, ACTIVE_WEEK)[self.has_week(chosen)] >= WHO_MINUTES - 1e-9


def estimate_measures(chosen: SelectedDays) -> Estimates:
    """Estimate every measure for everyone and for each group, from at least one day.

    All groups use the same resamples of people, so the difference between two waves of the same people is paired.
    """
    measures, people = chosen.measures, pd.Index(chosen.days["participant"].unique())
    weights, groups = np.vstack([np.ones(len(people)), resample_counts(len(people))]), {}
    for name in (EVERYONE, *chosen.groups):
        days = chosen.only(name).days
        of_people = pd.DataFrame(chosen.rows[days.index]).groupby(days["participant"].to_numpy())
        means = of_people.mean()
        values = measures.values(weights[:, people.get_indexer(means.index)] @ means.to_numpy())
        groups[name] = _Group(values, pd.DataFrame(measures.values(means.to_numpy()), means.index), of_people.size())
    table = pd.concat({name: _estimates(chosen, group) for name, group in groups.items()}, names=["group"])
    differences = [
        _differences(chosen, groups[name], groups[reference]).assign(group=name, reference=reference)
        for reference, name in combinations(chosen.groups, 2)
    ]
    columns = ["group", "reference", "measure", "mode", "difference", "low", "high", "filters"]
    weekly = {name: _active_minutes(chosen, group) for name, group in groups.items()}
    each = {name: _people(measures, groups[name], groups[EVERYONE]) for name in chosen.groups or [EVERYONE]}
    return Estimates(
        table.reset_index("group").reset_index(drop=True),
        pd.concat(differences, ignore_index=True)[columns] if differences else pd.DataFrame(columns=columns),
        pd.concat(weekly, names=["group", "participant"]).reset_index(),
        pd.concat(each, names=["group", "participant"]).reset_index(),
    )


def _estimates(chosen: SelectedDays, group: _Group) -> pd.DataFrame:
    measures, people, estimate = chosen.measures, len(group.people), group.values[0]
    low, high = map(measures.bounded, interval(estimate, group.values[1:], people))
    table = measures.names.assign(estimate=estimate, low=low, high=high)
    is_amount = ~measures.names["measure"].str.endswith("(%)").to_numpy()
    median, q1, q3 = np.where(is_amount, np.quantile(group.people.to_numpy(), [0.5, 0.25, 0.75], axis=0), np.nan)
    table, reaching = table.assign(median=median, q1=q1, q3=q3, people=people), group.reaching(chosen)
    share = [reaching.mean(), *wilson_interval(reaching.mean(), len(reaching))] if len(reaching) else [np.nan] * 3
    table.loc[len(table)] = [REACHING, ALL, *(100 * np.array(share)), np.nan, np.nan, np.nan, len(reaching)]
    checked, reviewed = table.set_index("measure").loc[[CHECKED, REVIEWED], "estimate"]
    return table.assign(days=group.days.sum(), checked=checked, reviewed=reviewed, filters=chosen.filters)


def _differences(chosen: SelectedDays, group: _Group, reference: _Group) -> pd.DataFrame:
    measures, gaps = chosen.measures, group.values - reference.values
    people = min(len(group.people), len(reference.people))
    low, high = map(measures.bounded_differences, interval(gaps[0], gaps[1:], people))
    table = measures.names.assign(difference=gaps[0], low=low, high=high)
    first, second = group.reaching(chosen), reference.reaching(chosen)
    reaching = difference_of_shares(first, second) if len(first) and len(second) else np.full(3, np.nan)
    table.loc[len(table)] = [REACHING, ALL, *(100 * reaching)]
    return table.assign(filters=chosen.filters)


def _active_minutes(chosen: SelectedDays, group: _Group) -> pd.DataFrame:
    columns = {"active_min": ACTIVE_WEEK, "active_min_a_day": ACTIVE_DAY}
    minutes = {name: group.active_minutes(chosen.measures, measure) for name, measure in columns.items()}
    return pd.DataFrame(minutes | {"enough_days": group.has_week(chosen)})


def _people(measures: Measures, group: _Group, everyone: _Group) -> pd.DataFrame:
    """Return each person's days and main measures. A mode has its columns if anyone in the study used it."""
    measure, mode = measures.names["measure"], measures.names["mode"]
    of_all = (mode == ALL) & measure.isin([*DAILY.values(), ACTIVE_DAY, *TIME_USE, REVIEWED])
    by_mode = (mode != ALL) & measure.isin([*DAILY.values(), ACTIVE_BY_MODE]) & (everyone.values[0] > 0)
    names = measure.where(mode == ALL, measure.str.removesuffix(", by mode") + ": " + mode)
    table = group.people[[*measure.index[of_all], *measure.index[by_mode]]].rename(columns=names)
    return pd.concat([group.days.rename("days"), table], axis=1)


def _trips_a_day(chosen: SelectedDays, trips: pd.DataFrame, bands: pd.Series) -> pd.DataFrame:
    table = trips.groupby([bands, "mode"], observed=False)["weight"].sum().unstack()
    modes = [mode for mode in chosen.measures.modes if mode in table]
    return table.reindex(index=bands.cat.categories, columns=modes).fillna(0).rename_axis(index=bands.name)


def trips_by_length(chosen: SelectedDays) -> pd.DataFrame:
    """Return trips a day, with a row for each band of length and a column for each main mode."""
    inner = [f"{low:g} to {high:g}" for low, high in pairwise(LENGTHS_KM)]
    labels, trips = [f"under {LENGTHS_KM[0]}", *inner, f"{LENGTHS_KM[-1]} or more"], chosen.weighted_trips()
    return _trips_a_day(chosen, trips, pd.cut(trips["km"], [0, *LENGTHS_KM, np.inf], right=False, labels=labels))


def trips_by_hour(chosen: SelectedDays) -> pd.DataFrame:
    """Return trips a day, with a row for each local hour of departure and a column for each main mode."""
    trips = chosen.weighted_trips()
    return _trips_a_day(chosen, trips, trips["hour"].astype(int).astype(pd.CategoricalDtype(range(24))))


def trips_by_purpose(chosen: SelectedDays, listed: Collection[str] | None = None) -> pd.DataFrame:
    """Return trips a day, with a row for each purpose, the commonest first, and a column for each main mode.

    Rare purposes, and any that are not `listed`, count as `other`.
    """
    trips = chosen.weighted_trips()
    purpose = trips["purpose"].replace("", NO_PURPOSE)
    common = trips["weight"].groupby(purpose).sum().nlargest(_MOST_PURPOSES).index
    kept = purpose.isin(common) & purpose.isin(common if listed is None else [*listed, NO_PURPOSE])
    purpose = purpose.where(kept, "other")
    order = trips["weight"].groupby(purpose).sum().sort_values(ascending=False, kind="stable").index
    return _trips_a_day(chosen, trips, purpose.astype(pd.CategoricalDtype(order)))
