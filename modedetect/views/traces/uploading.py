"""The upload boxes of Traces, and the report on the last upload."""

import time
from collections.abc import Sequence

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from modedetect.study.access import Study
from modedetect.study.importing.outcomes import (
    ALREADY_HERE,
    Outcome,
    counted,
    describe_dropped,
    join_names,
    outcomes_of,
    summarise,
)
from modedetect.study.importing.uploads import Kind, owners_to_be, start_upload
from modedetect.study.participants import participants
from modedetect.study.running.jobs import Job
from modedetect.views import downloads
from modedetect.views.settings.forms import saving
from modedetect.views.text import escape_markdown

_SHOWN_FOR_S = 12 * 3600
_MOST_REMARKS, _MOST_IN_DETAIL = 3, 100
_SIGNS = {
    "refused": ":red[:material/error: Refused]",
    "warning": ":orange[:material/warning:]",
    "unchanged": ":material/info:",
}
_STATUS = {"refused": "Refused", "imported": "Imported", "unchanged": "Already here", "skipped": "Skipped"}


def _key(name: str) -> str:
    """Return a widget's key. It changes after each upload, which empties the uploader and frees its memory."""
    return f"{name} {st.session_state.get('uploads', 0)}"


def _start(study: Study, files: Sequence[UploadedFile], kind: Kind, participant: str | None = None) -> None:
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    with saving(toast=False):
        start_upload(study, [(file.name, file) for file in files], kind, participant)


def participant_field(study: Study, label: str, key: str, placeholder: str, help: str | None = None) -> str | None:
    return st.selectbox(
        label, participants(study), None, key=key, help=help, placeholder=placeholder, accept_new_options=True
    )


def drop_traces(study: Study) -> None:
    whose, left, right = st.columns([3, 4, 4])
    with whose:
        participant = participant_field(
            study,
            "Whose are they?",
            _key("whose"),
            "As the files say",
            "Choose or type an ID first if all the files are one person's. Otherwise a participant column decides, "
            "then the folder that holds a file (or a higher one, where that would merge people), then its name.",
        )
    files = left.file_uploader("Drop files or zips", accept_multiple_files=True, key=_key("files"))
    folder = right.file_uploader("Or a folder", accept_multiple_files="directory", key=_key("folder"))
    if files or folder:
        _start(study, [*files, *folder], "traces", participant)


def drop_tables(study: Study, kind: Kind, label: str, busy: bool) -> None:
    if files := st.file_uploader(label, accept_multiple_files=True, key=_key(kind), disabled=busy):
        _start(study, files, kind)


def show_owners(title: str, owners: Sequence[tuple[str, str]], note: str = "") -> None:
    """Show a table of files' names and their participants."""
    if owners:
        with st.expander(title, expanded=True):
            table = pd.DataFrame([(id or "In question", name) for name, id in owners], columns=["Participant", "File"])
            st.dataframe(table, hide_index=True, row_height=26, height="content" if len(owners) <= 5 else 170)
            if note:
                st.caption(note)


def show_owners_to_be(owners: Sequence[tuple[str, str]]) -> None:
    show_owners(
        "Which participant each file will go to", owners, "Where a file has a participant column, that decides instead."
    )


@st.fragment(run_every=1)
def show_running_upload(study: Study) -> None:
    show_owners_to_be(owners_to_be(study))


def show_last_import(job: Job | None) -> None:
    """Show the report on the last upload or change, until it is closed."""
    if job is None or st.session_state.get("closed job") == job.key or time.time() > job.at + _SHOWN_FOR_S:
        return
    if job.state == "cancelled":
        st.info("Cancelled. Files that had come in by then are kept. Drop them all again to add the rest.")
    if job.state != "done":
        return
    outcomes = outcomes_of(job.result) if isinstance(job.result, list) else []
    if outcomes and all(outcome.question for outcome in outcomes):
        return
    first, *rest = summarise(outcomes) if outcomes else [f"{job.title}: done.", *job.result["remarks"]]
    with st.container(border=True, gap="xsmall"):
        text, buttons = st.columns([5, 1], vertical_alignment="center")
        text.markdown(f"**{escape_markdown(first)}** {escape_markdown(' '.join(rest))}")
        with buttons, st.container(horizontal=True, horizontal_alignment="right"):
            if outcomes and st.button("Details", type="tertiary", icon=":material/list:"):
                _details(outcomes)
            if st.button("Close", type="tertiary", icon=":material/close:"):
                st.session_state["closed job"] = job.key
                st.rerun()
        _remarks(outcomes, _MOST_REMARKS)
        show_owners(
            "Which participant each file went to",
            [(o.name, join_names(o.participants)) for o in outcomes if o.fixes > o.outside],
        )


def _shortened(name: str) -> str:
    """Return a long path as its start, which may be all that tells two people's apart, and its end."""
    first, *rest = name.split("/")
    return name if len(rest) <= 3 else "/".join([first, "…", *rest[-2:]])


def _remarks(outcomes: Sequence[Outcome], most: int) -> None:
    """Show up to `most` remarks, refusals first. Files with the same remark share a line."""
    remarks: dict[tuple[str, str], list[str]] = {}
    for outcome in (outcome for outcome in outcomes if not outcome.question):
        worth_showing = outcome.status == "refused" or (outcome.status == "unchanged" and outcome.cause != ALREADY_HERE)
        for remark in [(outcome.status, outcome.cause)] * worth_showing + [
            ("warning", text) for text in outcome.warnings
        ]:
            remarks.setdefault(remark, []).append(_shortened(outcome.name))
    for kind, text in sorted(remarks, key=lambda remark: list(_SIGNS).index(remark[0]))[:most]:
        st.markdown(f"{_SIGNS[kind]} {escape_markdown(join_names(remarks[kind, text], 2))}: {escape_markdown(text)}")
    if len(remarks) > most:
        st.caption(f"The table under Details has {counted(len(remarks) - most, 'more remark')}.")


@st.dialog("The result for each file", width="large")
def _details(outcomes: Sequence[Outcome]) -> None:
    ranks = list(_STATUS)
    rows = [
        {
            "File": o.name,
            "Result": "Needs an answer" if o.question else _STATUS[o.status],
            "Participants": join_names(o.participants),
            "Contents, or why not imported": o.in_words,
            "Left out": describe_dropped(o.dropped),
            "Remarks": " ".join(o.warnings),
        }
        for o in sorted(outcomes, key=lambda o: (ranks.index(o.status), not o.warnings))
    ]
    downloads.table(pd.DataFrame(rows), "import")
    _remarks(outcomes, _MOST_IN_DETAIL)
