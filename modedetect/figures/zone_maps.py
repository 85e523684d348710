"""Maps of zones, and of the trips between them: an arc for each mode, as wide as it is used."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import folium
import numpy as np
import pandas as pd
import shapely

from modedetect.analysis.travel.zones import Zones
from modedetect.figures.preview_maps import map_around
from modedetect.figures.style import ACCENT
from modedetect.traces.geometry import wrap_degrees

DASHES = ("1 7", "7 8", "14 8", "", "18 7 1 7", "26 9")
"""By a mode's place in the list, so that colour is not the only cue."""
MOST_OUTLINES, MOST_ARCS = 500, 400
_OUTLINE_COLOUR = "#7a5cc2"
_ARC = np.linspace(0, 1, 13)


def _tooltip(text: str) -> folium.Tooltip:
    """Return a tooltip that shows users' text as it is. Folium would run both templates and HTML in it."""
    return folium.Tooltip("".join(letter if letter.isalnum() else f"&#{ord(letter)};" for letter in text))


def zones_map(zones: Zones, first: Sequence[str] = ()) -> folium.Map:
    """Draw the outlines of at most MOST_OUTLINES zones. The map opens on those named `first`, or on all."""
    wanted = np.isin(zones.names, first) if len(first) else np.ones(len(zones), bool)
    west, south, east, north = shapely.total_bounds(zones.shapes[wanted]).tolist()
    base = map_around(np.array([[south, west], [north, east]]))
    style = {"color": _OUTLINE_COLOUR, "weight": 1.5, "fillOpacity": 0.05}
    # The largest go underneath, so that each can be pointed at.
    for number in np.sort(np.argsort(~wanted, kind="stable")[:MOST_OUTLINES])[::-1]:
        shape = zones.shapes[number]
        outline = shapely.simplify(shape, np.sqrt(shape.area) / 200).__geo_interface__
        folium.GeoJson(outline, tooltip=_tooltip(zones.names[number]), style=style).add_to(base)
    return base


def trips_map(zones: Zones, trips: pd.DataFrame, modes: Sequence[str], colours: Mapping[str, str]) -> folium.Map:
    """Draw the largest cells of `ZoneResults.trips` from the middle of one zone to that of the other.

    An arc keeps to the right of its way, and trips within a zone are a circle.
    """
    trips, centres = trips.head(MOST_ARCS), zones.centres()
    base = zones_map(zones, [*trips["from_zone"], *trips["to_zone"]])
    for cell in trips.itertuples():
        start, end = (centres.loc[name].to_numpy() for name in (cell.from_zone, cell.to_zone))
        size, place = np.sqrt(cell.trips / trips["trips"].max()), modes.index(cell.mode) if cell.mode in modes else -1
        text = f"{cell.from_zone} to {cell.to_zone}, {cell.mode}: {cell.trips:,} trips by {cell.people:,} people"
        style: dict[str, Any] = {"color": colours.get(cell.mode, ACCENT), "opacity": 0.85, "tooltip": _tooltip(text)}
        if cell.from_zone == cell.to_zone:
            folium.CircleMarker(start.tolist(), 4 + 18 * size, weight=2, fill=True, **style).add_to(base)
        else:
            line, dashes = _arc(start, end, 0.1 + 0.03 * place), DASHES[place % len(DASHES)] * (place >= 0)
            folium.PolyLine(line, weight=round(1.5 + 5 * size, 1), dash_array=dashes, **style).add_to(base)
    return base


def _arc(start: np.ndarray, end: np.ndarray, bend: float) -> list[list[float]]:
    """Return the latitudes and longitudes of an arc. Modes get different bends, so that they do not hide each other."""
    cos_lat = np.cos(np.radians(start[0]))
    chord = wrap_degrees(end[1] - start[1]) * cos_lat + 1j * (end[0] - start[0])
    points = chord * (_ARC - 4j * bend * _ARC * (1 - _ARC))
    return list((start + np.column_stack([points.imag, points.real / cos_lat])).round(5).tolist())


def legend(shown: Sequence[str], modes: Sequence[str], colours: Mapping[str, str]) -> str:
    """Return HTML with each mode's line beside its name."""
    keys = []
    for mode in shown:
        dashes = DASHES[modes.index(mode) % len(DASHES)] or "none"
        line = f'<path d="M3 5H53" stroke="{colours[mode]}" stroke-width="4" stroke-dasharray="{dashes}"'
        picture = f'<svg width="56" height="10">{line} stroke-linecap="round"/></svg>'
        keys.append(f'<span style="margin-right:1.2rem;white-space:nowrap">{picture} {html.escape(mode)}</span>')
    return " ".join(keys)
