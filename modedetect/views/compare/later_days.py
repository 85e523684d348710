"""How right a participant's later days are, once their first two are labelled."""

import streamlit as st

from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.formatting import format_scores
from modedetect.study.access import Study
from modedetect.study.scoring.comparison import last_comparison
from modedetect.study.scoring.later_days import KIND, later_days_table
from modedetect.views import downloads
from modedetect.views.compare import running

_BASIS = (
    "The context method is trained on other people, and then learns from a participant's first two labelled days. "
    "It is scored on that participant's later labels."
)


def show(study: Study, unseen: Comparison) -> None:
    st.caption(_BASIS)
    if later := running.experiment(study, last_comparison(study, KIND), "Score the later days", KIND):
        table, people = later_days_table(later), later.rows["participant"].nunique()
        before, after = table["accuracy"]
        st.markdown(
            f"**Once two days are labelled, {after:.1%} of the later travel time has the right mode, against"
            f" {before:.1%} without.** That is on {later.rows['seconds'].sum() / 3600:,.1f} hours of"
            f" {people:,} {'participant' if people == 1 else 'participants'}."
        )
        downloads.table(table, "later-days", format_scores(table), _BASIS)
