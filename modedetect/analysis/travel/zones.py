"""Which zones a position lies in, and the time that a participant spent in each."""

import numpy as np
import pandas as pd
import shapely

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.arrays import Floats, Ints
from modedetect.intervals import clip_to_windows, containing_span, spans_of

OUTSIDE, UNKNOWN = "Outside the zones", "Position unknown"
STAYS = "in stays"
"""Stands in place of a mode, for time in stays."""
STEP_S = 10
"""Travel is located in steps of at most this."""
_GRID_POINTS = 40


class Zones:
    """Named polygons in degrees, which may overlap. They are kept in order of size, the smallest first."""

    def __init__(self, table: pd.DataFrame) -> None:
        shapes = shapely.from_wkb(table["shape"].to_numpy(object))
        order = np.argsort(shapely.area(shapes), kind="stable")
        self.names, self.shapes = table["name"].to_numpy(object)[order], shapes[order]
        shapely.prepare(self.shapes)
        self._tree, self._passes_180 = shapely.STRtree(self.shapes), bool((shapely.bounds(shapes)[:, 2] > 180).any())

    def __len__(self) -> int:
        return len(self.names)

    def containing(self, lat: Floats, lon: Floats) -> tuple[Ints, Ints]:
        """Return each pair of a position's row and a zone that holds it. An outline belongs to its zone."""
        rows = np.flatnonzero(~np.isnan(lat))
        # Zones that span the 180th meridian may count their longitudes on to 360.
        again = rows[(lon[rows] < 0) & self._passes_180]
        rows, x = np.append(rows, again), np.append(lon[rows], lon[again] + 360)
        point, zone = self._tree.query(shapely.points(x, lat[rows]))
        inside = shapely.intersects_xy(self.shapes[zone], x[point], lat[rows][point])
        return rows[point[inside]], zone[inside]

    def smallest_at(self, lat: Floats, lon: Floats, outside: str = "") -> np.ndarray:
        """Return the name of the smallest zone at each position, else `outside`, and an empty text if it is missing."""
        smallest = np.where(np.isnan(lat), len(self) + 1, len(self))
        np.minimum.at(smallest, *self.containing(lat, lon))
        return np.asarray(np.append(self.names, [outside, ""])[smallest])

    def centres(self) -> pd.DataFrame:
        """Return the `lat` and `lon` of a point well within each zone, by name."""
        lon, lat = shapely.get_coordinates(shapely.point_on_surface(self.shapes)).T
        return pd.DataFrame({"lat": lat, "lon": lon}, self.names)

    def spread_points(self) -> pd.DataFrame:
        """Return the `lat` and `lon` of points all over the zones."""
        west, south, east, north = shapely.total_bounds(self.shapes)
        lat, lon = np.mgrid[south : north : _GRID_POINTS * 1j, west : east : _GRID_POINTS * 1j].reshape(2, -1)
        return pd.concat([self.centres(), pd.DataFrame({"lat": lat, "lon": lon}).iloc[self.containing(lat, lon)[0]]])


def trip_ends(timeline: MeasuredTimeline, stays: pd.DataFrame) -> pd.DataFrame:
    """Return where each `trip` begins and ends (`from_lat` to `to_lon`), given the `stay_table`.

    That is the centre of the stay before or after it, so that the next trip begins in the zone where this one ended.
    Without a stay, it is the trip's own first or last position.
    """
    (start, end), columns = timeline.trip_spans, {}
    centres = np.vstack([stays[["lat", "lon"]].to_numpy(float), [np.nan, np.nan]])
    for side, t, beside in (("from", start, start - 1), ("to", end, end)):
        centre = centres[containing_span(spans_of(stays), beside)].T
        columns[f"{side}_lat"], columns[f"{side}_lon"] = np.where(np.isnan(centre[0]), timeline.position(t), centre)
    return pd.DataFrame({"trip": np.arange(1, len(start) + 1), **columns})


def minutes_in_zones(timeline: MeasuredTimeline, stays: pd.DataFrame, zones: Zones) -> pd.DataFrame:
    """Sum `minutes` by `date`, `zone` and `mode`, which is STAYS for stays. Time counts in every zone that holds it.

    A stay lies wholly where its centre does. The route of an unseen trip is UNKNOWN.
    """
    stays = clip_to_windows(stays[["start", "end", "lat", "lon"]], timeline.days)
    stays = stays.assign(mode=STAYS, minutes=(stays["end"] - stays["start"]) / 60)
    steps = _travel_steps(timeline)
    parts = pd.concat([steps, stays[steps.columns]], ignore_index=True)
    row, zone = zones.containing(parts["lat"].to_numpy(float), parts["lon"].to_numpy(float))
    rest = parts.drop(index=row)
    located = pd.concat(
        [
            parts.iloc[row].assign(zone=zones.names[zone]),
            rest.assign(zone=np.where(rest["lat"].isna(), UNKNOWN, OUTSIDE)),
        ]
    )
    table = located.groupby(["window", "zone", "mode"], as_index=False)["minutes"].sum()
    return table.assign(date=timeline.days["date"].array.take(table["window"].to_numpy(int))).drop(columns="window")


def _travel_steps(timeline: MeasuredTimeline) -> pd.DataFrame:
    """Cut the legs into steps. Return each one's day (`window`), `mode`, `minutes`, and the position at its middle."""
    legs = timeline.rows[["start", "end", "mode"]].assign(unseen=timeline.is_unseen)[timeline.is_leg]
    legs = clip_to_windows(legs, timeline.days)
    start, end = spans_of(legs)
    count = np.ceil((end - start) / STEP_S).astype(np.int64)
    leg = np.arange(len(legs)).repeat(count)
    seconds, number = ((end - start) / count)[leg], np.arange(len(leg)) - (np.cumsum(count) - count)[leg]
    lat, lon = timeline.position(start[leg] + (number + 0.5) * seconds)
    lat[legs["unseen"].to_numpy(bool)[leg]] = np.nan
    return legs[["window", "mode"]].iloc[leg].assign(minutes=seconds / 60, lat=lat, lon=lon)
