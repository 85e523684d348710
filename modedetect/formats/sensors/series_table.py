"""Read a table of times and numbers as series of readings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from pandas.api.types import union_categoricals

from modedetect.arrays import Bools, Floats, Ints
from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, NotData, Question, ReadReport
from modedetect.formats.sensors import ggir
from modedetect.formats.sensors.actigraph import ACTIGRAPH, actigraph_heading
from modedetect.formats.sensors.series_columns import (
    Heading,
    has_positions,
    is_numeric,
    may_have_positions,
    parse_heading,
    series_columns,
    series_name,
)
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.growing_array import GrowingArray
from modedetect.formats.tables.table import NONE, Table, join_blocks
from modedetect.formats.tables.table_times import (
    TimeColumns,
    elapsed_instants,
    find_time_columns,
    require_time_columns,
    table_instants,
    zone_in,
)
from modedetect.formats.tables.time_zones import LOCAL, local_to_utc, zone_named
from modedetect.formats.tables.times import EARLIEST, LATEST, TimeReader, read_times
from modedetect.formats.tracks.app_tables import app_of
from modedetect.formats.tracks.trace_table import participant_column
from modedetect.formats.tracks.wrong_dates import correct_rollover

LocalZone = Callable[[str | None], str]
"""Gives the time zone of a participant in a file's column, or for None that of the file's own participant."""
_OWNERS = ("participant", "device")
_MOST_CLASHING = 0.25
_DECIMAL_COMMA = r"^\W*(0,\d+|[\d.]+,(\d\d?|\d{4,}))\W*$"


class Readings(NamedTuple):
    """One series of one participant and device, with distinct times in order. NaN marks a reading as invalid."""

    heading: Heading
    participant: str | None
    device: str | None
    t: Floats
    values: Floats
    assumed_zone: str | None


@dataclass
class SeriesFile:
    """The readings of one file."""

    format: str
    parts: list[Readings]
    has_fixes: bool = False
    dropped: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def owners(self) -> pd.DataFrame:
        return pd.DataFrame([(part.participant, part.device) for part in self.parts], columns=list(_OWNERS))


def holds_readings(table: Table, answers: Answers) -> bool:
    """Return whether a table has times and numbers, and nothing like a position. A study app's do not count."""
    table = replace(table, chosen=answers.columns, report=ReadReport())
    if has_positions(table) or app_of(table):
        return False
    is_timed = table.find("time") is not None or ggir.TIME in table.keys
    return is_timed and not may_have_positions(table) and any(is_numeric(table.head[n]) for n in series_columns(table))


def read_series_table(
    table: Table, answers: Answers, local_zone: LocalZone | None = None, ask: bool = False, is_needed: bool = True
) -> SeriesFile:
    """Return the readings in the columns that `answers.series` names. Without those, `ask` or take all.

    Unless it `is_needed`, a table that has no readings, such as GGIR's legend of classes, is to be skipped.
    """
    if ggir.TIME in table.keys:
        table, answers = replace(table, format=ggir.GGIR), answers.over(Answers(columns={"time": ggir.TIME}))
    with table.asking(answers):
        if not (is_needed or answers.series or (series_columns(table) and find_time_columns(table))):
            raise NotData("It holds no readings.")
        clock = require_time_columns(table)
        headings = _choose_series(table, clock, answers.series, ask)
        roles: dict[str | int, int | None] = {"time": clock.time, "date": clock.date, **{n: n for n in headings}}
        roles |= {role: table.find(role) for role in ("device", "milliseconds", "zone")}
        roles["participant"] = _participant_column(table)
        if table.format == ggir.GGIR and ggir.INVALID in table.keys:
            roles[ggir.INVALID] = table.keys.index(ggir.INVALID)
        columns = _load(table, roles, clock, answers)
    parts = []
    for named, rows in _rows_by_owner(columns.owners):
        t, zone = columns.t[rows], columns.zone
        if columns.local is not None and (local := columns.local[rows]).any():
            zone = (
                local_zone(named.get("participant")) if answers.timezone == LOCAL and local_zone else answers.timezone
            )
            t[local], zone = _to_utc(t[local], str(zone), table)
        rows, t = _usable_rows(rows, t, named, table.report)
        for n, heading in headings.items():
            kept, own_t = _distinct_times(rows, t, columns.values[n], table.report)
            values = columns.values[n][kept]
            if columns.invalid is not None:
                values[columns.invalid[kept] == 1] = np.nan
            if len(kept):
                parts.append(Readings(heading, named.get("participant"), named.get("device"), own_t, values, zone))
    if not parts:
        raise table.report.nothing_usable("reading", "it has no rows with a time and a number")
    return SeriesFile(table.format, parts, has_positions(table), table.report.dropped, table.report.warnings)


