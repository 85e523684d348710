"""Minutes by zone and trips between zones, on the chosen days, without the cells that rest on few people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modedetect.analysis.travel.measures import ALL, day_weights
from modedetect.analysis.travel.selection import SelectedDays
from modedetect.analysis.travel.small_cells import FEWEST_PEOPLE, cells_to_show
from modedetect.analysis.travel.zones import OUTSIDE, UNKNOWN, Zones

ALL_TIME = "all time"


@dataclass(frozen=True)
class ZoneResults:
    """Each table has only the cells that may be shown, and says how many `people` each rests on."""

    minutes: pd.DataFrame
    """`zone`, `mode`, and the mean person's `minutes` a day. The mode is also `in stays` or `all time`."""
    trips: pd.DataFrame
    """`from_zone`, `to_zone`, the main `mode` or `all modes`, and the number of `trips`."""


def minutes_by_zone(chosen: SelectedDays, minutes: pd.DataFrame, fewest: int = FEWEST_PEOPLE) -> pd.DataFrame:
    """Return `ZoneResults.minutes`, given each participant's `zones.minutes_in_zones`."""
    records = minutes.merge(chosen.days[["participant", "date"]].assign(weight=day_weights(chosen.days)))
    return _cells(records.assign(minutes=records["minutes"] * records["weight"]), ["zone"], "minutes", ALL_TIME, fewest)


def trips_between_zones(
    chosen: SelectedDays, ends: pd.DataFrame, zones: Zones, fewest: int = FEWEST_PEOPLE
) -> pd.DataFrame:
    """Return `ZoneResults.trips`, given everyone's `zones.trip_ends`. Of zones that overlap, the smallest counts."""
    trips = chosen.weighted_trips().merge(ends, on=["participant", "trip"]).assign(trips=1)
    for side in ("from", "to"):
        found = zones.smallest_at(trips[f"{side}_lat"].to_numpy(), trips[f"{side}_lon"].to_numpy(), OUTSIDE)
        trips[f"{side}_zone"] = np.where(found == "", UNKNOWN, found)
    return _cells(trips, ["from_zone", "to_zone"], "trips", ALL, fewest)


def _cells(records: pd.DataFrame, keys: Sequence[str], amount: str, whole: str, fewest: int) -> pd.DataFrame:
    """Sum an amount by some keys and by mode, and over all modes as `whole`. The largest come first."""
    person, column = (pd.factorize(records[name])[0] for name in ("participant", "mode"))
    row = records.groupby(list(keys)).ngroup().to_numpy(np.int64)
    shown, totals = cells_to_show(person, row, column, fewest)
    both = pd.concat([records[totals[row]].assign(mode=whole), records[shown[row, column]]])
    table = both.groupby([*keys, "mode"], as_index=False).agg(
        **{amount: (amount, "sum")}, people=("participant", "nunique")
    )
    return table.sort_values(amount, ascending=False, kind="stable", ignore_index=True)
