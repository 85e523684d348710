"""Small imagery whose colours say where they lie."""

import io
import math

import numpy as np
import rasterio
from PIL import Image
from pyproj import Transformer

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)


def png(colour):
    data = io.BytesIO()
    Image.new("RGB", (256, 256), colour).save(data, "PNG")
    return data.getvalue()


def tile_at(lat, lon, z):
    """The XYZ column and row, with their fractions."""
    return (lon + 180) / 360 * 2**z, (1 - math.asinh(math.tan(math.radians(lat))) / math.pi) / 2 * 2**z


def write_quadrants(path, lat, lon, crs="EPSG:32648"):
    """A GeoTIFF of 8 km around a place: red in the north-west, then green, blue and yellow as one reads."""
    east, north = Transformer.from_crs("EPSG:4326", "EPSG:32648").transform(lat, lon)
    pixels = np.array([[RED, GREEN], [BLUE, YELLOW]], "uint8").repeat(400, 0).repeat(400, 1)
    place = rasterio.Affine(10, 0, east - 4000, 0, -10, north + 4000)
    with rasterio.open(path, "w", "GTiff", 800, 800, 3, crs, place, "uint8") as image:
        image.write(pixels.transpose(2, 0, 1))
    return path
