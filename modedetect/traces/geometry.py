"""Distances and directions on a spherical Earth."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Points = NDArray[np.complex128]

EARTH_RADIUS_M = 6_371_008.8
METRES_PER_DEGREE = EARTH_RADIUS_M * np.pi / 180


def distance_m(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> Floats:
    """The great-circle distance."""
    north1, east1, north2, east2 = (np.radians(np.asarray(a, float)) for a in (lat1, lon1, lat2, lon2))
    half = np.sin((north2 - north1) / 2) ** 2
    half = half + np.cos(north1) * np.cos(north2) * np.sin((east2 - east1) / 2) ** 2
    return np.asarray(2 * EARTH_RADIUS_M * np.arcsin(np.sqrt(np.minimum(half, 1))))


def wrap_degrees(degrees: Floats) -> Floats:
    """The same angle between -180 and 180."""
    return np.asarray(degrees - 360 * np.rint(degrees / 360))


def to_plane(lat: Floats, lon: Floats) -> Points:
    """Project a line onto a plane, as complex metres (east + north * 1j) from its first point.

    Nearby points of the line are the right distance apart, anywhere on Earth. Steps are rounded to a
    binary fraction, so their sum is exact and no distance depends on where the line began.
    """
    points = np.zeros(len(lat), complex)
    shrink = np.cos(np.radians((lat[1:] + lat[:-1]) / 2).astype(np.float32))
    points.real[1:] = np.cumsum(np.rint(wrap_degrees(np.diff(lon)) * shrink * (METRES_PER_DEGREE * 1024))) / 1024
    points.imag[1:] = np.cumsum(np.rint(np.diff(lat) * (METRES_PER_DEGREE * 1024))) / 1024
    return points


def to_xyz(lat: ArrayLike, lon: ArrayLike) -> Floats:
    """Rows of x, y and z in metres from the Earth's centre, for spatial indexes."""
    north, east = np.radians(np.asarray(lat, float)), np.radians(np.asarray(lon, float))
    level = np.cos(north)
    return np.asarray(EARTH_RADIUS_M * np.column_stack([level * np.cos(east), level * np.sin(east), np.sin(north)]))
