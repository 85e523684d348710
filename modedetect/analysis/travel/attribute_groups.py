"""Turning a column of the table of participants, as people typed it, into groups."""

import numpy as np
import pandas as pd

_BANDS = 3
_BLANK = ["", "na", "n/a", "nan", "null", "."]
_NO_NUMBER = r"[-?]+|#n/a|unknown|missing|refused|declined|not (known|given|stated)|no answer|don.t know|prefer not.*"


def attribute_groups(values: pd.Series) -> pd.Series:
    """Return the group of each value that is not missing, as ordered categories. Letter case is ignored.

    In a column that is mostly numbers, many values (ages) are cut into thirds. A word for a missing number, such
    as `unknown`, is then no value, and any other text, such as `65+`, is a group of its own.
    """
    values = values[~values.str.strip().str.casefold().isin(_BLANK)].str.strip()
    numbers = _parse_numbers(values)
    words = values[numbers.isna() & ~values.str.fullmatch(_NO_NUMBER, case=False)]
    numbers = numbers.dropna()
    if len(numbers) <= len(words):
        numbers, words = numbers[:0], values
    bands = _name_bands(numbers.sort_values())
    words = words.groupby(words.str.casefold()).transform(lambda spellings: spellings.mode().iloc[0])
    order = [*bands.unique(), *sorted(set(words), key=str.casefold)]
    return pd.concat([bands, words]).astype(pd.CategoricalDtype(order))


def _name_bands(numbers: pd.Series) -> pd.Series:
    many = numbers.nunique() > 2 * _BANDS
    band = np.searchsorted(numbers.quantile(np.arange(1, _BANDS) / _BANDS), numbers) if many else numbers
    low, high = (numbers.groupby(band).transform(edge) for edge in ("min", "max"))
    names = [f"{a:.10g}" if a == b else f"{a:.10g} to {b:.10g}" for a, b in zip(low, high, strict=True)]
    return pd.Series(names, numbers.index, dtype=str)


def _parse_numbers(values: pd.Series) -> pd.Series:
    """Return each value as a number, or NaN. The column as a whole decides what its commas and points mean."""
    text = values.str.replace("[ '’\xa0\u202f]([0-9]{3})", r"\1", regex=True)
    text = text.where(text.str.fullmatch(r"[+-]?[\d.,]+"), "")
    # 1.200 is more often a decimal than 1,200 is, so a point needs a sign: 1.200.000, 1.200,50, or 950 beside it.
    points_may_group = text.str.fullmatch(r".*\..*[.,].*|\d{3}").any()
    if _marks_thousands(text, ",", "."):
        text = text.str.replace(",", "")
    elif points_may_group and _marks_thousands(text, ".", ","):
        text = text.str.replace(".", "")
    return pd.to_numeric(text.str.replace(",", "."), errors="coerce").astype(float)


def _marks_thousands(text: pd.Series, mark: str, decimal: str) -> bool:
    """Return whether a mark occurs, and only ever between groups of three digits."""
    marked = text[text.str.contains(mark, regex=False)]
    return len(marked) > 0 and marked.str.fullmatch(rf"[+-]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{decimal}]\d+)?").all()
