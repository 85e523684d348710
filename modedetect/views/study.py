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
    travel_s = days["travel_s"].sum()
    figures = {
        "Participants": f"{days['participant'].nunique():,}",
        "Days recorded": f"{len(days):,}",
        "Days reviewed": f"{int(days['reviewed'].sum()):,}",
        "Travel time checked": f"{days['checked_s'].sum() / travel_s:.0%}" if travel_s else "–",
        "Legs to check": f"{int(days['open_legs'].sum()):,}",
    }
    for column, (title, value) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(title, value, border=True)


def show_steps(study: Study, days: pd.DataFrame) -> None:
    """Show the steps of a study, with the next one marked."""
    all_steps = study_steps(study, days)
    upcoming = next(step for step in all_steps if not step.done)
    for number, (column, step) in enumerate(zip(st.columns(len(all_steps), border=True), all_steps, strict=True), 1):
        state = ":green-badge[:material/check: Done]" if step.done else f":gray-badge[Step {number}]"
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
            query_params={"order": "disputes"},
        )


def participant_table(days: pd.DataFrame) -> None:
    people = days.groupby("participant").agg(
        first=("date", "min"),
        last=("date", "max"),
        days=("date", "size"),
        reviewed=("reviewed", "sum"),
        open_legs=("open_legs", "sum"),
        travel_s=("travel_s", "sum"),
        checked_s=("checked_s", "sum"),
    )
    people["checked"] = 100 * people.pop("checked_s") / people["travel_s"]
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
            "checked": st.column_config.ProgressColumn("Travel time checked", format="%.0f%%", max_value=100),
            "review": st.column_config.LinkColumn("", display_text="Review"),
        },
    )
