"""Tables with a line or a point in each row, as GeoPackage and GeoJSON. `geometry` holds well-known binary."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import shapely

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.arrays import Floats, Ints
from modedetect.exports.time_formats import iso_8601, time_columns, with_iso_times
from modedetect.exports.typed_formats import as_arrow
from modedetect.intervals import spans_of
from modedetect.traces.geometry import wrap_degrees
from modedetect.traces.runs import true_runs

_ROWS_AT_ONCE = 100_000


def _binary(shapes: np.ndarray) -> pd.api.extensions.ExtensionArray:
    return pd.arrays.ArrowExtensionArray(pa.array(shapely.to_wkb(shapes), pa.binary()))


def with_points(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield the table in pieces, with a `geometry` made from `lat` and `lon`."""
    for first in range(0, max(len(table), 1), _ROWS_AT_ONCE):
        some = table.iloc[first : first + _ROWS_AT_ONCE]
        points = shapely.points(some["lon"].to_numpy(), some["lat"].to_numpy())
        points[some["lat"].isna().to_numpy()] = None
        yield some.assign(geometry=_binary(points))


def with_lines(timeline: MeasuredTimeline, table: pd.DataFrame, multipart: bool) -> pd.DataFrame:
    """Add each interval's stretch of the path as its `geometry`.

    A path with hidden points, or one that crosses the antimeridian, needs `multipart`: it is broken there.
    """
    t, lat, lon = (timeline.path[name].to_numpy(float) for name in ("t", "lat", "lon"))
    start, end = spans_of(table)
    ends = (np.column_stack(timeline.position(edge)[::-1]) for edge in (start, end))
    inner = np.searchsorted(t, start, "right"), np.searchsorted(t, end)
    shapes = np.full(len(table), None, object)
    for number, (head, tail, a, b) in enumerate(zip(*ends, *inner, strict=True)):
        points = _break_at_antimeridian(np.vstack([head, np.column_stack([lon[a:b], lat[a:b]]), tail])).round(6)
        parts = (points[i:j] for i, j in zip(*true_runs(~np.isnan(points[:, 0])), strict=True))
        if lines := [shapely.linestrings(part) for part in parts if (part != part[0]).any()]:
            shapes[number] = shapely.multilinestrings(lines) if multipart else lines[0]
    return table.assign(geometry=_binary(shapes))


def antimeridian_steps(lon: Floats) -> Ints:
    """Return the positions of the points after which a line crosses the antimeridian."""
    return np.flatnonzero(np.abs(np.diff(lon)) > 180)


def _break_at_antimeridian(points: Floats) -> Floats:
    """At each crossing, insert the point on the antimeridian, a missing point, and the same point on the other side."""
    for step in antimeridian_steps(points[:, 0])[::-1]:
        (lon, lat), (next_lon, next_lat) = points[step : step + 2]
        edge = np.copysign(180, lon)
        crossing = lat + (next_lat - lat) * (edge - lon) / (wrap_degrees(next_lon - lon) or 1)
        points = np.insert(points, step + 1, [[edge, crossing], [np.nan, np.nan], [-edge, crossing]], axis=0)
    return points


def with_local_texts(table: pd.DataFrame) -> pd.DataFrame:
    """Add each time's local form as text, since a GeoPackage holds times in UTC only."""
    texts = {name: iso_8601(table[name], table["timezone"]) for name in time_columns(table)}
    return table.assign(**{f"{name}_local": pd.array(text, dtype=str) for name, text in texts.items()})


def write_geopackage(pieces: Iterable[pd.DataFrame], path: Path, layer: str, shape: str) -> None:
    import pyogrio

    schema, tables = as_arrow(pieces)
    failures: list[BaseException] = []

    def batches() -> Iterator[pa.RecordBatch]:
        try:
            for table in tables:
                yield from table.to_batches()
        except BaseException as failure:  # GDAL would turn a cancel or a refusal into an error of its own.
            failures.append(failure)

    pyogrio.set_gdal_config_options({"OGR_GPKG_MAX_RAM_USAGE_RTREE": 400 * 2**20})
    try:
        pyogrio.write_arrow(
            pa.RecordBatchReader.from_batches(schema, batches()),
            path,
            layer=layer,
            driver="GPKG",
            geometry_name="geometry",
            geometry_type=shape,
            crs="EPSG:4326",
            dataset_options={"VERSION": "1.2"},  # ArcGIS warns of later versions.
        )
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
        raise OSError("it could not be written. Is the disk full, or the folder read-only?") from error
    if failures:
        raise failures[0]


def write_geojson(pieces: Iterable[pd.DataFrame], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write('{"type":"FeatureCollection","features":[')
        separator = "\n"
        for piece in filter(len, pieces):
            shapes = shapely.to_geojson(shapely.from_wkb(piece["geometry"].to_numpy(object, na_value=None)))
            rows = with_iso_times(piece.drop(columns="geometry")).to_json(orient="records", lines=True)
            for shape, row in zip(shapes, rows.splitlines(), strict=True):
                file.write(f'{separator}{{"type":"Feature","properties":{row},"geometry":{shape or "null"}}}')
                separator = ",\n"
        file.write("\n]}\n")
