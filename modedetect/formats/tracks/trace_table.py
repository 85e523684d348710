"""Read a table of fixes, as loggers, apps and analysts write them."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from modedetect.arrays import Floats
from modedetect.formats.contents import Answers, Question, ReadReport, TraceFile
from modedetect.formats.sensors.series_columns import is_blank, is_numeric, series_columns
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.columns import unit_of
from modedetect.formats.tables.delimited import read_delimited
from modedetect.formats.tables.growing_array import GrowingArray
from modedetect.formats.tables.positions import parse_positions, position_roles, positions_in_degrees
from modedetect.formats.tables.table import NONE, SHEET, Table, join_blocks
from modedetect.formats.tables.table_times import TimeColumns, elapsed_instants, require_time_columns, table_instants
from modedetect.formats.tables.times import TimeReader, read_times
from modedetect.formats.tracks import speeds
from modedetect.formats.tracks.accuracy import estimate_accuracy
from modedetect.formats.tracks.app_tables import as_app_table
from modedetect.formats.tracks.fixes import Records, build_trace
from modedetect.formats.tracks.wrong_dates import correct_rollover

_COLUMBUS = {"tag", "date", "latitudens", "longitudeew"}
_HAICOM = {"rcr", "date", "altitude", "course"}
_YEAR_FIRST = r"^(\d{5,6}|\d\d/\d\d/\d\d)$"
"""How those two write a date, unless a spreadsheet has changed it."""
# The columns that mark a logger, and the unit of speed that its header leaves out.
_LOGGERS = (
    (_COLUMBUS, "km/h"),
    ({"rcr", "date", "time"}, "km/h"),  # Qstarz and other MTK loggers
    ({"utcdate", "localdate", "ns"}, "km/h"),  # Qstarz's QTravel
    ({"course", "type", "distance", "essential"}, "m/h"),  # i-gotU
    ({"secondselapsed", "horizontalaccuracy"}, "m/s"),  # Sensor Logger
    ({"provider", "hdop", "geoidheight"}, "m/s"),  # GPSLogger
    ({"tst", "vel"}, "km/h"),  # OwnTracks
    ({"deviceid", "doublespeed"}, "m/s"),  # AWARE
    ({"deviceid", "data", "provider"}, "m/s"),  # AWARE, with its fields packed as JSON
)
_POSITION_ROLES = ("lat", "lon", "position", "north_south", "east_west")
_ACCURACY_ROLES = ("accuracy", "hdop", "provider")
_METRES = {"ft": 0.3048, "feet": 0.3048, "mm": 0.001, "cm": 0.01, "km": 1000}
_NO_FIX = r"no[ _-]?fix|invalid|void|v|estimated( mode)?|dead[ _-]?reckoning|simulat\w+"
# Values that mean no fix only in a column of this name. The qualities are those of NMEA's GGA.
_NO_FIX_BY_COLUMN = {
    "valid": r"0(\.0)?|false|no?|none",
    "fix": "none",
    "fixtype": "none",
    "fixquality": r"[0678](\.0)?",
}
_RECEIVER_MODES = re.compile(r"[0-3](\.0)?|[23]-?d|[adenm]|d?gps|sps|no fix|auto(nomous)?|", re.I)


def participant_column(table: Table) -> int | None:
    """Return the participant's column, or None. Ask if a workbook's sheets may be participants."""
    if (found := table.only("participant")) is not None or table.chosen.get("participant", "").lower() == NONE:
        return found
    if SHEET in table.names and table.find("device") is None:
        raise Question(
            "It has several sheets with the same columns. Each may be a participant.",
            "columns.participant",
            (SHEET, NONE),
            hint=f"If so, add --column participant='{SHEET}'; if all are one person's, --column participant={NONE}.",
        )
    return None


def read_trace_table(table: Table, source: Source, answers: Answers) -> TraceFile:
    plain_format = table.format
    table, chosen = as_app_table(table, source, answers.columns)
    is_app = table.format != plain_format or table.format == "GnssLogger"
    with table.asking(replace(answers, columns=chosen)):
        keys = set(table.keys)
        unit = next((unit for marks, unit in _LOGGERS if marks <= keys), None)
        if (keys >= _COLUMBUS or keys >= _HAICOM) and cells.matches(
            table.head[table.keys.index("date")], _YEAR_FIRST
        ).any():
            answers = replace(answers, date_order="ymd")
        roles = position_roles(table)
        clock = require_time_columns(table)
        roles |= {"time": clock.time, "date": clock.date, "participant": participant_column(table)}
        optional = ("speed", *_ACCURACY_ROLES, "valid", "device", "mode", "source", "milliseconds", "zone")
        roles |= {role: table.find(role) for role in optional}
        if roles["provider"] is None:
            roles["provider"] = roles["source"]
        if roles["participant"] is None and "participant" not in table.chosen:
            roles["id"] = table.find("id")
        # A study app's further columns are about the phone. Of the others, those that start empty may fill later.
        others = [n for n in series_columns(table) if n not in roles.values() and not is_app]
        roles |= {str(n): n for n in others if is_blank(table.head[n])}
        records, columns, zone = _records(table, roles, clock, source, answers)
        numeric = [table.names[n] for n in others if is_numeric(columns.get(str(n), table.head[n]))]
        if (n := roles["speed"]) is not None:
            records.speed_unit = _speed_unit(table.names[n], table.head[n]) or unit
        if (n := roles["valid"]) is not None:
            words = f"{_NO_FIX}|{_NO_FIX_BY_COLUMN.get(table.keys[n].removeprefix('gps'), _NO_FIX)}"
            records.no_fix = cells.matches(columns["valid"], rf"(?i)^\W*({words})\W*$")
        records.modes = _modes(columns, chosen="mode" in table.chosen)
        _ask_about_id_column(records, columns, table)
        trace = build_trace(table.format, records, answers, table.report)
    return replace(trace, assumed_zone=zone, layout=table.layout, other_columns=numeric)


def _records(
    table: Table, roles: dict[str, int | None], clock: TimeColumns, source: Source, answers: Answers
) -> tuple[Records, dict[str, Column], str | None]:
    """Return the records, the columns that are still text, and the time zone that was assumed.

    Each block is converted to numbers as it is read, because its text takes twice the memory.
    """
    lat, lon, reader, rest = GrowingArray(), GrowingArray(), TimeReader(), []
    numeric_roles = ("speed", "time") if clock.elapsed else ("speed",)
    buffers = {role: GrowingArray() for role in numeric_roles if roles[role] is not None}
    accuracy = GrowingArray() if any(roles[role] is not None for role in _ACCURACY_ROLES) else None
    metres = 1 if (n := roles["accuracy"]) is None else _METRES.get(unit_of(table.names[n]).lower(), 1)
    named: dict[str, list[pd.Categorical]] = {role: [] for role in ("participant", "device") if roles[role] is not None}
    for block in table.blocks(roles):
        for role, names in named.items():
            names.append(cells.categories(block.pop(role)))
        for buffer, values in zip((lat, lon), parse_positions(block), strict=True):
            buffer.add(values)
        for role, buffer in buffers.items():
            buffer.add(cells.numbers(block.pop(role)))
        if accuracy is not None:
            accuracy.add(_pop_accuracy(block, metres))
        if "time" in block and "date" not in block:
            reader.add(block.pop("time"))
        rest.append({role: column for role, column in block.items() if role not in _POSITION_ROLES})
    columns, numbers = join_blocks(rest), {role: buffer.taken() for role, buffer in buffers.items()}

    owners = _owners(named)
    if not clock.elapsed:
        order = answers.date_order
        times = read_times(columns["time"], order, columns["date"]) if "date" in columns else reader.times(order)
        if answers.rollover == "yes":  # Before the time zone, whose offset depends on the true date.
            correct_rollover(times.seconds, answers.rollover, table.report)
        t, zone = table_instants(table, clock, times, columns, next(iter(owners.values()), None), answers)
    elif events := source.part("time.csv"):
        t, zone = _phyphox_times(numbers["time"], events), None
    else:
        t, zone = elapsed_instants(table, clock, numbers["time"], answers)
    place = positions_in_degrees(table, roles, lat.taken(), lon.taken())
    records = Records(
        t, *place, numbers.get("speed"), None if accuracy is None else accuracy.taken(), owners={**owners}
    )
    return records, columns, zone


def _pop_accuracy(block: dict[str, Column], metres: float) -> Floats:
    """Remove a block's columns on accuracy, and return the accuracy that they give. `metres` is the file's unit."""
    count = len(next(iter(block.values())))
    logged = cells.numbers(block.pop("accuracy")) * metres if "accuracy" in block else np.full(count, np.nan)
    hdop = cells.numbers(block.pop("hdop")) if "hdop" in block else None
    return estimate_accuracy(logged, hdop, block.pop("provider", None))


def _owners(named: dict[str, list[pd.Categorical]]) -> dict[str, pd.Categorical]:
    owners = {role: union_categoricals(blocks, sort_categories=True) for role, blocks in named.items()}
    return {role: names for role, names in owners.items() if any(names.categories)}


def _ask_about_id_column(records: Records, columns: dict[str, Column], table: Table) -> None:
    """Ask whether a column named just "id" holds participants, if its values repeat. It may number trips."""
    if "id" not in columns or records.owners:
        return
    names, which = cells.distinct(columns["id"])
    if 1 < len(names) <= len(which) / 3:
        name = table.names[table.find("id") or 0]
        raise Question(
            f"The column '{name}' has {len(names):,} different values, which may be participants.",
            "columns.participant",
            (name, NONE),
            hint=f"If they are, add --column participant={name}; if not, --column participant={NONE}.",
        )


def _speed_unit(name: str, head: Column) -> str | None:
    """Return the unit of speed in the values, as in "2.1 km/h", or else in the column's name."""
    written = cells.texts(head.filter(cells.matches(head, "[a-zA-Z]$"))[:5])
    units = (speeds.unit_in(re.sub(r"^[-+\d.,\s]+", "", text)) for text in written)
    return next(filter(None, units), None) or speeds.unit_in(unit_of(name))


def _modes(columns: dict[str, Column], chosen: bool) -> np.ndarray[Any, Any] | None:
    """Return each row's mode as the file words it, or None if the table has no column of travel modes."""
    if "mode" not in columns:
        return None
    modes = cells.mode_names(columns["mode"])
    if not chosen and all(map(_RECEIVER_MODES.fullmatch, set(modes))):  # A receiver's "mode" is its kind of fix.
        return None
    if "source" in columns:  # An exported detection must not be imported as a label.
        modes[cells.matches(columns["source"], r"(?i)^\s*(detected|bulk)\s*$")] = ""
    return modes


def _phyphox_times(elapsed: Floats, events: Source) -> Floats:
    """Convert phyphox's elapsed times to UTC. Its clock stops in a pause, so each START event resets the offset."""
    event, at, system = read_delimited(events, ReadReport()).columns({n: n for n in range(3)}).values()
    starts = cells.matches(event, "START")
    since, began = cells.numbers(at)[starts], cells.numbers(system)[starts]
    run = np.maximum(np.searchsorted(since, elapsed, side="right") - 1, 0)
    instants: Floats = began[run] + elapsed - since[run]
    return instants
