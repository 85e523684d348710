"""The Exposure tab: a series' level by mode and by kind of place, and their shares of the day."""

import streamlit as st

from modedetect.analysis.travel.selection import EVERYONE
from modedetect.figures.exposure import EXPLANATION, exposure_figure, exposure_table
from modedetect.study.reporting import exposure
from modedetect.study.sensors import list_series
from modedetect.views import downloads
from modedetect.views.results.filters import MOST_PEOPLE_WITHOUT_JOB, View, ask_group, run_once


def show(view: View) -> None:
    study, known = view.study, {series.name: series for series in list_series(view.study)}
    if view.travel.days["participant"].nunique() > MOST_PEOPLE_WITHOUT_JOB and not exposure.totals_are_cached(study):
        run_once(study, "exposure", exposure.totals_key(study), "Adding up the readings", exposure.compute_totals)
        return
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    series = known[controls.selectbox("Series", list(known), width=260)]
    with st.spinner("Adding up the readings"):
        estimates = exposure.estimate_each(study, view.chosen, [series], view.selection.purposes)
    if not estimates:
        st.info("These days have no readings of this series. Check its participants and clock on Traces.")
        return
    found, name = estimates[0], f"exposure-{series.name}"
    with controls:
        group = ask_group([group for group in found.table["group"].unique() if group != EVERYONE], "exposure of")
    downloads.figure(exposure_figure(found, view.colours, group), name)
    st.caption(EXPLANATION)
    downloads.table(found.table.assign(unit=series.level_unit), name, exposure_table(found), height="content")
    if len(found.differences):
        downloads.csv_button(found.differences, f"{name}-differences", "The differences as CSV")
