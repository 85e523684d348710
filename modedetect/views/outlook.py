"""When to stop reviewing, for the Study page."""

import streamlit as st

from modedetect.study.access import Study
from modedetect.study.reviewing.legs_to_review import review_outlook
from modedetect.timeline.review_orders import Order
from modedetect.views.shell import page_path

_BASIS = (
    "This is estimated from the detector's own confidence, with people's labels counted as right. It leaves out "
    "trips that were missed. For a score to publish, review the random days of the audit."
)
LITTLE_GAIN = 0.01


def show_outlook(study: Study) -> None:
    """Show how much travel time is probably right, and what more reviewing would add."""
    outlook = review_outlook(study)
    if outlook is None or not outlook.next_legs:
        return
    legs = "leg" if outlook.next_legs == 1 else f"{outlook.next_legs} legs"
    little = outlook.gain < LITTLE_GAIN
    gain = "less than one percentage point" if little else f"about {100 * outlook.gain:.1f} percentage points"
    advice = (
        " Reviewing the random days of the audit is now a better use of your time."
        if little and study.actor.role == "owner"
        else ""
    )
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**About {min(outlook.right, 0.99):.0%} of the travel time probably has the right mode.**"
            f" Reviewing the next {legs} would add {gain}.{advice}",
            help=_BASIS,
        )
        st.page_link(
            page_path("review"),
            label="Review them",
            icon=":material/arrow_forward:",
            query_params={"order": Order.MOST_DOUBTFUL},
        )
