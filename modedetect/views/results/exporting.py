"""The tab that exports the tables, the report and the model."""

import streamlit as st

from modedetect.exports.sharing import Sharing
from modedetect.exports.writing import FORMATS, MAP_ENDINGS
from modedetect.study.access import Study
from modedetect.study.reporting.downloads import Download, DownloadRequest, is_current, prepare_download
from modedetect.study.reporting.exports import SHAPES, TABLES, WITH_COORDINATES
from modedetect.study.running.jobs import start_job
from modedetect.views.jobs import show_job
from modedetect.views.results.filters import View
from modedetect.views.settings.forms import section_form
from modedetect.views.text import escape_markdown

_OTHERS = {
    "report": ("One page with the data, methods and results, to read, print or send", ".html"),
    "model": ("The study's model, for use in another study", ".model"),
}
_LARGEST_DOWNLOAD = 500 * 2**20
"""A download is held in memory, so a larger file is left on disk."""


def show(view: View) -> None:
    left, right = st.columns(2, gap="large")
    about = TABLES | {name: text for name, (text, _) in _OTHERS.items()}
    what = left.radio(
        "What to export", list(about), format_func=lambda name: f"**{name.title()}** · :gray[{about[name]}]"
    )
    with right, st.container(border=True):
        request = _ask_request(what)
        st.caption("An export holds every person and day, whatever the filters above.")
        _show_download(view.study, request)
    if request.share:
        with right:
            section_form(view.study, Sharing, "Frequent places")


def _ask_request(what: str) -> DownloadRequest:
    ending, coordinates, share = _OTHERS.get(what, ("", ""))[1], False, False
    if what in TABLES:
        endings = [ending for ending in FORMATS if what in SHAPES or ending not in MAP_ENDINGS]
        ending = st.segmented_control("Format", endings, default=".csv", format_func=FORMATS.__getitem__) or ".csv"
        if what == "fixes" or ending in MAP_ENDINGS:
            st.caption("This file holds coordinates, and so shows where people live.")
        elif what in WITH_COORDINATES:
            coordinates = st.checkbox("With coordinates")
    if what not in ("codes", "model"):
        note = (
            "Codes replace IDs, and typed text is removed. Near each person's frequent places there are no positions, "
            "and times and distances are estimates. Give others only files that were made this way."
        )
        share = st.checkbox("For sharing", help=note)
    note = "Gives the numbers that the study gave at that moment, such as when you submitted them."
    as_of = st.text_input(
        "As the study stood at", placeholder="Now, or a time such as 2025-06-01T18:00+07:00", help=note
    )
    return DownloadRequest(what=what, ending=ending, coordinates=coordinates, share=share, as_of=as_of.strip() or None)


def _show_download(study: Study, request: DownloadRequest) -> None:
    place = st.container()
    job = show_job(study, "export")
    ready = Download.model_validate(job.result) if job and job.state == "done" else None
    if ready is None or ready.order != request or not is_current(study, ready):
        if place.button("Prepare the file", type="primary", disabled=bool(job and job.active)):
            start_job(study, "export", "Exporting", prepare_download, request)
            st.rerun()
        return
    for warning in ready.warnings:
        st.warning(warning)
    with st.container(horizontal=True):
        for number, file in enumerate(ready.files):
            if file.stat().st_size > _LARGEST_DOWNLOAD:
                st.info(f"The file is too large for the browser. Move it from {escape_markdown(file)}")
                continue
            st.download_button(
                "Download the codebook" if number else f"Download {file.name}",
                file.read_bytes,
                file.name,
                on_click="ignore",
                type="secondary" if number else "primary",
                icon=":material/download:",
            )
    st.caption(f"To get the same again after the study has changed, note this time: `{ready.as_of}`")
