"""Read NMEA 0183 logs. Times are UTC and speeds knots; sentences that share a time are one fix.

The few sentences that matter are split here: a full parser builds an object for each, at many times the cost.
"""

import re
from collections.abc import Iterator
from functools import reduce
from operator import xor
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats
from modedetect.errors import Refusal
from modedetect.formats.contents import ReadReport
from modedetect.formats.recognise import head_text
from modedetect.formats.sources.decoding import text_lines
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.dates import parse_date
from modedetect.formats.tables.positions import from_minutes
from modedetect.formats.tables.times import seconds_of_day
from modedetect.formats.tracks.accuracy import estimate_accuracy
from modedetect.formats.tracks.fixes import Records
from modedetect.intervals import DAY_S

_SENTENCE = re.compile(r"\$([A-OQ-Z][A-Z](RMC|GGA|GLL|ZDA|GSA|GST),[ -#%-)+-~]*)(?:\*([0-9A-Fa-f]{2}))?")
_FIELDS = {"RMC": 11, "GGA": 13, "GLL": 7, "ZDA": 5, "GSA": 18, "GST": 8}
_UNMEASURED = ("6", "7", "8", "E", "M", "S")
"""GGA's qualities, and the modes of RMC and GLL, for a position that is dead-reckoned, typed in or simulated."""


class _Sentence(NamedTuple):
    state: str
    """One of "fix", "none" or "unmeasured" for a position; "date" or "error" for a sentence that has only that."""
    clock: str
    lat: str = ""
    north_south: str = ""
    lon: str = ""
    east_west: str = ""
    date: str = ""
    knots: str = ""
    hdop: str = ""
    north_error: str = ""
    east_error: str = ""


def _is_intact(body: str, checksum: str) -> bool:
    return not checksum or reduce(xor, body.encode()) == int(checksum, 16)


def _state(valid: bool, mode: str) -> str:
    return "unmeasured" if mode in _UNMEASURED else "fix" if valid and mode != "N" else "none"


def _parse(kind: str, f: list[str], clock: str) -> _Sentence:
    """Return the fields that matter. GSA has no time, so it gets `clock`, the time of the sentence before."""
    if kind == "RMC":
        return _Sentence(_state(f[2] == "A", "".join(f[12:13])), f[1], f[3], f[4], f[5], f[6], f[9], f[7])
    if kind == "GGA":
        return _Sentence(_state(f[6] not in ("", "0"), f[6]), f[1], f[2], f[3], f[4], f[5], hdop=f[8])
    if kind == "GLL":
        return _Sentence(_state(f[6] == "A", "".join(f[7:8])), f[5], f[1], f[2], f[3], f[4])
    if kind == "ZDA":
        return _Sentence("date", f[1], date=f"{f[2]}/{f[3]}/{f[4]}")
    if kind == "GST":
        return _Sentence("error", f[1], north_error=f[6], east_error=f[7])
    return _Sentence("error", clock, hdop=f[16])


def _sentences(source: Source, report: ReadReport) -> Iterator[_Sentence]:
    """Yield the sentences that are whole, and count the others."""
    sample = _SENTENCE.findall(head_text(source))
    checked = sum(_is_intact(body, checksum) for body, _, checksum in sample) >= len(sample) / 2
    if not checked:
        report.warn("Its checksums are mostly wrong, so they were not used to find damaged sentences.")
    clock = ""
    for line in text_lines(source):
        for body, kind, checksum in _SENTENCE.findall(line):
            fields = body.split(",")
            whole = len(fields) >= _FIELDS[kind]
            if whole and (not checked or _is_intact(body, checksum)):
                yield (sentence := _parse(kind, fields, clock))
                clock = sentence.clock
            elif kind not in ("GSA", "GST"):
                report.drop("a wrong checksum" if whole else "a sentence that is cut short")


def _instants(clock: Column, dates: Column, trusted: Bools, fix: Bools) -> Floats:
    """Return each sentence's time in UTC. Only RMC and ZDA have a date; the others take it from the nearest one."""
    of_day = seconds_of_day(cells.numbers(clock))
    spellings, which = cells.distinct(dates)
    days = np.array([parse_date(spelling)[0] for spelling in spellings], dtype=float)[which]
    # A receiver without a fix often counts from a date of its own.
    if (trusted & np.isfinite(days)).any():
        days[~trusted] = np.nan
    known = np.flatnonzero(np.isfinite(of_day) & (fix | np.isfinite(days)))
    instants = np.full(len(of_day), np.nan)
    if not len(known):
        return instants
    of_day, days = of_day[known], days[known]
    if np.isnan(days).all():
        raise Refusal("Its sentences give the time of day but no date. Set the logger to write RMC or ZDA too.")
    steps = np.diff(of_day, prepend=of_day[0])
    midnights = np.cumsum((steps < -DAY_S / 2).astype(int) - (steps > DAY_S - 60))
    first_day = pd.Series(days - midnights)
    # After a pause, a GGA belongs with the RMC that follows it, not with the one before the pause.
    dated_time = pd.Series(np.where(np.isfinite(days), of_day + midnights * DAY_S, np.nan))
    now = of_day + midnights * DAY_S
    next_is_nearer = ~((now - dated_time.ffill()).abs() <= (dated_time.bfill() - now).abs().fillna(np.inf))
    instants[known] = np.where(next_is_nearer, first_day.bfill(), first_day.ffill()) * DAY_S + now
    return instants


def read_nmea(source: Source, report: ReadReport) -> Records:
    columns = cells.columns_of(_sentences(source, report), len(_Sentence._fields))
    state, clock, lats, north, lons, east, dates, knots, hdop, north_error, east_error = columns
    fix, unmeasured = cells.matches(state, "fix"), cells.matches(state, "unmeasured")
    t = _instants(clock, dates, fix | cells.matches(state, "date"), fix)
    # An epoch is a run of sentences with one time. What one of them says of the position holds for all.
    epoch = np.cumsum(np.diff(cells.numbers(clock), prepend=np.nan) != 0)
    fix &= ~np.isin(epoch, epoch[unmeasured])
    report.drop("no fix", len(np.setdiff1d(epoch[unmeasured | cells.matches(state, "none")], epoch[fix])))
    logged = np.hypot(cells.numbers(north_error), cells.numbers(east_error))
    errors = pd.DataFrame({"logged": logged, "hdop": cells.numbers(hdop)}).groupby(epoch).transform("first")
    sentences = pd.DataFrame(
        {
            "t": t,
            "lat": from_minutes(cells.numbers(lats)) * np.where(cells.matches(north, "S"), -1, 1),
            "lon": from_minutes(cells.numbers(lons)) * np.where(cells.matches(east, "W"), -1, 1),
            "speed": cells.numbers(knots),
            "accuracy": estimate_accuracy(errors["logged"].to_numpy(float), errors["hdop"].to_numpy(float)),
        }
    )
    fixes = sentences[fix].groupby("t", sort=False, as_index=False, dropna=False).first()
    t, lat, lon, speed, accuracy = (fixes[name].to_numpy(float) for name in sentences)
    return Records(t, lat, lon, speed, accuracy, "knots")
