"""The Sensors tab: the study's series, what each is, and the files that they came from."""

import streamlit as st

from modedetect.analysis.exposure.series import Kind, Series
from modedetect.study.access import Study
from modedetect.study.importing.recordings import list_recordings, series_table
from modedetect.study.participants import timezones
from modedetect.study.sensors import change_series, format_missing, list_series, parse_missing
from modedetect.views.settings.forms import saving
from modedetect.views.traces.files import file_table, show_actions
from modedetect.views.traces.uploading import drop_tables
from modedetect.views.traces.widgets import chosen_rows

_KINDS: dict[Kind, str] = {"level": "A level, averaged over time", "count": "A count, added up"}


def sensors(study: Study, busy: bool) -> None:
    drop_tables(study, "readings", "Drop tables of times and numbers, ActiGraph's CSV or GGIR's time series", busy)
    known, table = list_series(study), series_table(study)
    numbers = {"Readings": st.column_config.NumberColumn(format="localized")}
    left, right = st.columns([3, 2])
    with left:
        shown = table.rename(columns=str.capitalize)
        ticked = chosen_rows(table, shown, "series", column_config=numbers, selection_mode="single-row")
        st.caption("Tick a series to change it, and to list only its files.")
    with right:
        _series_form(study, known[ticked.index[0] if len(ticked) else 0])

    rows, local = list_recordings(study, readings=True), timezones(study)
    rows = rows[rows["series"].isin(ticked["series"])] if len(ticked) else rows
    actions = st.container(horizontal=True, vertical_alignment="center")
    files = chosen_rows(rows, file_table(rows, local), "sensor files", column_config=numbers)
    with actions:
        chosen = rows[rows["recording"].isin(files["recording"])] if len(files) else rows
        show_actions(study, chosen, len(files) > 0, local, busy)


def _series_form(study: Study, series: Series) -> None:
    with st.form(f"series {series.model_dump_json()}"):
        first, second, third = st.columns(3)
        name, unit = first.text_input("Name", series.name), second.text_input("Unit", series.unit, max_chars=40)
        missing = third.text_input(
            "Values that mean missing", format_missing(series.missing), placeholder="Such as -999"
        )
        kind = st.radio("It is", list(_KINDS), list(_KINDS).index(series.kind), _KINDS.__getitem__, horizontal=True)
        if st.form_submit_button("Save"):
            with saving():
                change_series(
                    study, series.name, name=name.strip(), unit=unit.strip(), kind=kind, missing=parse_missing(missing)
                )
