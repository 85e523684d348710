"""Turn a reader's raw records into a trace. Each record is kept, or counted under the reason it was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.formats.contents import FIX_COLUMNS, Answers, ReadReport, TraceFile
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.dates import YEAR_FIRST
from modedetect.formats.tables.time_zones import ask_zone, local_to_utc, zone_named
from modedetect.formats.tables.times import EARLIEST, LATEST, read_times
from modedetect.formats.tracks import speeds
from modedetect.formats.tracks.accuracy import estimate_accuracy
from modedetect.formats.tracks.wrong_dates import correct_rollover, find_strays

LABEL_GAP = 300
"""A mode column's label does not reach across more seconds than this without a fix."""
WATCH_SERIES = ("heart_rate (bpm)", "cadence (rpm)", "power (W)", "temperature (°C)")
_COLUMNS = pd.Index(FIX_COLUMNS)
_NUMBERS = ("t", "lat", "lon", "speed", "accuracy")
"""The fields of `Records` that become FIX_COLUMNS."""


@dataclass
class Records:
    """The raw columns of a file of fixes, in the file's order."""

    t: Floats
    lat: Floats
    lon: Floats
    speed: Floats | None = None
    accuracy: Floats | None = None
    speed_unit: str | None = "m/s"
    no_fix: Bools | None = None
    """The records that the device itself calls invalid."""
    owners: dict[str, np.ndarray[Any, Any] | pd.Categorical] = field(default_factory=dict)
    """`participant` and `device`, as text."""
    modes: np.ndarray[Any, Any] | None = None
    local: Bools | None = None
    """The times that are clock readings in a zone that the file does not give."""
    readings: dict[str, Column] = field(default_factory=dict)
    """Where a watch has logged some of WATCH_SERIES: a table of those, with the `time`, `lat` and `lon`."""

    def keep(self, rows: Bools | Ints) -> None:
        """Keep only these rows, in this order. It works column by column, to save memory."""
        for name in (*_NUMBERS, "no_fix", "modes", "local"):
            if (column := getattr(self, name)) is not None:
                setattr(self, name, column[rows])
        self.owners = {role: names[rows] for role, names in self.owners.items()}

    def name_owner(self, role: str, names: Column) -> None:
        """Set each record's `participant` or `device`, unless the column is empty. A sole name holds for all."""
        owners = cells.categories(names)
        named = sorted(filter(None, owners.categories))
        if len(named) == 1:
            self.owners[role] = pd.Categorical.from_codes(np.zeros(len(owners), np.int8), pd.Index(named))
        elif named:
            self.owners[role] = owners.reorder_categories(sorted(owners.categories))


def parse_records(
    columns: list[Column],
    speed_unit: str | None = "m/s",
    utc: bool = True,
    hdop: Column | None = None,
    provider: Column | None = None,
) -> Records:
    """Parse text columns of time, latitude, longitude, speed and accuracy.

    `utc` says that the format defines a time without an offset as UTC. `hdop` and `provider` stand in for a
    missing accuracy.
    """
    lat, lon, speed, logged = (cells.numbers(column) for column in columns[1:])
    accuracy = estimate_accuracy(logged, None if hdop is None else cells.numbers(hdop), provider)
    times = read_times(columns[0], YEAR_FIRST)
    t = np.where(times.dated, times.seconds, np.nan)
    return Records(t, lat, lon, speed, accuracy, speed_unit, local=None if utc else ~times.zoned & np.isfinite(t))


def watch_readings(time_and_place: Sequence[Column], series: Sequence[Column]) -> dict[str, Column]:
    """Return `Records.readings`, from the columns of time, latitude and longitude and those of WATCH_SERIES."""
    filled = {
        name: column for name, column in zip(WATCH_SERIES, series, strict=False) if column.null_count < len(column)
    }
    return dict(zip(("time", "lat", "lon"), time_and_place, strict=True)) | filled if filled else {}


def is_valid_position(lat: Floats, lon: Floats) -> Bools:
    """Return a mask of the valid positions. 0, 0 is not valid: devices write it when they have no position."""
    return np.asarray((np.abs(lat) <= 90) & (np.abs(lon) <= 180) & ((lat != 0) | (lon != 0)))


