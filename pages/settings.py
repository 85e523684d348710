"""Settings: modes, thresholds, imagery, people and their links."""

import streamlit as st

from modedetect.analysis.travel.counting import Counting
from modedetect.exports.sharing import Sharing
from modedetect.methods.registry import METHODS
from modedetect.study.audit import Audit
from modedetect.study.settings import About
from modedetect.timeline.days import Calendar
from modedetect.traces.limits import TraceLimits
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
        section_form(study, Counting, "Valid days and main modes", "These rules hold for Results and every export.")
        section_form(
            study,
            Audit,
            "Audit sample",
            "A random sample of days. Review them in full, and Results can correct its figures for the errors on "
            "all other days.",
        )
        section_form(study, Sharing, "Exports for sharing")
if modes.open:
    with modes:
        mode_list(study)
        habits_form(study)
if thresholds.open:
    with thresholds:
        st.caption("After a change here, modes are detected again. No label is moved or removed.")
        section_form(study, TraceLimits, "Cleaning, stays and gaps")
        for section in dict.fromkeys(section for method in METHODS.values() for section in method.settings):
            section_form(study, section, section.heading(), reset="Reset to the paper's")
if imagery.open:
    with imagery:
        imagery_form(study)
if people.open:
    with people:
        show_people_and_links(study)
