"""The widgets of the Study page."""

from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from modedetect.modes import Modes
from modedetect.study.access import Study
from modedetect.study.guidance import study_steps
from modedetect.study.reviewing.disagreements import disagreements
from modedetect.study.settings import About, change_settings, read_settings
from modedetect.timeline.days import Calendar
from modedetect.timeline.review_orders import Order
from modedetect.views.settings.forms import saving, zone_input
from modedetect.views.settings.modes import common_motor_input
from modedetect.views.shell import page_path


def set_up_form(study: Study) -> None:
    with st.form("set up"):
        st.subheader("Set up this study")
        st.caption("Everything stays in the study's folder on this machine. You can change these later in Settings.")
        first, second, third = st.columns(3, gap="medium")
        name = first.text_input("Name of the study", read_settings(study, About).name or study.folder.path.name, 80)
        with second:
            zone = zone_input("Time zone", read_settings(study, Calendar).timezone, "set up zone")
        with third:
            motor = common_motor_input(read_settings(study, Modes))
        if st.form_submit_button("Start the study", type="primary"):
            with saving():
                change_settings(study, Calendar, timezone=zone)
                change_settings(study, Modes, common_motor=motor)
                change_settings(study, About, name=name.strip(), set_up=True)


def show_totals(days: pd.DataFrame) -> None:
    travel_s, reviewed_s, checked_s = days[["travel_s", "reviewed_s", "checked_s"]].sum()
    reviewed, checked = int(days["reviewed"].sum()), int(days["checked"].sum())
    hours = f"of all {travel_s / 3600:,.1f} hours of travel"
    figures = {
        "Participants": (f"{days['participant'].nunique():,}", f"with {len(days):,} days recorded"),
        "Days reviewed": (f"{reviewed:,}", f"and {checked - reviewed:,} with imported labels"),
        "Travel time reviewed": (f"{reviewed_s / travel_s:.0%}" if travel_s else "–", hours),
        "With imported labels": (f"{(checked_s - reviewed_s) / travel_s:.0%}" if travel_s else "–", hours),
        "Legs to check": (f"{int(days['open_legs'].sum()):,}", f"of {int(days['legs'].sum()):,}"),
    }
    for column, (title, (value, note)) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(title, value, note, "off", delta_arrow="off", border=True)


def show_steps(study: Study, days: pd.DataFrame) -> None:
    """Show the steps of a study, with the next one marked."""
    all_steps = study_steps(study, days)
    upcoming = next(step for step in all_steps if not step.done)
    for number, (column, step) in enumerate(zip(st.columns(len(all_steps), border=True), all_steps, strict=True), 1):
        state = f":green-badge[:material/check: {step.badge}]" if step.done else f":gray-badge[Step {number}]"
        column.markdown(":primary-badge[:material/arrow_forward: Do this next]" if step is upcoming else state)
        if column.button(step.title, type="primary" if step is upcoming else "secondary", width="stretch"):
            st.switch_page(page_path(step.page), query_params=step.query)
        column.caption(step.text)


def show_disagreements(study: Study) -> None:
    if study.actor.role == "owner" and (count := len(disagreements(study))):
        st.page_link(
            page_path("review"),
            label=f"People disagree about {count:,} {'stretch' if count == 1 else 'stretches'}. Decide in Review.",
            icon=":material/gavel:",
            query_params={"order": Order.PEOPLE_DISAGREE},
        )


def participant_table(days: pd.DataFrame) -> None:
    people = days.groupby("participant").agg(
        first=("date", "min"),
        last=("date", "max"),
        days=("date", "size"),
        reviewed=("reviewed", "sum"),
        open_legs=("open_legs", "sum"),
        travel_s=("travel_s", "sum"),
        reviewed_s=("reviewed_s", "sum"),
        checked_s=("checked_s", "sum"),
    )
    people["share reviewed"] = 100 * people["reviewed_s"] / people["travel_s"]
    people["share imported"] = 100 * (people.pop("checked_s") - people.pop("reviewed_s")) / people["travel_s"]
    people["travel_s"] /= 3600
    people["review"] = [f"/review?{urlencode({'participant': id})}" for id in people.index]
    st.dataframe(
        people.reset_index(),
        hide_index=True,
        placeholder="–",
        column_config={
            "participant": "Participant",
            "first": "First day",
            "last": "Last day",
            "days": "Days",
            "reviewed": "Days reviewed",
            "open_legs": "Legs to check",
            "travel_s": st.column_config.NumberColumn("Hours of travel", format="%.1f"),
            "share reviewed": st.column_config.ProgressColumn("Of those, reviewed", format="%.0f%%", max_value=100),
            "share imported": st.column_config.ProgressColumn("With imported labels", format="%.0f%%", max_value=100),
            "review": st.column_config.LinkColumn("", display_text="Review"),
        },
    )
