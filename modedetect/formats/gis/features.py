"""The points and lines of a GeoJSON file or a GIS layer, in degrees of WGS84."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from modedetect.arrays import Floats
from modedetect.errors import Refusal
from modedetect.formats.contents import ReadReport
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.columns import roles_of
from modedetect.formats.tables.table import Table, table_of
from modedetect.formats.transit.network import Line, kind_named
from modedetect.formats.transit.osm_tags import way_kind

_POSITION_ROLES = {"lat", "lon", "north_south", "east_west"}


@dataclass
class Layer:
    """A file's points and lines, before it is known whether they are a trace or stops and lines."""

    points: Table
    lines: list[Line] = field(default_factory=list)
    tracks: Table | None = None
    """The points of lines that have a time for each."""

    def as_trace(self) -> Table:
        """Return the table of fixes: the timed lines if there are any, or else the points."""
        if self.tracks is None and not self.points.has_rows:
            why = "it has no points, and no lines with a time for each point"
            raise self.points.report.nothing_usable("fix", why)
        return self.tracks or self.points


def to_degrees(x: Floats, y: Floats, system: str | None) -> tuple[Floats, Floats]:
    """Return latitude and longitude for coordinates in the given coordinate system."""
    if not system or system.upper().endswith((":4326", "CRS84")) or not len(x):
        return y, x
    import pyproj

    try:
        lon, lat = pyproj.Transformer.from_crs(system, "EPSG:4326", always_xy=True).transform(x, y)
    except pyproj.exceptions.ProjError as error:
        raise Refusal(f"Its coordinate system ({system[:60]}) is not known. Save it in WGS84.") from error
    return np.atleast_1d(lat), np.atleast_1d(lon)


def point_table(format: str, lat: Floats, lon: Floats, attributes: Mapping[str, Column], report: ReadReport) -> Table:
    """Return a table of points and their attributes. Attributes named as a position are left out."""
    others = {name: column for name, column in attributes.items() if not roles_of(name).keys() & _POSITION_ROLES}
    return table_of(format, {"lat": pa.chunked_array([lat]), "lon": pa.chunked_array([lon]), **others}, report)


def line_of(properties: Mapping[str, Any], lat: Floats, lon: Floats) -> Line:
    """Return a transit line, with the name and kind that a feature's properties give."""
    text = {key: cells.plain_text(str(value)) for key, value in properties.items() if value is not None}
    names = [text[key] for key in text if "name" in roles_of(key) or key in ("ref", "route_short_name")]
    worded = [text[key] for key in text if "kind" in roles_of(key) and not text[key].isdigit()]
    kinds = map(kind_named, [text.get("route", ""), text.get("route_type", ""), *worded])
    return Line(next(iter(names), ""), way_kind(text) or next(filter(None, kinds), "bus"), lat, lon)


def is_plain(kind: pa.DataType) -> bool:
    """Return whether a column of this type holds single values, not lists or bytes."""
    return not (pa.types.is_nested(kind) or pa.types.is_binary(kind) or pa.types.is_large_binary(kind))
