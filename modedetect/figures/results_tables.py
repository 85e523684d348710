"""Tables of results as a paper prints them: each estimate with its interval."""

from collections.abc import Mapping, Sequence

import pandas as pd

from modedetect.analysis.travel.measures import ACTIVE_BY_MODE, ACTIVE_DAY, ALL, SHARES
from modedetect.analysis.travel.small_cells import FEWEST_PEOPLE
from modedetect.analysis.travel.zone_tables import ALL_TIME
from modedetect.analysis.travel.zones import STAYS

_MEDIAN = "median (quartiles)"
SUPPRESSED = (
    f"Figures that rest on under {FEWEST_PEOPLE} people are left out, and so are others from which they could be "
    "worked out. A dash is such a figure, or zero."
)


def format_number(value: float, signed: bool = False, decimals: int = 1) -> str:
    return "–" if pd.isna(value) else f"{value:{'+' * signed}z,.{decimals}f}".replace("-", "−")


def with_interval(value: float, low: float, high: float, signed: bool = False, decimals: int = 1) -> str:
    shown = [format_number(number, signed, decimals) for number in (value, low, high)]
    return "{} ({} to {})".format(*shown) if pd.notna(low) and pd.notna(value) else shown[0]


def _wanted(table: pd.DataFrame, measures: Sequence[str], modes: Sequence[str]) -> pd.DataFrame:
    rows = table[table["measure"].isin(measures) & table["mode"].isin([*modes, ALL])]
    if "estimate" in rows:
        is_active = rows["estimate"].gt(0).groupby([rows["measure"], rows["mode"]]).transform("any")
        rows = rows[(rows["measure"] != ACTIVE_BY_MODE) | is_active]
    return rows.sort_values("measure", key=lambda names: names.map(list(measures).index), kind="stable")


def _cells(rows: pd.DataFrame, value: str, low: str = "low", high: str = "high") -> list[str]:
    return [with_interval(a, b, c, value == "difference") for a, b, c in rows[[value, low, high]].to_numpy()]


def estimates_table(
    table: pd.DataFrame, differences: pd.DataFrame, measures: Sequence[str], modes: Sequence[str]
) -> pd.DataFrame:
    """Return a row for each measure and mode, with a column for each group and for each difference.

    Without groups, measures that are by mode stand side by side instead. Amounts have their median and quartiles too.
    """
    rows, columns = _wanted(table, measures, modes), {}
    has_medians, is_grouped = "median" in rows and rows["median"].notna().any(), rows["group"].nunique() > 1
    if not is_grouped and rows["measure"].value_counts().min() > 1:
        for measure, own in rows.groupby("measure", sort=False):
            columns[measure] = pd.Series(_cells(own, "estimate"), own["mode"])
            if has_medians:
                columns[f"{measure.split()[0]}: {_MEDIAN}"] = pd.Series(_cells(own, "median", "q1", "q3"), own["mode"])
        return pd.DataFrame(columns).rename_axis(index="Mode").reset_index()
    for group, own in rows.groupby("group", sort=False):
        columns[f"{group} (n = {own['people'].max():,})"] = _cells(own, "estimate")
        if has_medians:
            columns[f"{group}: {_MEDIAN}" if is_grouped else _MEDIAN.capitalize()] = _cells(own, "median", "q1", "q3")
    names = rows[["measure", "mode"]].drop_duplicates(ignore_index=True)
    for (group, reference), own in differences.groupby(["group", "reference"], sort=False):
        columns[f"{group} minus {reference}"] = _cells(names.merge(own), "difference")
    names = names.drop(columns="mode") if (names["mode"] == ALL).all() else names
    return pd.concat([names.rename(columns=str.capitalize), pd.DataFrame(columns)], axis=1)


def purposes_table(trips: pd.DataFrame) -> pd.DataFrame:
    """Return each purpose's trips a day and the modes' shares of them, given `estimates.trips_by_purpose`."""
    total = trips.sum(axis=1)
    shares = {f"{mode} (%)": 100 * trips[mode] / total for mode in trips}
    return pd.DataFrame({"Trips a day": total, **shares}).rename_axis(index="Purpose").reset_index()


def _modes_side_by_side(
    cells: pd.DataFrame, keys: Mapping[str, str], amount: str, order: Sequence[str]
) -> pd.DataFrame:
    table = cells.pivot(index=list(keys), columns="mode", values=amount)
    table = table[[mode for mode in order if mode in table]].sort_values(order[0], ascending=False, kind="stable")
    return table.rename_axis(index=list(keys.values()), columns=None).reset_index()


def zone_trips_table(trips: pd.DataFrame, modes: Sequence[str]) -> pd.DataFrame:
    """Return a row for each origin and destination of `ZoneResults.trips`, with a column for each mode."""
    keys = {"from_zone": "From zone", "to_zone": "To zone"}
    return _modes_side_by_side(trips.astype({"trips": "Int64"}), keys, "trips", [ALL, *modes])


def zone_minutes_table(minutes: pd.DataFrame, modes: Sequence[str]) -> pd.DataFrame:
    """Return a row for each zone of `ZoneResults.minutes`, with a column for stays and for each mode."""
    return _modes_side_by_side(minutes.round(1), {"zone": "Name of the zone"}, "minutes", [ALL_TIME, STAYS, *modes])


def corrected_table(rows: pd.DataFrame, measures: Sequence[str], modes: Sequence[str]) -> pd.DataFrame:
    """Return one group's corrected results beside the uncorrected ones."""
    rows = _wanted(rows, measures, modes)
    return pd.DataFrame(
        {
            "Measure": rows["measure"],
            "Mode": rows["mode"],
            "Detector alone": rows["detected"].map(format_number),
            "With the labels": rows["uncorrected"].map(format_number),
            "After the audit (95% interval)": _cells(rows, "estimate"),
        }
    )


def audit_finding(table: pd.DataFrame) -> str:
    """Return what the audit found, and so which figures to publish, given the table of corrected results."""
    names = {
        SHARES["trips"]: "trips",
        SHARES["minutes"]: "time",
        SHARES["km"]: "distance",
        ACTIVE_DAY: "active minutes",
    }
    moved = set(table.loc[table["applied"] > 0, "measure"])
    if not (corrected := [name for measure, name in names.items() if measure in moved]):
        return (
            "The audit shows no remaining error that stands out from chance, so the figures stay as they are. "
            "Publish them with the intervals below, which also allow for the detector's errors."
        )
    return (
        f"The audit shows errors in {', '.join(corrected)}, and corrects them as far as they stand out from chance. "
        "Publish the figures after the audit."
    )


def removed_days(removed: pd.DataFrame) -> pd.DataFrame:
    return removed.rename(columns=lambda name: name.replace("_", " ").capitalize())
