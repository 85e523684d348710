"""Formatting the Utrecht tables as text, for the page and the terminal."""

import pandas as pd

_ABSENT = "–"


def _format_quartiles(table: pd.DataFrame, name: str, decimals: int) -> list[str]:
    """Format each median with its quartiles in brackets."""
    cells = []
    for median, q1, q3 in table[[f"{name}_median", f"{name}_q1", f"{name}_q3"]].to_numpy(float):
        between = "" if pd.isna(q1) else f" ({q1:z.{decimals}f}{' to ' if q1 < 0 else '–'}{q3:z.{decimals}f})"
        cells.append(_ABSENT if pd.isna(median) else f"{median:z.{decimals}f}{between}")
    return cells


def _counts(values: pd.Series) -> list[str]:
    return [_ABSENT if pd.isna(value) else f"{value:,.0f}" for value in values]


def _scores(table: pd.DataFrame) -> dict[str, list[str]]:
    return {
        "Kappa (IQR)": _format_quartiles(table, "kappa", 2),
        "Agreement (IQR)": _format_quartiles(table, "agreement", 2),
        "Splits": _counts(table["splits"]),
    }


def format_ranking(table: pd.DataFrame) -> pd.DataFrame:
    paper = _format_quartiles(table, "paper_kappa", 2)
    return pd.DataFrame(
        {"Rank": table.index + 1, "Metrics": table["metrics"], **_scores(table), "Paper's kappa": paper}
    )


def format_durations(table: pd.DataFrame) -> pd.DataFrame:
    sizes = {"Sequences": _counts(table["sequences"]), "Share of their time": table["time_share"].map("{:.1%}".format)}
    return pd.DataFrame({"Duration": table["band"], **sizes, **_scores(table)})


def format_table_one(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Mode": table["mode"],
            "Data": table["data"],
            "People": _counts(table["people"]),
            "Sequences": _counts(table["sequences"]),
            "Duration (s)": _format_quartiles(table, "duration_s", 0),
            "Speed (km/h)": _format_quartiles(table, "speed_kmh", 1),
            "Of 1 min or more": _counts(table["long_sequences"]),
            "Their duration (s)": _format_quartiles(table, "long_duration_s", 0),
            "Their speed (km/h)": _format_quartiles(table, "long_speed_kmh", 1),
        }
    )


def format_time(table: pd.DataFrame) -> pd.DataFrame:
    hours = (table["seconds"] / 3600).map("{:,.1f}".format)
    return pd.DataFrame({"Labelled time": table["time"], "Hours": hours, "Share": table["share"].map("{:.1%}".format)})
