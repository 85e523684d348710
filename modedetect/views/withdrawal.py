"""Requests to withdraw, and the button that erases a participant."""

from datetime import UTC, datetime

import streamlit as st

from modedetect.study.access import Study
from modedetect.study.participants import participants
from modedetect.study.people.withdrawal import backups_holding, run_withdrawal, withdrawal_times
from modedetect.study.people.withdrawal_requests import open_requests
from modedetect.study.running.jobs import start_job
from modedetect.views.jobs import show_job
from modedetect.views.links import forget_new_links
from modedetect.views.text import escape_markdown

_JOB_KEY = "withdrawal to report"
"""The session's key for the job whose outcome is shown, until someone else is chosen."""


def _day(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d}"


def show_withdrawal_requests(study: Study) -> None:
    if requests := open_requests(study):
        who = ", ".join(f"**{escape_markdown(id)}** (on {_day(at)})" for id, at in requests.items())
        st.warning(
            f"Asked to withdraw: {who}. Erase them under Withdrawal, in Settings, People and links.",
            icon=":material/person_remove:",
        )


def withdrawal_form(study: Study) -> None:
    st.caption(
        "Erases a participant's fixes, labels, notes and links, and takes the models trained on them out of use."
    )
    requests, times = open_requests(study), withdrawal_times(study)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        participant = st.selectbox(
            "Who withdraws",
            list(dict.fromkeys([*requests, *participants(study)])),
            None,
            lambda id: f"{id} (asked to withdraw)" if id in requests else id,
            key=f"who withdraws {len(times)}",
            on_change=lambda: st.session_state.pop(_JOB_KEY, None),
            placeholder="Choose a participant",
        )
        if st.button("Withdraw…", icon=":material/person_remove:", disabled=participant is None) and participant:
            _confirmation(study, participant)
    job = show_job(study, "withdraw")
    if job and job.state == "done" and job.key == st.session_state.get(_JOB_KEY):
        st.success("The participant is erased. Delete their original files, and exports that hold them, yourself.")
        _backups(job.result)
    if times:
        st.caption(f"Withdrawals so far: {len(times)}, the last on {_day(times[-1])}.")


def _backups(backups: list[tuple[str, float]]) -> None:
    if backups:
        listed = "".join(f"\n- {escape_markdown(path)} ({_day(at)})" for path, at in backups)
        erased = "\n\nThe dots in a name stand for an ID that was erased." if "…" in listed else ""
        st.warning(f"These backups still hold them, until you delete the files:{listed}{erased}")


@st.dialog("Erase a participant for good?")
def _confirmation(study: Study, participant: str) -> None:
    st.markdown(
        f"Everything of **{escape_markdown(participant)}** is erased from the study, and models trained on their "
        "labels are taken out of use. This cannot be undone. Their original files, and exports that hold them, are "
        "yours to delete."
    )
    _backups(backups_holding(study, participant))
    with st.form("confirm withdrawal", border=False):
        typed = st.text_input("Type the participant's ID to confirm")
        if not st.form_submit_button("Erase for good", type="primary"):
            return
    if typed.strip().casefold() != participant.casefold():
        st.error("That is not their ID. Nothing was erased.")
        return
    forget_new_links()
    # The job's title outlives the erasure, so it must not name them.
    st.session_state[_JOB_KEY] = start_job(study, "withdraw", "Withdrawal", run_withdrawal, participant)
    st.rerun()
