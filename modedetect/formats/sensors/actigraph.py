"""Read ActiLife's CSV of epochs: ten lines about the device, and then a row for each epoch.

Column headings and times are optional there. Without them, the header's mode gives the columns, and its start and
epoch period give the times.
"""

import io
import re
from itertools import takewhile

import numpy as np
import pandas as pd
import pyarrow as pa

from modedetect.errors import Refusal
from modedetect.formats.contents import ReadReport
from modedetect.formats.sensors.series_columns import Heading, parse_heading
from modedetect.formats.sources import limits
from modedetect.formats.sources.decoding import open_text
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.columns import key_of
from modedetect.formats.tables.table import Table, table_of
from modedetect.formats.tables.times import read_times

ACTIGRAPH = "ActiGraph"
_MOST_HEADER_LINES = 30
_END_OF_HEADER = re.compile(r"\W*-{5,}\W*")
_COLUMNS_BY_BIT = {4: "Axis2", 8: "Axis3", 1: "Steps", 2: "HR", 16: "Lux"}
"""In the order in which they follow Axis1. The mode is the sum of the bits."""
_INCLINE_BIT = 32
_POSTURES = [f"Inclinometer {posture}" for posture in ("Off", "Standing", "Sitting", "Lying")]
_COUNT_UNITS = {r"axis[123]|activity|vectormagnitude|vm": "counts", "steps": "steps", "inclinometer.+": "s"}


def read_actigraph(source: Source, report: ReadReport) -> Table:
    """Return the epochs as a table that has headings, times, and the serial number as its device."""
    with open_text(source) as text:
        lines = (text.readline(limits.LINE_CHARACTERS) for _ in range(_MOST_HEADER_LINES))
        header = "".join(takewhile(lambda line: not _END_OF_HEADER.fullmatch(line), lines))
        if not (epoch_s := _seconds(_field(header, r"(?:Epoch|Cycle) Period\D*([\d:]+)", "epoch period"))):
            raise Refusal("It holds raw accelerations. Export epochs from ActiLife, or add GGIR's time series of it.")
        epochs = text.read()
    delimiter = next((mark for mark in ";\t" if mark in epochs[:1000]), ",")
    rows = pd.read_csv(io.StringIO(epochs), sep=delimiter, header=None, dtype=str)
    limits.check_records(len(rows))
    body = [pa.chunked_array([pa.array(rows[n], pa.string())]) for n in rows if rows[n].notna().any()]
    first = [cells.plain_text(column[0].as_py() or "") for column in body]
    if headings := int(np.any([cells.matches(column[:5], r"^\W*\d") for column in body], axis=0).argmax()):
        if headings > 1:
            raise Refusal("It has more than one row of headings. Export it from ActiLife again.")
        columns = {name: column[1:] for name, column in zip(first, body, strict=True)}
    else:
        stamps = next((n + 1 for n, cell in enumerate(first[:2]) if ":" in cell), 0)
        names = [*["Date", "Time"][2 - stamps :], *_names_by_mode(header, len(body) - stamps)]
        columns = dict(zip(names, body, strict=True))
    count = len(next(iter(columns.values())))
    serial = _field(header, r"Serial Number:? *(\w*)", "serial number")
    columns = _with_times(columns, header, epoch_s) | {"Serial Number": pa.chunked_array([pa.repeat(serial, count)])}
    return table_of(ACTIGRAPH, columns, report)


def _field(header: str, pattern: str, what: str) -> str:
    if not (found := re.search(pattern, header, re.I)):
        raise Refusal(f"Its header lacks the {what}. Export it from ActiLife again.")
    return found[1]


def _seconds(clock: str) -> int:
    return sum(int(part) * 60**place for place, part in enumerate(reversed(clock.split(":"))))


def _names_by_mode(header: str, width: int) -> list[str]:
    mode = int(_field(header, r"Mode *= *(\d+)", "mode"))
    names = ["Axis1", *(name for bit, name in _COLUMNS_BY_BIT.items() if mode & bit)]
    if mode & _INCLINE_BIT:
        names += _POSTURES if width >= len(names) + len(_POSTURES) else ["Inclinometer"]
    if width not in (len(names), len(names) + 1):
        raise Refusal(f"Its {width} columns do not fit its mode, {mode}. Export it from ActiLife with column headers.")
    return [*names, "Vector Magnitude"][:width]


def _with_times(columns: dict[str, Column], header: str, epoch_s: int) -> dict[str, Column]:
    """Return the columns with one of times, in place of the file's own dates and times if it has any."""
    written = re.search(r"date format (\S+)", header, re.I)
    order = "".join(dict.fromkeys(re.findall("[dmy]", written[1].lower()))) if written else "mdy"
    by_key = {key_of(name): name for name in columns}
    if clock := next((by_key[key] for key in ("timestamp", "time", "epoch") if key in by_key), None):
        seconds = read_times(columns.pop(clock), order, columns.pop(by_key.get("date", ""), None)).seconds
    else:
        day, hour = (_field(header, rf"Start {part} +([^\s,;\"]+)", "start") for part in ("Date", "Time"))
        start = read_times(cells.column_of([f"{day} {hour}"]), order).seconds[0]
        seconds = start + epoch_s * np.arange(len(next(iter(columns.values()))))
    return {"Time": pa.chunked_array([pa.array((seconds * 1000).astype("datetime64[ms]"))]), **columns}


def actigraph_heading(text: str) -> Heading | None:
    """Return what one of ActiLife's columns holds, or None for the inclinometer's code, which is no amount."""
    key, heading = key_of(text), parse_heading(text)
    if unit := next((unit for pattern, unit in _COUNT_UNITS.items() if re.fullmatch(pattern, key)), None):
        return heading._replace(unit=unit, is_count=True)
    known = {"lux": heading._replace(unit="lux"), "hr": heading._replace(missing=(0,)), "inclinometer": None}
    return known.get(key, heading)
