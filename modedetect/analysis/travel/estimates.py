"""The results of the chosen days: averaged within each person first, with intervals from resampling people."""

from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.analysis.bootstrap import difference_of_shares, interval, resample_counts, wilson_interval
from modedetect.analysis.travel.measures import (
    ACTIVE_DAY,
    ACTIVE_WEEK,
    ALL,
    CHECKED,
    REACHING,
    REVIEWED,
    WHO_MINUTES,
    Measures,
)
from modedetect.analysis.travel.selection import EVERYONE, SelectedDays
from modedetect.arrays import Floats

LENGTHS_KM = (0.5, 1, 2, 5, 10, 20, 50)


@dataclass(frozen=True)
class Estimates:
    table: pd.DataFrame
    """`group`, `measure`, `mode`, `estimate`, `low` and `high`.

    Then what they rest on: `people`, `days`, the travel time that is `checked` and `reviewed` (%), and the `filters`.
    """
    differences: pd.DataFrame
    """`group`, `reference`, `measure`, `mode`, `difference`, `low`, `high` and `filters`, for each two groups."""
    weekly: pd.DataFrame
    """`group`, `participant`, and their `active_min` a week and `active_min_a_day`."""

    def of(self, measure: str, mode: str = ALL, group: str = EVERYONE) -> pd.Series:
        """Return the row of `table` for one measure, mode and group."""
        table = self.table
        return table[(table["group"] == group) & (table["measure"] == measure) & (table["mode"] == mode)].iloc[0]


class _Group(NamedTuple):
    values: Floats
    """A column for each measure. The first row is of the study itself, and the others are of its resamples."""
    people: pd.DataFrame
    """Each participant's value of each measure."""
    days: int

    def active_minutes(self, measures: Measures, measure: str) -> pd.Series:
        return self.people[measures.names["measure"].tolist().index(measure)]

    def reaching(self, measures: Measures) -> pd.Series:
        """Return whether each participant reaches the WHO's minutes."""
        return self.active_minutes(measures, ACTIVE_WEEK) >= WHO_MINUTES - 1e-9


def estimate_measures(chosen: SelectedDays) -> Estimates:
    """Estimate every measure for everyone and for each group, from at least one day.

    All groups use the same resamples of people, so the difference between two waves of the same people is paired.
    """
    measures, people = chosen.measures, pd.Index(chosen.days["participant"].unique())
    weights, groups = np.vstack([np.ones(len(people)), resample_counts(len(people))]), {}
    for name in (EVERYONE, *chosen.groups):
        days = chosen.only(name).days
        means = pd.DataFrame(chosen.rows[days.index]).groupby(days["participant"].to_numpy()).mean()
        values = measures.values(weights[:, people.get_indexer(means.index)] @ means.to_numpy())
        groups[name] = _Group(values, pd.DataFrame(measures.values(means.to_numpy()), means.index), len(days))
    table = pd.concat({name: _estimates(chosen, group) for name, group in groups.items()}, names=["group"])
    differences = [
        _differences(chosen, groups[name], groups[reference]).assign(group=name, reference=reference)
        for reference, name in combinations(chosen.groups, 2)
    ]
    columns = ["group", "reference", "measure", "mode", "difference", "low", "high", "filters"]
    weekly = {name: _active_minutes(measures, group) for name, group in groups.items()}
    return Estimates(
        table.reset_index("group").reset_index(drop=True),
        pd.concat(differences, ignore_index=True)[columns] if differences else pd.DataFrame(columns=columns),
        pd.concat(weekly, names=["group", "participant"]).reset_index(),
    )


def _estimates(chosen: SelectedDays, group: _Group) -> pd.DataFrame:
    measures, people, estimate = chosen.measures, len(group.people), group.values[0]
    low, high = map(measures.bounded, interval(estimate, group.values[1:], people))
    table = measures.names.assign(estimate=estimate, low=low, high=high)
    share = group.reaching(measures).mean() if chosen.has_weeks else np.nan
    table.loc[len(table)] = [REACHING, ALL, 100 * share, *(100 * wilson_interval(share, people))]
    checked, reviewed = table.set_index("measure").loc[[CHECKED, REVIEWED], "estimate"]
    return table.assign(people=people, days=group.days, checked=checked, reviewed=reviewed, filters=chosen.filters)


def _differences(chosen: SelectedDays, group: _Group, reference: _Group) -> pd.DataFrame:
    measures, gaps = chosen.measures, group.values - reference.values
    people = min(len(group.people), len(reference.people))
    low, high = map(measures.bounded_differences, interval(gaps[0], gaps[1:], people))
    table = measures.names.assign(difference=gaps[0], low=low, high=high)
    reaching = difference_of_shares(group.reaching(measures), reference.reaching(measures))
    table.loc[len(table)] = [REACHING, ALL, *(reaching * (100 if chosen.has_weeks else np.nan))]
    return table.assign(filters=chosen.filters)


def _active_minutes(measures: Measures, group: _Group) -> pd.DataFrame:
    columns = {"active_min": ACTIVE_WEEK, "active_min_a_day": ACTIVE_DAY}
    return pd.DataFrame({name: group.active_minutes(measures, measure) for name, measure in columns.items()})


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
