"""A simulated town: streets, a river, a lake, bus lines and a railway. No real place is drawn.

The town is laid out in metres east and north of its centre, and given in degrees at the edges.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import shapely

from modedetect.arrays import Bools, Floats, Ints
from modedetect.demo.street_map import town_features
from modedetect.demo.streets import COLUMNS, Streets, lay_streets, warp
from modedetect.formats.contents import StopFile
from modedetect.formats.transit.streets import street_table
from modedetect.traces.geometry import METRES_PER_DEGREE

ZONE = "Asia/Ho_Chi_Minh"
CENTRE_LAT, CENTRE_LON = 11.05, 106.35

# Each bus line runs along main roads through these crossings (column, row).
_BUS_ROUTES = (
    ((0, 18), (48, 18)),
    ((24, 0), (24, 36)),
    ((6, 0), (12, 24), (42, 30)),
    ((0, 30), (18, 12), (42, 0)),
    ((48, 36), (36, 24), (36, 6), (12, 6)),
    ((6, 36), (30, 24), (48, 6)),
)
_STATION_COLUMNS = (2, 12, 23, 34, 46)
_STATION_NAMES = ("Ga Tây", "Ga Chợ Mới", "Ga Trung Tâm", "Ga Vườn Dừa", "Ga Đông")
_PLACES = ("Chợ", "Trường", "Chùa", "Ngã tư", "Công viên", "Bưu điện", "Xóm", "Trạm y tế", "Đình", "Vườn")
_PLANTS = (
    "Sen",
    "Mai",
    "Đào",
    "Tre",
    "Dừa",
    "Cau",
    "Bưởi",
    "Xoài",
    "Phượng",
    "Sứ",
    "Me",
    "Cúc",
    "Nhãn",
    "Lan",
    "Huệ",
    "Mít",
    "Ổi",
)


@dataclass(frozen=True)
class Line:
    """A bus or railway line, which runs both ways."""

    name: str
    kind: str
    points: Floats
    has_light: Bools
    calls: Ints
    """The rows of `points` at which it stops."""
    nodes: Ints
    """The street node from which each call is reached."""


@dataclass(frozen=True)
class Town:
    stops: StopFile
    graph: Streets
    lines: tuple[Line, ...]


def build_town(seed: int = 0) -> Town:
    """The same town for the same seed."""
    graph = lay_streets(np.random.default_rng(seed))
    lines = (*(_bus_line(graph, number) for number in range(len(_BUS_ROUTES))), _railway(graph))
    return Town(replace(_stop_file(lines), streets=_street_map(graph, lines[-1])), graph, lines)


def to_degrees(points: Floats) -> tuple[Floats, Floats]:
    """The latitude and longitude of points in the town's metres."""
    east_scale = METRES_PER_DEGREE * np.cos(np.radians(CENTRE_LAT))
    return CENTRE_LAT + points[:, 1] / METRES_PER_DEGREE, CENTRE_LON + points[:, 0] / east_scale


def _bus_line(graph: Streets, number: int) -> Line:
    path = [graph.crossing(*_BUS_ROUTES[number][0])]
    for crossing in _BUS_ROUTES[number][1:]:
        path += list(graph.route(path[-1], graph.crossing(*crossing), side_street_cost=50)[1:])
    nodes = np.array(path)
    calls = np.flatnonzero(graph.has_stop[nodes])
    return Line(f"{number + 1:02d}", "bus", graph.points[nodes], graph.has_light[nodes], calls, nodes[calls])


def _railway(graph: Streets) -> Line:
    columns = np.arange(-8, 4 * COLUMNS + 5) / 4
    points = warp(columns, 28.5 - 0.2 * columns + 1.5 * np.sin(columns / 8))
    calls = np.searchsorted(columns, _STATION_COLUMNS)
    nodes = np.array([graph.nearest(point) for point in points[calls]])
    return Line("R1", "train", points, np.zeros(len(points), dtype=bool), calls, nodes)


def _stop_file(lines: tuple[Line, ...]) -> StopFile:
    rows: dict[tuple[str, int], int] = {}
    stops, shapes, calls = [], [], []
    for number, line in enumerate(lines):
        lat, lon = to_degrees(line.points)
        shapes.append(pd.DataFrame({"line": number, "name": line.name, "kind": line.kind, "lat": lat, "lon": lon}))
        for order, (point, node) in enumerate(zip(line.calls, line.nodes, strict=True)):
            if (line.kind, node) not in rows:
                row = rows[line.kind, node] = len(rows)
                name = f"{_PLACES[row % len(_PLACES)]} {_PLANTS[row % len(_PLANTS)]}"
                name = _STATION_NAMES[order] if line.kind == "train" else name
                stops.append((name, lat[point], lon[point], line.kind))
            calls.append((number, rows[line.kind, node]))
    return StopFile(
        "simulated",
        pd.DataFrame(stops, columns=["name", "lat", "lon", "kind"]),
        pd.concat(shapes, ignore_index=True),
        pd.DataFrame(calls, columns=["line", "stop"]),
    )


def _street_map(graph: Streets, railway: Line) -> pd.DataFrame:
    kinds, names, points = zip(*town_features(graph, railway.points), strict=True)
    makers = {"water": shapely.Polygon, "village": shapely.Point}
    shapes = [makers.get(kind, shapely.LineString)(metres) for kind, metres in zip(kinds, points, strict=True)]
    in_degrees = shapely.transform(shapes, lambda metres: np.column_stack(to_degrees(metres)[::-1]))
    return street_table(np.arange(len(kinds)), kinds, names, in_degrees)
