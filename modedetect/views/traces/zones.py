"""The Zones tab: the files of zones, and a map of them."""

import streamlit as st

from modedetect.figures.zone_maps import MOST_OUTLINES, zones_map
from modedetect.study.access import Study
from modedetect.study.importing.outcomes import counted
from modedetect.study.importing.zones import load_zones, remove_zones, zone_sources
from modedetect.views.settings.forms import saving
from modedetect.views.text import escape_markdown
from modedetect.views.traces.uploading import drop_tables
from modedetect.views.traces.widgets import show_map


def zones(study: Study, busy: bool) -> None:
    st.caption(
        "Zones are polygons with a name, such as districts, parks or school grounds, in GeoJSON, a GeoPackage or a "
        "shapefile. Trips get their zones, and Results gives the time in each and the trips between them."
    )
    sources = zone_sources(study)
    left, right = st.columns([3, 2]) if len(sources) else (st.container(), None)
    with left:
        drop_tables(study, "zones", "Drop zones", busy)
        for key, name, format, count in sources.itertuples(index=False):
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{escape_markdown(name)}**  \n{counted(count, 'zone')} ({format})", width="stretch")
                if st.button("Remove", f"remove zones {key}", icon=":material/delete:", disabled=busy):
                    _remove(study, key, name)
    if right:
        with right:
            found = load_zones(study)
            show_map(zones_map(found), "zones map")
            st.caption(
                "Point at a zone for its name." + f" Only {MOST_OUTLINES} are drawn." * (len(found) > MOST_OUTLINES)
            )


@st.dialog("Remove these zones")
def _remove(study: Study, key: int, name: str) -> None:
    st.markdown(f"Results and exports will no longer use the zones of **{escape_markdown(name)}**.")
    if st.button("Remove them", type="primary"):
        with saving():
            remove_zones(study, key)
