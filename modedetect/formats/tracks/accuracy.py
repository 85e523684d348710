"""Turn what a file says of a fix's uncertainty into one accuracy in metres."""

import re

import numpy as np

from modedetect.arrays import Bools, Floats
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column

METRES_PER_HDOP = 5
"""The nominal range error of a consumer receiver."""
_UNKNOWN_HDOP = 99
"""Receivers write 99, 99.9 or 99.99 when they have no HDOP."""
SATELLITE_M, WIFI_M, NETWORK_M, CELL_M = 10, 50, 500, 1500
_PROVIDERS = (
    (r"[ad]?gps|gnss|satellites?", SATELLITE_M),
    (r"wi-?fi|wlan", WIFI_M),
    (r"network|net|nlp", NETWORK_M),  # Android does not say whether it used Wi-Fi or masts.
    (r"cell(ular)?|(cell[ _-]?)?(tower|mast|id)|gsm|lbs", CELL_M),
)


def _nominal_accuracy(provider: Column) -> Floats:
    names, which = cells.distinct(provider)
    nominal = [next((m for words, m in _PROVIDERS if re.fullmatch(words, name.strip(), re.I)), None) for name in names]
    return np.array(nominal, dtype=float)[which]


def is_from_network(provider: Column) -> Bools:
    """Return a mask of the fixes whose provider is Wi-Fi or masts."""
    return _nominal_accuracy(provider) > SATELLITE_M


def estimate_accuracy(logged: Floats, hdop: Floats | None = None, provider: Column | None = None) -> Floats:
    """Return the logged accuracy, or else one from HDOP, or else the provider's nominal one, or else NaN.

    HDOP describes satellites, so it does not count for a fix from Wi-Fi or masts.
    """
    estimate = np.full(len(logged), np.nan) if provider is None else _nominal_accuracy(provider)
    if hdop is not None:
        usable = (hdop > 0) & (hdop < _UNKNOWN_HDOP) & ~(estimate > SATELLITE_M)
        estimate = np.where(usable, hdop * METRES_PER_HDOP, estimate)
    return np.where(logged > 0, logged, estimate)
