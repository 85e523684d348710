"""Settings: modes, thresholds, imagery, people and their links."""

import streamlit as st

from modedetect.methods.settings import DiscriminantChoice, RuleLimits
from modedetect.study.audit import Audit
from modedetect.study.settings import About
from modedetect.timeline.days import Calendar
from modedetect.traces.limits import TraceLimits
from modedetect.traces.sequences import SequenceLimits
from modedetect.views.people import show_people_and_links
from modedetect.views.settings.forms import section_form
from modedetect.views.settings.imagery import imagery_form
from modedetect.views.settings.modes import habits_form, mode_list
from modedetect.views.shell import current_study

study = current_study()
st.title("Settings")
general, modes, thresholds, imagery, people = st.tabs(
    ["General", "Modes", "Thresholds", "Imagery", "People and links"], key="settings tab", on_change="rerun"
)

if general.open:
    with general:
        section_form(study, About, "The study", only=["name"], reset="")
        section_form(study, Calendar, "Days")
        section_form(
            study, Audit, "Audit sample", "Review these random days in full, and Results corrects for the rest."
        )
if modes.open:
    with modes:
        mode_list(study)
        habits_form(study)
if thresholds.open:
    with thresholds:
        st.caption("A change here detects again. It never moves or removes a label.")
        section_form(study, TraceLimits, "Cleaning, stays and gaps")
        section_form(study, RuleLimits, "The Hanoi rules and forest", reset="Reset to the paper's")
        section_form(study, SequenceLimits, "The Utrecht sequences")
        section_form(study, DiscriminantChoice, "The Utrecht discriminant", only=["neighbours"])
if imagery.open:
    with imagery:
        imagery_form(study)
if people.open:
    with people:
        show_people_and_links(study)
