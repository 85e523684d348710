"""The study's series, and reading a participant's readings."""

import re
from collections.abc import Sequence
from itertools import groupby
from statistics import median

import numpy as np

from modedetect.analysis.exposure.held_readings import HOLDS_SPACINGS, HeldReadings, Recorded, hold_readings
from modedetect.analysis.exposure.series import Kind, Sensors, Series
from modedetect.errors import Refusal
from modedetect.intervals import FOREVER
from modedetect.store import readings, recordings
from modedetect.study.access import Study, require_owner, require_participant
from modedetect.study.settings import change_settings, read_settings

_LONE_READING_S = 1
"""How long a reading holds if its participant has no recording of that series with two."""


def list_series(study: Study) -> list[Series]:
    """Return the series of which the study has readings."""
    known = read_settings(study, Sensors).series
    in_use = readings.series_in_use(study.folder) if known else set()
    return [series for series in known if series.id in in_use]


def find_series(study: Study, name: str) -> Series:
    """Return the series of a name in any letter case, or refuse it."""
    known = {series.name.casefold(): series for series in list_series(study)}
    if name.casefold() not in known:
        raise Refusal(f"This study has no series {name}. It has {', '.join(known) or 'none'}.")
    return known[name.casefold()]


def change_series(
    study: Study,
    series: str,
    *,
    name: str | None = None,
    unit: str | None = None,
    kind: Kind | None = None,
    missing: Sequence[float] | None = None,
) -> Series:
    """Change a series' name, unit, kind ("level" or "count"), or the values that mean missing. No reading changes."""
    require_owner(study)
    id, changes = find_series(study, series).id, {"name": name, "unit": unit, "kind": kind, "missing": missing}
    changes = {field: value for field, value in changes.items() if value is not None}
    known = [one.model_dump() | (changes if one.id == id else {}) for one in read_settings(study, Sensors).series]
    return next(one for one in change_settings(study, Sensors, series=known).series if one.id == id)


def parse_missing(text: str) -> tuple[float, ...]:
    """Return the numbers in a text such as "-999, 0"."""
    try:
        return tuple(map(float, re.findall(r"[^\s,;]+", text.replace("−", "-"))))
    except ValueError as error:
        raise Refusal(f"The values that mean missing must be numbers, such as -999, 0. Not '{text}'.") from error


def format_missing(values: Sequence[float]) -> str:
    return ", ".join(f"{value:.15g}" for value in values)


def read_recorded(
    study: Study, participant: str, series: Series, start: float = -FOREVER, end: float = FOREVER
) -> list[Recorded]:
    """Return a participant's recordings of a series, oldest first, as far as they bear on an interval."""
    key = require_participant(study, participant)
    spacings = readings.spacings(study.folder, key, series.id)
    usual = median([*filter(None, spacings.values())] or [_LONE_READING_S])
    margin = HOLDS_SPACINGS * max([usual, *filter(None, spacings.values())]) + 1
    slices = recordings.slices(study.folder, key, start - margin, end + margin, series.id)
    found = []
    for recording, parts in groupby(sorted(slices, key=lambda part: part.recording), lambda part: part.recording):
        t, values = readings.read_slices(study.folder, list(parts))
        if len(t):
            found.append(Recorded(t, values, spacings[recording] or usual))
    return found


def read_held(
    study: Study, participant: str | None, series: Series, start: float = -FOREVER, end: float = FOREVER
) -> HeldReadings:
    """Return the readings of a series that hold within an interval. None stands for somebody without any."""
    held = hold_readings([] if participant is None else read_recorded(study, participant, series, start, end), series)
    return held.only(np.asarray((held.end > start) & (held.start < end)))
