"""The Coverage tab: who recorded when, and how well."""

from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from modedetect.figures.coverage import coverage_calendar
from modedetect.study.access import Study
from modedetect.study.importing.outcomes import counted
from modedetect.study.importing.quality import by_participant, is_measured, measure_quality, quality
from modedetect.study.running.jobs import latest_job, start_job
from modedetect.views import downloads
from modedetect.views.jobs import show_job

_PAGE = 25
_HOW = """
Drop your GPS files above, as the devices saved them. Modes are then detected automatically.

- **Formats:** CSV and Excel, GPX, TCX, FIT, KML, NMEA, GeoJSON, GeoLife, Google's location exports and more.
- **Whose they are:** give each participant a folder, or name each file after them, or have a participant column.
- **Many files** go quickest as one zip. Diaries and stops can come in the same drop.
"""
_STYLES = """How the device records. For a participant, how it does on most days.

- **continuous:** a fix every minute or more often
- **sparse:** single fixes, minutes apart
- **duty-cycled:** short bursts at regular times
- **on the move:** only while it moves
- **masts:** mostly rough positions, as from phone masts
- **intermittent:** long silences without a pattern
- **few fixes:** too few to tell
"""
_NUMBER = st.column_config.NumberColumn
_COLUMNS = {
    "participant": "Participant",
    "date": "Day",
    "days": "Days",
    "first": "First",
    "last": "Last",
    "style": st.column_config.TextColumn("Records", help=_STYLES),
    "hours": _NUMBER(
        "Hours a day",
        format="%.1f",
        help="Hours in which the device recorded as often as it usually does. For a participant, the median day.",
    ),
    "fixes": _NUMBER("Fixes", format="localized"),
    "spacing_s": _NUMBER("Spacing (s)", format="%.1f", help="The median time from one fix to the next."),
    "gaps": _NUMBER(
        "Gaps",
        help="Times without fixes that are unusually long for this device, between a day's first fix and its last.",
    ),
    "longest": _NUMBER("Longest gap (min)", format="%.0f"),
    "outliers": _NUMBER(
        "Outliers", format="localized", help="Fixes with poor accuracy, and impossible jumps. They are not used."
    ),
    "doubles": _NUMBER(
        "Doubles",
        format="localized",
        help="Fixes for a time that another file or a second device covers already. They are not used.",
    ),
    "review": st.column_config.LinkColumn("", display_text="Review"),
}


def coverage(study: Study, busy: bool) -> None:
    days = quality(study) if is_measured(study) else None
    if busy and (days is None or days.empty):
        st.caption("The calendar appears when the files are in.")
        return
    if days is None:
        _measure(study)
        return
    if days.empty:
        st.markdown(_HOW)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect("Participants", days["participant"].unique(), placeholder="All", width=300)
        days = days[days["participant"].isin(chosen)] if chosen else days
        periods = sorted({*days["date"].str[:4].unique(), *days["date"].str[:7].unique()})
        period = st.selectbox("Period", periods, None, _period_name, placeholder="All", width=200)
        days = days[days["date"].str.startswith(period)] if period else days
        aligned = st.toggle("Line up first days")
        people = list(days["participant"].unique())
        pages = -(-len(people) // _PAGE)
        page = st.pagination(pages, width=300, key=f"coverage of {pages}") if pages > 1 else 1
    st.caption(
        f"{counted(len(people), 'participant')}, {counted(len(days), 'recorded day')}, "
        f"{counted(int(days['fixes'].sum()), 'fix', 'fixes')}."
    )
    downloads.figure(coverage_calendar(days, people[(page - 1) * _PAGE : page * _PAGE], aligned), "coverage")

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Quality", width="content")
        unit = st.segmented_control(
            "Rows", ["By participant", "By day"], default="By participant", required=True, label_visibility="collapsed"
        )
    rows = days.drop(columns=["start", "end"]) if unit == "By day" else by_participant(days)
    shown = rows.assign(hours=rows["recorded_s"] / 3600, longest=rows["longest_gap_s"] / 60)
    if unit == "By day":
        pairs = zip(rows["participant"], rows["date"], strict=True)
        shown["review"] = [f"/review?{urlencode({'participant': id, 'day': date})}" for id, date in pairs]
    downloads.table(rows, "quality", shown[[name for name in _COLUMNS if name in shown]], column_config=_COLUMNS)


def _period_name(period: str) -> str:
    return f"{pd.Timestamp(period):%B %Y}" if "-" in period else f"All of {period}"


def _measure(study: Study) -> None:
    job = latest_job(study, "quality")
    if job is None or job.state == "done" or (not job.active and st.button("Measure coverage")):
        start_job(study, "quality", "Measuring coverage", measure_quality)
    show_job(study, "quality")
