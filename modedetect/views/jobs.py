"""Showing background jobs on a page."""

import streamlit as st

from modedetect.study.access import Study
from modedetect.study.modelling.detection import refresh_for_pages, stale_detections
from modedetect.study.running.jobs import Job, active_jobs, cancel_job, latest_job, start_job
from modedetect.views.text import escape_markdown


def show_job(study: Study, kind: str) -> Job | None:
    """Show the newest job of a kind: its progress, or why it failed. The page reruns when it ends."""
    job = latest_job(study, kind)
    if job and job.active:
        _show_progress(study, kind)
    elif job and job.state == "failed":
        st.error(
            f"**{escape_markdown(job.title)}** did not finish. {escape_markdown(job.text)}", icon=":material/error:"
        )
    return job


@st.fragment(run_every=0.7)
def _show_progress(study: Study, kind: str) -> None:
    job = latest_job(study, kind)
    if job is None or not job.active:
        st.rerun()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.progress(min(job.share, 1.0), f"**{escape_markdown(job.title)}** · {escape_markdown(job.text)}")
        st.button("Cancel", key=f"cancel {kind}", on_click=cancel_job, args=(study, job.key))


def ensure_detected(study: Study) -> bool:
    """Return whether detections are up to date. If not, start detecting and show its progress."""
    stale = stale_detections(study)
    if not stale:
        return True
    running = next((job for job in active_jobs(study) if job.kind in ("import", "train", "detect")), None)
    if running:
        _show_progress(study, running.kind)
        return False
    # Try once for the same inputs, so that a failure or a cancel does not start it over for ever.
    if st.session_state.get("detection tried") != stale or st.button("Detect modes", icon=":material/refresh:"):
        st.session_state["detection tried"] = stale
        start_job(study, "detect", "Detecting", refresh_for_pages)
    job = show_job(study, "detect")
    return job is not None and job.state == "done" and not stale_detections(study)
