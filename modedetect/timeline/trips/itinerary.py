"""A participant's timeline as door-to-door trips between places."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Ints
from modedetect.intervals import FOREVER, Spans, spans_of
from modedetect.modes import NOT_TRAVEL, STAYING, Modes
from modedetect.timeline.edits import Entry, Place
from modedetect.timeline.legs import Wait, number_trips
from modedetect.timeline.other_marks import purpose_changes
from modedetect.timeline.trips.place_kinds import OTHER_PLACE, UNKNOWN, place_kinds
from modedetect.timeline.trips.places import DOOR_M, Visits, cluster_visits, stay_centres, stored_places
from modedetect.timeline.trips.waits import Pauses, decided_waits, propose_waits
from modedetect.traces.geometry import distance_m
from modedetect.transit.network import Network

ADJOINS_S = 900
"""A trip ends at a stay that begins this soon after it, or at a fix this near in time."""


class ItineraryInputs(NamedTuple):
    """What trips and places depend on besides the timeline."""

    modes: Modes
    stay_s: int
    network: Network
    zone: str


@dataclass(frozen=True)
class Itinerary:
    """The arrays have a value for each row of the timeline. They count from 0, and are -1 where there is none."""

    trip: Ints
    """A stay that has a trip is a wait."""
    place: Ints
    """Of a stay that is no wait."""
    origin: Ints
    destination: Ints
    """The places at the ends of the row's trip."""
    places: list[Place]
    """In the order of their first visits. A name or a kind is None unless someone gave it."""
    kinds: list[str]
    """For each place, the kind that was given, or else the proposed one."""
    proposed_waits: list[Wait]

    def of_rows(self, kept: Ints, is_leg: Bools) -> "Itinerary":
        """Return the itinerary of some of the rows, of which `is_leg` gives the legs. A trip without legs is gone."""
        trip, number = self.trip[kept], np.full(len(kept), -1)
        legs = np.flatnonzero(is_leg)
        for count, own in enumerate(np.split(legs, np.flatnonzero(np.diff(trip[legs])) + 1) if len(legs) else []):
            number[own[0] : own[-1] + 1] = count
        return Itinerary(
            number, self.place[kept], self.origin[kept], self.destination[kept], self.places, self.kinds, []
        )

    def trip_rows(self) -> tuple[Ints, Ints]:
        """Return the first and the last row of each trip."""
        rows = np.flatnonzero(self.trip >= 0)
        return rows[np.diff(self.trip[rows], prepend=-1) > 0], rows[np.diff(self.trip[rows], append=-1) != 0]

    def count_visits(self, rows: Spans) -> tuple[Ints, Ints]:
        """Return how often each place was visited, and the seconds of its stays. A trip lies between two visits."""
        count, at, (first, last) = len(self.places), self.place >= 0, self.trip_rows()
        place = np.concatenate([self.place[at], self.origin[first], self.destination[last]])
        trips_before = np.concatenate(
            [np.searchsorted(last, np.flatnonzero(at)), self.trip[first], self.trip[last] + 1]
        )
        visits = np.unique((trips_before * count + place)[place >= 0]) % max(count, 1)
        seconds = np.bincount(self.place[at], (rows[1] - rows[0])[at], count)
        return np.bincount(visits, minlength=count), seconds.astype(np.int64)


