"""Choosing the days that results are about, putting them in groups, and counting what each rule removed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from modedetect.analysis.travel.attribute_groups import attribute_groups
from modedetect.analysis.travel.counting import NO_DATA, NOT_CARRIED, TOO_SHORT, Counting
from modedetect.analysis.travel.measures import Measures, day_weights
from modedetect.arrays import Floats
from modedetect.errors import Refusal

EVERYONE, WAVE = "Everyone", "wave"
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
MOST_GROUPS = 12


@dataclass(frozen=True)
class TravelTables:
    """The days, amounts and trips of all participants. Each table has `participant` and `date`."""

    days: pd.DataFrame
    """`weekday`, `wave`, `status`, `counted`, `checked`, `reviewed`, `implausible_legs` and `OF_DAYS`."""
    amounts: pd.DataFrame
    """See `daily_totals.amount_table`."""
    trips: pd.DataFrame
    """The number of the `trip`, its main `mode`, `purpose`, `km`, and the local `hour` of departure."""
    attributes: pd.DataFrame
    """The table of participants, as text."""
    modes: Sequence[str]
    counting: Counting

    def groupings(self) -> list[str]:
        """Return the names that the days can be grouped by."""
        return list(dict.fromkeys([WAVE] * bool((self.days["wave"] != "").any()) + list(self.attributes.columns)))

    def days_at_home(self) -> pd.DataFrame:
        """Return the counted days without travel that nobody has checked. The logger may have been left behind."""
        return self.days[self.days["counted"] & ~self.days["checked"] & (self.days["travel_min"] == 0)]


@dataclass(frozen=True)
class Selection:
    """Filters, and a grouping. An empty filter keeps every day."""

    first: str = ""
    last: str = ""
    """Dates, as YYYY-MM-DD. Both are included."""
    weekdays: tuple[int, ...] = ()
    """1 is Monday."""
    purposes: tuple[str, ...] = ()
    reviewed_only: bool = False
    group_by: str = ""
    """`wave`, or a column of the table of participants."""

    def describe(self) -> str:
        """Return the filters and the grouping in words, or an empty text if there are none."""
        dates = f"{self.first or 'the first day'} to {self.last or 'the last day'}"
        parts = {
            self.first if self.first == self.last else dates: self.first or self.last,
            f"{', '.join(name for day, name in enumerate(WEEKDAYS, 1) if day in self.weekdays)} only": self.weekdays,
            f"trips for {', '.join(self.purposes)} only": self.purposes,
            "fully reviewed days only": self.reviewed_only,
            f"by {self.group_by}": self.group_by,
        }
        return "; ".join(text for text, is_set in parts.items() if is_set)


@dataclass(frozen=True)
class SelectedDays:
    """The days that count, each with its `group`, and the travel on them."""

    days: pd.DataFrame
    amounts: pd.DataFrame
    trips: pd.DataFrame
    measures: Measures
    groups: Sequence[str]
    removed: pd.DataFrame
    """For each `rule`: `days_removed`, `people_removed`, `days_left` and `people_left`."""
    filters: str
    """The selection in words."""
    has_weeks: bool
    """Whether the filters leave all seven days of the week, so that a mean day can stand for a week."""
    week_days: int
    """The days that a person needs for that."""

    @cached_property
    def rows(self) -> Floats:
        return self.measures.by_day(self.days, self.amounts)

    def only(self, group: str) -> "SelectedDays":
        """Narrow the days to those of one group."""
        return self if group == EVERYONE else replace(self, days=self.days[self.days["group"] == group])

    def weighted_trips(self) -> pd.DataFrame:
        """Return the trips of these days, with a `weight` that sums to the mean person's trips a day."""
        days = self.days[["participant", "date"]].assign(weight=day_weights(self.days))
        return self.trips.merge(days, on=["participant", "date"])


def select_days(travel: TravelTables, selection: Selection) -> SelectedDays:
    """Apply the study's counting rules and the selection's filters, and put the remaining days in groups."""
    days, rule, by = travel.days, travel.counting, selection.group_by
    groups = _groups(travel, by)
    rules = {
        "No data": days["status"] != NO_DATA,
        "Logger not carried": days["status"] != NOT_CARRIED,
        f"Under {rule.valid_day_h:g} hours accounted for": days["status"] != TOO_SHORT,
    }
    if rule.valid_days > 1:
        rules[f"Person has under {rule.valid_days} valid days"] = days["counted"]
    period = {}
    if selection.first or selection.last:
        period["Outside the dates"] = days["date"].between(selection.first, selection.last or "9999")
    if selection.weekdays:
        period["Other weekdays"] = days["weekday"].isin(selection.weekdays)
    rules |= period
    if selection.reviewed_only:
        rules["Not fully reviewed"] = days["reviewed"]
    if by:
        rules[f"No value for {by}"] = groups.notna()

    kept, left = np.ones(len(days), bool), []
    for passes in [kept.copy(), *rules.values()]:
        kept &= np.asarray(passes)
        left.append((kept.sum(), days["participant"][kept].nunique()))
    removed = pd.DataFrame(left, columns=["days_left", "people_left"])
    removed.insert(0, "rule", ["All days, first to last", *rules])
    for place, name in enumerate(("days", "people"), 1):
        removed.insert(place, f"{name}_removed", -removed[f"{name}_left"].diff().fillna(0).astype(int))

    in_period = np.logical_and.reduce([np.ones(len(days), bool), *period.values()])
    has_weeks = not period or days["weekday"][in_period].nunique() == len(WEEKDAYS)
    amounts, trips = (
        table[table["purpose"].isin(selection.purposes)] if selection.purposes else table
        for table in (travel.amounts, travel.trips)
    )
    return SelectedDays(
        days.assign(group=groups)[kept].reset_index(drop=True),
        amounts,
        trips,
        Measures.of(travel.modes, has_weeks),
        list(groups[kept].cat.remove_unused_categories().cat.categories),
        removed,
        selection.describe(),
        has_weeks,
        rule.week_days,
    )


def _groups(travel: TravelTables, by: str) -> pd.Series:
    """Return each day's group, as ordered categories."""
    days = travel.days
    if not by:
        return pd.Series(None, days.index, "category")
    if by not in travel.groupings():
        raise Refusal(f"There is no {by} to group by. Choose from: {', '.join(travel.groupings()) or 'nothing yet'}.")
    if by == WAVE and (days["wave"] != "").any():
        in_time = days[days["wave"] != ""].groupby("wave")["date"].min().sort_values(kind="stable").index
        groups = days["wave"].where(days["wave"] != "").astype(pd.CategoricalDtype(in_time))
    else:
        groups = attribute_groups(travel.attributes[by]).reindex(days["participant"]).set_axis(days.index)
    if (count := len(groups.cat.categories)) > MOST_GROUPS:
        raise Refusal(f"{by} has {count} different values. Group by a column that has at most {MOST_GROUPS}.")
    return groups.cat.rename_categories({EVERYONE: f"{by}: {EVERYONE}"})
