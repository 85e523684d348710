"""Read NMEA 0183 logs. Times are UTC and speeds knots; sentences that share a time are one fix.

The four sentences that matter are split here: a full parser builds an object for each, at many times the cost.
"""

import re
from collections.abc import Iterator
from functools import reduce
from operator import xor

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
from modedetect.formats.tracks.fixes import Records
from modedetect.intervals import DAY_S

_SENTENCE = re.compile(r"\$([A-OQ-Z][A-Z](RMC|GGA|GLL|ZDA),[ -#%-)+-~]*)(?:\*([0-9A-Fa-f]{2}))?")
_FIELDS = {"RMC": 11, "GGA": 13, "GLL": 7, "ZDA": 5}


def _is_intact(body: str, checksum: str) -> bool:
    return not checksum or reduce(xor, body.encode()) == int(checksum, 16)


def _sentences(source: Source, report: ReadReport) -> Iterator[tuple[str, ...]]:
    """Yield time, date, latitude, N or S, longitude, E or W, speed, and the state: "fix", "none" or "date"."""
    sample = _SENTENCE.findall(head_text(source))
    checked = sum(_is_intact(body, checksum) for body, _, checksum in sample) >= len(sample) / 2
    if not checked:
        report.warn("Its checksums are mostly wrong, so they were not used to find damaged sentences.")
    for line in text_lines(source):
        for body, kind, checksum in _SENTENCE.findall(line):
            f = body.split(",")
            if len(f) < _FIELDS[kind]:
                report.drop("a sentence that is cut short")
            elif checked and not _is_intact(body, checksum):
                report.drop("a wrong checksum")
            elif kind == "RMC":
                yield f[1], f[9], f[3], f[4], f[5], f[6], f[7], "fix" if f[2] == "A" else "none"
            elif kind == "GGA":
                yield f[1], "", f[2], f[3], f[4], f[5], "", "fix" if f[6] not in ("", "0") else "none"
            elif kind == "GLL":
                yield f[5], "", f[1], f[2], f[3], f[4], "", "fix" if f[6] == "A" else "none"
            else:
                yield f[1], f"{f[2]}/{f[3]}/{f[4]}", "", "", "", "", "", "date"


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
    clock, dates, lats, north, lons, east, knots, state = cells.columns_of(_sentences(source, report), 8)
    fix, date_only = cells.matches(state, "fix"), cells.matches(state, "date")
    t = _instants(clock, dates, fix | date_only, fix)
    lat = from_minutes(cells.numbers(lats)) * np.where(cells.matches(north, "S"), -1, 1)
    lon = from_minutes(cells.numbers(lons)) * np.where(cells.matches(east, "W"), -1, 1)
    without = cells.numbers(clock)[~fix & ~date_only]
    report.drop("no fix", int((np.diff(without, prepend=np.nan) != 0).sum()))
    sentences = pd.DataFrame({"t": t, "lat": lat, "lon": lon, "speed": cells.numbers(knots)})[fix]
    fixes = sentences.groupby("t", sort=False, as_index=False, dropna=False).first()
    t, lat, lon, speed = (fixes[name].to_numpy(float) for name in sentences)
    return Records(t, lat, lon, speed, speed_unit="knots")
