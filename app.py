"""The app's navigation. `modedetect open STUDY` runs it."""

import streamlit as st
from starlette.middleware import Middleware

from modedetect.server.gate import Gate
from modedetect.server.routes import routes
from modedetect.server.start_page import page_routes
from modedetect.views.shell import Page, run_page

PAGES = [
    Page("study", "Study", "home", ("owner", "reviewer")),
    Page("traces", "Traces", "upload_file", ("owner",)),
    Page("review", "Review", "edit_location_alt", ("owner", "reviewer")),
    Page("compare", "Compare", "grid_on", ("owner",)),
    Page("speed_patterns", "Speed patterns", "speed", ("owner",)),
    Page("results", "Results", "bar_chart", ("owner",)),
    Page("settings", "Settings", "settings", ("owner",)),
    Page("my_trips", "My trips", "route", ("participant",)),
]
PATHS = [page.url_path for page in PAGES]
ROUTES = routes()


def main() -> None:
    run_page(PAGES)


# With a function for a script, Streamlit never runs a file of pages/ by itself, not even for a deep link.
app = st.App(main, routes=[*ROUTES, *page_routes(PATHS)], middleware=[Middleware(Gate, PATHS, ROUTES)])
