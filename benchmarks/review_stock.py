"""The Review page built from stock widgets, as the baseline of benchmarks/review.py.

    python -m benchmarks.review_stock STUDY PARTICIPANT DAY PORT

It is given every advantage that stock widgets allow: the day is read once, lines are simplified to 6 m, the profile
has 3,000 points, only near stops are drawn, and the base map is constant. It has no access check: simulated data only.
"""

import datetime as dt
import sys
from importlib import import_module

import folium
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import shapely
import streamlit as st
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from modedetect.modes import NOT_TRAVEL, Modes
from modedetect.study.access import open_study
from modedetect.study.edits import set_label
from modedetect.study.reviewing.day_view import day_trace, day_view

STUDY, PARTICIPANT, DAY, PORT = sys.argv[1:5]
MODES = Modes()


def read_day() -> dict:
    study = open_study(STUDY)
    day = day_view(study, PARTICIPANT, dt.date.fromisoformat(DAY))
    found = day_trace(study, PARTICIPANT, day["start"], day["end"])
    fixes, legs = pd.DataFrame(found["fixes"]), [row for row in day["rows"] if row["mode"] not in NOT_TRAVEL]
    for leg in legs:
        own = fixes[fixes["t"].between(leg["start"], leg["end"])]
        leg["line"] = list(shapely.LineString(own[["lat", "lon"]]).simplify(6 / 111_195).coords)
    buckets = fixes["speed"].groupby(np.arange(len(fixes)) * 1500 // len(fixes))
    profile = fixes.loc[np.union1d(buckets.idxmin(), buckets.idxmax())]
    return {"study": study, "legs": legs, "stops": found["stops"], "profile": profile}


def set_mode(day: dict, mode: str) -> None:
    leg = day["legs"][st.session_state["leg"]]
    set_label(day["study"], PARTICIPANT, *(pd.Timestamp(leg[e], unit="s", tz="UTC") for e in ("start", "end")), mode)
    leg["mode"] = mode


def page() -> None:
    from streamlit_folium import st_folium  # A component registers itself only within a running page.

    st.set_page_config(layout="wide")
    if "day" not in st.session_state:
        st.session_state["day"] = read_day()
    day = st.session_state["day"]
    left, right = st.columns([1, 4])
    left.radio("Legs", range(len(day["legs"])), key="leg", captions=[leg["mode"] for leg in day["legs"]])
    with right:
        base, layers = folium.Map(day["legs"][0]["line"][0], tiles=None, zoom_start=12), folium.FeatureGroup()
        base.default_js, base.default_css = [("js", "/leaflet/leaflet.js")], [("css", "/leaflet/leaflet.css")]
        profile = go.Figure(go.Scatter(x=day["profile"]["t"], y=day["profile"]["speed"] * 3.6), {"height": 220})
        bands = []
        for leg in day["legs"]:
            colour = MODES.colours[leg["mode"]]
            folium.PolyLine(leg["line"], color=colour).add_to(layers)
            band = {"x0": leg["start"], "x1": leg["end"], "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
            bands.append({**band, "fillcolor": colour})
        stops = shapely.MultiPoint([(stop["lon"], stop["lat"]) for stop in day["stops"]])
        folium.GeoJson(shapely.to_geojson(stops), marker=folium.CircleMarker(radius=3)).add_to(layers)
        st_folium(base, "map", 380, feature_group_to_add=layers, returned_objects=[], use_container_width=True)
        with st.container(horizontal=True):
            for key, mode in enumerate(MODES.names, 1):
                st.button(mode, shortcut=str(key), on_click=set_mode, args=(day, mode))
        st.plotly_chart(profile.update_layout(shapes=bands), key="profile")


if __name__ == "__main__":
    leaflet = Mount("/leaflet", StaticFiles(directory=import_module("xstatic.pkg.leaflet").BASE_DIR))
    options = {"server.address": "127.0.0.1", "server.port": int(PORT), "server.headless": True}
    options |= {"browser.gatherUsageStats": False, "runner.postScriptGC": False, "server.fileWatcherType": "none"}
    st.App(page, routes=[leaflet]).run(config=options)
