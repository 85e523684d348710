"""Map tiles from the researcher's own MBTiles or GeoTIFF file."""

import math
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from modedetect.errors import Refusal
from modedetect.files import sqlite_uri

ENDINGS = (".mbtiles", ".tif", ".tiff")
_MEDIA_TYPES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg", b"RIFF": "image/webp"}


class Extent(NamedTuple):
    bounds: list[list[float]]
    """[[south, west], [north, east]]"""
    min_zoom: int
    max_zoom: int


def media_type(tile: bytes) -> str | None:
    return next((kind for start, kind in _MEDIA_TYPES.items() if tile.startswith(start)), None)


def read_extent(path: Path) -> Extent:
    """Return the area and the zoom levels that a file covers."""
    if path.suffix.lower() not in ENDINGS or not path.is_file():
        raise Refusal(f"{path.name} is not there, or is not a GeoTIFF or MBTiles file.")
    if path.suffix.lower() == ".mbtiles":
        return _mbtiles_extent(path)
    with _geotiff(path) as image:
        west, south, east, north = image.get_geographic_bounds("EPSG:4326")
        # Far out, one tile would need the whole picture read.
        return Extent([[south, west], [north, east]], max(image.minzoom - 4, 0), image.maxzoom)


def read_tile(path: Path, z: int, x: int, y: int) -> bytes | None:
    """Return one XYZ tile as an image, or None outside the file's area."""
    if not path.is_file():
        raise Refusal(f"{path.name} is no longer where it was. Put it back, or choose it again in Settings.")
    if path.suffix.lower() == ".mbtiles":
        with _mbtiles(path) as db:
            query = "SELECT tile_data FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?"
            row = db.execute(query, (z, x, 2**z - 1 - y)).fetchone()  # Its rows count from the south.
        return bytes(row[0]) if row else None
    with _geotiff(path) as image:
        if not image.tile_exists(x, y, z):
            return None
        bands = (1, 2, 3) if image.dataset.count >= 3 else (1,)
        rendered = image.tile(x, y, z, tilesize=256, indexes=bands)
        if rendered.array.dtype != "uint8":
            rendered.rescale([(band.percentile_2, band.percentile_98) for band in _statistics(image, bands)])
        return bytes(rendered.render(img_format="PNG", colormap=image.colormap or None))


def _statistics(image: Any, bands: tuple[int, ...]) -> list[Any]:
    """Return band statistics of the whole image, so that neighbouring tiles get the same brightness."""
    return list(image.statistics(indexes=bands, max_size=256).values())


@contextmanager
def _mbtiles(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{sqlite_uri(path.resolve())}?immutable=1", uri=True)) as db:
            yield db
    except sqlite3.Error as error:
        raise Refusal(f"{path.name} cannot be read as MBTiles ({error}).") from error


def _mbtiles_extent(path: Path) -> Extent:
    with _mbtiles(path) as db:
        first = db.execute("SELECT tile_data FROM tiles LIMIT 1").fetchone()
        if first is None or not media_type(bytes(first[0])):
            raise Refusal(f"{path.name} holds no pictures. Vector tiles cannot be shown: export PNG or JPEG tiles.")
        low, high = db.execute("SELECT min(zoom_level), max(zoom_level) FROM tiles").fetchone()
        west, south, east, north = db.execute(
            """SELECT min(tile_column), min(tile_row), max(tile_column) + 1, max(tile_row) + 1
               FROM tiles WHERE zoom_level = ?""",
            (low,),
        ).fetchone()

    def corner(column: int, row: int) -> list[float]:
        return [math.degrees(math.atan(math.sinh(math.pi * (2 * row / 2**low - 1)))), 360 * column / 2**low - 180]

    return Extent([corner(west, south), corner(east, north)], low, high)


@contextmanager
def _geotiff(path: Path) -> Iterator[Any]:
    try:
        import rasterio
        from rio_tiler.io import Reader
    except ImportError as error:
        raise Refusal(
            "A GeoTIFF needs an extra. Run `python run.py install geotiff` in modedetect's folder (with pip:"
            " modedetect[geotiff]), and try again. MBTiles needs none."
        ) from error
    try:
        # Naming the driver keeps GDAL from following a disguised file to other files or hosts.
        with rasterio.open(path, driver="GTiff") as dataset:
            if dataset.crs is None:
                raise Refusal(f"{path.name} does not say where on Earth it lies: it has no coordinate system.")
            yield Reader(str(path), dataset=dataset)
    except rasterio.errors.RasterioError as error:
        raise Refusal(f"{path.name} cannot be read as a GeoTIFF.") from error
