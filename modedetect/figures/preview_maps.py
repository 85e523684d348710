"""Small maps that show where imported fixes and stops lie."""

from collections.abc import Sequence

import folium
import numpy as np

from modedetect.figures.maps import base_map
from modedetect.figures.style import ACCENT

STOP_COLOUR = "#D55E00"
_BREAK_S = 3600
_MOST_STOPS, _MANY_LINES = 1500, 50
_FAR_TIMES_MEDIAN, _NEAR_DEGREES = 8, 0.05
_BANNER_PX = 70


def _dots(points: np.ndarray, colour: str, width: int) -> folium.PolyLine:
    """Draw points as one layer of lines without length, which is much lighter than a marker for each."""
    return folium.PolyLine([[point, point] for point in points.round(6).tolist()], color=colour, weight=width)


def map_around(points: np.ndarray) -> folium.Map:
    """Return a map that opens on some latitudes and longitudes, below its banner."""
    preview = base_map(banner=True, scrollWheelZoom=False, zoomSnap=0.25)
    if len(points):
        bounds = [points.min(axis=0).tolist(), points.max(axis=0).tolist()]
        preview.fit_bounds(bounds, padding_top_left=(16, _BANNER_PX), padding_bottom_right=(16, 16), max_zoom=17)
    return preview


def _most(lines: list[np.ndarray]) -> list[np.ndarray]:
    """Return the lines nearest to the middle, so that one flight does not shrink the town to a dot."""
    if len(lines) < _MANY_LINES:
        return lines
    middle = np.median([line[0] for line in lines], axis=0)
    return sorted(lines, key=lambda line: np.abs(line - middle).max())[: len(lines) * 4 // 5]


def _without_far_stops(stops: np.ndarray, lines: list[np.ndarray]) -> np.ndarray:
    """Return the stops that the map opens on. One with wrong coordinates must not shrink the town to a dot."""
    middle = np.median([*stops, *(line[0] for line in lines)], axis=0)
    central = stops[np.abs(stops - middle).max(axis=1).argmin()]
    degrees = np.abs(stops - central).max(axis=1)
    reach = max(_FAR_TIMES_MEDIAN * np.quantile(degrees, 0.5, method="lower"), _NEAR_DEGREES)
    return np.asarray(stops[degrees <= reach])


def points_map(points: Sequence[Sequence[float]]) -> folium.Map:
    """Draw pairs of latitude and longitude, such as the first rows of a file."""
    dots = np.array(points, float)
    preview = map_around(dots)
    _dots(dots, ACCENT, 8).add_to(preview)
    return preview


def traces_map(days: Sequence[np.ndarray], stops: np.ndarray | None = None) -> folium.Map:
    """Draw days (rows of time, latitude and longitude) as lines that start with a dot, and stops as dots."""
    lines = [line[:, 1:] for day in days for line in np.split(day, np.flatnonzero(np.diff(day[:, 0]) > _BREAK_S) + 1)]
    dots = np.empty((0, 2)) if stops is None else stops[:: len(stops) // _MOST_STOPS + 1]
    preview = map_around(_without_far_stops(dots, lines) if len(dots) else np.concatenate([dots, *_most(lines)]))
    if len(dots):
        _dots(dots, STOP_COLOUR, 5).add_to(preview)
    if lines:
        folium.PolyLine([line.round(6).tolist() for line in lines], color=ACCENT, weight=2, opacity=0.8).add_to(preview)
        _dots(np.array([line[0] for line in lines]), ACCENT, 6).add_to(preview)
    return preview
