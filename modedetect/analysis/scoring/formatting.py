"""Formatting tables of scores as text."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

ABSENT = "absent"
_TITLES = {"kappa": "Kappa", "macro_f1": "Macro F1", "f1": "F1", "leg_f1": "Leg F1", "spacing": "Fix spacing"}
_SHARES = ("accuracy", "agreement", "precision", "recall", "changes_found", "stay_called_travel")


def capitalise(title: str) -> str:
    """Return the title with its first letter in upper case, and the others as they are."""
    return title[:1].upper() + title[1:]


def format_scores(table: pd.DataFrame) -> pd.DataFrame:
    """Format each score as `0.81 (0.74 to 0.86)`, a mode without labels as `absent`, and NaN as a dash."""
    columns = {}
    for name in (name for name in table if not name.endswith(("_low", "_high"))):
        texts = [_cell(row, name) for row in table.to_dict("records")]
        columns[_TITLES.get(name, name.replace("_", " ").capitalize())] = texts
    return pd.DataFrame(columns)


def _cell(row: Mapping[str, float | str], name: str) -> str:
    value = row[name]
    if isinstance(value, str):
        return value
    if row.get("support") == 0:
        return ABSENT
    if np.isnan(value):
        return ABSENT if row.get("legs") == 0 else "–"
    if name == "support" or isinstance(value, int):
        return f"{value:,.0f}"
    form = "{:.1%}" if name in _SHARES else "{:.2f}"
    low, high = (float(row.get(f"{name}_{end}", np.nan)) for end in ("low", "high"))
    return (form if np.isnan(low) else f"{form} ({form} to {form})").format(value, low, high)
