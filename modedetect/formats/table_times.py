"""Which columns of a table hold its times, and the zone that they are in."""

import re
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats import cells
from modedetect.formats.cells import Column
from modedetect.formats.columns import key_of, unit_of
from modedetect.formats.contents import Account, Answers, Floats, Question
from modedetect.formats.table import Table
from modedetect.formats.times import Times, read_times
from modedetect.formats.zones import instants_of, zone_named

_PER_SECOND = {"s": 1, "sec": 1, "ms": 1000, "min": 1 / 60}


@dataclass(frozen=True)
class Clock:
    """Where a table keeps its times."""

    time: int
    date: int | None = None
    elapsed: bool = False


def zone_in(name: str) -> str | None:
    """The zone that a column's name states, as in "UTC TIME" or "Time (GMT+7)"."""
    if offset := re.search(r"(?:utc|gmt)\s*([+-]\d\d?(?::?\d\d)?)", name, re.I):
        return offset[1]
    return "UTC" if re.search(r"utc|gmt", name, re.I) else None


def ask_zone(example: str) -> Question:
    return Question(
        f"Its times, such as {example}, do not say which time zone they are in. Give it with --timezone "
        "(most GPS loggers keep UTC; phones and people write local time).",
        "timezone",
    )


def first_value(column: Column) -> str:
    return next((text[:40] for text in cells.texts(column[:200]) if re.search(r"\d", text)), "an empty cell")


def _glance(column: Column, dates: Column | None = None) -> Times:
    """The first rows under whichever order reads the most. Which order is true is settled later."""
    best = read_times(column, "ymd", dates)
    return best if best.dated.all() else read_times(column, "dmy", dates)


def find_clock(table: Table) -> Clock:
    """Of several columns of times, the one that states its zone, and then the one best named."""
    dates = [n for _, n in table.candidates("date")]
    found: list[tuple[bool, int, Clock]] = []
    for rank, n in table.candidates("time") or [(9, n) for n in dates]:
        others = [date for date in dates if date != n and cells.flags(table.head[date], r"\d.{3}\d").any()]
        date = min(others, key=lambda d: zone_in(table.names[d]) != zone_in(table.names[n]), default=None)
        alone = _glance(table.head[n])
        if _is_elapsed(table, n, alone):
            continue
        # Beside a date, a number of five digits is a time of day and no spreadsheet's serial.
        whole = alone.zoned.any() and alone.dated.any()
        clock = Clock(n, None if whole else date)
        times = alone if clock.date is None else _glance(table.head[n], table.head[clock.date])
        if times.dated.any():
            found.append((not (times.zoned.any() or zone_in(table.names[n])), rank, clock))
    if found:
        return min(found, key=lambda option: option[:2])[2]
    for _, n in table.candidates("time"):
        if _is_elapsed(table, n, _glance(table.head[n]), by_name=False):
            return Clock(n, elapsed=True)
    if (n := table.find("time")) is None and (n := table.find("date")) is None:
        raise table.missing("time")
    if not cells.flags(table.head[n], r"\d").any():  # It may be filled further down.
        return Clock(n, next((date for date in dates if date != n), None))
    if np.isfinite(_glance(table.head[n]).seconds).any():
        raise table.missing("date")
    example = first_value(table.head[n])
    raise table.question("time", f"The column '{table.names[n]}' holds {example}, which is not a date with a time")


def _is_elapsed(table: Table, n: int, times: Times, by_name: bool = True) -> bool:
    name, values = table.names[n], cells.numbers(table.head[n])
    if times.zoned.any() or np.isnan(values).all():
        return False
    named = unit_of(name) in _PER_SECOND or "elapsed" in key_of(name)
    return named or (not by_name and np.nanmin(np.abs(values)) < 1000)


def table_instants(
    table: Table,
    clock: Clock,
    columns: dict[str, Column],
    owner: np.ndarray[Any, Any] | None,
    answers: Answers,
) -> tuple[Floats, str | None]:
    """Each row's time in UTC, and the zone that was taken from the answers, if one was needed."""
    name = table.names[clock.time]
    if clock.elapsed:
        start, assumed = _start_of(answers)
        return start + cells.numbers(columns["time"]) / _PER_SECOND.get(unit_of(name), 1), assumed
    times = read_times(columns["time"], answers.date_order, columns.get("date"))
    seconds = np.where(times.dated, times.seconds, np.nan)
    if "milliseconds" in columns and not np.nansum(seconds % 1):
        extra = cells.numbers(columns["milliseconds"])
        seconds += np.where((extra >= 0) & (extra < 1000), extra, 0) / 1000
    local = ~times.zoned & np.isfinite(seconds)
    if not local.any():
        return seconds, None

    stated = zone_in(name) or (None if clock.date is None else zone_in(table.names[clock.date]))
    names, which = cells.distinct(columns["zone"]) if "zone" in columns else ([""], np.zeros(len(local), int))
    people = np.zeros(len(local), int) if owner is None else pd.factorize(owner)[0]
    assumed, rows = None, np.flatnonzero(local)
    for group in pd.Series(rows).groupby(people[rows] * len(names) + which[rows]).indices.values():
        group = rows[group]
        zone = zone_named(stated) if stated else zone_if_known(names[which[group[0]]])
        if zone is None:
            if not answers.timezone:
                raise ask_zone(first_value(columns["time"].take(group[:200])))
            zone = zone_named(answers.timezone)
            assumed = str(zone)
        seconds[group] = instants_of(seconds[group], zone, table.account)
    return seconds, assumed


def zone_if_known(name: str) -> tzinfo | None:
    try:
        return zone_named(name) if name.strip() else None
    except Refusal:
        return None


def _start_of(answers: Answers) -> tuple[float, str | None]:
    if not answers.start_time:
        raise Question(
            "Its times count from the start of the recording, and it does not say when that was. Give the "
            "start with --start-time, or import the whole export (phyphox keeps it in meta/time.csv).",
            "start_time",
        )
    start = read_times(cells.column_of([answers.start_time]), answers.date_order)
    if not start.dated[0] or np.isnan(start.seconds[0]):
        raise Refusal(f"--start-time takes a time such as 2024-06-06T09:01:15+02:00, not '{answers.start_time}'.")
    if start.zoned[0]:
        return start.seconds[0], None
    if not answers.timezone:
        raise ask_zone(answers.start_time)
    zone = zone_named(answers.timezone)
    return instants_of(start.seconds, zone, Account())[0], str(zone)
