"""Which method can I trust, for which mode, and did my corrections help?"""

import streamlit as st

from modedetect.views.compare import labels, models, running, scores
from modedetect.views.shell import current_study

study = current_study()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Compare")
    st.caption(models.in_use(study), width="content")
    running.retrain_button(study)

with st.container():
    comparison = running.comparison(study)

sections = {"Scores": scores.show, "Your labels": labels.show, "Models": models.show}
for tab, show in zip(st.tabs(list(sections), key="section", on_change="rerun"), sections.values(), strict=True):
    if tab.open:
        with tab:
            show(study, comparison)
