"""How much did people travel, by which mode?"""

import streamlit as st

from modedetect.study.sensors import list_series
from modedetect.views.results import corrected, counting, exporting, exposure, figures, filters, places
from modedetect.views.shell import current_study

study = current_study()
heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("Results")
summary = heading.container(width="content")

with st.container():
    travel = filters.wait_for_travel(study)
view = filters.show_filters(study, travel, heading)
summary.caption(counting.counted_summary(view), width="content")
has_days = len(view.chosen.days) > 0
with st.container():
    if has_days:
        figures.show_headline(view)
    else:
        counting.show_no_days(view)
    figures.show_caveats(view)

of_days = {
    "Mode share": figures.show_shares,
    "Active travel": figures.show_active_travel,
    "Trips": figures.show_trips,
    "Places": places.show,
    **({"Exposure": exposure.show} if list_series(study) else {}),
    "Corrected for errors": corrected.show,
}
sections = (of_days if has_days else {}) | {"Days and people": counting.show, "Export": exporting.show}
for tab, show in zip(st.tabs(list(sections), key="section", on_change="rerun"), sections.values(), strict=True):
    if tab.open:
        with tab:
            show(view)
