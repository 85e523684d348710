"""Which line a ride was on, and between which stops. docs/lines.md explains it.

Each line that a ride may have been on gets a cost, which is the negative logarithm of its odds.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.traces.geometry import to_xyz
from modedetect.traces.runs import expand_ranges, runs
from modedetect.transit.calls import Calls, index_calls
from modedetect.transit.following import index_lines
from modedetect.transit.grid import Grid
from modedetect.transit.network import BUS_KINDS, Network
from modedetect.transit.rides import Positions, Rides

LEAST_SHARE, FITTING_SHARE = 0.5, 0.8
"""How much of a ride must keep to a line for it to be a candidate, and for it to be named."""
SURE = 0.75
"""The probability, among a ride's candidates, from which a line or a stop is named."""
OFF_LINE_M = 200
"""Travelling this far off the line costs 1."""
END_COST, DETOUR_COST, BACKWARDS_COST, HALT_COST = 1.5, 6, 2, 0.7
FEWEST_STEPS = 3
LOOSE_END = 0.05
"""A long ride fits a line even if it begins and ends this share of its length from the stops."""
WINDING = 1.1
"""A line is this much longer than the straight steps between its stops."""
MOST_DETOUR = 0.5
"""The logarithm of the ratio by which the lengths of a ride and of its part of the line may differ."""


class _Reach(NamedTuple):
    """How many metres from a stop a halt, and the end of a ride, may be."""

    halt: float
    usual_end: float
    furthest_end: float
    has_tunnels: bool


_BUS_REACH, _RAIL_REACH = _Reach(60, 80, 400, has_tunnels=False), _Reach(150, 250, 1000, has_tunnels=True)
"""Stations are longer than stops, and a fix may come only at the exit."""


def find_candidates(network: Network, kinds: Collection[str], rides: Rides) -> pd.DataFrame:
    """Return a row for each ride and name of a line that it may have been on, by ride and then the likeliest first.

    Columns: `ride`, `line`, `name`; the `share` of the ride on the line, missing if most of it was not seen; the calls
    `board` and `alight`, and whether it runs `backwards`; the `stops` between them, and the `halts` at those, missing
    if fixes are too sparse; whether it `fits` well enough to be named, and its `probability`; and whether its
    `line_is_sure`, `board_is_sure` and `alight_is_sure`. A stop that is near the ride's end has `board_is_near`
    or `alight_is_near`.
    """
    calls, reach = index_calls(network, kinds), _reach_of(kinds)
    found = _choose_calls(calls, rides, reach, *_lines_followed(network, kinds, rides))
    between, row = calls.between(found["board"], found["alight"], found["backwards"])
    ride, size = found["ride"], len(found["ride"])
    stops = np.bincount(row, minlength=size)
    halts = np.bincount(row, find_halts_at(network, kinds, rides, ride[row], between), size)
    halts = np.where(rides.shows_halts[ride], halts, np.nan)
    found["cost"] += HALT_COST * np.nan_to_num(stops - 2 * halts)
    found |= {"stops": stops, "halts": halts}

    best = _cheapest(ride * len(calls.name) + calls.name_number[found["line"]], found["cost"])
    best = best[np.lexsort((found["cost"][best], ride[best]))]
    found = {name: values[best] for name, values in found.items()}
    return pd.DataFrame(found | {"name": calls.name[found["line"]]} | _weigh(network, calls, found), copy=False)


def find_halts_at(network: Network, kinds: Collection[str], rides: Rides, ride: Ints, call: Ints) -> Bools:
    """Return for pairs of a ride and a call whether the ride halted there."""
    calls, within_m = index_calls(network, kinds), _reach_of(kinds).halt
    halt, near = _calls_near(network, kinds, rides.halts, within_m)
    return np.isin(ride * len(calls.line) + call, rides.halts.ride[halt] * len(calls.line) + near, kind="sort")


def _reach_of(kinds: Collection[str]) -> _Reach:
    return _BUS_REACH if set(kinds) <= set(BUS_KINDS) else _RAIL_REACH


def _is_seen(rides: Rides, reach: _Reach) -> Bools:
    """Return which rides show their course. A bus's few fixes are on its line, but those from a tunnel need not be."""
    return (rides.steps >= FEWEST_STEPS) & ((2 * rides.seen_m >= rides.length_m) | (not reach.has_tunnels))


def _calls_near(network: Network, kinds: Collection[str], places: Positions, within_m: float) -> tuple[Ints, Ints]:
    """Return the pairs of a position and a call that are within a distance of each other."""
    calls = index_calls(network, kinds)
    grid = network.index(
        f"calls within {within_m}",
        kinds,
        lambda: Grid.of(calls.lat, calls.lon, np.arange(len(calls.lat)), 2 * within_m),
    )
    place, call = grid.pairs(places.lat, places.lon)
    near = _apart_m(to_xyz(places.lat, places.lon), place, calls, call) <= within_m
    return place[near], call[near]


def _apart_m(points: Floats, rows: Ints, calls: Calls, call: Ints) -> Floats:
    apart = points.take(rows, axis=0) - calls.points.take(call, axis=0)
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", apart, apart)))


