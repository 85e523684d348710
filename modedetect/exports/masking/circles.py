"""Finding a participant's frequent places, and drawing the circles that hide them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.analysis.travel.timeline_tables import stay_table
from modedetect.arrays import Bools, Floats
from modedetect.timeline.edits import Position
from modedetect.traces.geometry import METRES_PER_DEGREE, to_xyz, wrap_degrees

SAME_PLACE_M = 150
LONG_S = 3600
"""One stay this long, or one such silence of the logger, makes a place frequent, as a second visit or a name does."""
OFFSETS_M = (250, 500, 1000, 2000, 4000, 8000)
"""How far the centre of a circle of each size may lie from its place. Stored circles depend on these."""
_COVERED_M = OFFSETS_M[0] + SAME_PLACE_M
"""A place this near the centre of a smallest circle is hidden by it, and gets none of its own."""


class HiddenPlace(NamedTuple):
    """A frequent place, a time at which the participant was there, and a circle's centre for each of OFFSETS_M."""

    position: Position
    visited_at: float
    centres: tuple[Position, ...]


def _xyz(positions: Sequence[Position]) -> Floats:
    return to_xyz(*np.array(positions, float).reshape(-1, 2).T)


def _index(points: Floats) -> Any:
    from scipy.spatial import KDTree

    return KDTree(points)


def _visits(timeline: MeasuredTimeline) -> pd.DataFrame:
    """Return the stays, and the points where the logger went on or off, which is often the door. Longest first."""
    silence = np.diff(timeline.path["t"].to_numpy(float), prepend=-np.inf, append=np.inf)
    around = np.maximum(silence[:-1], silence[1:])
    switches = timeline.path.assign(long=around >= LONG_S, duration_s=0)[around > timeline.silence_s]
    stays = stay_table(timeline).dropna(subset="lat")
    described = [n + 1 for n, place in enumerate(timeline.itinerary.places) if place.name or place.kind]
    # The stays of a merged or outlined place may lie far apart, and its number in a table ties them together.
    by_place = stays.groupby("place")
    since_first_s = by_place["end"].transform("max") - by_place["start"].transform("min")
    long = (np.fmax(stays["duration_s"], since_first_s) >= LONG_S) | stays["place"].isin(described).to_numpy(bool)
    stays = stays.assign(t=stays["start"], long=long)
    visits = pd.concat([table[["t", "lat", "lon", "long", "duration_s"]] for table in (stays, switches)])
    return visits.sort_values("duration_s", ascending=False, kind="stable", ignore_index=True)


def frequent_places(timeline: MeasuredTimeline) -> pd.DataFrame:
    """Return `t`, `lat` and `lon` of the longest visit to each frequent place, longest first."""
    visits = _visits(timeline)
    points, t, long = to_xyz(visits["lat"], visits["lon"]), visits["t"].to_numpy(), visits["long"].to_numpy()
    index, covered, longest = _index(points), np.zeros(len(visits), bool), []
    for number, point in enumerate(points):
        if not covered[number]:
            near = index.query_ball_point(point, SAME_PLACE_M)
            if long[near].any() or np.ptp(t[near]) >= LONG_S:
                covered[near] = True
                longest.append(number)
    return visits.iloc[longest][["t", "lat", "lon"]]


def draw_centres(place: Position, secret: bytes) -> tuple[Position, ...]:
    """Return a centre for each of OFFSETS_M, from 32 secret bytes.

    The first lies in the outer three quarters of the disc around the place (donut masking). Each later one is a step
    from the one before, in a direction that does not depend on the place. So a larger circle holds the smaller ones,
    and tells nothing that they do not.
    """
    share, *turns = np.frombuffer(secret, "<u4")[: len(OFFSETS_M) + 1] / 2**32
    steps_m = np.append(OFFSETS_M[0] * np.sqrt(0.25 + 0.75 * share), np.diff(OFFSETS_M))
    (lat, lon), centres = place, []
    for step in steps_m * np.exp(2j * np.pi * np.array(turns)) / METRES_PER_DEGREE:
        lat, lon = lat + step.imag, float(wrap_degrees(lon + step.real / np.cos(np.radians(lat))))
        centres.append((float(lat), lon))
    return tuple(centres)


def new_hidden_places(
    places: pd.DataFrame, own: Sequence[HiddenPlace], others: Sequence[HiddenPlace], secret: Callable[[int], bytes]
) -> list[HiddenPlace]:
    """Return circles for those of `frequent_places` that the participant's `own` circles do not cover yet.

    People who share a home or a workplace share its circles, since different ones could be intersected.
    `secret` gives the secret bytes for the participant's nth place.
    """
    drawn, centres, neighbours = list(own), _xyz([place.centres[0] for place in own]), None
    for t, lat, lon in places.to_numpy(float).tolist():
        point = _xyz([(lat, lon)])[0]
        if (np.linalg.norm(centres - point, axis=1) <= _COVERED_M).any():
            continue
        neighbours = neighbours or _index(_xyz([place.position for place in others]))
        apart_m, nearest = neighbours.query(point)
        circles = others[nearest].centres if apart_m <= SAME_PLACE_M else None
        if circles is None or np.linalg.norm(_xyz(circles[:1]) - point) > _COVERED_M:
            circles = draw_centres((lat, lon), secret(len(drawn)))
        drawn.append(HiddenPlace((lat, lon), t, circles))
        centres = np.vstack([centres, _xyz(circles[:1])])
    return drawn[len(own) :]


class HiddenAreas:
    """The circles that hide at least `hidden_m` around one participant's frequent places."""

    def __init__(self, places: Sequence[HiddenPlace], hidden_m: float) -> None:
        size = int(np.searchsorted(OFFSETS_M, hidden_m))
        self.radius_m = OFFSETS_M[size] + SAME_PLACE_M + hidden_m
        smallest, centres = (_xyz([place.centres[number] for place in places]) for number in (0, size))
        # An earlier circle serves every later place that it covers: many circles would outline the neighbourhood.
        for number in range(len(places)):
            covering = np.linalg.norm(centres[:number] - smallest[number], axis=1) <= OFFSETS_M[size] - OFFSETS_M[0]
            if covering.any():
                centres[number] = centres[covering.argmax()]
        self._centres, self._circles = centres, _index(np.unique(centres, axis=0))
        self._places = _index(_xyz([place.position for place in places]))

    def hides(self, lat: Floats, lon: Floats) -> Bools:
        """Return which positions lie in a circle. A missing position does not."""
        hidden, known = np.zeros(len(lat), bool), ~np.isnan(lat)
        apart_m, _ = self._circles.query(to_xyz(lat[known], lon[known]), distance_upper_bound=self.radius_m)
        hidden[known] = np.isfinite(apart_m)
        return hidden

    def centres_for(self, points: Floats) -> Floats:
        """Return the centre of the circle of the place that is nearest to each point, both as rows of x, y and z."""
        return np.asarray(self._centres[self._places.query(points)[1]])

    def remove_coordinates(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return the table with the coordinates that lie in a circle set to missing."""
        table = table.copy()
        for pair in (["lat", "lon"], ["start_lat", "start_lon"], ["end_lat", "end_lon"]):
            if pair[0] in table:
                table.loc[self.hides(*table[pair].to_numpy(float).T), pair] = np.nan
        return table
