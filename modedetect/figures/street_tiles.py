"""Tiles of the street map: the lines, areas and names that assets/streets.js paints."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import shapely

from modedetect.arrays import Floats
from modedetect.formats.transit.map_grid import Box
from modedetect.formats.transit.streets import PLACES

TILE_PX = 512
"""A tile of zoom z is therefore shown at the map's zoom z + 1."""
ZOOMS = range(8, 21)
MINOR_FROM_ZOOM = 12
_SHOWN_FROM = {"main": 10, "village": 11, "river": 10, "service": 14, "footway": 13, "cycleway": 13}
_NAMED_FROM = {"motorway": 13, "main": 13, "river": 12, "street": 14, "service": 15, "footway": 15, "cycleway": 15}
_BORDER_PX = 40
"""Half of the widest line: what lies this far outside a tile still shows in it."""
_SHORTEST_NAME_PX = 40
_MOST_NAMES = 150
_BOUNDS = ["left", "top", "right", "bottom"]


def _mercator(points: Floats) -> Floats:
    """Return longitudes and latitudes as shares of the world's map, from its top left."""
    north = np.arcsinh(np.tan(np.radians(points[:, 1].clip(-89, 89)))) / (2 * np.pi)
    return np.column_stack([points[:, 0] / 360 + 0.5, 0.5 - north])


def tile_box(z: int, x: int, y: int) -> Box:
    """Return the degrees that a tile shows, with its border."""
    sides = np.array([-_BORDER_PX / TILE_PX, 1 + _BORDER_PX / TILE_PX])
    west, east = 360 * (x + sides) / 2**z - 180
    north, south = np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * (y + sides) / 2**z))))
    return west, south, east, north


def project(streets: pd.DataFrame, cell: Box) -> pd.DataFrame:
    """Return a cell's streets ready for `draw_tile`. Water keeps its margin, so that no seam shows between cells."""
    shapes, is_water = shapely.from_wkb(streets["shape"].to_numpy()), (streets["kind"] == "water").to_numpy()
    shapes[~is_water] = shapely.clip_by_rect(shapes[~is_water], *np.add(cell, [-1e-7, -1e-7, 1e-7, 1e-7]))
    shapes = shapely.transform(shapes, _mercator)
    bounds = dict(zip(_BOUNDS, shapely.bounds(shapes).T, strict=True))
    return pd.DataFrame({"kind": streets["kind"].array, "name": streets["name"].array, "shape": shapes, **bounds})


def draw_tile(cells: Sequence[pd.DataFrame], z: int, x: int, y: int) -> dict[str, Any]:
    """Return a tile's `paths` by kind, each a list of x and y in pixels, and its `names`, the most important first."""
    if not cells:
        return {"paths": {}, "names": []}
    rows = pd.concat(cells)
    left, top, right, bottom = ((rows[_BOUNDS].to_numpy() * 2**z - (x, y, x, y)) * TILE_PX).T
    low, high = -_BORDER_PX, TILE_PX + _BORDER_PX
    is_speck = (rows["kind"] == "water") & (right - left + bottom - top < 4)
    is_hidden = rows["kind"].isin([kind for kind, zoom in _SHOWN_FROM.items() if z < zoom])
    rows = rows[(right >= low) & (bottom >= low) & (left <= high) & (top <= high) & ~is_speck & ~is_hidden]
    shapes = shapely.transform(rows["shape"].to_numpy(), lambda points: (points * 2**z - (x, y)) * TILE_PX)
    rows = rows.assign(shape=shapely.clip_by_rect(shapes, low, low, high, high))
    paths = {
        kind: _paths(part["shape"].to_numpy(), kind == "water")
        for kind, part in rows.groupby("kind")
        if kind not in PLACES
    }
    named = rows[rows["name"] != ""]
    along = named[named["kind"].isin([kind for kind, zoom in _NAMED_FROM.items() if z >= zoom])]
    return {"paths": paths, "names": [*_point_names(named), *_line_names(along)][:_MOST_NAMES]}


def _paths(shapes: Any, are_areas: bool) -> list[list[float]]:
    parts = shapely.get_parts(shapes)
    if are_areas:  # An island winds the other way, so that the canvas leaves it out.
        parts = shapely.get_rings(shapely.orient_polygons(parts))
    else:  # Dashes then run on from one way to the next.
        parts = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(parts))) if len(parts) else parts
    points, part = shapely.get_coordinates(shapely.simplify(parts, 0.3, preserve_topology=False), return_index=True)
    flat, edges = points.round(1).ravel().tolist(), 2 * np.flatnonzero(np.diff(part, prepend=-1, append=-1))
    return [flat[first:after] for first, after in pairwise(edges.tolist())]


def _point_names(rows: pd.DataFrame) -> list[dict[str, Any]]:
    """Return the names of towns, villages and large waters, each with its middle."""
    names = []
    for kind in (*PLACES, "water"):
        part = rows[rows["kind"] == kind]
        if kind == "water":
            part = part[shapely.area(part["shape"].to_numpy()) > (2 * _SHORTEST_NAME_PX) ** 2].drop_duplicates("name")
        points, row = shapely.get_coordinates(shapely.point_on_surface(part["shape"].to_numpy()), return_index=True)
        names += [
            {"text": text, "kind": kind, "x": round(x), "y": round(y), "angle": 0, "room": TILE_PX}
            for text, (x, y) in zip(part["name"].iloc[row], points.tolist(), strict=True)
            if 0 <= x < TILE_PX and 0 <= y < TILE_PX
        ]
    return names


def _line_names(rows: pd.DataFrame) -> list[dict[str, Any]]:
    """Return each street's name with the middle, angle and length (`room`) of its longest straight stretch."""
    rows = rows.sort_values("name")
    number, texts = pd.factorize(rows["name"])
    parts, row = shapely.get_parts(
        shapely.clip_by_rect(rows["shape"].to_numpy(), 0, 0, TILE_PX, TILE_PX), return_index=True
    )
    if not len(parts):
        return []
    present, first, street = np.unique(number[row], return_index=True, return_inverse=True)
    kinds = rows["kind"].to_numpy()[row[first]]
    lines, street = shapely.get_parts(
        shapely.line_merge(shapely.multilinestrings(parts, indices=street)), return_index=True
    )
    points, line = shapely.get_coordinates(shapely.simplify(lines, 5, preserve_topology=False), return_index=True)
    steps = np.diff(points, axis=0)
    room = np.hypot(*steps.T) * (line[1:] == line[:-1])
    longest = pd.Series(street[line[:-1]]).iloc[np.argsort(-room)].drop_duplicates()
    return [
        {
            "text": texts[present[one]],
            "kind": kinds[one],
            **dict(zip("xy", (points[at] + steps[at] / 2).round(1).tolist(), strict=True)),
            "angle": round(float((np.arctan2(steps[at, 1], steps[at, 0]) + np.pi / 2) % np.pi - np.pi / 2), 3),
            "room": round(room[at]),
        }
        for at, one in zip(longest.index, longest, strict=True)
        if room[at] >= _SHORTEST_NAME_PX
    ]
