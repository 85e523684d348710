"""Timelines and traces made by hand, whose right results are known."""

import uuid

import numpy as np
import pandas as pd

from modedetect.analysis.travel.counting import Counting
from modedetect.analysis.travel.measured_timeline import MeasuredTimeline, ResultSettings
from modedetect.modes import OTHER, Modes
from modedetect.timeline.edits import Edit, Entry, Mark
from modedetect.timeline.measuring import overlay_on_path
from modedetect.traces.geometry import METRES_PER_DEGREE
from modedetect.traces.limits import TraceLimits
from modedetect.traces.path import build_path
from modedetect.traces.silences import Step

HOUR = 3600
SPEEDS = {"walk": 1.25, "bike": 5, "bus": 10, "car": 10, "train": 20}


def at(text):
    return int(pd.Timestamp(text).timestamp())


def trace_at(t, east_m, north_m=0):
    """Return a trace on the equator, from times and metres east and north."""
    lat, lon = (north_m + 0 * t) / METRES_PER_DEGREE, east_m / METRES_PER_DEGREE
    silent = np.diff(t, prepend=t[:1]) > TraceLimits().gap_s
    step = np.where(silent, Step.ELSEWHERE, Step.RECORDED).astype(np.int8)
    return pd.DataFrame({"t": t, "lat": lat, "lon": lon, "device": 0, "step": step})


def rows_from(start, parts):
    """Return detections from consecutive parts, each a mode and its seconds."""
    edges = start + np.cumsum([0, *(seconds for _, seconds in parts)])
    modes = pd.array([mode for mode, _ in parts], dtype=str)
    return pd.DataFrame({"start": edges[:-1], "end": edges[1:], "mode": modes, "confidence": 0.5})


def trace_of(rows, spacing_s=5):
    """Return a trace due east at each mode's speed, with no fixes in gaps."""
    edges = np.append(rows["start"], rows["end"].iloc[-1])
    east = np.append(0, np.cumsum(np.diff(edges) * [SPEEDS.get(mode, 0) for mode in rows["mode"]]))
    spans = rows.loc[rows["mode"] != "gap", ["start", "end"]].to_numpy()
    t = np.unique(np.concatenate([[], *(np.append(np.arange(a, b, spacing_s), b) for a, b in spans)]))
    return trace_at(t, np.interp(t, edges, east))


def log_entry(kind, start, end, value=""):
    return Entry(Edit(uuid.uuid4().hex, kind, "corrected", (Mark(kind, start, end, value),)), 0, "owner", "owner", 0)


def measured_timeline(start, parts, entries=(), zone="UTC", hour=3, modes=None, waves=(), spacing_s=5, **counting):
    rows, modes = rows_from(at(start), parts), modes or Modes()
    rules = ResultSettings(modes, TraceLimits(), Counting(**counting), hour, (*modes.names, OTHER))
    path = build_path(trace_of(rows, spacing_s))
    return MeasuredTimeline(*overlay_on_path(rows, path, entries, modes), entries, waves, zone, rules)
