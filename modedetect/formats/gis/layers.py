"""Read GeoPackages and shapefiles, through GDAL."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyogrio
import shapely

from modedetect.errors import Refusal
from modedetect.formats.contents import ReadReport
from modedetect.formats.gis.features import Layer, is_plain, line_of, point_table, to_degrees
from modedetect.formats.sources import limits
from modedetect.formats.sources.finding import Source, temporary_copy
from modedetect.formats.tables import cells
from modedetect.formats.tables.columns import roles_of
from modedetect.formats.tables.table import Table
from modedetect.formats.transit.network import Line

# GDAL warns of things that it then reads well, such as heights and measures.
warnings.filterwarnings("ignore", module="pyogrio")


def read_geopackage(source: Source, report: ReadReport) -> Layer:
    with opened(source, "GeoPackage") as path:
        return _read(path, "GeoPackage", report)


def read_shapefile(source: Source, report: ReadReport) -> Layer:
    with opened(source, "shapefile") as path:
        return _read(path, "shapefile", report)


def opened(source: Source, format: str) -> AbstractContextManager[Path]:
    """Give the path of a temporary copy of a GeoPackage, or of a shapefile with its other files."""
    if format == "GeoPackage":
        with source.open() as stream:
            # Other SQLite files can define tables that read from elsewhere on the disk.
            if stream.read(70)[68:] != b"GP":
                raise Refusal("It is a database, but not a GeoPackage. Export the positions as CSV or GPX.")
        return temporary_copy({"layer.gpkg": source})
    parts = {f"layer{ending}": source.part(ending) for ending in (".shx", ".dbf", ".prj", ".cpg")}
    if missing := [name[5:] for name in ("layer.shx", "layer.dbf") if not parts[name]]:
        raise Refusal(f"A shapefile needs its {' and '.join(missing)} beside it. Give all of its files, or a zip.")
    return temporary_copy({"layer.shp": source, **parts})


def list_layers(path: Path) -> Iterator[tuple[str, str, int]]:
    """Yield the name, type of geometry and number of features of each layer that has shapes."""
    for name, geometry_type in pyogrio.list_layers(path):
        if geometry_type is not None:
            yield name, geometry_type, pyogrio.read_info(path, layer=name)["features"]


def read_layer(path: Path, name: str, encoding: str | None = None) -> tuple[np.ndarray, pa.Table, str | None]:
    """Return a layer's shapes, its columns of single values, and its coordinate system if it has one."""
    metadata, table = pyogrio.read_arrow(path, layer=name, encoding=encoding, datetime_as_string=True)
    geometry = metadata["geometry_name"] or "wkb_geometry"
    shapes = shapely.from_wkb(table[geometry].to_numpy(), on_invalid="ignore")
    plain = [f.name for f in table.schema if f.name != geometry and is_plain(f.type)]
    system = None if "ndefined" in (metadata["crs"] or "")[:40] else metadata["crs"]
    return shapes, table.select(plain).replace_schema_metadata(), system


def _read(path: Path, format: str, report: ReadReport) -> Layer:
    points: list[pa.Table] = []
    lines: list[Line] = []
    for name, geometry_type, count in list_layers(path):
        if "Polygon" in geometry_type:
            continue
        limits.check_records(count)
        shapes, table, system = read_layer(path, name)
        report.drop("no valid position", int(shapely.is_missing(shapes).sum()))
        shapes, feature = shapely.get_parts(shapes, return_index=True)
        table = table.take(feature) if table.num_columns else pa.table({"": feature})
        xy, shape_index = shapely.get_coordinates(shapes, return_index=True)
        lat, lon = to_degrees(xy[:, 0], xy[:, 1], system)
        kinds = shapely.get_type_id(shapes)
        if (is_point := kinds[shape_index] == shapely.GeometryType.POINT).any():
            found = table.take(shape_index[is_point]).append_column("@lat", [lat[is_point]])
            points.append(found.append_column("@lon", [lon[is_point]]))
        begins = np.searchsorted(shape_index, np.arange(len(shapes) + 1))
        drawn = np.flatnonzero(kinds == shapely.GeometryType.LINESTRING)
        for n, properties in zip(drawn, table.take(drawn).to_pylist(), strict=True):
            lines.append(line_of(properties, lat[begins[n] : begins[n + 1]], lon[begins[n] : begins[n + 1]]))
    return Layer(_merge_layers(points, format, report), lines)


def _merge_layers(layers: list[pa.Table], format: str, report: ReadReport) -> Table:
    """Join layers of points into one table. If some layers have times, the others are left out."""
    timed = [layer for layer in layers if any("time" in roles_of(name) for name in layer.column_names)]
    if timed and len(timed) < len(layers):
        report.warn("Only its layers of points that have times were read.")
    if len(layers := timed or layers) > 1:
        layers = [t.cast(pa.schema((name, pa.string()) for name in t.column_names)) for t in layers]
    if not layers:
        return point_table(format, np.empty(0), np.empty(0), {}, report)
    table = pa.concat_tables(layers, promote_options="default")
    lat, lon = cells.numbers(table["@lat"]), cells.numbers(table["@lon"])
    return point_table(format, lat, lon, dict(zip(table.column_names, table.columns, strict=True)), report)