def _participant_column(table: Table) -> int | None:
    """Return the participant's column. One named just "id" is it, unless it numbers the rows."""
    if (found := participant_column(table)) is not None or "participant" in table.chosen:
        return found
    n = table.find("id")
    return (
        n
        if n is not None and not has_positions(table) and 2 * len(table.head[n].unique()) <= len(table.head[n])
        else None
    )


def _choose_series(table: Table, clock: TimeColumns, answer: str | None, ask: bool) -> dict[int, Heading]:
    """Return the heading of each column to read, by its number. No two have the same name."""
    describe: Callable[[str], Heading | None] = parse_heading
    if table.format == ggir.GGIR or "axis1" in table.keys:
        describe = ggir.ggir_heading if table.format == ggir.GGIR else actigraph_heading
    numbers = [n for n in series_columns(table) if n not in (clock.time, clock.date) and describe(table.names[n])]
    if answer == NONE:
        raise NotData("Its readings were left out.")
    if answer:
        numbers = [_column_named(table, name) for name in answer.split("\n")]
    elif not numbers:
        raise Refusal(f"It has no column of readings. Its columns are {', '.join(table.names[:20])}.")
    elif ask:
        names = tuple(table.names[n] for n in numbers)
        raise Question("Some of its columns may be a sensor's readings.", "series", names)
    headings: dict[int, Heading] = {}
    for n in numbers:
        heading = describe(table.names[n]) or parse_heading(table.names[n])
        taken = heading.name.replace("_", "") in {other.name.replace("_", "") for other in headings.values()}
        headings[n] = (
            heading._replace(name=series_name(f"{heading.name} {heading.unit or n + 1}")) if taken else heading
        )
    return headings


def _column_named(table: Table, name: str) -> int:
    for names, wanted in ((table.names, name), ([*map(series_name, table.names)], series_name(name))):
        if wanted in names:
            return names.index(wanted)
    raise Refusal(f"It has no column named '{name}'. Its columns are {', '.join(table.names[:20])}.")


class _Columns(NamedTuple):
    t: Floats
    zone: str | None
    values: dict[int, Floats]
    owners: pd.DataFrame
    invalid: Floats | None
    local: Bools | None
    """The times that are still to be converted from the zone in the answers, which may differ by participant."""


def _load(table: Table, roles: dict[str | int, int | None], clock: TimeColumns, answers: Answers) -> _Columns:
    """Read the columns a block at a time, since their text takes far more memory than their numbers."""
    numeric = [role for role in roles if isinstance(role, int) or role == ggir.INVALID] + ["time"] * clock.elapsed
    buffers, reader, rest = {role: GrowingArray() for role in numeric}, TimeReader(), []
    named: dict[str, list[pd.Categorical]] = {role: [] for role in _OWNERS if roles[role] is not None}
    has_decimal_commas = any(cells.matches(head, _DECIMAL_COMMA).any() for head in table.head)
    for block in table.blocks(roles):
        for role, buffer in buffers.items():
            buffer.add(_parse_values(block.pop(role), has_decimal_commas, table.report))
        for owner, names in named.items():
            names.append(cells.categories(block.pop(owner)))
        if "time" in block and "date" not in block:
            reader.add(block.pop("time"))
        rest.append({str(role): column for role, column in block.items()})
    texts, numbers = join_blocks(rest), {role: buffer.taken() for role, buffer in buffers.items()}
    owners = {role: names for role, blocks in named.items() if any((names := union_categoricals(blocks)).categories)}
    local = None
    if clock.elapsed:
        t, zone = elapsed_instants(table, clock, numbers["time"], answers)
    else:
        order = answers.date_order
        times = read_times(texts["time"], order, texts["date"]) if "date" in texts else reader.times(order)
        if answers.rollover == "yes":
            correct_rollover(times.seconds, answers.rollover, table.report)
        states_zone = "zone" in texts or any(zone_in(table.names[n]) for n in (clock.time, clock.date) if n is not None)
        if answers.timezone and not states_zone:
            local, times.zoned = ~times.zoned, np.ones(len(times.zoned), bool)
        t, zone = table_instants(table, clock, times, texts, next(iter(owners.values()), None), answers)
    values = {role: column for role, column in numbers.items() if isinstance(role, int)}
    return _Columns(t, zone, values, pd.DataFrame(owners, pd.RangeIndex(len(t))), numbers.get(ggir.INVALID), local)


