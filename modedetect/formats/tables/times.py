"""Parse columns of times in any spelling to seconds since 1970."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from modedetect.arrays import Bools, Floats, Ints
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.dates import EXCEL_DAYS_TO_1970, day_numbers
from modedetect.formats.tables.growing_array import GrowingArray
from modedetect.formats.tables.time_zones import offset_seconds
from modedetect.intervals import DAY_S

EARLIEST, LATEST = 315_964_800, 4_102_444_800
"""From the first day of GPS, in 1980, to 2100."""

_SERIALS = (32_874, 73_051)
"""A spreadsheet's numbers for 1990 and 2100."""
_CLOCK = (
    r"(?P<hour>\d\d?)(?:[:h](?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,:](?P<fraction>\d+))?)?)?"
    r"\s*(?P<half>[ap]\.?\s?m\.?)?\s*(?P<zone>[a-z]{0,5}\s*(?:[+-]\d\d?:?\d*)?)(?:\s*[\[(].*[\])])?"
)
_STAMP = rf"(?i)^(?:(?P<date>.*[^\s,])(?:[\s,_]+|T))??{_CLOCK}$"
_DOTTED_CLOCK = r"^(\d+[-/.]\d+[-/.]\d+[,T_ ]+|)(\d\d?)\.(\d\d)(?:$|(\s*[AaPp][Mm]))"
_RESPELLINGS = (
    (r"^(\d{8})[T_ -]?(\d\d)(\d\d)(\d\d)", r"\1 \2:\3:\4"),
    (r"^(\d{8})[T_ -]?(\d\d)(\d\d)(Z|$)", r"\1 \2:\3\4"),
    (_DOTTED_CLOCK, r"\1\2:\3\4"),
    (r"^(\d+[-/.]\d+[-/.]\d+[,T_ ]+)(\d\d?)[.-](\d\d)[.-](\d\d)", r"\1\2:\3:\4"),
    (r"^(\w+ \w+ +\d+) (\d+:\S+(?: \S+)?) (\d{4})$", r"\1 \3 \2"),
    (r"^(\d+:[\d:.]+(?:\s*[AaPp][Mm])?),? +(\d+[-/.]\d+[-/.]\d+)$", r"\2 \1"),
)
# Only abbreviations that have one meaning. The others (CST, IST, BST) leave the zone to be asked for.
_ZONE_HOURS = {
    "z": 0, "utc": 0, "gmt": 0, "ut": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3,
    "ict": 7, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13, "edt": -4, "mdt": -6, "pdt": -7,
}  # fmt: skip


@dataclass
class Times:
    """Seconds since 1970: in UTC where `zoned`, and otherwise in local time. NaN where unreadable."""

    seconds: Floats
    zoned: Bools
    dated: Bools
    """False for a time of day that came without a date, whose seconds count from midnight."""

    @classmethod
    def alike(cls, seconds: Floats, zoned: bool) -> "Times":
        """Return times that all have a date, and are either all in UTC or all local."""
        return cls(seconds, np.full(len(seconds), zoned), np.isfinite(seconds))


class TimeReader:
    """Parses a column block by block, without keeping its text. The date order is settled after the last block."""

    def __init__(self) -> None:
        self._seconds, self._zoned, self._dated, self._serial = (
            GrowingArray(),
            GrowingArray(bool),
            GrowingArray(bool),
            GrowingArray(bool),
        )
        self._count = 0
        self._respellings: set[str] = set()
        self._dates: dict[str, int] = {}
        self._undated: list[tuple[slice, Bools, Ints]] = []
        """A block, those of its rows that still lack their day, and the number of each one's date."""

    def add(self, column: Column) -> None:
        block = slice(self._count, self._count + len(column))
        if times := _parse_iso(column):
            serial = np.zeros(len(column), bool)
        else:
            times = _parse_epochs(cells.numbers(column))
            serial, rest = times.dated & ~times.zoned, ~times.dated
            if rest.any():
                spelled, dates, which = _parse_written(cells.tidy_cells(column.filter(rest)), self._respellings)
                times.seconds[rest], times.zoned[rest] = spelled.seconds, spelled.zoned
                times.dated[rest] = spelled.dated
                numbers = np.array([self._dates.setdefault(date, len(self._dates)) for date in dates])
                numbers = numbers.astype(np.min_scalar_type(len(self._dates)))
                self._undated.append((block, rest & times.dated, numbers[which[spelled.dated]]))
        self._seconds.add(times.seconds)
        self._zoned.add(times.zoned)
        self._dated.add(times.dated)
        self._serial.add(serial)
        self._count = block.stop

    def times(self, order: str | None) -> Times:
        seconds, serial = self._seconds.taken(), self._serial.taken()
        # A spreadsheet keeps too few digits for whole seconds to come back exactly.
        if serial.any() and np.abs((seconds[serial] + 0.5) % 1 - 0.5).max() < 0.06:
            np.rint(seconds, out=seconds, where=serial)
        if self._undated:
            midnights = day_numbers(list(self._dates), order) * DAY_S
            while self._undated:
                block, rows, dates = self._undated.pop()
                seconds[block][rows] += midnights[dates]
        return Times(seconds, self._zoned.taken(), self._dated.taken())


