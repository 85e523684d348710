"""The "People and links" tab of Settings."""

import streamlit as st

from modedetect.errors import Refusal
from modedetect.study.access import Study
from modedetect.study.imagery import map_backdrop
from modedetect.study.participants import participants
from modedetect.study.people.links import assign, reviewers
from modedetect.views.links import address_form, new_link_form, show_links
from modedetect.views.text import escape_markdown
from modedetect.views.withdrawal import show_withdrawal_requests, withdrawal_form


def show_people_and_links(study: Study) -> None:
    show_withdrawal_requests(study)
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("Personal links")
        st.caption("Nobody gets in without one. A participant's link shows only their own trips.")
        maps = map_backdrop(study)
        if not (maps["tiles"] or maps["streets"]):
            st.caption(":material/info: Imagery is off, so they see each trip as a line on a blank map.")
        new_link_form(study)
        show_links(study)
    with right:
        st.subheader("Address for links")
        address_form(study)
        st.subheader("Reviewers")
        _reviewers(study)
        st.subheader("Withdrawal")
        withdrawal_form(study)


def _reviewers(study: Study) -> None:
    team = reviewers(study)
    st.caption("A reviewer sees and labels only the participants whom you assign. Their labels carry their name.")
    for name, assigned in team.items():
        with st.expander(f"{escape_markdown(name)} · {len(assigned)} assigned"):
            _assignment(study, name, assigned)
    with st.expander("Add a reviewer", icon=":material/person_add:", key=f"add reviewer {len(team)}"):
        _assignment(study, None, [])


def _assignment(study: Study, reviewer: str | None, assigned: list[str]) -> None:
    with st.form(f"assignment {reviewer!r}", border=False, clear_on_submit=reviewer is None):
        name = reviewer or st.text_input("Reviewer's name", max_chars=60)
        people = st.multiselect("Assigned participants", participants(study), assigned)
        if not st.form_submit_button("Save assignment" if reviewer else "Add reviewer"):
            return
        try:
            if reviewer is None and name.strip() in reviewers(study):
                raise Refusal(f"There is a reviewer {name} already. Change their participants above.")
            assign(study, name, people)
        except Refusal as refusal:
            st.error(escape_markdown(refusal))
        else:
            st.rerun()
