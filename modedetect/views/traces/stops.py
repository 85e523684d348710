"""The Stops tab: the sources of stops and lines, and a map of them."""

import streamlit as st

from modedetect.figures.preview_maps import traces_map
from modedetect.study.access import Study
from modedetect.study.importing.outcomes import counted
from modedetect.study.importing.recordings import list_recordings, sample_fixes
from modedetect.study.importing.stops import far_off_sources, remove_stops, stop_sources
from modedetect.study.importing.uploads import start_change
from modedetect.study.method_inputs import read_network
from modedetect.views.settings.forms import saving
from modedetect.views.text import escape_markdown
from modedetect.views.traces.uploading import drop_tables
from modedetect.views.traces.widgets import show_map


def stops(study: Study, busy: bool) -> None:
    st.caption(
        "Stops and lines help to tell buses and trains from cars. They can be GTFS, OpenStreetMap, GeoJSON, "
        "GeoPackage, a shapefile or a table. Sources add up."
    )
    sources, far_off = stop_sources(study), far_off_sources(study)
    left, right = st.columns([3, 2]) if len(sources) else (st.container(), None)
    with left:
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


@st.dialog("Remove these stops")
def _remove(study: Study, key: int, name: str) -> None:
    st.markdown(f"Modes will be detected again without **{escape_markdown(name)}**. Labels stay.")
    if st.button("Remove them", type="primary"):
        with saving(toast=False):
            start_change(study, "Removing stops", remove_stops, key)
