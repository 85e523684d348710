"""Which speed metrics tell the modes apart?"""

import streamlit as st

from modedetect.views import speed_patterns as view
from modedetect.views import speed_patterns_tabs as tabs
from modedetect.views.shell import current_study

study = current_study()
heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("Speed patterns")

patterns = view.analysis(study)
with heading:
    patterns = view.variant(patterns)
view.headline(patterns)

sections = {
    "Ranking": tabs.ranking,
    "By duration": tabs.by_duration,
    "Sequences by mode": tabs.sequences,
    "Metrics by mode": tabs.metrics_by_mode,
    "Speed profiles": tabs.speed_profiles,
}
for tab, show in zip(st.tabs(list(sections), key="section", on_change="rerun"), sections.values(), strict=True):
    if tab.open:
        with tab:
            show(study, patterns)
view.source()
