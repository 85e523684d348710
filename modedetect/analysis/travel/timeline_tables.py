"""A participant's legs, trips and stays, as tables. Each is numbered from 1."""

import numpy as np
import pandas as pd

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.analysis.travel.trip_rides import describe_rides
from modedetect.arrays import Floats, Ints
from modedetect.modes import STAYING
from modedetect.timeline.trips.places import stay_centres
from modedetect.traces.geometry import distance_m
from modedetect.traces.runs import runs

ELSEWHERE_WIDTHS = 3
"""Two rows whose centres are this many widths of a stay apart are at different places."""
WAIT = "wait"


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
            "implausible": timeline.rows["implausible"].array.take(rows),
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
    rides, first = describe_rides(timeline, np.nan_to_num(parts["distance_m"])), timeline.itinerary.trip_rows()[0]
    return pd.DataFrame(
        {
            "start": start,
            "end": end,
            "main_mode": rides.pop("main_mode"),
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
            **rides,
            "wait_s": timeline.seconds_in(timeline.is_wait, start, end),
            "from_place": _from_one(timeline.itinerary.origin[first]),
            "to_place": _from_one(timeline.itinerary.destination[first]),
            **timeline.date_and_wave(start),
        }
    )


def _from_one(numbers: Ints) -> pd.arrays.IntegerArray:
    """Return numbers that count from 0 as counting from 1, and -1 as missing."""
    return pd.arrays.IntegerArray(numbers + 1, numbers < 0)


def stay_table(timeline: MeasuredTimeline) -> pd.DataFrame:
    """Return a row for each stay. Neighbouring rows are one stay if they are of one kind and at one place."""
    rows = np.flatnonzero(timeline.is_in(STAYING))
    start, end, place = timeline.spans[0][rows], timeline.spans[1][rows], timeline.itinerary.place[rows]
    kind = np.where(timeline.is_wait, WAIT, timeline.rows["mode"].to_numpy(object))[rows]
    lat, lon = stay_centres(timeline.path, start, end)
    moved = distance_m(lat[:-1], lon[:-1], lat[1:], lon[1:]) > ELSEWHERE_WIDTHS * timeline.rules.limits.stay_m
    first, after = runs(kind, place, np.cumsum(np.append(0, moved | (np.diff(rows) > 1)))[: len(rows)])
    start, end = start[first], end[after - 1]
    lat, lon = stay_centres(timeline.path, start, end)
    return pd.DataFrame(
        {
            "start": start,
            "end": end,
            "kind": pd.array(kind[first], dtype=str),
            "duration_s": end - start,
            "checked_s": timeline.seconds_in(timeline.is_checked, start, end),
            "unobserved_s": timeline.unobserved_s(start, end),
            "stay": np.arange(1, len(start) + 1),
            "trip": _from_one(timeline.trip_of_row[rows[first]]),
            "place": _from_one(place[first]),
            **timeline.date_and_wave(start),
            "lat": lat,
            "lon": lon,
        }
    )


def add_end_coordinates(timeline: MeasuredTimeline, table: pd.DataFrame) -> pd.DataFrame:
    """Add the coordinates of each interval's start and end."""
    (start_lat, start_lon), (end_lat, end_lon) = (
        timeline.position(table[edge].to_numpy()) for edge in ("start", "end")
    )
    return table.assign(start_lat=start_lat, start_lon=start_lon, end_lat=end_lat, end_lon=end_lon)
