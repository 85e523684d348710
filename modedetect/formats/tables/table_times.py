"""Find the columns that hold a table's times, and convert them to UTC."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, Question, ReadReport
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.columns import key_of, roles_of, unit_of
from modedetect.formats.tables.dates import ANY_ORDER
from modedetect.formats.tables.table import Table
from modedetect.formats.tables.time_zones import ask_zone, local_to_utc, zone_if_known, zone_named
from modedetect.formats.tables.times import Times, read_dates, read_times
from modedetect.intervals import DAY_S

_PER_SECOND = {"s": 1, "sec": 1, "ms": 1000, "min": 1 / 60}


@dataclass(frozen=True)
class TimeColumns:
    """The numbers of a table's time and date columns. `elapsed` times count from the start of the recording."""

    time: int
    date: int | None = None
    elapsed: bool = False


def zone_in(name: str) -> str | None:
    """Return the time zone that a column's name states, as in "UTC TIME" or "Time (GMT+7)"."""
    if offset := re.search(r"(?:utc|gmt)\s*([+-]\d\d?(?::?\d\d)?)", name, re.I):
        return offset[1]
    return "UTC" if re.search(r"utc|gmt", name, re.I) else None


def first_value(column: Column) -> str:
    """Return the column's first cell with a digit, as an example for a message."""
    return next((text[:40] for text in cells.texts(column[:200]) if re.search(r"\d", text)), "an empty cell")


def _parse_head(table: Table, n: int, date: int | None = None) -> Times:
    """Parse the first rows of a column as times, in any date order."""
    return read_times(table.head[n], ANY_ORDER, None if date is None else table.head[date])


def _time_columns_by_name(table: Table) -> Iterator[tuple[bool, int, TimeColumns]]:
    """Yield each readable column named as a time, after whether it lacks a time zone and its name's rank."""
    dates = [n for _, n in table.candidates("date") if np.isfinite(read_dates(table.head[n], ANY_ORDER)).any()]
    for rank, n in table.candidates("time"):
        alone = _parse_head(table, n)
        if (
            not alone.zoned.any()
            and _is_named_elapsed(table.names[n])
            and np.isfinite(cells.numbers(table.head[n])).any()
        ):
            continue
        beside = [] if alone.zoned.any() and alone.dated.any() else [date for date in dates if date != n]
        date = min(beside, key=lambda d: zone_in(table.names[d]) != zone_in(table.names[n]), default=None)
        times = alone if date is None else _parse_head(table, n, date)
        if times.dated.any():
            yield not (times.zoned.any() or zone_in(table.names[n])), rank, TimeColumns(n, date)


def _is_named_elapsed(name: str) -> bool:
    return unit_of(name) in _PER_SECOND or "elapsed" in key_of(name)


def _time_columns_by_content(table: Table) -> Iterator[TimeColumns]:
    """Yield the columns, of any name, that hold a different time in most rows. Numbers must rise in small steps."""
    dates = [n for _, n in table.candidates("date")]
    for n, column in enumerate(table.head):
        if (roles_of(table.names[n]) and n not in dates) or not cells.matches(column, r"\d:\d\d|\d{10}|\d{5}\.").any():
            continue
        times = _parse_head(table, n)
        seconds = times.seconds[times.dated & np.isfinite(times.seconds)]
        steps = np.diff(seconds)
        is_numeric = n not in dates and np.isfinite(cells.numbers(column)).any()
        if is_numeric and not (
            times.zoned.any()
            and len(steps)
            and 0.04 < np.median(steps) < 3600
            and steps.min() >= 0
            and "id" not in table.keys[n]
        ):
            continue
        if len(set(seconds)) > len(column) / 2 and (seconds % DAY_S).any():
            yield TimeColumns(n)


def find_time_columns(table: Table) -> TimeColumns | None:
    """Return the table's time columns, or None. One that states its time zone wins, and then the best named."""
    if named := min(_time_columns_by_name(table), key=lambda option: option[:2], default=None):
        return named[2]
    unnamed = (
        [] if "time" in table.chosen and table.named("time") is not None else list(_time_columns_by_content(table))
    )
    if len(unnamed) > 1:
        raise table.question("time", "Several columns could be the time", [clock.time for clock in unnamed])
    for _, n in [] if unnamed else table.candidates("time"):
        values = cells.numbers(table.head[n])
        if np.isfinite(values).any() and (_is_named_elapsed(table.names[n]) or np.nanmin(np.abs(values)) < 1000):
            return TimeColumns(n, elapsed=True)
    return next(iter(unnamed), None)


