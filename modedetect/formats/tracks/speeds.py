"""Find the unit of a logged speed, and check it against the speed that the positions give."""

import re

import numpy as np

from modedetect.arrays import Floats
from modedetect.errors import Refusal
from modedetect.formats.contents import Question, ReadReport

METRES_PER_SECOND = {
    "m/s": 1.0, "km/h": 1 / 3.6, "knots": 1852 / 3600, "mph": 0.44704, "cm/s": 0.01, "mm/s": 0.001, "m/h": 1 / 3600,
}  # fmt: skip
IGNORE = "ignore"
UNITS = (*METRES_PER_SECOND, IGNORE)
_SPELLINGS = {
    "km/h": "kmh|kph|kmph|kmhr|kmu|kmperh(our)?|kilomet(er|re)sperhour",
    "m/s": "ms|mps|msec|ms1|met(er|re)s?(per)?s(ec|econd)?",
    "knots": "kn|kts?|knots?",
    "mph": "mph|mih|milesperhour",
    "cm/s": "cms",
    "mm/s": "mms",
    "m/h": "mh",
}
_EARTH_RADIUS = 6_371_000


def unit_in(text: str) -> str | None:
    """Return the unit that a text such as "Km/h" or "mps" names, or None."""
    letters = re.sub(r"[^a-z0-9]", "", text.lower())
    return next((unit for unit, spellings in _SPELLINGS.items() if re.fullmatch(spellings, letters)), None)


def unit_named(text: str) -> str:
    """Return the unit that the user gave with --speed-unit, or refuse it."""
    unit = IGNORE if text.lower() == IGNORE else unit_in(text)
    if unit is None:
        raise Refusal(f"'{text}' is not a unit of speed. Use one of {', '.join(UNITS)}.", hint="Correct --speed-unit.")
    return unit


def _ratios(t: Floats, lat: Floats, lon: Floats, logged: Floats) -> Floats:
    """Return logged speed divided by the positions' speed, on stretches long enough to outweigh GPS noise."""
    start = np.arange(0, len(t), max(1, len(t) // 20_000))
    spacing = np.median(np.abs(np.diff(t[:20_000])))
    start = start[start + (step := int(np.clip(10 / max(spacing, 0.05), 1, 200))) < len(t)]
    end, middle = start + step, start + step // 2
    north = np.radians(lat[end] - lat[start])
    east = np.radians(lon[end] - lon[start]) * np.cos(np.radians(lat[start]))
    metres, seconds = np.hypot(north, east) * _EARTH_RADIUS, t[end] - t[start]
    mean_logged = (logged[start] + logged[middle] + logged[middle + 1] + logged[end]) / 4
    steady = np.minimum(logged[start], logged[end]) > 0.5 * mean_logged
    moving = (seconds > 0) & (seconds <= 900) & (metres > np.maximum(8, 0.7 * seconds)) & steady & (mean_logged > 0)
    ratios: Floats = mean_logged[moving] * seconds[moving] / metres[moving]
    return ratios


def to_metres_per_second(
    t: Floats, lat: Floats, lon: Floats, logged: Floats, stated: str | None, answer: str | None, report: ReadReport
) -> Floats:
    """Return the logged speed in m/s. `stated` is the file's or format's unit, and `answer` the user's."""
    if answer == IGNORE:
        return np.full(len(t), np.nan)
    unit = stated or answer or "m/s"
    if len(t) < 2 or not (logged > 0).any():
        return logged * METRES_PER_SECOND[unit]
    ratios = _ratios(t, lat, lon, logged)
    if len(ratios) < (20 if stated or answer else 2):
        if not (stated or answer):
            report.warn("The speed has no unit and too little movement to check it. It was taken as m/s.")
        return logged * METRES_PER_SECOND[unit]

    low, ratio, high = np.percentile(ratios, [25, 50, 75])
    error = {name: abs(np.log(ratio * factor)) for name, factor in METRES_PER_SECOND.items()}
    best = min(error, key=error.__getitem__)
    # Knots and mph are about twice m/s, which a few fixes can show by chance.
    doubtful = best in ("knots", "mph")
    clear = high / low < 1.35 and error[best] < 0.12 and len(ratios) >= (10 if doubtful else 2)
    if error[unit] < np.log(1.5) or (not clear and (stated or answer or ratio < 1 or (doubtful and len(ratios) < 5))):
        return logged * METRES_PER_SECOND[unit]
    if answer and not stated:
        report.warn(f"The speed was read as {answer}, as asked, but the positions fit {best}.")
        return logged * METRES_PER_SECOND[answer]
    # Sparse fixes cut corners, but no other unit lies anywhere near these.
    if clear or (not doubtful and error[best] < 0.25):
        report.warn(f"The speed was read as {best}, which fits the positions{f', not {stated}' * bool(stated)}.")
        return logged * METRES_PER_SECOND[best]
    raise Question(
        f"The speed has no unit, and is about {ratio:.1f} times what the positions give in m/s.",
        "speed_unit",
        UNITS,
        hint="Give its unit with --speed-unit.",
    )
