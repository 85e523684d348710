"""Journeys whose every second is known, for the tests of cleaning and detection."""

import numpy as np
import pandas as pd

from modedetect.formats.contents import StopFile
from modedetect.methods.interface import MethodInputs
from modedetect.modes import Modes
from modedetect.traces.cleaning import clean
from modedetect.traces.limits import TraceLimits
from modedetect.transit.network import Network

T0 = 1_750_000_200
METRES_A_DEGREE = 111_195
LIMITS = TraceLimits()


def degrees(east_m, north_m, origin=(0, 0)):
    lon = origin[1] + np.asarray(east_m) / METRES_A_DEGREE / np.cos(np.radians(origin[0]))
    return origin[0] + np.asarray(north_m) / METRES_A_DEGREE + 0 * lon, (lon + 180) % 360 - 180


def journey(*parts, spacing_s=5, jitter_m=0, origin=(0, 0), start=T0):
    """Fixes due east. A part is (seconds, m/s), or (seconds, m/s, "silent") if nothing is logged in it."""
    edges = np.cumsum([0, *(part[0] for part in parts)])
    t = np.arange(0, edges[-1] + spacing_s / 2, spacing_s, dtype=float)
    for first, last, part in zip(edges, edges[1:], parts, strict=False):
        if "silent" in part:
            t = t[(t <= first) | (t >= last)]
    noise = np.random.default_rng(0).normal(0, jitter_m, (2, len(t)))
    east = np.interp(t, edges, np.cumsum([0, *(part[0] * part[1] for part in parts)]))
    lat, lon = degrees(east + noise[0], noise[1], origin)
    return pd.DataFrame(
        {"t": start + t, "lat": lat, "lon": lon, "logged_speed": np.nan, "accuracy": np.nan, "device": 0}
    )


def trace_of(*parts, **options):
    return clean(journey(*parts, **options), LIMITS)


def stops_at(*east_m, kind="bus", origin=(0, 0)):
    """One line, along the journeys' road."""
    lat, lon = degrees(east_m, 0, origin)
    stops = pd.DataFrame({"name": [f"{east} m" for east in east_m], "lat": lat, "lon": lon, "kind": kind})
    return StopFile("test", stops, stops.assign(line=0), pd.DataFrame({"line": 0, "stop": range(len(stops))}))


def method_inputs_with(*stop_files, modes=None, never=()):
    return MethodInputs(modes or Modes(), Network.of(stop_files), LIMITS, frozenset(never))


def intervals(*pairs):
    return pd.DataFrame(pairs, columns=["start", "end"]) + T0
