"""Which pauses between two legs are waits: those that are proposed, and those that people have decided."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.intervals import spans_of
from modedetect.modes import Modes
from modedetect.timeline.edits import Entry, marks_of
from modedetect.timeline.legs import Wait, travelled_m
from modedetect.traces.geometry import distance_m
from modedetect.transit.network import BUS_KINDS, RAIL_KINDS, Network

LONGEST_S, LONGEST_FOR_RAIL_S = 30 * 60, 45 * 60
"""From the start of a wait until boarding."""
TO_DOOR_M, TO_PLATFORM_M = 150, 400
"""The longest walk from a wait to the vehicle: anywhere, and in a station."""
FROM_VEHICLE_M = 500
SHORTEST_RIDE_M = 200
"""In a straight line. Less is drift, unless it is a label without any fixes."""
AT_STOP_M, AT_STATION_M, FAR_FROM_STOP_M, STOPS_KNOWN_M = 60, 250, 150, 1000
"""A pause that is far from every stop is no wait for a bus, if any bus stop is known within STOPS_KNOWN_M."""
TURNING_BACK = 0.4
"""A person turns back if they end this near to where they came from, as a share of the shorter of the two ways."""

_RAIL = re.compile("train|rail|tram|metro|subway")
_PUBLIC = re.compile(f"{_RAIL.pattern}|bus|coach|ferry|boat")


def rail_modes(modes: Modes) -> list[str]:
    """Return the study's modes that run on rails."""
    return _matching(modes, _RAIL)


def public_modes(modes: Modes) -> list[str]:
    """Return the study's modes of public transport."""
    return _matching(modes, _PUBLIC)


def _matching(modes: Modes, words: re.Pattern[str]) -> list[str]:
    """A mode keeps its meaning through a rename, so its ID counts too."""
    return [m.name for m in modes.modes if m.group == "motorised" and words.search(f"{m.id} {m.name}".casefold())]


def decided_waits(entries: Sequence[Entry]) -> list[Wait]:
    """Return what people have said about waits, oldest first."""
    return [Wait(mark.start, mark.end, mark.value != "no") for _, mark in marks_of(entries, "wait")]


class Pauses(NamedTuple):
    """The pauses that are long enough to be stays."""

    legs: Ints
    """The rows of the timeline that are legs."""
    before: Ints
    """For each pause, the position in `legs` of the leg before it."""
    lat: Floats
    lon: Floats
    at_activity: Bools
    """Whether the person came from elsewhere to a place with a known use, such as their home."""