def read_times(column: Column, order: str | None = None, dates: Column | None = None) -> Times:
    """Parse timestamps, epoch times in any unit and spreadsheet serials; or times of day with their `dates`."""
    if dates is not None:
        # A day has only so many seconds, however long the file.
        spellings, which = cells.distinct(column)
        once = _parse_times_of_day(cells.column_of(spellings), order)
        return _add_dates(Times(once.seconds[which], once.zoned[which], once.dated[which]), dates, order)
    reader = TimeReader()
    reader.add(column)
    return reader.times(order)


def _parse_iso(column: Column) -> Times | None:
    """Parse a column of typed timestamps or pure ISO 8601 quickly. Return None for any other column."""
    if pa.types.is_timestamp(column.type):
        kinds = [pa.timestamp(column.type.unit, column.type.tz)]
    elif pa.types.is_string(column.type) and cells.matches(column[:20], r"^\d{4}[-/].{6}\d\d:").any():
        column = pc.replace_substring(column, "/", "-") if cells.matches(column[:20], "/").any() else column
        kinds = [pa.timestamp("ns", "UTC"), pa.timestamp("ns")]
    else:
        return None
    for kind in kinds:
        try:
            pc.cast(column[:20], kind)
            stamps = pc.cast(column, kind).to_numpy().astype("datetime64[ms]")
        except pa.ArrowInvalid:
            continue
        seconds = np.where(np.isnat(stamps), np.nan, stamps.astype(np.int64) / 1000)
        return Times.alike(seconds, kind.tz is not None)
    return None


def _parse_epochs(counts: Floats) -> Times:
    """Parse epoch times and spreadsheet serials. The units' ranges do not overlap, so size tells the unit."""
    seconds = np.full(len(counts), np.nan)
    for per_second in (1, 1e3, 1e6, 1e9):
        fits = (counts >= EARLIEST * per_second) & (counts < LATEST * per_second)
        seconds[fits] = counts[fits] / per_second
    zoned = np.isfinite(seconds)
    serial = (counts > _SERIALS[0]) & (counts < _SERIALS[1])
    seconds[serial] = np.round((counts[serial] - EXCEL_DAYS_TO_1970) * DAY_S, 3)
    return Times(seconds, zoned, np.isfinite(seconds))


def _are_serials(counts: Floats) -> bool:
    """Return whether numbers are a spreadsheet's days since 1900: in range, with fractions and small steps."""
    in_range = counts.min() > _SERIALS[0] and counts.max() < _SERIALS[1] and (counts % 1).any()
    return bool(in_range and (len(counts) == 1 or np.median(np.abs(np.diff(counts))) < 0.04))


def _has_seconds(text: Column) -> bool:
    """Return whether most times are hh:mm:ss. A short number such as 5.06 among them is damage, not a time."""
    return bool(cells.matches(text, r"\d:\d\d:\d\d").sum() >= max(1, cells.matches(text, r"\d").sum() / 2))


def _parse_times_of_day(column: Column, order: str | None) -> Times:
    """Parse times of day: 63821 and 063821 are 06:38:21, 0830 and 8.30 are 08:30, and 0.354 is a share of the day."""
    text = cells.tidy_cells(column)
    counts = cells.numbers(text)
    counts[cells.matches(text, "(?i)[a-z]$")] = np.nan
    if _has_seconds(text):
        counts[cells.matches(text, r"^\d{1,4}([.,]\d\d?)?$")] = np.nan
    known = counts[np.isfinite(counts)]
    if not len(known) or known.max() > 240_000 or _are_serials(known):
        return read_times(text, order)
    padded = cells.matches(text, r"^\d{5}").any()
    if known.max() <= 1 and not padded and cells.matches(text, r"[.,]\d{3}").any():
        seconds = np.round(counts * DAY_S)
    elif known.max() <= 24 and not cells.matches(text, r"^\d{3}").any():
        seconds = counts // 1 * 3600 + np.round(counts % 1 * 100) * 60
        seconds[(counts % 1 > 0.595) | cells.matches(text, r"[.,]\d{3}")] = np.nan
    elif known.max() <= DAY_S and np.mean(known % 100 >= 60) > 0.2:
        seconds = counts
    else:
        seconds = seconds_of_day(counts * 100 if known.max() <= 2400 and not padded else counts)
    times = read_times(pc.if_else(np.isnan(counts), text, ""), order)
    times.seconds = np.where(np.isnan(counts), times.seconds, seconds)
    return times


