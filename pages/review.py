"""Review: what did this person really do on this day?"""

import streamlit as st

from modedetect.study.participants import participants
from modedetect.views.jobs import ensure_detected
from modedetect.views.review import show_editor
from modedetect.views.shell import current_study, empty_page

study = current_study()
if not participants(study):
    st.title("Review")
    if study.actor.role == "owner":
        empty_page("There is nothing to review yet. Add GPS files, and their days appear here.", "traces", "Add traces")
    empty_page("No participants are assigned to you yet. The study's owner assigns them.", "study", "Back to the study")

show_editor(study)
with st.container(key="review-job"):
    ensure_detected(study)
