"""Matching travel to stops and lines, point by point."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from modedetect.arrays import Bools, Floats, Ints
from modedetect.compiling import compiled
from modedetect.traces.geometry import METRES_PER_DEGREE, distance_m, wrap_degrees
from modedetect.traces.runs import expand_ranges
from modedetect.transit.grid import Grid
from modedetect.transit.network import Network

LINE_CELL_M = 70
STOP_REACH_M = 150
AREA_CELL_M = 3000
DETOUR_M = 250
"""A line is still being followed if the traveller is back on it within this distance."""
MOST_LINE_POINTS = 10_000_000


@dataclass(frozen=True)
class TransitMatch:
    served: Bools
    """Whether there is any stop within a few kilometres."""
    lines_known: Bools
    followed_m: Floats
    """The length of the longest stretch, through this point, that keeps to a single line."""
    stop_m: Floats
    """To the nearest stop, and at most STOP_REACH_M."""
    call_m: Floats
    """The same for the stops of that line."""


@dataclass(frozen=True)
class _Index:
    area: Grid
    lines: Grid
    line_count: int
    calls: Grid
    call_lat: Floats
    call_lon: Floats
    call_line: Ints


def match_transit(network: Network, kinds: Collection[str], lat: Floats, lon: Floats, along: Floats) -> TransitMatch:
    """Match points to the stops and lines of these kinds. `along` is the distance so far; it leaps between outings."""
    index = network.index("following", kinds, lambda: _build_index(network, kinds))
    first, after = index.area.around(lat, lon)
    served = after > first
    followed, line = _follow(*index.lines.around(lat, lon), index.lines.items, along, index.line_count)
    stop_m, call_m = _nearest_calls(
        *index.calls.around(lat, lon),
        index.calls.items,
        lat,
        lon,
        line,
        index.call_lat,
        index.call_lon,
        index.call_line,
    )
    return TransitMatch(served, served & (index.line_count > 0), followed, stop_m, call_m)


def index_lines(network: Network, kinds: Collection[str]) -> Grid:
    """Return the grid of the lines of these kinds, whose items are the lines' numbers."""

    def build() -> Grid:
        lines = network.lines.loc[network.lines["kind"].isin(kinds), ["lat", "lon", "line"]]
        return Grid.of(*_densify(*(lines[name].to_numpy() for name in lines)), LINE_CELL_M)

    return network.index("line grid", kinds, build)


def _build_index(network: Network, kinds: Collection[str]) -> _Index:
    lines = index_lines(network, kinds)
    stops = network.stops[network.stops["kind"].isin(kinds)]
    calls = stops[["lat", "lon"]].join(network.calls.drop_duplicates().set_index("stop")["line"]).fillna({"line": -2})
    lat, lon = (calls[name].to_numpy(float, copy=True) for name in ("lat", "lon"))
    return _Index(
        Grid.of(lat, lon, np.zeros(len(lat), np.int64), AREA_CELL_M),
        lines,
        int(lines.items.max(initial=-1)) + 1,
        Grid.of(lat, lon, np.arange(len(lat)), 2 * STOP_REACH_M),
        lat,
        lon,
        calls["line"].to_numpy(np.int64, copy=True),
    )


def _densify(lat: Floats, lon: Floats, line: Ints) -> tuple[Floats, Floats, Ints]:
    """Points along the lines, a cell apart; further apart for a whole country's lines."""
    length = distance_m(lat[:-1], lon[:-1], lat[1:], lon[1:]) * (line[:-1] == line[1:])
    count = np.ceil(length / max(LINE_CELL_M, length.sum() / MOST_LINE_POINTS)).astype(np.int64)
    step, piece = expand_ranges(np.zeros_like(count), count)
    share = step / count[piece]
    return lat[piece] + share * np.diff(lat)[piece], lon[piece] + share * wrap_degrees(np.diff(lon))[piece], line[piece]


@compiled()
def _follow(first: Ints, after: Ints, lines: Ints, along: Floats, line_count: int) -> tuple[Floats, Ints]:
    size = len(along)
    followed, best = np.zeros(size), np.full(size, -1)
    joined, seen = np.full(line_count, -1), np.full(line_count, -1)
    # A stretch is painted when its line turns up again, or in a last round over all lines.
    for point in range(size + 1):
        is_last = point == size
        for item in range(0 if is_last else first[point], line_count if is_last else after[point]):
            line = item if is_last else lines[item]
            begin, end = joined[line], seen[line]
            if end < 0:
                joined[line] = point
            elif is_last or along[point - 1] - along[end] > DETOUR_M or along[point] - along[end] > 20 * DETOUR_M:
                length = along[end] - along[begin]
                for on in range(begin, end + 1 if length > DETOUR_M else begin):
                    if length > followed[on] or (length == followed[on] and line < best[on]):
                        followed[on], best[on] = length, line
                joined[line] = point
            seen[line] = point
    return followed, best


@compiled()
def _nearest_calls(
    first: Ints,
    after: Ints,
    calls: Ints,
    lat: Floats,
    lon: Floats,
    line: Ints,
    call_lat: Floats,
    call_lon: Floats,
    call_line: Ints,
) -> tuple[Floats, Floats]:
    stop_m, call_m = np.zeros(len(lat)), np.zeros(len(lat))
    for point in range(len(lat)):
        shrink = np.cos(lat[point] * np.pi / 180)
        any_line = this_line = (STOP_REACH_M / METRES_PER_DEGREE) ** 2
        for item in range(first[point], after[point]):
            call = calls[item]
            north, east = call_lat[call] - lat[point], abs(call_lon[call] - lon[point])
            east = min(east, 360 - east) * shrink
            square = north * north + east * east
            any_line = min(any_line, square)
            if call_line[call] == line[point]:
                this_line = min(this_line, square)
        stop_m[point] = np.sqrt(any_line) * METRES_PER_DEGREE
        call_m[point] = np.sqrt(this_line) * METRES_PER_DEGREE
    return stop_m, call_m