def _lines_followed(network: Network, kinds: Collection[str], rides: Rides) -> tuple[Ints, Ints, Floats]:
    """Return pairs of a ride and a line, and the share of what was seen of the ride that keeps to the line.

    Most of a ride underground is not seen. Any line that calls near its start is then a candidate.
    """
    calls, reach = index_calls(network, kinds), _reach_of(kinds)
    is_seen, size = _is_seen(rides, reach), max(len(calls.name), 1)
    sample, line = index_lines(network, kinds).pairs(rides.samples.lat, rides.samples.lon)
    pairs, hits = np.unique(rides.samples.ride[sample] * size + line, return_counts=True)
    share = hits / np.bincount(rides.samples.ride)[pairs // size]
    wanted = pairs[(share >= LEAST_SHARE) & is_seen[pairs // size]]
    if reach.has_tunnels and len(unseen := np.flatnonzero(rides.located & ~is_seen)):
        starts = Positions(unseen, rides.starts.lat[unseen], rides.starts.lon[unseen])
        start, call = _calls_near(network, kinds, starts, reach.furthest_end)
        wanted = np.union1d(wanted, unseen[start] * size + calls.line[call])
    wanted = wanted[rides.located[wanted // size] & (calls.count[wanted % size] > 0)]
    row = np.searchsorted(pairs, wanted)
    share = np.append(share, 0)[row] * (np.append(pairs, -1)[row] == wanted)
    return wanted // size, wanted % size, share


def _choose_calls(
    calls: Calls, rides: Rides, reach: _Reach, ride: Ints, line: Ints, share: Floats
) -> dict[str, np.ndarray]:
    """Return the columns of the candidates, with the calls at which each ride most likely began and ended.

    A line that loops has several calls near an end. Their order and the ride's length decide between those.
    """
    call, pair = expand_ranges(calls.first[line], (calls.first + calls.count)[line])
    (pair_on, board, board_m), (pair_off, alight, alight_m) = (
        _nearest_calls(pair, call, _apart_m(to_xyz(end.lat, end.lon), ride[pair], calls, call), reach)
        for end in (rides.starts, rides.ends)
    )
    off, on = expand_ranges(np.searchsorted(pair_off, pair_on), np.searchsorted(pair_off, pair_on, "right"))
    pair, board, board_m, alight, alight_m = pair_on[on], board[on], board_m[on], alight[off], alight_m[off]
    ride, line, share = ride[pair], line[pair], share[pair]

    line_m, ring_m = calls.along_m[alight] - calls.along_m[board], calls.ring_m[line]
    backwards = (alight < board) & (ring_m == 0)
    line_m = WINDING * np.where(backwards, -line_m, line_m + ring_m * (alight < board))
    is_seen, slack_m = _is_seen(rides, reach)[ride], reach.furthest_end
    detour = np.abs(np.log((line_m + slack_m) / (rides.length_m[ride] + slack_m)))
    cost = (1 - share) * rides.seen_m[ride] / OFF_LINE_M + DETOUR_COST * detour**2 + BACKWARDS_COST * backwards
    cost += END_COST * (np.log1p((board_m / reach.usual_end) ** 2) + np.log1p((alight_m / reach.usual_end) ** 2))
    board_is_near, alight_is_near = board_m <= reach.furthest_end, alight_m <= reach.furthest_end
    at_stops = board_is_near & alight_is_near
    meets_a_stop = np.minimum(board_m, alight_m) <= np.maximum(reach.furthest_end, LOOSE_END * rides.length_m[ride])
    possible = np.flatnonzero((line_m > 0) & (~backwards | calls.two_way[line]) & (is_seen | at_stops))
    columns: dict[str, np.ndarray] = {
        **{"ride": ride, "line": line, "share": np.where(is_seen, share, np.nan), "cost": cost},
        **{"board": board, "alight": alight, "backwards": backwards},
        **{"board_is_near": board_is_near, "alight_is_near": alight_is_near},
        "fits": (detour <= MOST_DETOUR) & ((share >= FITTING_SHARE) | ~is_seen) & meets_a_stop,
    }
    best = possible[_cheapest(pair[possible], cost[possible])]
    return {name: values[best] for name, values in columns.items()}


def _nearest_calls(pair: Ints, call: Ints, apart_m: Floats, reach: _Reach) -> tuple[Ints, Ints, Floats]:
    """Return those of the rows whose call is about as near as the nearest one of its pair."""
    near = apart_m <= np.minimum.reduceat(apart_m, runs(pair)[0])[pair] + 2 * reach.usual_end
    return pair[near], call[near], apart_m[near]


def _cheapest(group: Ints, cost: Floats) -> Ints:
    """Return the row with the lowest cost in each group, in the order of the groups."""
    order = np.lexsort((cost, group))
    return order[runs(group[order])[0]]


def _weigh(network: Network, calls: Calls, found: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Return the columns that say how sure each candidate is. Lines that share a stop's name agree on that stop."""
    ride, fits = found["ride"], found["fits"]
    odds = np.exp(found["cost"][np.searchsorted(ride, ride)] - found["cost"])
    probability = odds / np.bincount(ride, odds)[ride]
    columns = {"probability": probability, "line_is_sure": fits & (probability >= SURE)}
    stop_names = network.index("stop names", None, lambda: pd.factorize(network.stops["name"].fillna(""))[0])
    for end in ("board", "alight"):
        _, same = np.unique(ride * len(stop_names) + stop_names[calls.stop[found[end]]], return_inverse=True)
        columns[f"{end}_is_sure"] = fits & found[f"{end}_is_near"] & (np.bincount(same, probability)[same] >= SURE)
    return columns