def _parse_values(column: Column, has_decimal_commas: bool, report: ReadReport) -> Floats:
    """Return a column's numbers. The other mark than the table's decimal one sets off thousands, if it always could."""
    mark = "." if has_decimal_commas else ","
    marked = cells.matches(column, f"[{mark}]")
    grouped = rf"^\W*[1-9]\d{{0,2}}([{mark}]\d{{3}})+([.,]\d+)?\W*$"
    if marked.any() and cells.matches(column.filter(marked), grouped).all():
        if has_decimal_commas or cells.matches(column, r"\.|^[^,]*\d[^,]*$").any():
            column = pc.replace_substring(column, mark, "")
        else:
            report.warn("Numbers such as 1,250 were read as decimals. If those are thousands, leave out the commas.")
    values = cells.numbers(column)
    if (unread := np.isnan(values)).any():
        report.drop("a value that is no number", int((cells.mode_names(column.filter(unread)) != "").sum()))
    return values


def _rows_by_owner(owners: pd.DataFrame) -> Iterator[tuple[dict[str, str], Ints]]:
    """Yield the `participant` and `device`, as far as the file names them, with their rows in the file's order."""
    group = np.zeros(len(owners), np.int32)
    for role in owners:
        group = group * len(owners[role].cat.categories) + owners[role].cat.codes.to_numpy()
    order = np.argsort(group, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(group[order])) + 1) if len(order) else ():
        yield {role: owners[role].iloc[rows[0]] for role in owners}, rows


def _to_utc(clock_times: Floats, zone: str, table: Table) -> tuple[Floats, str]:
    """Convert local times. An ActiGraph's clock keeps the offset that it started with, so that is its zone."""
    if table.format == ACTIGRAPH and np.isfinite(clock_times).any():
        start = pd.Timestamp(np.nanmin(clock_times), unit="s")
        zone = start.tz_localize(zone_named(zone), ambiguous=True, nonexistent="shift_forward").strftime("%z")
    return local_to_utc(clock_times, zone_named(zone), table.report), str(zone_named(zone))


def _usable_rows(rows: Ints, t: Floats, named: dict[str, str], report: ReadReport) -> tuple[Ints, Floats]:
    """Return the rows that have an owner and a time, and their times."""
    if named.get("participant") == "":
        report.drop("no participant", len(rows))
        return rows[:0], t[:0]
    usable = (t >= EARLIEST) & (t <= LATEST)
    report.drop("no readable time", int((~usable).sum()))
    return rows[usable], np.round(t[usable], 3)


def _distinct_times(rows: Ints, t: Floats, values: Floats, report: ReadReport) -> tuple[Ints, Floats]:
    """Return the rows that have a value, in time order, and their times. Of a repeated time the first stays."""
    if not (filled := np.isfinite(values[rows])).all():
        rows, t = rows[filled], t[filled]
    if (np.diff(t) > 0).all():
        return rows, t
    t, first, which = np.unique(t, return_index=True, return_inverse=True)
    if (values[rows] != values[rows[first]][which]).sum() > max(len(rows) * _MOST_CLASHING, 1):
        raise Refusal(
            "Many of its readings share a time but not a value. Either the times have lost their seconds, or it holds "
            "several people or devices without a column that names them, or several series in one column."
        )
    report.drop("a repeated time", len(rows) - len(t))
    return rows[first], t
