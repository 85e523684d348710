"""The headline, and the tabs on shares, active travel and trips."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from modedetect.analysis.travel.caveats import implausible_note, unseen_note
from modedetect.analysis.travel.estimates import Estimates, trips_by_hour, trips_by_length, trips_by_purpose
from modedetect.analysis.travel.measures import (
    ACTIVE,
    ACTIVE_BY_MODE,
    ACTIVE_DAY,
    CHECKED,
    DAILY,
    HALTS,
    REACHING,
    REVIEWED,
    SHARES,
    WHO_MINUTES,
)
from modedetect.analysis.travel.selection import EVERYONE
from modedetect.figures import results as charts
from modedetect.figures.results_tables import estimates_table, format_number, purposes_table
from modedetect.study.importing.outcomes import join_names
from modedetect.timeline.review_orders import Order
from modedetect.views import downloads
from modedetect.views.results.filters import View, ask_group
from modedetect.views.shell import page_path
from modedetect.views.text import escape_markdown

_UNLIKE_STUDY = "The Study page gives the share of all recorded travel, which can differ."


def show_headline(view: View) -> None:
    st.markdown(_answer(view.estimates))
    titles = {
        DAILY["trips"]: "Trips a day",
        DAILY["km"]: "Kilometres a day",
        ACTIVE_DAY: "Active minutes a day",
        REACHING: f"Active {WHO_MINUTES} minutes a week",
        REVIEWED: "Travel time reviewed",
    }
    for column, (measure, title) in zip(st.columns(len(titles)), titles.items(), strict=True):
        row, unit = view.estimates.of(measure), "%" * measure.endswith("(%)")
        value = format_number(row["estimate"]) + unit * pd.notna(row["estimate"])
        explanation = f"{charts.checked_note(row)} {_UNLIKE_STUDY}" if measure == REVIEWED else None
        column.metric(title, value, _under_headline(view, row), "off", delta_arrow="off", border=True, help=explanation)


def _answer(found: Estimates) -> str:
    shares = found.table[(found.table["group"] == EVERYONE) & (found.table["measure"] == SHARES["minutes"])]
    largest = shares[shares["estimate"] > 0].nlargest(3, "estimate")
    modes = [f"**{escape_markdown(row.mode)}** ({row.estimate:.0f}%)" for row in largest.itertuples()]
    minutes = f"The average person travelled **{found.of(DAILY['minutes'])['estimate']:.0f} minutes a day**."
    return minutes + f" The most time went to {join_names(modes)}." * bool(modes)


def show_caveats(view: View) -> None:
    """Say how much of the travel was not seen, and link to the implausible legs of all days."""
    if note := unseen_note(view.chosen):
        st.caption(note)
    if count := int(view.travel.days["implausible_legs"].sum()):
        order = {"order": Order.IMPLAUSIBLE}
        st.page_link(page_path("review"), label=implausible_note(count), icon=":material/warning:", query_params=order)


def _under_headline(view: View, row: pd.Series) -> str:
    if row["measure"] == REVIEWED:
        return "the rest is detected or imported"
    if 0 < row["people"] < view.estimates.of(ACTIVE_DAY)["people"]:
        return f"of the {row['people']:,} with {view.chosen.week_days} valid days"
    if pd.notna(row["low"]):
        return f"95% interval: {format_number(row['low'])} to {format_number(row['high'])}"
    if row["measure"] != REACHING:
        return "An interval needs two people"
    return f"Nobody has {view.chosen.week_days} valid days" if view.chosen.has_weeks else "Needs all days of the week"


def show_estimates(table: pd.DataFrame, differences: pd.DataFrame, measures: Sequence[str], name: str) -> None:
    """Offer the estimates, and each group's difference from the first or from every other."""
    with st.expander("The numbers", expanded=len(differences) > 0):
        _show_numbers(table, differences, measures, name)


def _show_numbers(table: pd.DataFrame, differences: pd.DataFrame, measures: Sequence[str], name: str) -> None:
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
    st.caption(
        "Each person counts once, and a trip counts for its main mode. Whiskers are 95% intervals. "
        "Before you publish, see under **Corrected for errors** whether the detector's errors matter."
    )
    show_estimates(table, view.estimates.differences, measures, name)


def show_active_travel(view: View) -> None:
    found, chosen = view.estimates, view.chosen
    left, right = st.columns([3, 2], gap="large")
    with left:
        downloads.figure(charts.active_minutes(found.weekly, found.table), "active-minutes")
    by_mode = found.table[found.table["measure"] == ACTIVE_BY_MODE]
    if charts.used_modes(by_mode):
        with right:
            downloads.figure(charts.by_mode(by_mode, [ACTIVE_BY_MODE], view.colours), "active-minutes-by-mode")
    week = (
        f"A week is seven times a person's average day. Only those with {chosen.week_days} valid days or more "
        f"({found.of(REACHING)['people']:,} of {found.of(ACTIVE_DAY)['people']:,}) are compared with the WHO's "
        f"{WHO_MINUTES} minutes, which are for all moderate activity, not only travel."
        if chosen.has_weeks
        else "The filters leave out some days of the week, so there are no weekly figures."
    )
    st.caption(f"Active minutes are the time in active modes, less halts of a minute or more. {week}")
    measures = ACTIVE if chosen.has_weeks else (ACTIVE_DAY, ACTIVE_BY_MODE, HALTS)
    show_estimates(found.table, found.differences, measures, "active-minutes")


def show_trips(view: View) -> None:
    group = ask_group(list(view.chosen.groups), "trips of")
    chosen, note = view.chosen.only(group), charts.sample_note(view.estimates.of(CHECKED, group=group))
    by_purpose = trips_by_purpose(chosen)
    if by_purpose.empty:
        st.info("Nobody travelled on these days.")
        return
    downloads.figure(charts.stacked_trips(by_purpose, "Purpose", view.colours, note), "trip-purposes")
    st.caption("A trip's purpose is the kind of place where it ends, unless someone gave another.")
    with st.expander("The numbers"):
        shares = purposes_table(by_purpose)
        downloads.table(shares.assign(group=group, filters=chosen.filters), "trip-purposes", shares.round(1))
    panels = {
        "trip-lengths": (trips_by_length, "Length of the trip (km)"),
        "trip-times": (trips_by_hour, "Hour of departure"),
    }
    for column, (name, (tabulate, axis)) in zip(st.columns(2, gap="large"), panels.items(), strict=True):
        with column, st.container(gap=None, horizontal_alignment="right"):
            table = tabulate(chosen)
            downloads.figure(charts.stacked_trips(table, axis, view.colours, note), name)
            downloads.csv_button(table.reset_index().assign(group=group, filters=chosen.filters), name)
