"""A participant's legs, trips and stays, as tables. Each is numbered from 1."""

import numpy as np
import pandas as pd

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.arrays import Floats, Ints
from modedetect.intervals import containing_span
from modedetect.modes import STAYING
from modedetect.traces.geometry import distance_m, wrap_degrees
from modedetect.traces.runs import runs

ELSEWHERE_WIDTHS = 3
"""Two rows whose centres are this many widths of a stay apart are at different places."""
_SAMPLES = 101


def leg_table(timeline: MeasuredTimeline) -> pd.DataFrame:
    """Return a row for each leg. One without fixes has a missing distance."""
    rows = np.flatnonzero(timeline.is_leg)
    start, end, trip = timeline.spans[0][rows], timeline.spans[1][rows], timeline.trip_of_row[rows]
    measures, unobserved_s = timeline.measure_legs(rows, start, end), timeline.unobserved_s(start, end)
    return pd.DataFrame(
        {
            "start": start,
            "end": end,
            **{name: timeline.rows[name].array.take(rows) for name in ("mode", "source", "confidence")},
            "duration_s": end - start,
            "distance_m": np.where(timeline.is_traced[rows], measures["distance_m"], np.nan),
            "active_s": measures["active_s"],
            "halt_s": measures["halt_s"],
            "unobserved_s": unobserved_s,
            "seen": ~timeline.is_unseen[rows],
            "time_known": timeline.is_timed[rows],
            "leg": np.arange(1, len(rows) + 1),
            "trip": trip + 1,
            "purpose": pd.array(timeline.purposes[trip], dtype=str),
            **timeline.date_and_wave(start),
        }
    )


def trip_table(timeline: MeasuredTimeline) -> pd.DataFrame:
    """Return a row for each trip, with its main mode and the sums of its legs."""
    (start, end), parts = timeline.trip_spans, leg_table(timeline)
    trip, mode = parts["trip"].to_numpy() - 1, parts["mode"].to_numpy(dtype=object)

    def total(name: str) -> Floats:
        return np.bincount(trip, parts[name].astype(float).fillna(0), len(start)).astype(float)

    chains: list[list[str]] = [[] for _ in start]
    for number, name in zip(trip, mode, strict=True):
        if chains[number][-1:] != [name]:
            chains[number].append(name)
    traced = np.bincount(trip, parts["distance_m"].notna(), len(start)) > 0
    parts = parts.assign(
        unseen_s=parts["duration_s"] * ~parts["seen"],
        unseen_m=parts["distance_m"] * ~parts["seen"],
        uncertain=~parts["time_known"],
    )
    # A leg that has no distance is weighed by its time.
    measured = np.bincount(trip, parts["distance_m"].isna(), len(start)) == 0
    unseen, whole = (
        np.where(measured, total(m), total(s)) for m, s in (("unseen_m", "unseen_s"), ("distance_m", "duration_s"))
    )
    return pd.DataFrame(
        {
            "start": start,
            "end": end,
            "main_mode": pd.array(_main_modes(parts, timeline.rules.counting.ranking), dtype=str),
            "modes": pd.array([" > ".join(chain) for chain in chains], dtype=str),
            "legs": np.bincount(trip, minlength=len(start)),
            "duration_s": end - start,
            "travel_s": total("duration_s").astype(np.int64),
            "distance_m": np.where(traced, total("distance_m"), np.nan),
            "active_s": total("active_s").astype(np.int64),
            "checked_s": timeline.seconds_in(timeline.is_leg & timeline.is_checked, start, end),
            "seen": 2 * unseen <= whole,
            "time_known": total("uncertain") == 0,
            "unseen_s": total("unseen_s").astype(np.int64),
            "unseen_m": np.where(traced, total("unseen_m"), np.nan),
            "trip": np.arange(1, len(start) + 1),
            "purpose": pd.array(timeline.purposes, dtype=str),
            **timeline.date_and_wave(start),
        }
    )


def _main_modes(parts: pd.DataFrame, ranking: tuple[str, ...]) -> np.ndarray:
    """Return each trip's main mode: the first in the ranking, else the longest distance, else the longest time."""
    codes, names = pd.factorize(parts["mode"])
    if not len(names):
        return np.empty(0, object)
    pairs, pair = np.unique((parts["trip"].to_numpy() - 1) * len(names) + codes, return_inverse=True)
    trip, mode = np.divmod(pairs, len(names))
    rank = np.array([-ranking.index(name) if name in ranking else -len(ranking) for name in names])[mode]
    metres, seconds = (np.bincount(pair, parts[name].fillna(0)) for name in ("distance_m", "duration_s"))
    order = np.lexsort((seconds, metres, rank, trip))
    return np.asarray(names.to_numpy(dtype=object)[mode[order][np.diff(trip[order], append=-1) != 0]])


def stay_table(timeline: MeasuredTimeline) -> pd.DataFrame:
    """Return a row for each stay. Neighbouring rows are one stay if they are of one kind and at one place."""
    rows = np.flatnonzero(timeline.is_in(STAYING))
    start, end, kind = timeline.spans[0][rows], timeline.spans[1][rows], timeline.rows["mode"].array.take(rows)
    lat, lon = _centres(timeline.path, start, end)
    moved = distance_m(lat[:-1], lon[:-1], lat[1:], lon[1:]) > ELSEWHERE_WIDTHS * timeline.rules.limits.stay_m
    first, after = runs(np.asarray(kind), np.cumsum(np.append(0, moved | (np.diff(rows) > 1)))[: len(rows)])
    start, end = start[first], end[after - 1]
    trip = containing_span(timeline.trip_spans, start)
    lat, lon = _centres(timeline.path, start, end)
    return pd.DataFrame(
        {
            "start": start,
            "end": end,
            "kind": kind.take(first),
            "duration_s": end - start,
            "checked_s": timeline.seconds_in(timeline.is_checked, start, end),
            "unobserved_s": timeline.unobserved_s(start, end),
            "stay": np.arange(1, len(start) + 1),
            "trip": pd.arrays.IntegerArray(trip + 1, trip < 0),
            **timeline.date_and_wave(start),
            "lat": lat,
            "lon": lon,
        }
    )


def _centres(path: pd.DataFrame, start: Ints, end: Ints) -> tuple[Floats, Floats]:
    """Return the median latitude and longitude of the path in each interval, by time: halts have few points."""
    t, lat, lon = (path[name].to_numpy(float) for name in ("t", "lat", "lon"))
    centres = np.full((2, len(start)), np.nan)
    for number, (a, b) in enumerate(zip(np.searchsorted(t, start), np.searchsorted(t, end + 1), strict=True)):
        if b > a:
            points = np.rint(np.interp(np.linspace(t[a], t[b - 1], _SAMPLES), t[a:b], np.arange(a, b))).astype(int)
            centres[:, number] = np.median(lat[points]), lon[a] + np.median(wrap_degrees(lon[points] - lon[a]))
    return centres[0], wrap_degrees(centres[1])


def add_end_coordinates(timeline: MeasuredTimeline, table: pd.DataFrame) -> pd.DataFrame:
    """Add the coordinates of each interval's start and end."""
    (start_lat, start_lon), (end_lat, end_lon) = (
        timeline.position(table[edge].to_numpy()) for edge in ("start", "end")
    )
    return table.assign(start_lat=start_lat, start_lon=start_lon, end_lat=end_lat, end_lon=end_lon)
