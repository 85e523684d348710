"""Mounts the script in assets/my_trips. It calls its own routes, so it keeps working without Streamlit's connection."""

import streamlit as st

from modedetect.locations import ASSETS, language_codes


def show_my_trips(trying: bool) -> None:
    """Show My trips. `trying` is true for a researcher who opened a participant's link, and keeps the navigation."""
    script = (ASSETS / "my_trips" / "component.js").read_text(encoding="utf-8")
    page = st.components.v2.component("my_trips", js=script, isolate_styles=False)
    page(data={"trying": trying, "languages": language_codes()}, key="my trips")
