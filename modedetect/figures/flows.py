"""The map of flows: an arc for each mode between two places, as wide as it is used."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import folium
import numpy as np
import pandas as pd

from modedetect.figures.maps import base_map
from modedetect.traces.geometry import wrap_degrees

DASHES = ("1 7", "7 8", "14 8", "", "18 7 1 7", "26 9")
"""By a mode's place in the list, so that colour is not the only cue."""
_ARC = np.linspace(0, 1, 13)


def _arc(flow: Any, bend: float) -> list[list[float]]:
    """Return the points of a flow's arc. Modes get different bends, so that they do not hide each other."""
    cos_lat = np.cos(np.radians(flow.lat_a))
    chord = wrap_degrees(flow.lon_b - flow.lon_a) * cos_lat + 1j * (flow.lat_b - flow.lat_a)
    points = chord * (_ARC + 4j * bend * _ARC * (1 - _ARC))
    return list(np.column_stack([flow.lon_a + points.real / cos_lat, flow.lat_a + points.imag]).round(5).tolist())


def flow_map(flows: pd.DataFrame, modes: Sequence[str], colours: Mapping[str, str]) -> folium.Map:
    """Draw a table of flows. The map opens on where most of them are, and leaves far journeys out of view."""
    ends = np.vstack([flows[["lat_a", "lon_a"]], flows[["lat_b", "lon_b"]]])
    off_centre = np.abs(ends - np.median(ends, axis=0)).sum(axis=1)
    near = ends[off_centre <= 3 * np.quantile(off_centre, 0.7)]
    base, features = base_map([near.min(axis=0).tolist(), near.max(axis=0).tolist()], banner=True), []
    for flow in flows.itertuples():
        place, size = modes.index(flow.mode), np.sqrt(flow.weight / flows["weight"].max())
        local = (flow.lat_a, flow.lon_a) == (flow.lat_b, flow.lon_b)
        style = {"color": colours[flow.mode], "weight": 2 if local else round(1.5 + 5 * size, 1), "opacity": 0.85}
        style |= {"radius": 4 + 8 * size} if local else {"dashArray": DASHES[place % len(DASHES)]}
        line = _arc(flow, 0.04 + 0.03 * place)
        shape = {"type": "Point", "coordinates": line[0]} if local else {"type": "LineString", "coordinates": line}
        # A mode's name holds only letters, digits, spaces and hyphens, so no template can read anything into it.
        text = f"{flow.mode}: {flow.trips} trip{'s' * (flow.trips > 1)} by {flow.people} of the people"
        features.append({"type": "Feature", "geometry": shape, "properties": {"text": text, "style": style}})
    folium.GeoJson(
        {"type": "FeatureCollection", "features": features},
        marker=folium.CircleMarker(fill=True),
        tooltip=folium.GeoJsonTooltip(["text"], labels=False),
    ).add_to(base)
    return base


def legend(shown: Sequence[str], modes: Sequence[str], colours: Mapping[str, str]) -> str:
    """Return HTML with each mode's line beside its name."""
    keys = []
    for mode in shown:
        dashes = DASHES[modes.index(mode) % len(DASHES)] or "none"
        line = f'<path d="M3 5H53" stroke="{colours[mode]}" stroke-width="4" stroke-dasharray="{dashes}"'
        picture = f'<svg width="56" height="10">{line} stroke-linecap="round"/></svg>'
        keys.append(f'<span style="margin-right:1.2rem;white-space:nowrap">{picture} {html.escape(mode)}</span>')
    return " ".join(keys)