def propose_waits(rows: pd.DataFrame, path: pd.DataFrame, pauses: Pauses, modes: Modes, network: Network) -> list[Wait]:
    """Return the pauses that look like waits. docs/trips.md gives the rule in words."""
    legs, before = pauses.legs, pauses.before
    if not len(before):
        return []
    start, end = (edge[legs] for edge in spans_of(rows))
    mode, metres = rows["mode"].to_numpy(object)[legs], travelled_m(path, start, end)
    public, rail = _is_among(mode, public_modes(modes)), _is_among(mode, rail_modes(modes))
    motorised = _is_among(mode, [name for name, group in modes.groups.items() if group == "motorised"])
    on_foot = _is_among(mode, [name for name, group in modes.groups.items() if group == "walk"])

    # The rides on either side of each pause, or -1, and the walks between them and the pause.
    leaves, arrives = _positions(path, start), _positions(path, end)
    rides = np.flatnonzero(~on_foot & ((distance_m(*leaves.T, *arrives.T) >= SHORTEST_RIDE_M) | (metres == 0)))
    following = np.searchsorted(rides, before + 1)
    boarded, alighted = np.append(rides, -1)[following], np.append(rides, -1)[following - 1]
    odometer, first = np.append(0, np.cumsum(metres)), np.append(0, before[:-1] + 1)
    to_vehicle_m = np.where(boarded >= 0, odometer[boarded] - odometer[before + 1], np.inf)
    came_riding = alighted >= first
    on_foot_m = odometer[before + 1] - odometer[np.maximum(alighted + 1, first)]
    until_boarding_s = start[boarded] - end[before]
    likely = (to_vehicle_m <= TO_PLATFORM_M) & motorised[boarded] & (until_boarding_s <= LONGEST_FOR_RAIL_S)
    likely &= ~pauses.at_activity
    if not likely.any():
        return []

    lat = np.where(likely, pauses.lat, np.nan)
    to_bus_m, to_rail_m = (network.nearest(lat, pauses.lon, kinds)[0] for kinds in (BUS_KINDS, RAIL_KINDS))
    to_stop_m = np.minimum(to_bus_m, to_rail_m)
    no_stop_here = (to_stop_m > FAR_FROM_STOP_M) & (to_rail_m > AT_STATION_M) & (to_bus_m <= STOPS_KNOWN_M)
    in_station = rail[boarded] & (to_rail_m <= AT_STATION_M)
    in_reach = to_vehicle_m <= np.where(in_station, TO_PLATFORM_M, TO_DOOR_M * (1 + rail[boarded]))
    in_time = until_boarding_s <= np.where(rail[boarded], LONGEST_FOR_RAIL_S, LONGEST_S)

    boards = public[boarded] & (rail[boarded] | ~no_stop_here)
    # Whoever rides on from here has no car of their own at hand: it is a lift, or a bus that looks like a car.
    changes = came_riding & public[alighted] & (on_foot_m <= FROM_VEHICLE_M) & ~no_stop_here
    walked_to_stop = (to_stop_m <= AT_STOP_M) & (on_foot_m > TO_DOOR_M) & ~_has_car(pauses, motorised & ~public, metres)
    waits = likely & in_reach & in_time & (boards | changes | walked_to_stop)
    waits &= ~_turns_back(pauses, leaves, arrives) & ~_is_inferred(rows, path, pauses)
    return [
        Wait(a, b, True) for a, b in zip(end[before[waits]].tolist(), start[before[waits] + 1].tolist(), strict=True)
    ]


def _is_among(modes: np.ndarray, names: Sequence[str]) -> Bools:
    return np.array([mode in names for mode in modes], bool)


def _has_car(pauses: Pauses, private: Bools, metres: Floats) -> Bools:
    """Return whether the person came in a private vehicle that they left within a short walk of each pause."""
    last = np.maximum.accumulate(np.where(private, np.arange(len(private)), -1))[pauses.before]
    odometer = np.cumsum(metres)
    since_m = odometer[pauses.before] - odometer[last]
    return np.asarray((last > np.append(-1, pauses.before[:-1])) & (since_m <= FROM_VEHICLE_M))


def _positions(path: pd.DataFrame, times: Ints) -> Floats:
    """Return the latitude and longitude of the path's first point from each time on."""
    if path.empty:
        return np.full((len(times), 2), np.nan)
    point = np.searchsorted(path["t"].to_numpy(), times).clip(max=len(path) - 1)
    return np.column_stack([path[axis].to_numpy()[point] for axis in ("lat", "lon")])


def _turns_back(pauses: Pauses, leaves: Floats, arrives: Floats) -> Bools:
    """Return whether the travel after each pause ends near to where the travel before it began, as after an errand."""
    came_from, went_to = leaves[np.append(0, pauses.before[:-1] + 1)].T, arrives[np.append(pauses.before[1:], -1)].T
    shorter_m = np.minimum(*(distance_m(pauses.lat, pauses.lon, *other) for other in (came_from, went_to)))
    return np.asarray(distance_m(*came_from, *went_to) < TURNING_BACK * shorter_m)


def _is_inferred(rows: pd.DataFrame, path: pd.DataFrame, pauses: Pauses) -> Bools:
    """Return whether each pause is only the rest of the silence in which an unseen trip was placed."""
    before, after = pauses.legs[pauses.before], pauses.legs[pauses.before + 1]
    (start, end), t = spans_of(rows), path["t"].to_numpy()
    seen = rows["seen"].to_numpy(bool)
    has_fixes = np.searchsorted(t, start[after]) > np.searchsorted(t, end[before] + 1)
    return np.asarray(~(seen[before] & seen[after]) & ~has_fixes)
