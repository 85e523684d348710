"""My trips is one script, in assets/my_trips, that talks to its own routes and so outlives a lost connection."""

import streamlit as st

from modedetect.locations import ASSETS


def my_trips(trying: bool) -> None:
    """`trying` is for a researcher who opened a participant's link, and keeps the navigation."""
    languages = sorted(file.stem for file in (ASSETS / "languages").glob("*.json"))
    script = (ASSETS / "my_trips" / "component.js").read_text(encoding="utf-8")
    page = st.components.v2.component("my_trips", js=script, isolate_styles=False)
    page(data={"trying": trying, "languages": languages}, key="my trips")
