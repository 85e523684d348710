"""Distances and directions on a spherical Earth."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from modedetect.arrays import Floats, Ints
from modedetect.traces.runs import reduce_ranges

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


def box_width(points: Points, first: Ints, after: Ints) -> Floats:
    """Return the side of the smallest north-facing square that holds each range of points."""
    sides = [
        reduce_ranges(np.maximum, axis, first, after) - reduce_ranges(np.minimum, axis, first, after)
        for axis in (points.real, points.imag)
    ]
    return np.asarray(np.maximum(*sides))


def shift_degrees(lat: Floats, lon: Floats, shift: Points) -> tuple[Floats, Floats]:
    """Return the latitudes and longitudes of positions moved by some metres (east + north * 1j)."""
    north = (lat + shift.imag / METRES_PER_DEGREE).clip(-90, 90)
    return north, wrap_degrees(lon + shift.real / METRES_PER_DEGREE / np.cos(np.radians((lat + north) / 2)))


def typical_trip_s(metres: float) -> float:
    """Return about how long people take to get this far as the crow flies: 4 minutes for 300 m, 22 for 10 km."""
    return metres / min(max(1.3 * float(metres / 300) ** 0.5, 1.3), 25)
