"""What the columns of GGIR's time series mean. Part 5 writes them to meta/ms5.outraw, with `timenum` in UTC."""

from modedetect.formats.sensors.series_columns import Heading, parse_heading
from modedetect.formats.tables.columns import key_of

GGIR = "GGIR"
TIME, INVALID = "timenum", "invalidepoch"
_UNITS = {"acc": "mg", "lightpeak": "lux", "temperature": "°C", "stepcount": "steps"}
_CODES = ("invalid", "guider", "window", "classid", "sibdetection", "selfreported", "diaryimputation", "sleepperiod")


def ggir_heading(text: str) -> Heading | None:
    """Return what a column holds, or None for codes and flags, which are no amounts."""
    key = key_of(text)
    unit = "degrees" if key.startswith("angle") else _UNITS.get(key, "")
    return None if key.startswith(_CODES) else parse_heading(text)._replace(unit=unit, is_count=key == "stepcount")