def build_trace(format: str, records: Records, answers: Answers, report: ReadReport) -> TraceFile:
    """Return the usable records as a trace: sorted, in UTC and in m/s. `records` is modified, to save memory."""
    _keep_valid(records, report)
    if not format.startswith("Google"):  # Its times are a phone's, not a receiver's, and a history may pause for years.
        _mend_dates(records, "no" if format == "GeoLife" else answers.rollover, report)  # GeoLife really is that old.
    zone = None
    if records.local is not None and records.local.any():
        readings = records.t[records.local]
        if not answers.timezone:
            raise ask_zone(str(np.datetime64(int(readings[0]), "s")))
        zone = zone_named(answers.timezone)
        records.t[records.local] = local_to_utc(readings, zone, report)
    # The small addition keeps a time such as 0.129, which a float holds as 0.12899..., in its millisecond.
    records.t = np.floor(records.t * 1000 + 5e-4) / 1000
    _keep_valid(records, report)  # Again, for local times that the clocks skipped.
    if not len(records.t):
        raise report.nothing_usable("fix", "it has no points with a time and a position")
    _sort_and_deduplicate(records, report)

    if records.speed is not None:
        records.speed = np.where(records.speed < 0, np.nan, records.speed)
        answer = answers.speed_unit and speeds.unit_named(answers.speed_unit)
        records.speed = speeds.to_metres_per_second(
            records.t, records.lat, records.lon, records.speed, records.speed_unit, answer, report
        )
    values = np.empty((len(_NUMBERS), len(records.t)))  # A row takes memory only once it is written.
    for row, name in zip(values, _NUMBERS, strict=True):
        row[:] = np.nan if getattr(records, name) is None else getattr(records, name)
        setattr(records, name, row)
    fixes = pd.DataFrame(values.T, columns=_COLUMNS, copy=False)
    for name, owner in records.owners.items():
        fixes[name] = pd.Categorical(owner)
    labels = None if records.modes is None else _labels(fixes, records.modes)
    return TraceFile(format, fixes, labels, report.dropped, report.warnings, str(zone) if zone else None)


def _keep_valid(records: Records, report: ReadReport) -> None:
    """Remove the records without a valid position, time or participant, and count them by reason."""
    faults = {
        "no fix": records.no_fix,
        "no valid position": ~is_valid_position(records.lat, records.lon),
        "no readable time": np.isnan(records.t),
        "an impossible time": (records.t < EARLIEST) | (records.t > LATEST),
        "no participant": records.owners["participant"] == "" if "participant" in records.owners else None,
    }
    usable = np.ones(len(records.t), dtype=bool)
    for reason, faulty in faults.items():
        if faulty is not None and faulty.any():
            report.drop(reason, int((faulty & usable).sum()))
            usable &= ~faulty
    if not usable.all():
        records.keep(usable)


def _mend_dates(records: Records, rollover: str | None, report: ReadReport) -> None:
    """Remove each participant's stray dates, and correct the others for a rollover of the GPS week number."""
    if (strays := find_strays(records.t)).any() and "participant" in records.owners:
        people = pd.Series(records.t).groupby(records.owners["participant"], observed=True).indices
        for rows in people.values():
            strays[rows] = find_strays(records.t[rows])
    if strays.any():
        report.drop("a date far from all others", int(strays.sum()))
        records.keep(~strays)
    correct_rollover(records.t, rollover, report)


def _sort_and_deduplicate(records: Records, report: ReadReport) -> None:
    """Sort by participant, device and time. Of records that share all three, keep the first in the file."""
    named = map(pd.Categorical, reversed(records.owners.values()))
    owners = [owner.codes for owner in named if len(owner.categories) > 1]
    if not owners and (records.t[1:] > records.t[:-1]).all():
        return
    if owners or (records.t[1:] < records.t[:-1]).any():
        order = np.lexsort([records.t, *owners])
        records.keep(order)
        owners = [owner[order] for owner in owners]
    new = np.r_[True, np.any([key[1:] != key[:-1] for key in (records.t, *owners)], axis=0)]
    report.drop("a repeated time", int((~new).sum()))
    moved = ~new[1:] & (records.lat[1:] != records.lat[:-1])
    if moved.sum() > max(10, len(new) / 4):
        report.warn(
            "Many fixes share a time but not a position. Either the times have lost digits, as when a "
            "spreadsheet saves them without seconds, or the file holds several people or devices."
        )
    records.keep(new)


def _labels(fixes: pd.DataFrame, modes: np.ndarray[Any, Any]) -> pd.DataFrame | None:
    """Return a label for each run of fixes with one mode. It ends at the next fix."""
    who = fixes["participant"].to_numpy() if "participant" in fixes else np.zeros(len(fixes))
    order = np.lexsort([fixes["t"].to_numpy(), pd.factorize(who)[0]])
    seconds, who, modes = fixes["t"].to_numpy()[order].astype(np.int64), who[order], modes[order]
    steps = np.diff(seconds)
    reach = max(LABEL_GAP, 3 * np.median(steps)) if len(steps) else 0
    continues = np.r_[(who[1:] == who[:-1]) & (steps <= reach), False]
    last = np.flatnonzero(~continues | np.r_[modes[1:] != modes[:-1], True])
    first = np.r_[0, last[:-1] + 1]
    end = np.where(continues[last], np.roll(seconds, -1)[last], seconds[last] + 1)
    labels = pd.DataFrame({"start": seconds[first], "end": end, "wording": modes[first]})
    if "participant" in fixes:
        labels["participant"] = who[first]
    labels = labels[(labels["wording"] != "") & (labels["end"] > labels["start"])]
    return labels.reset_index(drop=True) if len(labels) else None
