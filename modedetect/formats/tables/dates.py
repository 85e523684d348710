"""Parse dates in many spellings. Where the order of day and month is ambiguous, the user is asked."""

import re
import unicodedata
from datetime import date, timedelta

import numpy as np

from modedetect.arrays import Floats
from modedetect.formats.contents import Question

ORDERS = ("dmy", "mdy", "ymd")
ANY_ORDER = "any"
"""Accepts any order, to test whether a text is a date at all."""
YEAR_FIRST = "iso"
"""For formats that prescribe the order."""
EXCEL_DAYS_TO_1970 = 25_569
_EPOCH = date(1970, 1, 1)
# The start of each month's name in English, Dutch, German, French, Spanish, Italian and Portuguese.
_MONTHS = (
    "jan|ene|gen", "fe[bv]", "ma?e?r|maa", "a[pbv]r", "ma[yig]|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|ago|aou", "se[pt]", "o[ckut]t", "nov", "d[ei][cz]",
)  # fmt: skip


def _month_in(text: str) -> int | None:
    """Return the number of the month that the text names, or None."""
    words = re.findall("[a-z]{3,}", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode())
    months = (n for word in reversed(words) for n, name in enumerate(_MONTHS, 1) if re.match(name, word))
    return next(months, None)


def _day_number(year: str, month: str, day: str) -> float:
    """Return the days since 1970, or NaN if there is no such date."""
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return np.nan
    full_year = int(year) + (0 if len(year) == 4 else 2000 if int(year) < 80 else 1900)
    try:
        when = date(full_year, int(month), int(day))
    except ValueError:
        return np.nan
    # Two digits that would put a recording in the future are the day, not the year.
    if len(year) == 2 and when > date.today() + timedelta(days=366):  # noqa: DTZ011
        return np.nan
    return (when - _EPOCH).days


def parse_date(text: str) -> list[float]:
    """Return the date as days since 1970 under each of ORDERS, with NaN where that order gives no date."""
    if re.fullmatch(r"[34567]\d{4}(\.0+)?", text, re.A):
        return [float(text) - EXCEL_DAYS_TO_1970] * 3
    parts = re.findall(r"[0-9]+", text.removesuffix(".0") if text.count(".") == 1 else text)
    if month := _month_in(text.lower()):
        if len(parts) != 2:
            return [np.nan] * 3
        day, year = parts[::-1] if len(parts[0]) == 4 else parts
        return [_day_number(year, str(month), day)] * 3
    if len(parts) == 1 and len(digits := parts[0]) in (6, 8):
        year_first = len(digits) == 8 and digits[:2] in ("19", "20") and digits[4:6] <= "12"
        cut = 4 if year_first else 2
        parts = [digits[:cut], digits[cut : cut + 2], digits[cut + 2 :]]
    if len(parts) != 3:
        return [np.nan] * 3
    a, b, c = parts
    if len(a) == 4:
        return [_day_number(a, b, c)] * 3
    return [_day_number(c, b, a), _day_number(c, a, b), _day_number(a, b, c)]


def day_numbers(spellings: list[str], order: str | None) -> Floats:
    """Return days since 1970 for a file's distinct dates.

    `order` is used where the dates fit several orders. Without it, a Question is raised.
    """
    days_by_order = np.array([parse_date(text) for text in spellings], dtype=float).reshape(-1, 3)
    if order == ANY_ORDER:
        return np.asarray(np.fmax.reduce(days_by_order, axis=1))
    if order == YEAR_FIRST:
        return days_by_order[:, 2]
    valid = np.isfinite(days_by_order)
    dates = valid.any(axis=1)
    fitting = [n for n in range(3) if valid[dates, n].all()]
    # No country writes the month first with dots.
    if {0, 1} <= set(fitting) and order != "mdy" and all(t.count(".") >= 2 for t in np.array(spellings)[dates]):
        fitting.remove(1)
    if order in ORDERS and (not fitting or ORDERS.index(order) in fitting):
        return days_by_order[:, ORDERS.index(order)]
    candidates = days_by_order[:, fitting or [0, 1]]
    unclear = np.flatnonzero(dates & (candidates != candidates[:, :1]).any(axis=1))
    if fitting and not len(unclear):
        return days_by_order[:, fitting[0]]
    example = unclear[0] if len(unclear) else np.flatnonzero(dates)[0]
    choices = tuple(ORDERS[n] for n in fitting) or ORDERS
    readings = [
        f"{_EPOCH + timedelta(days=days_by_order[example, n]):%d %B %Y} ({ORDERS[n]})".lstrip("0") for n in fitting
    ]
    problem = (
        f"The date {spellings[example]} could be {' or '.join(readings)}"
        if fitting
        else f"Some dates have the day first and some the month, such as {spellings[example]}"
    )
    raise Question(f"{problem}.", "date_order", choices, hint="Give the order with --date-order.")
