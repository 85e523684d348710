"""Bringing the results up to date, and choosing the days that they are about."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from modedetect.analysis.travel.estimates import Estimates, estimate_measures
from modedetect.analysis.travel.selection import EVERYONE, WEEKDAYS, SelectedDays, Selection, TravelTables, select_days
from modedetect.errors import Refusal
from modedetect.modes import Modes
from modedetect.study.access import Study
from modedetect.study.participants import participants
from modedetect.study.reporting import results
from modedetect.study.running.jobs import latest_job, start_job
from modedetect.study.settings import read_settings
from modedetect.views.jobs import ensure_detected, show_job
from modedetect.views.shell import empty_page
from modedetect.views.text import escape_markdown

MOST_PEOPLE_WITHOUT_JOB = 30
"""More people than this are added up in a job, which shows its progress."""


@dataclass
class View:
    """The study, the filters and the chosen days, which every tab is given."""

    study: Study
    travel: TravelTables
    selection: Selection
    chosen: SelectedDays

    @cached_property
    def estimates(self) -> Estimates:
        return estimate_measures(self.chosen)

    @cached_property
    def colours(self) -> dict[str, str]:
        return read_settings(self.study, Modes).colours


def wait_for_travel(study: Study) -> TravelTables:
    """Return the travel of all participants. While that is being computed, show progress and stop the page."""
    if not participants(study):
        empty_page("Mode shares, trips and active minutes appear here once there are traces.", "traces", "Add traces")
    if not ensure_detected(study):
        st.stop()
    if (travel := results.cached_travel(study)) is None:
        compute_or_start(study, "results", results.travel_key(study), "Adding up the results", results.compute_travel)
        travel = results.cached_travel(study)
    if travel is None:
        st.stop()
    return travel


def compute_or_start(study: Study, kind: str, inputs: str, title: str, work: Callable[[Study], None]) -> None:
    """Do some work now in a small study, and in a large one start it as a job."""
    if len(participants(study)) > MOST_PEOPLE_WITHOUT_JOB:
        run_once(study, kind, inputs, title, work)
    else:
        work(study)


def run_once(study: Study, kind: str, inputs: str, title: str, work: Callable[[Study], None]) -> None:
    """Start a job and show its progress. After a failure or a cancel, only a click starts it with the same inputs."""
    job, tried = latest_job(study, kind), st.session_state.get(f"{kind} tried") == inputs
    if not (job and job.active) and (not tried or st.button("Try again", icon=":material/refresh:")):
        st.session_state[f"{kind} tried"] = inputs
        start_job(study, kind, title, work)
    show_job(study, kind)


def show_filters(study: Study, travel: TravelTables, place: DeltaGenerator) -> View:
    """Put a button that opens the filters in a place, and return the days that they choose."""
    with place.popover("Filter and group", icon=":material/filter_list:"):
        selection = _filters(travel)
    try:
        return View(study, travel, selection, select_days(travel, selection))
    except Refusal as refusal:
        st.warning(escape_markdown(refusal), icon=":material/info:")
        ungrouped = replace(selection, group_by="")
        return View(study, travel, ungrouped, select_days(travel, ungrouped))


def _filters(travel: TravelTables) -> Selection:
    known = travel.days["date"]
    first, last = (dt.date.fromisoformat(day) for day in (known.min(), known.max())) if len(known) else (None, None)
    whole: list[Any] = [day for day in (first, last) if day]
    span = st.date_input("Dates", whole, first, last, format="YYYY-MM-DD")
    names = st.multiselect("Weekdays", WEEKDAYS, placeholder="All")
    given = sorted(set(travel.trips["purpose"].unique()) - {""})
    wanted = st.multiselect("Purposes", given, placeholder="All" if given else "None known yet", disabled=not given)
    which = st.selectbox("Days", ["All valid days", "Fully reviewed only"])
    group_by = st.selectbox(
        "Group by",
        travel.groupings(),
        None,
        placeholder="Nothing",
        help="By wave, or by a column of the table of participants, which you upload under Days and people.",
    )
    narrowed = [day.isoformat() for day in span] if isinstance(span, tuple) and list(span) != whole else []
    since, until = [*narrowed, "", ""][:2]
    days = tuple(WEEKDAYS.index(name) + 1 for name in names)
    return Selection(since, until, days, tuple(wanted), which != "All valid days", group_by or "")


def ask_group(groups: list[str], key: str) -> str:
    """Ask which group to show, in a figure that has room for one only."""
    return st.selectbox("Show", [EVERYONE, *groups], key=key, width=260) if groups else EVERYONE
