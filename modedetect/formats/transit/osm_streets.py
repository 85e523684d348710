"""The street map of OpenStreetMap's elements."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import ArrayLike

from modedetect.arrays import Floats, Ints
from modedetect.formats.transit.map_grid import Selection
from modedetect.formats.transit.osm_elements import Coordinates, Elements, Lake
from modedetect.formats.transit.streets import street_table


def build_streets(found: Elements, places: Coordinates, selection: Selection) -> pd.DataFrame:
    """Return the table of the streets, rails, water and names that touch the selection."""
    towns = [
        (number, kind, name, shapely.Point(lon, lat))
        for number, (kind, name, lat, lon) in found.places.items()
        if abs(lat) <= 90 and abs(lon) <= 180 and selection.holds(lat, lon)
    ]
    lakes = [(-number, *row) for number, lake in found.lakes.items() if (row := _lake(lake, places))]
    tables = [street_table(*zip(*towns, *lakes, strict=True)), *_ways(found, places)]
    return pd.concat(tables, ignore_index=True).drop_duplicates(["id", "kind"])


def _ways(found: Elements, places: Coordinates) -> Iterator[pd.DataFrame]:
    for way, points in places.in_batches(found.street_ids):
        rows, shapes = _lines(way, points)
        if len(rows):
            ids = np.asarray(found.street_ids)[rows]
            kinds, names = ([texts[row] for row in rows] for texts in (found.street_kinds, found.street_names))
            for number in (number for number, kind in enumerate(kinds) if kind == "water"):
                kinds[number], shapes[number] = _water(shapes[number], shapely.Polygon())
            yield street_table(ids, kinds, names, shapes)


def _lines(way: Ints, points: Floats) -> tuple[Ints, Any]:
    """Return the ways that have a shape, and their shapes. A way is broken where the file lacks its nodes."""
    known = ~np.isnan(points[:, 0])
    part = np.cumsum(~known | np.r_[True, way[1:] != way[:-1]])
    kept = known & (np.bincount(part, known)[part] > 1)
    if not kept.any():
        return way[:0], np.empty(0, object)
    _, first, part = np.unique(part[kept], return_index=True, return_inverse=True)
    ways, way_of_part = np.unique(way[kept][first], return_inverse=True)
    return ways, shapely.multilinestrings(shapely.linestrings(points[kept, ::-1], indices=part), indices=way_of_part)


def _water(banks: Any, islands: Any) -> tuple[str, Any]:
    """Return the kind and shape of water: an area if its banks close, or else only these."""
    if not shapely.is_closed(shapely.get_parts(shapely.line_merge(banks))).all():
        return "shore", banks
    area = shapely.make_valid(shapely.build_area(banks), method="structure", keep_collapsed=False)
    return ("shore", banks) if area.is_empty else ("water", area.difference(islands))


def _lake(lake: Lake, places: Coordinates) -> tuple[str, str, Any] | None:
    def lines(ways: ArrayLike) -> Any:
        shapes = [shape for batch in places.in_batches(ways) for shape in _lines(*batch)[1]]
        return shapely.MultiLineString(list(shapely.get_parts(shapes)))

    if (banks := lines(lake.outer)).is_empty:
        return None
    kind, shape = _water(banks, shapely.make_valid(shapely.build_area(lines(lake.inner))))
    return None if shape.is_empty else (kind, lake.name, shape)
