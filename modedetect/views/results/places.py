"""The tab on places: the time at home, at work and elsewhere, and the trips between zones and time in each."""

import pandas as pd
import streamlit as st

from modedetect.analysis.travel.measures import ALL, CHECKED, TIME_USE
from modedetect.analysis.travel.selection import SelectedDays
from modedetect.analysis.travel.small_cells import FEWEST_PEOPLE
from modedetect.analysis.travel.zone_tables import minutes_by_zone, trips_between_zones
from modedetect.figures.results import sample_note, time_use
from modedetect.figures.results_tables import SUPPRESSED, zone_minutes_table, zone_trips_table
from modedetect.figures.zone_maps import legend, trips_map
from modedetect.study.access import Study
from modedetect.study.importing.zones import load_zones, zone_sources
from modedetect.study.reporting.zone_results import LocatedTravel, cached_located_travel, locate_travel, zones_key
from modedetect.views import downloads
from modedetect.views.results.figures import show_estimates
from modedetect.views.results.filters import View, ask_group, compute_or_start
from modedetect.views.shell import page_path
from modedetect.views.text import escape_markdown
from modedetect.views.traces.widgets import show_map

_TRIPS, _MINUTES = "Trips between zones", "Time in each zone"
_TOO_FEW = (
    f"No figure here rests on {FEWEST_PEOPLE} people or more. Use larger zones or more days, or show small cells."
)


def show(view: View) -> None:
    found = view.estimates
    downloads.figure(time_use(found.table), "time-use")
    st.caption("Home and work are proposed from each person's stays, until someone names them in Review or My trips.")
    show_estimates(found.table, found.differences, TIME_USE, "time-use")
    st.subheader("Zones")
    _show_zones(view)


def _show_zones(view: View) -> None:
    sources = zone_sources(view.study)
    if sources.empty:
        st.info("Add zones, such as districts or parks, to get the trips between them and the time in each.")
        st.page_link(page_path("traces"), label="Add zones", icon=":material/add:", query_params={"tab": "Zones"})
        return
    if (located := _located_travel(view.study)) is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.segmented_control("Zones", [_TRIPS, _MINUTES], default=_TRIPS, label_visibility="collapsed") or _TRIPS
        group, source = ask_group(list(view.chosen.groups), "zones of"), None
        if kind == _TRIPS and len(sources) > 1:
            names = dict(sources[["key", "name"]].to_numpy())
            source = st.selectbox("Zones of", names, None, names.__getitem__, placeholder="All files", width=260)
        fewest = 1 if st.toggle("Show small cells") else FEWEST_PEOPLE
    if fewest == 1:
        st.warning("Small cells can show where one person lives or goes. Do not publish these figures.")
    chosen, filters = view.chosen.only(group), sample_note(view.estimates.of(CHECKED, group=group)).splitlines()[0]
    filters += " With small cells: not for publishing." * (fewest == 1)
    if kind == _TRIPS:
        _show_trips(view, chosen, located.ends, source, fewest, filters)
    else:
        _show_minutes(view, chosen, located.minutes, fewest, filters)
    st.caption(escape_markdown(filters) + f" {SUPPRESSED}" * (fewest > 1))


def _located_travel(study: Study) -> LocatedTravel | None:
    if (located := cached_located_travel(study)) is None:
        compute_or_start(study, "zones", zones_key(study), "Finding the zones of stays and trips", locate_travel)
    return located or cached_located_travel(study)


def _show_trips(
    view: View, chosen: SelectedDays, ends: pd.DataFrame, source: int | None, fewest: int, filters: str
) -> None:
    zones, modes = load_zones(view.study, source), view.travel.modes
    trips = trips_between_zones(chosen, ends, zones, fewest)
    if trips.empty:
        st.info(_TOO_FEW if fewest > 1 else "Nobody travelled on these days.")
        return
    left, right = st.columns(2, gap="medium")
    with left:
        downloads.table(trips, "trips-between-zones", zone_trips_table(trips, modes), filters, placeholder="–")
        st.caption("Trips by main mode. Where zones overlap, a trip begins or ends in the smallest.")
    with right:
        used = [mode for mode in modes if mode in set(trips["mode"])]
        wanted = (
            st.pills("Modes on the map", used, selection_mode="multi", label_visibility="collapsed") if used else []
        )
        drawn = trips[trips["mode"].isin(wanted or [ALL]) & _joins(trips, list(zones.names))]
        if len(drawn):
            show_map(trips_map(zones, drawn, modes, view.colours), "zone trips", 420)
            st.markdown(legend(wanted, modes, view.colours), unsafe_allow_html=True)
            st.caption("Arcs keep to the right of their way. A circle is trips within a zone.")


def _joins(trips: pd.DataFrame, names: list[str]) -> pd.Series:
    return trips["from_zone"].isin(names) & trips["to_zone"].isin(names)


def _show_minutes(view: View, chosen: SelectedDays, minutes: pd.DataFrame, fewest: int, filters: str) -> None:
    table = minutes_by_zone(chosen, minutes, fewest)
    if table.empty:
        st.info(_TOO_FEW)
        return
    downloads.table(table, "minutes-by-zone", zone_minutes_table(table, view.travel.modes), filters, placeholder="–")
    st.caption(
        "The average person's minutes a day, for all purposes. Where zones overlap, time counts in each of them."
    )
