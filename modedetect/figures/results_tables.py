"""Tables of results as a paper prints them: each estimate with its interval."""

from collections.abc import Sequence

import pandas as pd

from modedetect.analysis.travel.measures import ACTIVE_DAY, ALL, SHARES


def format_number(value: float, signed: bool = False, decimals: int = 1) -> str:
    return "–" if pd.isna(value) else f"{value:{'+' * signed}z,.{decimals}f}".replace("-", "−")


def with_interval(value: float, low: float, high: float, signed: bool = False, decimals: int = 1) -> str:
    shown = [format_number(number, signed, decimals) for number in (value, low, high)]
    return "{} ({} to {})".format(*shown) if pd.notna(low) and pd.notna(value) else shown[0]


def _wanted(table: pd.DataFrame, measures: Sequence[str], modes: Sequence[str]) -> pd.DataFrame:
    rows = table[table["measure"].isin(measures) & table["mode"].isin([*modes, ALL])]
    return rows.sort_values("measure", key=lambda names: names.map(list(measures).index), kind="stable")


def _cells(rows: pd.DataFrame, value: str, low: str = "low", high: str = "high") -> list[str]:
    return [with_interval(a, b, c, value == "difference") for a, b, c in rows[[value, low, high]].to_numpy()]


def estimates_table(
    table: pd.DataFrame, differences: pd.DataFrame, measures: Sequence[str], modes: Sequence[str]
) -> pd.DataFrame:
    """Return a row for each measure and mode, with a column for each group and for each difference.

    Without groups, measures that are by mode stand side by side instead.
    """
    rows, columns = _wanted(table, measures, modes), {}
    if rows["group"].nunique() == 1 and (rows["mode"] != ALL).any():
        cells = rows.assign(cell=_cells(rows, "estimate")).pivot(index="mode", columns="measure", values="cell")
        cells = cells.reindex(index=rows["mode"].unique(), columns=measures).fillna("")
        return cells.rename_axis(index="Mode", columns=None).reset_index()
    for group, own in rows.groupby("group", sort=False):
        columns[f"{group} (n = {own['people'].iloc[0]:,})"] = _cells(own, "estimate")
    for (group, reference), own in _wanted(differences, measures, modes).groupby(["group", "reference"], sort=False):
        columns[f"{group} minus {reference}"] = _cells(own, "difference")
    names = rows[["measure", "mode"]].drop_duplicates(ignore_index=True).rename(columns=str.capitalize)
    names = names.drop(columns="Mode") if (names["Mode"] == ALL).all() else names
    return pd.concat([names, pd.DataFrame(columns)], axis=1)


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
            "The audit shows no error that stands out from chance, so the figures stay as they are. "
            "Publish them with the intervals below, which also allow for the detector's errors."
        )
    return (
        f"The audit shows errors in {', '.join(corrected)}, and corrects them as far as they stand out from chance. "
        "Publish the figures after the audit."
    )


def removed_days(removed: pd.DataFrame) -> pd.DataFrame:
    return removed.rename(columns=lambda name: name.replace("_", " ").capitalize())
