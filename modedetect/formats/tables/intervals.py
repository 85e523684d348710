"""The start and end of each row of a diary or a table of deployments."""

import re
from collections.abc import Callable, Sequence
from datetime import tzinfo
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from modedetect.arrays import Bools, Floats
from modedetect.formats.contents import Answers, ReadReport
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.table import Table
from modedetect.formats.tables.table_times import first_value, zone_in
from modedetect.formats.tables.time_zones import ask_zone, earliest_and_latest_utc, zone_if_known, zone_named
from modedetect.formats.tables.times import Times, read_dates, read_times
from modedetect.intervals import DAY_S

ZoneOf = Callable[[str | None], str | None]


def name_lines(lines: Sequence[Any] | np.ndarray[Any, Any]) -> str:
    """Return line numbers in words, as in "Lines 3, 8 and 9"."""
    names = [str(line) for line in lines[:12]] + [f"{len(lines) - 12:,} more"] * (len(lines) > 12)
    return f"Line {names[0]}" if len(names) == 1 else f"Lines {', '.join(names[:-1])} and {names[-1]}"


def usable_rows(faults: dict[str, Bools], lines: np.ndarray[Any, Any], report: ReadReport) -> Bools:
    """Return a mask of the rows that have none of the faults. The others are counted and reported by line."""
    usable = np.ones(len(lines), dtype=bool)
    for reason, faulty in faults.items():
        if (faulty := faulty & usable).any():
            report.drop(reason, int(faulty.sum()))
            report.warn(f"{name_lines(lines[faulty])}: left out, with {reason}.")
            usable &= ~faulty
    return usable


def interval_roles(table: Table) -> dict[str, int | None]:
    roles = {"zone": table.find("zone")}
    for edge in ("start", "end"):
        time, date = table.only(edge), table.find(f"{edge}_date")
        roles |= {edge: date, f"{edge}_date": None} if time is None else {edge: time, f"{edge}_date": date}
    if roles["start"] is None:
        raise table.missing("start")
    if roles["end"] is None:
        roles["duration"] = table.find("duration")
        if roles["duration"] is None or not re.search(r"min|s(ec\w*)?\W*$", table.names[roles["duration"]], re.I):
            raise table.missing("end")
    if roles["start_date"] is None:
        roles["start_date"] = table.find("date")
    return roles


def _joined(first: Column, second: Column) -> Column:
    """Join two columns, so that starts and ends are read with one order of day and month."""
    if first.type != second.type:
        first, second = pc.cast(first, pa.string()), pc.cast(second, pa.string())
    return pa.chunked_array([*first.chunks, *second.chunks], first.type)


def _read_edges(columns: dict[str, Column], order: str | None, whole_days: bool, is_workbook: bool) -> Times:
    count = len(columns["start"])
    edges = _joined(columns["start"], columns.get("end", columns["start"]))
    days = None
    if "start_date" in columns:
        days = _joined(columns["start_date"], columns.get("end_date", columns["start_date"]))
    times = read_times(edges, order, days)
    start, end = times.seconds[:count], times.seconds[count:]
    # An end that has only a time of day is on the start's date, or just past the midnight after it.
    bare = ~times.dated[count:] & times.dated[:count] & (times.zoned[:count] == times.zoned[count:])
    end[bare] = start[bare] // DAY_S * DAY_S + end[bare] % DAY_S
    times.dated[count:] |= bare
    if "end_date" not in columns:
        bare |= ~cells.matches(edges[count:], r"\d+[-/. ]\w+[-/. ]\d+.+:") & ("start_date" in columns)
        end[bare & (end < start - DAY_S / 2)] += DAY_S
    times.seconds[~times.dated] = np.nan
    if whole_days:
        _fill_whole_days(times, edges, days, order, is_workbook)
    return times


def _fill_whole_days(times: Times, edges: Column, days: Column | None, order: str | None, is_workbook: bool) -> None:
    """Read the edges that are only a date: a start as the day's first moment, and an end as the midnight after it."""
    unread = np.isnan(times.seconds)
    blank = (cells.texts(edges) == "") & (days is not None)
    for column, rows in ((edges, unread & ~blank), (days, blank)):
        if column is not None and rows.any():
            times.seconds[rows], times.zoned[rows] = read_dates(column.filter(rows), order), False
    date_only = ~times.zoned & (times.seconds % DAY_S == 0)
    # A workbook holds a date as its midnight, and so does a table saved from one that has no other times.
    if not is_workbook and (times.zoned.any() or np.nansum(times.seconds % DAY_S)):
        date_only &= ~cells.matches(edges, r"(?i):|0[.h]?00$|[ap]\.?m\b")
    ends = slice(len(edges) // 2, None)
    times.seconds[ends][date_only[ends]] += DAY_S


def read_intervals(
    table: Table,
    roles: dict[str, int | None],
    columns: dict[str, Column],
    people: np.ndarray[Any, Any],
    answers: Answers,
    zone_of: ZoneOf | None,
    whole_days: bool = False,
) -> tuple[Floats, Floats]:
    """Return starts and ends in whole seconds of UTC, or NaN. With `whole_days`, a date means the whole day."""
    times = _read_edges(columns, answers.date_order, whole_days, table.format.startswith("Excel"))
    edges = np.floor(times.seconds + 1e-4).reshape(2, -1)
    local = ~times.zoned.reshape(2, -1) & np.isfinite(edges)
    stated = zone_in(table.names[roles["start"] or 0])
    named = cells.texts(columns["zone"]) if "zone" in columns else np.full(len(people), "")
    groups: dict[tuple[str | None, str], list[int]] = {}
    for row in np.flatnonzero(local.any(axis=0)).tolist():
        groups.setdefault((people[row], named[row]), []).append(row)
    for (person, own), rows in groups.items():
        zone = zone_if_known(stated or own)
        if zone is None:
            if not (name := answers.timezone or (zone_of and zone_of(person))):
                raise ask_zone(first_value(columns["start"].take(rows)))
            zone = zone_named(name)
        instants = _in_zone(edges[:, rows].T.ravel(), zone, table.report).reshape(-1, 2).T
        edges[:, rows] = np.where(local[:, rows], instants, edges[:, rows])
    if (n := roles.get("duration")) is not None:
        edges[1] = edges[0] + np.round(
            cells.numbers(columns["duration"]) * (60 if "min" in table.names[n].lower() else 1)
        )
    return edges[0], edges[1]


def _in_zone(readings: Floats, zone: tzinfo, report: ReadReport) -> Floats:
    """Convert local times (start, end, start, end...) to UTC.

    A time in the hour that comes twice is read so that it does not fall before the previous one.
    """
    early, late = earliest_and_latest_utc(readings, zone)
    for n in np.flatnonzero(late > early):
        report.warn("Some times fall in the hour that comes twice when clocks go back. Check them in Review.")
        if n and early[n] < early[n - 1] <= late[n]:
            early[n] = late[n]
    return early
