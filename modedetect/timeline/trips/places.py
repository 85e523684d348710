"""A participant's places: those that people have named or drawn, and those that the other stays form.

Only what people said is stored, with the points that it is about. Stays are assigned whenever the timeline is read, so
a name holds for later days, and through any change of the detections.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.timeline.edits import Entry, Place, Position
from modedetect.traces.geometry import to_xyz, wrap_degrees

PLACE_M = 100
"""A stay belongs to the nearest place that has a point this close."""
DOOR_M = 250
"""The same for the end of a trip that no stay adjoins. A receiver needs some time to find its position."""
FEWEST_ENDS = 3
"""Where there is no stay, this many ends of trips make a place."""
_SAMPLES = 101


class Visits(NamedTuple):
    """The times at which a person was somewhere, in order: stays, and ends of trips, which have no length."""

    start: Ints
    end: Ints
    lat: Floats
    lon: Floats


def stored_places(entries: Sequence[Entry]) -> dict[str, Place]:
    """Return the places that edits in force describe, by ID. Of each field, the newest value counts."""
    places: dict[str, Place] = {}
    for entry in entries:
        for change in entry.edit.places:
            given = {field: value for field, value in change._asdict().items() if value is not None}
            places[change.id] = places.get(change.id, change)._replace(**given)
    return {id: place for id, place in places.items() if place.points or place.corners}


def stay_centres(path: pd.DataFrame, start: Ints, end: Ints) -> tuple[Floats, Floats]:
    """Return the median latitude and longitude of the path in each interval, by time: halts have few points."""
    t, lat, lon = (path[name].to_numpy(float) for name in ("t", "lat", "lon"))
    first, after = np.searchsorted(t, start), np.searchsorted(t, end + 1)
    centres, known = np.full((2, len(start)), np.nan), after > first
    if known.any():
        first, last = first[known], after[known] - 1
        times = np.linspace(t[first], t[last], _SAMPLES, axis=1)
        points = np.rint(np.interp(times, t, np.arange(len(t)))).astype(int)
        east = np.median(wrap_degrees(lon[points] - lon[first, None]), axis=1)
        centres[:, known] = np.median(lat[points], axis=1), wrap_degrees(lon[first] + east)
    return centres[0], centres[1]


def is_inside(corners: Sequence[Position], lat: Floats, lon: Floats) -> Bools:
    """Return whether each position lies inside an outline."""
    import shapely

    north, east = np.array(corners).T
    polygon = shapely.make_valid(shapely.Polygon(np.column_stack([wrap_degrees(east - east[0]), north])))
    shapely.prepare(polygon)
    return np.asarray(shapely.contains_xy(polygon, wrap_degrees(lon - east[0]), lat))


class _Clusters:
    """Places, and for each visit the place with the nearest point so far."""

    def __init__(self, visits: Visits) -> None:
        self.places: list[Place] = []
        self.place, self.metres = np.full(len(visits.start), -1), np.full(len(visits.start), np.inf)
        self._xyz = to_xyz(visits.lat, visits.lon)

    def metres_from(self, point: Position) -> Floats:
        return np.asarray(np.sqrt(((self._xyz - to_xyz(*point)) ** 2).sum(axis=1)))

    def add(self, place: Place) -> None:
        for point in place.points or ():
            metres = self.metres_from(point)
            nearer = metres < self.metres
            self.place[nearer], self.metres[nearer] = len(self.places), metres[nearer]
        self.places.append(place)

    def enclose(self, outlined: int, visits: Visits) -> None:
        """Make the visits inside an outline one place, or as many as people have named inside it."""
        corners = self.places[outlined].corners or ()
        inside = is_inside(corners, visits.lat, visits.lon)
        points = [(number, point) for number, place in enumerate(self.places) for point in place.points or ()]
        lat, lon = np.array([point for _, point in points]).reshape(-1, 2).T
        points = [points[n] for n in np.flatnonzero(is_inside(corners, lat, lon))]
        if not inside.any():
            return
        if not points:
            # An outline that was drawn beside a named point is still that place's.
            longest = int(np.where(inside, visits.end - visits.start, -1).argmax())
            if self.metres[longest] > PLACE_M:
                self.place[longest], own = outlined, self.places[outlined]
                self.places[outlined] = own._replace(points=own.points or (position_of(visits, longest),))
            points = [(int(self.place[longest]), position_of(visits, longest))]
        nearest = np.argmin([self.metres_from(point)[inside] for _, point in points], axis=0)
        self.place[inside], self.metres[inside] = np.array([number for number, _ in points])[nearest], 0


def position_of(visits: Visits, number: int) -> Position:
    return round(float(visits.lat[number]), 6), round(float(visits.lon[number]), 6)


def cluster_visits(visits: Visits, stored: Sequence[Place]) -> tuple[list[Place], Ints]:
    """Return the stored places and the proposed ones, and each visit's position among them, or -1.

    The longest stay that is at no place yet founds one. Unlike clustering by density, this cannot chain a street of
    shops into one place, and naming a place leaves its stays as they were.
    """
    clusters, seconds = _Clusters(visits), visits.end - visits.start
    for place in stored:
        clusters.add(place)
    for number in (number for number, place in enumerate(stored) if place.corners):
        clusters.enclose(number, visits)
    reach_m, known = np.where(seconds > 0, PLACE_M, DOOR_M), ~np.isnan(visits.lat)
    for number in np.argsort(-seconds, kind="stable").tolist():
        if known[number] and clusters.metres[number] > reach_m[number]:
            point = position_of(visits, number)
            if seconds[number] or (clusters.metres_from(point) <= PLACE_M).sum() >= FEWEST_ENDS:
                clusters.add(Place(f"{point[0]} {point[1]}", points=(point,), visited_at=int(visits.start[number])))
    return clusters.places, np.where(clusters.metres <= reach_m, clusters.place, -1)