def require_time_columns(table: Table) -> TimeColumns:
    """Like `find_time_columns`, but raise a Question that says what is missing."""
    if clock := find_time_columns(table):
        return clock
    if (n := table.find("time")) is None:
        raise table.missing("time")
    date = table.find("date")
    # A logger may write many rows before it has a time.
    if not all(cells.matches(table.head[column], "[1-9]").any() for column in (n, n if date is None else date)):
        return TimeColumns(n, date)
    if date is None and np.isfinite(_parse_head(table, n).seconds).any():
        raise table.missing("date")
    examples = " and ".join(
        f"'{table.names[c]}' holds {first_value(table.head[c])}" for c in (date, n) if c is not None
    )
    raise table.question("time", f"The column {examples}, which cannot be read as a date with a time")


def elapsed_instants(table: Table, clock: TimeColumns, elapsed: Floats, answers: Answers) -> tuple[Floats, str | None]:
    """Like `table_instants`, for times that count from the start of the recording."""
    start, assumed = _start_of(answers)
    return start + elapsed / _PER_SECOND.get(unit_of(table.names[clock.time]), 1), assumed


def table_instants(
    table: Table,
    clock: TimeColumns,
    times: Times,
    columns: dict[str, Column],
    owner: pd.Categorical | None,
    answers: Answers,
) -> tuple[Floats, str | None]:
    """Return each row's time in UTC, and the time zone taken from the answers, if any. `times` is modified."""
    seconds = times.seconds
    seconds[~times.dated] = np.nan
    if "milliseconds" in columns and not np.nansum(seconds % 1):
        extra = cells.numbers(columns["milliseconds"])
        seconds += np.where((extra >= 0) & (extra < 1000), extra, 0) / 1000
    local = ~times.zoned & np.isfinite(seconds)
    if not local.any():
        return seconds, None

    stated = zone_in(table.names[clock.time]) or (None if clock.date is None else zone_in(table.names[clock.date]))
    assumed = None
    for name, first, rows in _group_local_rows(local, columns.get("zone"), owner):
        zone = zone_named(stated) if stated else zone_if_known(name)
        if zone is None:
            if not answers.timezone:
                shown = table.head[clock.time][first:]
                raise ask_zone(first_value(shown) if len(shown) else str(np.datetime64(int(seconds[first]), "s")))
            zone = zone_named(answers.timezone)
            assumed = str(zone)
        seconds[rows] = local_to_utc(seconds[rows], zone, table.report)
    return seconds, assumed


def _group_local_rows(
    local: Bools, zones: Column | None, owner: pd.Categorical | None
) -> Iterator[tuple[str, int, Bools | Ints]]:
    """Group the rows in local time by owner and time zone. Yield the zone's name, the first row and all rows."""
    if zones is None and (owner is None or len(owner.categories) == 1):
        yield "", int(local.argmax()), local
        return
    names, which = ([""], np.zeros(len(local), int)) if zones is None else cells.distinct(zones)
    people = np.zeros(len(local), int) if owner is None else pd.factorize(owner)[0]
    rows = np.flatnonzero(local)
    for group in pd.Series(rows).groupby(people[rows] * len(names) + which[rows]).indices.values():
        first = int(rows[group[0]])
        yield names[which[first]], first, rows[group]


def _start_of(answers: Answers) -> tuple[float, str | None]:
    """Return the start of the recording that the user gave, in UTC, and the time zone assumed for it."""
    if not answers.start_time:
        raise Question(
            "Its times count from the start of the recording, and it does not say when that was. "
            "A whole export may say it: phyphox keeps it in meta/time.csv.",
            "start_time",
            hint="Give the start with --start-time.",
        )
    start = read_times(cells.column_of([answers.start_time]), answers.date_order)
    if not start.dated[0] or np.isnan(start.seconds[0]):
        raise Refusal(
            f"The start must be a time such as 2024-06-06T09:01:15+02:00, not '{answers.start_time}'.",
            hint="Correct --start-time.",
        )
    if start.zoned[0]:
        return start.seconds[0], None
    if not answers.timezone:
        raise ask_zone(answers.start_time)
    zone = zone_named(answers.timezone)
    return local_to_utc(start.seconds, zone, ReadReport())[0], str(zone)
