"""Which method can I trust, for which mode, and did my corrections help?"""

import streamlit as st

from modedetect.views.compare import learning, models, raters, running, scores, thresholds
from modedetect.views.shell import current_study

study = current_study()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Compare")
    st.caption(models.in_use(study), width="content")
    running.retrain_button(study)

with st.container():
    comparison = running.comparison(study)

of_scores = {
    "Scores": scores.show,
    "Did my corrections help?": models.corrections,
    "What to label": learning.show,
    "Rule thresholds": thresholds.show,
}
always = {"Models": models.show, "Raters": raters.show}
titles = [*of_scores, *always]
for title, tab in zip(titles, st.tabs(titles, key="section", on_change="rerun"), strict=True):
    if tab.open:
        with tab:
            if title in always:
                always[title](study)
            elif comparison:
                of_scores[title](study, comparison)
            else:
                st.caption("This appears once the methods have been scored.")
