"""The results of the chosen days: averaged within each person first, with intervals from resampling people."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from modedetect.analysis.bootstrap import interval, resample_counts, wilson_interval
from modedetect.analysis.travel.measures import ACTIVE_WEEK, ALL, CHECKED, REACHING, WHO_MINUTES
from modedetect.analysis.travel.selection import EVERYONE, SelectedDays
from modedetect.arrays import Floats

LENGTHS_KM = (0.5, 1, 2, 5, 10, 20, 50)


@dataclass(frozen=True)
class Estimates:
    table: pd.DataFrame
    """`group`, `measure`, `mode`, `estimate`, `low`, `high`, `people`, `days`, and the share `checked` (%)."""
    differences: pd.DataFrame
    """`group`, `reference`, `measure`, `mode`, `difference`, `low` and `high`, for each two groups."""
    weekly: pd.DataFrame
    """`group`, `participant` and their `active_min` a week."""

    def of(self, measure: str, mode: str = ALL, group: str = EVERYONE) -> pd.Series:
        """Return the row of `table` for one measure, mode and group."""
        table = self.table
        return table[(table["group"] == group) & (table["measure"] == measure) & (table["mode"] == mode)].iloc[0]


def estimate_measures(chosen: SelectedDays) -> Estimates:
    """Estimate every measure for everyone and for each group, from at least one day.

    All groups use the same resamples of people, so the difference between two waves of the same people is paired.
    """
    measures, people = chosen.measures, pd.Index(chosen.days["participant"].unique())
    names = pd.concat([measures.names, pd.DataFrame({"measure": [REACHING], "mode": ALL})], ignore_index=True)
    week, checked = (names["measure"].tolist().index(name) for name in (ACTIVE_WEEK, CHECKED))
    # The first row of weights is the study itself.
    weights = np.vstack([np.ones(len(people)), resample_counts(len(people))])
    values: dict[str, Floats] = {}
    sizes, tables, weekly = {}, [], []
    for group in (EVERYONE, *chosen.groups):
        days = chosen.only(group).days
        means = pd.DataFrame(chosen.rows[days.index]).groupby(days["participant"].to_numpy()).mean()
        own, minutes = weights[:, people.get_indexer(means.index)], measures.values(means.to_numpy())[:, week]
        reaches, drawn = minutes >= WHO_MINUTES - 1e-9, own.sum(axis=1)
        reaching = 100 * own @ reaches / np.where(drawn > 0, drawn, np.nan)
        values[group], sizes[group] = np.column_stack([measures.values(own @ means.to_numpy()), reaching]), len(means)
        low, high = interval(values[group][0], values[group][1:], len(means))
        low[:-1], high[:-1] = measures.bounded(low[:-1]), measures.bounded(high[:-1])
        low[-1], high[-1] = 100 * wilson_interval(reaches.mean(), len(means))
        about = {"people": len(means), "days": len(days), "checked": values[group][0, checked]}
        tables.append(names.assign(estimate=values[group][0], low=low, high=high, **about))
        tables[-1].insert(0, "group", group)
        weekly.append(pd.DataFrame({"group": group, "participant": means.index, "active_min": minutes}))
    return Estimates(pd.concat(tables, ignore_index=True), _differences(names, values, sizes), pd.concat(weekly))


def _differences(names: pd.DataFrame, values: dict[str, Floats], sizes: dict[str, int]) -> pd.DataFrame:
    groups, tables = list(values)[1:], []
    for number, reference in enumerate(groups):
        for group in groups[number + 1 :]:
            gaps = values[group] - values[reference]
            low, high = interval(gaps[0], gaps[1:], min(sizes[group], sizes[reference]))
            tables.append(names.assign(group=group, reference=reference, difference=gaps[0], low=low, high=high))
    columns = ["group", "reference", "measure", "mode", "difference", "low", "high"]
    return pd.concat(tables, ignore_index=True)[columns] if tables else pd.DataFrame(columns=columns)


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