def build_itinerary(
    rows: pd.DataFrame, path: pd.DataFrame, entries: Sequence[Entry], around: ItineraryInputs
) -> Itinerary:
    """Join the legs of a whole timeline into trips, and find the places between them."""
    mode, (start, end) = rows["mode"].to_numpy(object), spans_of(rows)
    is_stay = np.array([name in STAYING for name in mode], bool)
    legs = np.flatnonzero([name not in NOT_TRAVEL for name in mode])
    before = np.flatnonzero(start[legs[1:]] - end[legs[:-1]] >= around.stay_s)
    first, last = np.append(legs[:1], legs[before + 1]), np.append(legs[before], legs[-1:])

    visits, row = _find_visits(rows, path, is_stay, start[first], end[last])
    places, place = cluster_visits(visits, list(stored_places(entries).values()))
    left_at = np.append(start[legs], FOREVER)[np.searchsorted(start[legs], visits.end)]
    kinds = place_kinds(places, visits, place, left_at, around.zone)

    origin, destination = _end_places(visits, place, start[first], end[last])
    has_use = np.array([kind not in (OTHER_PLACE, UNKNOWN) for kind in [*kinds, UNKNOWN]])
    at_activity = (has_use[destination] & (destination != origin))[:-1]
    at_activity |= purpose_changes(entries, end[last[:-1]], start[first[1:]])
    lat, lon = stay_centres(path, end[last[:-1]] - 1, start[first[1:]])
    proposed = propose_waits(rows, path, Pauses(legs, before, lat, lon, at_activity), around.modes, around.network)
    trip = number_trips((start, end), legs, around.stay_s, [*proposed, *decided_waits(entries)])

    place_of_row, in_trip = np.full(len(rows), -1), trip[legs]
    place_of_row[row[row >= 0]] = place[row >= 0]
    place_of_row[trip >= 0] = -1
    departures, arrivals = start[legs[np.diff(in_trip, prepend=-1) > 0]], end[legs[np.diff(in_trip, append=-1) != 0]]
    origin, destination = (np.append(ends, -1)[trip] for ends in _end_places(visits, place, departures, arrivals))
    used = [n for n in dict.fromkeys(np.column_stack([origin, place_of_row, destination]).ravel().tolist()) if n >= 0]
    number = np.full(len(places) + 1, -1)
    number[used] = np.arange(len(used))
    ends = number[origin], number[destination]
    return Itinerary(trip, number[place_of_row], *ends, [places[n] for n in used], [kinds[n] for n in used], proposed)


def _find_visits(
    rows: pd.DataFrame, path: pd.DataFrame, is_stay: Bools, departures: Ints, arrivals: Ints
) -> tuple[Visits, Ints]:
    """Return the stays, and the departures and arrivals that no stay adjoins. Also return the row of each, or -1."""
    t, stays = path["t"].to_numpy(float), np.flatnonzero(is_stay)
    if not len(t):
        return Visits(stays[:0], stays[:0], t, t), stays[:0]
    start, end = (edge[stays] for edge in spans_of(rows))
    lat, lon = stay_centres(path, start, end)
    north, east = path["lat"].to_numpy(float), path["lon"].to_numpy(float)
    # A stay without fixes is where the silence around it began, if that ended there too.
    after = np.searchsorted(t, start).clip(max=len(t) - 1)
    silent = np.isnan(lat) & (after > 0) & (t[after] > start)
    silent &= distance_m(north[after - 1], east[after - 1], north[after], east[after]) <= DOOR_M
    lat[silent], lon[silent] = north[after[silent] - 1], east[after[silent] - 1]

    known = ~np.isnan(lat)
    next_start = np.append(start[known], FOREVER)[np.searchsorted(start[known], arrivals)]
    last_end = np.append(end[known], -FOREVER)[np.searchsorted(end[known], departures, "right") - 1]
    lone_arrival = (next_start - arrivals > ADJOINS_S) | (next_start > np.append(departures[1:], FOREVER))
    lone_departure = (departures - last_end > ADJOINS_S) | (last_end < np.append(-FOREVER, arrivals[:-1]))
    ends = np.append(arrivals[lone_arrival], departures[lone_departure])
    point = np.rint(np.interp(ends, t, np.arange(len(t)))).astype(int)
    located = np.where(np.abs(t[point] - ends) <= ADJOINS_S, 1, np.nan)
    both = Visits(
        np.append(start[known], ends),
        np.append(end[known], ends),
        np.append(lat[known], north[point] * located),
        np.append(lon[known], east[point] * located),
    )
    order = np.lexsort((both.end, both.start))
    return Visits._make(values[order] for values in both), np.append(stays[known], np.full(len(ends), -1))[order]


def _end_places(visits: Visits, place: Ints, departures: Ints, arrivals: Ints) -> tuple[Ints, Ints]:
    """Return the place of the last visit before each departure, and of the first after each arrival."""
    place = np.append(place, -1)
    return place[np.searchsorted(visits.end, departures, "right") - 1], place[np.searchsorted(visits.start, arrivals)]
