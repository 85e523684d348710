"""The Stops tab: the sources of stops and lines, and a map of them."""

import streamlit as st

from modedetect.errors import Refusal
from modedetect.figures.preview_maps import traces_map
from modedetect.study.access import Study
from modedetect.study.importing.outcomes import counted
from modedetect.study.importing.recordings import list_recordings, sample_fixes
from modedetect.study.importing.stops import far_off_sources, remove_stops, stop_sources
from modedetect.study.importing.uploads import start_change
from modedetect.study.modelling.method_inputs import read_network
from modedetect.study.settings import read_settings
from modedetect.study.streets.area import area_warning
from modedetect.study.streets.download import Overpass, plan_download, set_overpass_address, start_download
from modedetect.views.settings.forms import saving
from modedetect.views.text import escape_markdown
from modedetect.views.traces.uploading import drop_tables
from modedetect.views.traces.widgets import show_map


def stops(study: Study, busy: bool) -> None:
    st.caption(
        "Stops and lines tell a bus or a train from a car, and name its line. OpenStreetMap has both, and also gives "
        "every map its streets. Download it, or drop an extract (.osm.pbf), even a whole country's. GTFS, GeoJSON, "
        "GeoPackage, shapefiles and tables give stops too. Each source adds to the stops that the study has."
    )
    sources, far_off = stop_sources(study), far_off_sources(study)
    left, right = st.columns([3, 2]) if len(sources) else (st.container(), None)
    with left:
        if st.button("Download from OpenStreetMap", icon=":material/download:", disabled=busy):
            _download(study)
        drop_tables(study, "stops", "Drop stops", busy)
        for key, name, format, stop_count, lines, _ in sources.itertuples(index=False):
            with st.container(border=True, gap="xsmall"):
                with st.container(horizontal=True, vertical_alignment="center"):
                    held = f"{counted(stop_count, 'stop')}, {counted(lines, 'line')} ({format})"
                    st.markdown(f"**{escape_markdown(name)}**  \n{escape_markdown(held)}", width="stretch")
                    if st.button("Remove", f"remove stops {key}", icon=":material/delete:", disabled=busy):
                        _remove(study, key, name)
                if key in far_off:
                    st.warning(escape_markdown(far_off[key]), icon=":material/wrong_location:")
    if right:
        with right:
            days = sample_fixes(study, set(list_recordings(study)["recording"]), 3000)
            show_map(traces_map(days, read_network(study).stops[["lat", "lon"]].to_numpy()), "stops map")
            st.caption("Orange dots are a sample of the stops. Green lines are a sample of the traces.")


def show_area_warning(study: Study) -> None:
    if warning := area_warning(study):
        st.warning(f"{warning} That is done under **Stops**.", icon=":material/wrong_location:")


@st.dialog("Download from OpenStreetMap")
def _download(study: Study) -> None:
    said = st.container()
    address = st.text_input(
        "Overpass server", read_settings(study, Overpass).address, help="Your institute may run one."
    )
    try:
        set_overpass_address(study, address)
        with said, st.spinner("Finding where the traces lie"):
            plan = plan_download(study)
    except Refusal as refusal:
        said.error(escape_markdown(str(refusal)))
        return
    if plan.squares:
        said.markdown(escape_markdown(plan.disclosure))
    else:
        said.markdown(
            "The map around the traces has been downloaded already, so nothing is sent. It will now serve newer "
            "participants too."
        )
    # The key changes with the plan, so a click counts only for the server and the squares that were shown.
    if st.button("Download", f"download {plan}", type="primary"):
        with saving(toast=False):
            start_download(study, plan)


@st.dialog("Remove these stops")
def _remove(study: Study, key: int, name: str) -> None:
    st.markdown(f"Modes will be detected again without **{escape_markdown(name)}**. Labels stay.")
    if st.button("Remove them", type="primary"):
        with saving(toast=False):
            start_change(study, "Removing stops", remove_stops, key)