def seconds_of_day(hhmmss: Floats) -> Floats:
    """Convert numbers of the form hhmmss to seconds since midnight, with NaN for an impossible time."""
    hours, minutes, seconds = hhmmss // 10_000, hhmmss // 100 % 100, hhmmss % 100
    valid = (hhmmss >= 0) & (hhmmss <= 240_000) & (minutes < 60) & (seconds < 61)
    return np.where(valid, np.round(hours * 3600 + minutes * 60 + seconds, 4), np.nan)


def _zone_seconds(text: str) -> float:
    name = text.strip().lower()
    offset = _ZONE_HOURS[name] * 3600 if name in _ZONE_HOURS else offset_seconds(name)
    return np.nan if offset is None else offset


def _parse_written(text: Column, respellings: set[str]) -> tuple[Times, list[str], Ints]:
    """Parse written times. Return the times of day, the distinct dates, and the index of each row's date.

    The patterns of _RESPELLINGS that applied are added to `respellings`, so that later blocks use them too.
    """
    for pattern, plain in _RESPELLINGS:
        if pattern == _DOTTED_CLOCK and _has_seconds(text[:1000]):
            continue
        if pattern in respellings or cells.matches(text[:1000], pattern).any():
            respellings.add(pattern)
            text = pc.replace_substring_regex(text, pattern, plain)
    found = pc.extract_regex(text, _STAMP)
    hour, minute, second = (cells.field_numbers(found, name) for name in ("hour", "minute", "second"))
    thousandths = pc.utf8_rpad(pc.utf8_slice_codeunits(pc.struct_field(found, "fraction"), 0, 3), 3, "0")
    morning, afternoon = (cells.matches(pc.struct_field(found, "half"), f"(?i)^{half}") for half in "ap")
    valid = (np.isfinite(minute) | morning | afternoon) & (hour <= 24) & ~(minute > 59) & ~(second > 60)
    hour = np.where((morning | afternoon) & (hour <= 12), hour % 12 + 12 * afternoon, hour)
    seconds = hour * 3600 + np.nan_to_num(minute) * 60 + np.nan_to_num(second) + cells.numbers(thousandths) / 1000
    seconds[~valid] = np.nan

    zones, which = cells.distinct(pc.struct_field(found, "zone"))
    offsets = np.array([_zone_seconds(zone) for zone in zones], dtype=float)[which]
    dates, which = cells.distinct(pc.if_else(valid, pc.struct_field(found, "date"), ""))
    dated = np.array([bool(date) for date in dates], dtype=bool)[which]
    return Times(seconds - np.nan_to_num(offsets), np.isfinite(offsets), dated), dates, which


def read_dates(column: Column, order: str | None) -> Floats:
    """Return the midnight that starts each date, as seconds since 1970 in local time."""
    text = pc.replace_substring_regex(cells.tidy_cells(column), r"[T ,]+\d\d?:\d\d.*$", "")
    spellings, which = cells.distinct(text)
    # Spreadsheets strip the zero from the front of 090204.
    if any(re.fullmatch(r"\d{6}|[0-289]\d{4}", spelling) for spelling in spellings):
        spellings = [spelling.zfill(6) if spelling.isdigit() else spelling for spelling in spellings]
    return day_numbers(spellings, order)[which] * DAY_S


def _add_dates(clocks: Times, dates: Column, order: str | None) -> Times:
    """Add each row's date to its time of day. A time that has its own date keeps it."""
    # A spreadsheet may hang a time of day on its own day zero, in 1899.
    alone = ~clocks.dated | (clocks.seconds < 0)
    of_day = np.where(clocks.dated, clocks.seconds % DAY_S, clocks.seconds)
    seconds = np.where(alone, read_dates(dates, order) + of_day, clocks.seconds)
    return Times(seconds, clocks.zoned, np.isfinite(seconds))
