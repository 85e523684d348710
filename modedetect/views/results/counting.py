"""The tab with a row for each person, the days that count, and the table of participants."""

from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from modedetect.analysis.travel.counting import TOO_SHORT, VALID, Counting
from modedetect.errors import Refusal
from modedetect.figures.results_tables import removed_days
from modedetect.formats.contents import Question
from modedetect.study.reporting.attributes import AttributeMatch, upload_attributes
from modedetect.study.settings import change_settings
from modedetect.views import downloads
from modedetect.views.encodings import encoding_field
from modedetect.views.results.filters import View
from modedetect.views.settings.forms import saving
from modedetect.views.shell import page_path
from modedetect.views.text import escape_markdown

_MOST_NAMED = 20


def counted_summary(view: View) -> str:
    with_data, left = view.chosen.removed.iloc[1], view.chosen.removed.iloc[-1]
    return (
        f"{left['people_left']:,} of {with_data['people_left']:,} people and {left['days_left']:,} of "
        f"{with_data['days_left']:,} days count"
        + f" (**{escape_markdown(view.chosen.filters)}**)"
        * bool(view.chosen.filters)
    )


def show_no_days(view: View) -> None:
    st.info("No day counts under these filters and rules. The table below shows what each rule removed.")
    days, hours = view.travel.days, view.travel.counting.valid_day_h
    if hours and not (days["status"] == VALID).any() and (days["status"] == TOO_SHORT).any():
        st.caption(f"No day has {hours:g} hours of data. If the loggers ran only during travel, lower that rule.")
        if st.button("Count every day that has data", type="primary"):
            with saving():
                change_settings(view.study, Counting, valid_day_h=0)


def show(view: View) -> None:
    if len(view.chosen.days):
        _show_people(view)
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Which days count")
        removed = view.chosen.removed
        downloads.table(removed.assign(filters=view.chosen.filters), "days-removed", removed_days(removed))
        st.caption("Days that do not count are left out of the means. So is a person who has no day left.")
        st.page_link(page_path("settings"), label="Change the rules in Settings", icon=":material/tune:")
        _show_days_at_home(view)
    with right:
        st.subheader("Table of participants")
        _show_participants(view)


def _show_people(view: View) -> None:
    st.subheader("Each person's average day")
    people = view.estimates.people.drop(columns=[] if view.chosen.groups else ["group"])
    shown = people.round(1).rename(columns={name: name.capitalize() for name in ("group", "participant", "days")})
    downloads.table(people, "people", shown, view.chosen.filters, column_config={"Participant": {"pinned": True}})


def _show_days_at_home(view: View) -> None:
    days = view.travel.days_at_home()[["participant", "date"]]
    if len(days):
        st.subheader(f"Days without travel: {len(days):,}")
        st.caption("These count as zero. In Review, confirm each, or mark that the logger was not carried.")
        links = [f"/review?{urlencode({'participant': id, 'day': date})}" for id, date in days.to_numpy()]
        shown = days.assign(review=links).rename(columns=str.capitalize)
        st.dataframe(shown, hide_index=True, column_config={"Review": st.column_config.LinkColumn(display_text="Open")})


def _show_participants(view: View) -> None:
    table = view.travel.attributes
    st.caption("A CSV or Excel file with a row for each participant. Group by any of its columns: sex, age, study arm.")
    upload = st.file_uploader("Table of participants", label_visibility="collapsed")
    if upload:
        _store_table(view, upload)
    if len(table.columns):
        st.dataframe(table.rename_axis("participant"), height=min(250, 38 + 35 * len(table)))


def _store_table(view: View, upload: UploadedFile) -> None:
    """Store a table of participants once, and again if an encoding is chosen for it. Say how its rows matched."""
    key = f"table {upload.file_id}"
    if undecoded := st.session_state.get(f"{key} undecoded"):
        st.markdown("**Its text is not in UTF-8. Which of these reads right?**")
    encoding = encoding_field(undecoded, f"{key} encoding", {}) if undecoded else None
    if st.session_state.get("table read") != (key, encoding):
        try:
            st.session_state["table matched"] = upload_attributes(view.study, upload.name, upload.getvalue(), encoding)
        except Refusal as refusal:
            if not undecoded and isinstance(refusal, Question) and refusal.undecoded:
                st.session_state[f"{key} undecoded"] = refusal.undecoded
                st.rerun()
            if encoding or not undecoded:
                st.error(escape_markdown(refusal))
            return
        st.session_state["table read"] = key, encoding
        st.session_state[f"{key} undecoded"] = undecoded or st.session_state["table matched"].undecoded
        st.rerun()
    matched: AttributeMatch = st.session_state["table matched"]
    st.success(f"Stored {escape_markdown(', '.join(matched.columns))} for {matched.people:,} participants.")
    for text, ids in {"Not in the study": matched.unknown, "Not in the table": matched.missing}.items():
        if ids:
            st.warning(f"{text} ({len(ids):,}): {escape_markdown(', '.join(ids[:_MOST_NAMED]))}")
