"""Traces: did my files come in right?"""

import streamlit as st

from modedetect.study.importing.uploads import open_uploads
from modedetect.study.sensors import list_series
from modedetect.views.jobs import ensure_detected, show_job
from modedetect.views.shell import current_study
from modedetect.views.traces.coverage import coverage
from modedetect.views.traces.deployments import deployments
from modedetect.views.traces.files import files
from modedetect.views.traces.labels import labels, unknown_names
from modedetect.views.traces.sensors import sensors
from modedetect.views.traces.stops import show_area_warning, stops
from modedetect.views.traces.upload_questions import questions, remembered_answers
from modedetect.views.traces.uploading import drop_traces, show_last_import, show_running_upload
from modedetect.views.traces.zones import zones

TABS = {
    "Coverage": coverage,
    "Files": files,
    "Labels": labels,
    "Stops": stops,
    "Zones": zones,
    "Deployments": deployments,
}

study = current_study()
st.title("Traces")
with st.container():
    job = show_job(study, "import")
    busy = job is not None and job.active
    waiting = {} if busy else open_uploads(study)
    if waiting:
        questions(study, *next(iter(waiting.items())))
    elif busy:
        show_running_upload(study)
    else:
        drop_traces(study)
        if ensure_detected(study):
            show_area_warning(study)
    show_last_import(job)
    unknown_names(study)

sections = TABS | ({"Sensors": sensors} if list_series(study) else {})
asked = st.query_params.get("tab")
tabs = st.tabs(list(sections), default=asked if asked in sections else None, key="traces tab", on_change="rerun")
for tab, show in zip(tabs, sections.values(), strict=True):
    if tab.open:
        with tab:
            show(study, busy or bool(waiting))
remembered_answers(study)
