"""A study's stops and lines, and distances to them."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from modedetect.arrays import Floats, Ints
from modedetect.formats.contents import StopFile
from modedetect.traces.geometry import distance_m, to_xyz
from modedetect.transit.ways import Ways

T = TypeVar("T")

BUS_KINDS = ("bus",)
RAIL_KINDS = ("tram", "subway", "train")

_STOPS = {"name": "str", "lat": "float64", "lon": "float64", "kind": "str"}
_LINES = {"line": "int64", "name": "str", "kind": "str", "lat": "float64", "lon": "float64"}
_CALLS = {"line": "int64", "stop": "int64"}


@dataclass(frozen=True, eq=False)
class Network:
    """The tables of StopFile. Indexes are built on first use, and are not pickled."""

    stops: pd.DataFrame
    lines: pd.DataFrame
    calls: pd.DataFrame
    ways: Ways = field(default_factory=Ways)
    indexes: dict[object, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, stop_files: Iterable[StopFile] = (), ways: Ways | None = None) -> "Network":
        """Several files added up, with their stops and lines numbered on."""
        stops, lines, calls = [], [], []
        stop_count = line_count = 0
        for file in stop_files:
            stops.append(file.stops)
            lines.append(file.lines.assign(line=file.lines["line"] + line_count))
            calls.append(file.calls.assign(line=file.calls["line"] + line_count, stop=file.calls["stop"] + stop_count))
            stop_count += len(file.stops)
            line_count += 1 + max(np.max(table["line"].to_numpy(int), initial=-1) for table in (file.lines, file.calls))
        return cls(
            _concatenate(stops, _STOPS), _concatenate(lines, _LINES), _concatenate(calls, _CALLS), ways or Ways()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.stops, self.lines, self.calls, self.ways)

    def index(self, name: str, kinds: Collection[str] | None, build: Callable[[], T]) -> T:
        """Return the index of this name for some kinds, or for all. It is built on first use."""
        key = (name, None if kinds is None else frozenset(kinds))
        if key not in self.indexes:
            self.indexes[key] = build()
        return cast(T, self.indexes[key])

    def has(self, kinds: Collection[str]) -> bool:
        """Whether there is a stop of any of these kinds."""
        return bool(self.stops["kind"].isin(kinds).any())

    def nearest(self, lat: ArrayLike, lon: ArrayLike, kinds: Collection[str] | None = None) -> tuple[Floats, Ints]:
        """Metres to the nearest stop of these kinds, and its row; else inf and -1."""
        lat, lon = np.atleast_1d(np.asarray(lat, float)), np.atleast_1d(np.asarray(lon, float))
        distance, stop = np.full(len(lat), np.inf), np.full(len(lat), -1)
        rows, tree = self.index("stops", kinds, lambda: self._build_tree(kinds))
        if len(rows):
            known = np.isfinite(lat + lon)
            stop[known] = rows[tree.query(to_xyz(lat[known], lon[known]))[1]]
            found = (self.stops[name].to_numpy()[stop[known]] for name in ("lat", "lon"))
            distance[known] = distance_m(lat[known], lon[known], *found)
        return distance, stop

    def near(self, lat: ArrayLike, lon: ArrayLike, within_m: float) -> pd.DataFrame:
        """The stops within a distance of any of these points."""
        points = to_xyz(np.atleast_1d(lat), np.atleast_1d(lon))
        points = points[np.isfinite(points).all(axis=1)]
        if self.stops.empty or not len(points):
            return self.stops.iloc[:0]
        stops = to_xyz(self.stops["lat"], self.stops["lon"])
        return self.stops[np.isfinite(_kd_tree(points).query(stops, distance_upper_bound=within_m)[0])]

    def _build_tree(self, kinds: Collection[str] | None) -> Any:
        rows = np.arange(len(self.stops)) if kinds is None else np.flatnonzero(self.stops["kind"].isin(kinds))
        stops = self.stops.iloc[rows]
        return rows, _kd_tree(to_xyz(stops["lat"], stops["lon"])) if len(rows) else None


def _kd_tree(points: Floats) -> Any:
    from scipy.spatial import KDTree

    return KDTree(points, balanced_tree=False)


def _concatenate(tables: list[pd.DataFrame], types: dict[str, str]) -> pd.DataFrame:
    filled = [table[list(types)] for table in tables if len(table)] or [pd.DataFrame(columns=list(types))]
    return pd.concat(filled, ignore_index=True).astype(types)
