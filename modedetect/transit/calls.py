"""The stops at which each line calls, in order."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.traces.geometry import to_xyz
from modedetect.traces.runs import expand_ranges, runs
from modedetect.transit.network import Network

RING_GAP_M = 300
"""A line is a ring if it ends this near its start, and is ten times as long."""


@dataclass(frozen=True)
class Calls:
    """The calls of the lines that have a name and two stops. A call is a position in `line`, `stop` and so on."""

    line: Ints
    stop: Ints
    lat: Floats
    lon: Floats
    points: Floats
    along_m: Floats
    """A distance that grows from call to call, as the crow flies."""

    # These have a value for each line of the network.
    first: Ints
    count: Ints
    name: np.ndarray
    kind: np.ndarray
    name_number: Ints
    ring_m: Floats
    """The length of a ring, and 0 for any other line."""
    two_way: Bools
    """Whether it is the only line of its name, and no ring. Such a line stands for both directions."""

    def between(self, board: Ints, alight: Ints, backwards: Bools) -> tuple[Ints, Ints]:
        """Return the calls that some rides pass between boarding and alighting, in order, and the ride of each."""
        first, count = self.first[self.line[board]], self.count[self.line[board]]
        way = 1 - 2 * backwards.astype(np.int64)
        number, ride = expand_ranges(np.ones_like(board), (alight - board) * way % count)
        call, before = (
            (first[ride] + ((board - first)[ride] + steps * way[ride]) % count[ride]).astype(np.int64)
            for steps in (number, number - 1)
        )
        # A ring may list its first stop again at its end.
        is_new = (self.stop[call] != self.stop[before]) & (self.stop[call] != self.stop[alight[ride]])
        return call[is_new], ride[is_new]


def index_calls(network: Network, kinds: Collection[str]) -> Calls:
    """Return the calls of the lines of these kinds."""
    return network.index("calls", kinds, lambda: _build_calls(network, kinds))


def _build_calls(network: Network, kinds: Collection[str]) -> Calls:
    heads = network.lines.iloc[runs(network.lines["line"].to_numpy())[0]].set_index("line")
    heads = heads.reindex(range(int(np.max(heads.index.to_numpy(), initial=-1)) + 1)).fillna("")
    calls = network.calls[network.calls["line"].isin(heads.index[heads["kind"].isin(kinds) & (heads["name"] != "")])]
    calls = calls[calls["line"].duplicated(keep=False)].sort_values("line", kind="stable")
    line, stop = calls["line"].to_numpy(), calls["stop"].to_numpy()
    lat, lon = (network.stops[name].to_numpy()[stop] for name in ("lat", "lon"))
    points = to_xyz(lat, lon)
    along_m = np.cumsum(np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1))

    count, ring_m = np.bincount(line, minlength=len(heads)), np.zeros(len(heads))
    first, after = runs(line)
    gap_m, length_m = np.linalg.norm(points[after - 1] - points[first], axis=1), along_m[after - 1] - along_m[first]
    ring_m[line[first]] = (length_m + gap_m) * ((gap_m <= RING_GAP_M) & (length_m > 10 * gap_m))
    name_number = pd.factorize(heads["name"])[0]
    is_alone = np.bincount(name_number, count > 0)[name_number] == 1
    return Calls(
        line=line,
        stop=stop,
        lat=lat,
        lon=lon,
        points=points,
        along_m=along_m,
        first=np.cumsum(count) - count,
        count=count,
        name=heads["name"].to_numpy(object),
        kind=heads["kind"].to_numpy(object),
        name_number=name_number,
        ring_m=ring_m,
        two_way=is_alone & (ring_m == 0),
    )
