"""The headline, and the tabs on shares, active travel, trips and flows."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st
from streamlit_folium import st_folium

from modedetect.analysis.travel import flows
from modedetect.analysis.travel.caveats import implausible_note, unseen_note
from modedetect.analysis.travel.estimates import trips_by_hour, trips_by_length
from modedetect.analysis.travel.measures import (
    ACTIVE,
    ACTIVE_DAY,
    ACTIVE_WEEK,
    CHECKED,
    DAILY,
    HALTS,
    REACHING,
    REVIEWED,
    SHARES,
    WHO_MINUTES,
)
from modedetect.figures import results as charts
from modedetect.figures.flows import flow_map, legend
from modedetect.figures.results_tables import estimates_table, format_number
from modedetect.timeline.review_orders import Order
from modedetect.views import downloads
from modedetect.views.results.filters import View, ask_group
from modedetect.views.shell import page_path
from modedetect.views.text import escape_markdown

_UNLIKE_STUDY = "Here each person counts once, with the days that count. Study adds up all recorded days."


def show_headline(view: View) -> None:
    titles = {
        DAILY["trips"]: "Trips a day",
        DAILY["km"]: "Kilometres a day",
        ACTIVE_DAY: "Active minutes a day",
        REACHING: f"People with {WHO_MINUTES} active min a week",
        REVIEWED: "Travel time reviewed",
    }
    for column, (measure, title) in zip(st.columns(len(titles)), titles.items(), strict=True):
        row, unit = view.estimates.of(measure), "%" * measure.endswith("(%)")
        value = format_number(row["estimate"]) + unit * pd.notna(row["estimate"])
        explanation = f"{charts.checked_note(row)} {_UNLIKE_STUDY}" if measure == REVIEWED else None
        column.metric(title, value, _under_headline(row), "off", delta_arrow="off", border=True, help=explanation)


def show_caveats(view: View) -> None:
    """Say how much of the travel was not seen, and link to the implausible legs of all days."""
    if note := unseen_note(view.chosen):
        st.caption(note)
    if count := int(view.travel.days["implausible_legs"].sum()):
        order = {"order": Order.IMPLAUSIBLE}
        st.page_link(page_path("review"), label=implausible_note(count), icon=":material/warning:", query_params=order)


def _under_headline(row: pd.Series) -> str:
    if row["measure"] == REVIEWED:
        return "of the mean person's valid days"
    if pd.notna(row["low"]):
        return f"95% interval: {format_number(row['low'])} to {format_number(row['high'])}"
    return "These days are no week" if row["measure"] == REACHING else "No interval"


def show_estimates(table: pd.DataFrame, differences: pd.DataFrame, measures: Sequence[str], name: str) -> None:
    """Show the estimates, and each group's difference from the first or, on request, from every other."""
    references = differences["reference"].unique()
    if len(references) > 1 and not st.toggle("Compare every two groups", key=f"pairs {name}"):
        differences = differences[differences["reference"] == references[0]]
    shown = estimates_table(table, differences, measures, charts.used_modes(table))
    downloads.table(table[table["measure"].isin(measures)], name, shown, height="content")
    if len(differences):
        rows = differences[differences["measure"].isin(measures)]
        downloads.csv_button(rows, f"{name}-differences", "The differences as CSV")


def show_shares(view: View) -> None:
    table = view.estimates.table
    if not charts.used_modes(table):
        st.info("Nobody travelled on these days.")
        return
    kind = st.segmented_control("Show", ["Shares", "Amounts a day"], default="Shares", label_visibility="collapsed")
    measures, name = (
        (list(DAILY.values()), "daily-travel") if kind == "Amounts a day" else (list(SHARES.values()), "mode-shares")
    )
    downloads.figure(charts.by_mode(table, measures, view.colours), name)
    st.caption("Each person counts once. Whiskers and brackets are 95% intervals. A trip counts for its main mode.")
    show_estimates(table, view.estimates.differences, measures, name)


def show_active_travel(view: View) -> None:
    found, has_weeks = view.estimates, view.chosen.has_weeks
    means = found.table[found.table["measure"] == (ACTIVE_WEEK if has_weeks else ACTIVE_DAY)]
    downloads.figure(charts.active_minutes(found.weekly, means), "active-minutes")
    week = (
        "A week is a person's mean day times 7. The WHO's 150 minutes take in all moderate activity, not only travel."
        if has_weeks
        else "The filters leave out some days of the week, so there are no weekly figures."
    )
    st.caption(f"Time in active modes, less halts of a minute or more and legs that are in doubt. {week}")
    show_estimates(found.table, found.differences, ACTIVE if has_weeks else (ACTIVE_DAY, HALTS), "active-minutes")


def show_trips(view: View) -> None:
    group = ask_group(list(view.chosen.groups), "trips of")
    chosen, note = view.chosen.only(group), charts.sample_note(view.estimates.of(CHECKED, group=group))
    panels = {
        "trip-lengths": (trips_by_length, "Length of the trip (km)"),
        "trip-times": (trips_by_hour, "Hour of departure"),
    }
    for column, (name, (tabulate, axis)) in zip(st.columns(2, gap="large"), panels.items(), strict=True):
        with column, st.container(gap=None, horizontal_alignment="right"):
            table = tabulate(chosen)
            downloads.figure(charts.stacked_trips(table, axis, view.colours, note), name)
            downloads.csv_button(table.reset_index().assign(group=group, filters=chosen.filters), name)


def show_flows(view: View) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        group = ask_group(list(view.chosen.groups), "flows of")
    trips, modes = view.chosen.only(group).weighted_trips(), view.travel.modes
    used = [mode for mode in modes if mode in set(trips["mode"].unique())]
    cell_m = controls.selectbox(
        "Size of a place",
        flows.CELLS_M,
        flows.CELLS_M.index(flows.default_cell_m(trips)),
        format_func=lambda metres: f"{metres / 1000:g} km",
        width=150,
    )
    wanted = controls.multiselect("Main modes", used, placeholder="All", width=420) or used
    found = flows.aggregate_flows(trips[trips["mode"].isin(wanted)], cell_m)
    if found.empty:
        st.info("These days have no trips with a known start and end.")
        return
    st.markdown(legend(wanted, modes, view.colours), unsafe_allow_html=True)
    st_folium(flow_map(found, modes, view.colours), "flows", 520, use_container_width=True, returned_objects=[])
    note = escape_markdown(charts.sample_note(view.estimates.of(CHECKED, group=group)).replace("\n", " "))
    st.caption(
        f"{note} The map holds {found['trips'].sum():,} of {len(trips):,} trips. A circle is trips within one place. "
        "It can show where people live: do not publish it as it is."
    )
