"""The Deployments tab."""

import pandas as pd
import streamlit as st

from modedetect.formats.tables.times import LATEST
from modedetect.study.access import Study
from modedetect.study.importing import deployments as table
from modedetect.study.importing.outcomes import counted
from modedetect.study.importing.recordings import list_recordings
from modedetect.study.importing.uploads import start_change
from modedetect.study.participants import timezones
from modedetect.views import downloads
from modedetect.views.settings.forms import saving
from modedetect.views.traces.uploading import drop_tables
from modedetect.views.traces.widgets import local_times


def deployments(study: Study, busy: bool) -> None:
    st.caption(
        "Did several people wear one logger in turn? A table with the columns device, participant, wave, from and "
        "to says whose each part of its files is. Add it before or after the traces. A later table adds to it, and "
        "replaces rows for the same device and time."
    )
    drop_tables(study, "deployments", "Drop a table of deployments", busy)
    rows, local = table.deployments(study), timezones(study)
    if rows.empty:
        return
    shown = {name.title(): rows[name] for name in ("device", "participant", "wave")}
    shown["From"] = local_times(rows, "start", local)
    shown["To"] = local_times(rows, "end", local).where(rows["end"] < LATEST, "not returned yet")
    counts = {name.title(): rows[name] for name in ("fixes", "readings") if name in rows}
    columns = dict.fromkeys(counts, st.column_config.NumberColumn(format="localized"))
    downloads.table(pd.DataFrame(shown | counts), "deployments", column_config=columns)
    files = list_recordings(study)
    outside = counted(files["fixes"][files["participant"].isna()].sum(), "fix", "fixes")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Outside every deployment, and so in nobody's trace: **{outside}**.", width="content")
        if st.button("Remove the table", icon=":material/delete:", disabled=busy):
            _remove(study)


@st.dialog("Remove the deployments")
def _remove(study: Study) -> None:
    st.markdown("Each logger's file goes back, whole and with its labels, to the ID that it was imported under.")
    if st.button("Remove them", type="primary"):
        with saving(toast=False):
            start_change(study, "Removing deployments", table.remove_deployments)
