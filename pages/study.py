"""Study: how far along are we, and what should I do next?"""

import streamlit as st

from modedetect.study.audit import audit_days
from modedetect.study.participants import participants
from modedetect.study.settings import About, read_settings
from modedetect.views.answers import show_answers
from modedetect.views.jobs import ensure_detected
from modedetect.views.outlook import show_outlook
from modedetect.views.shell import current_study, page_path
from modedetect.views.study import participant_table, set_up_form, show_disagreements, show_steps, show_totals
from modedetect.views.text import escape_markdown
from modedetect.views.withdrawal import show_withdrawal_requests

study = current_study()
about, is_owner = read_settings(study, About), study.actor.role == "owner"
st.title(escape_markdown(about.name or "Study"))
if about.simulated:
    st.caption(
        "The town, its travellers and their labels are simulated. No figure here says anything about real travel."
    )
if is_owner:
    show_withdrawal_requests(study)
if is_owner and not about.set_up and not participants(study):
    set_up_form(study)

ensure_detected(study)
days = audit_days(study)
if len(days):
    show_totals(days)
outlook = st.container()
if is_owner:
    show_steps(study, days)
elif len(days):
    st.page_link(page_path("review"), label="Review your participants' days", icon=":material/arrow_forward:")
else:
    st.info("No participant with traces is assigned to you yet. Ask the study's owner.")

if len(days):
    show_disagreements(study)
    st.subheader("Participants")
    participant_table(days)
show_answers(study)
if len(days):
    with outlook:  # Last, since a large study takes a while to weigh its legs for the first time.
        show_outlook(study)
