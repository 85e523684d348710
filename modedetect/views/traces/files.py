"""The Files tab: the imported files, a map of them, and dialogs to correct, move or remove them."""

from datetime import datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import streamlit as st

from modedetect.errors import Refusal
from modedetect.figures.preview_maps import traces_map
from modedetect.formats.tables.time_zones import zone_named
from modedetect.formats.tables.times import EARLIEST, LATEST
from modedetect.intervals import DAY_S
from modedetect.study.access import Study
from modedetect.study.importing.outcomes import counted, describe_dropped, join_names
from modedetect.study.importing.recordings import (
    correct_zone,
    list_recordings,
    move_recordings,
    remove_recordings,
    sample_fixes,
    shift_recordings,
)
from modedetect.study.importing.uploads import start_change
from modedetect.study.participants import timezones
from modedetect.traces.clocks import zone_shifts
from modedetect.views import downloads
from modedetect.views.settings.forms import saving
from modedetect.views.text import escape_markdown
from modedetect.views.traces.uploading import participant_field
from modedetect.views.traces.widgets import CLOCK, chosen_rows, local_times, show_map, zone_field

_NOBODY = "(nobody)"
_UNIT_S = {"seconds": 1, "minutes": 60, "hours": 3600, "days": DAY_S, "weeks": 7 * DAY_S}


def files(study: Study, busy: bool) -> None:
    everything, local = list_recordings(study), timezones(study)
    if everything.empty:
        st.info("No traces yet. Drop some above.")
        return
    rows = _filtered(everything)
    if rows.empty:
        st.info("No file matches these filters.")
        return
    shown = file_table(rows, local)
    actions = st.container(horizontal=True, vertical_alignment="center")
    table, side = st.columns([3, 2])
    with table:
        columns = {"Fixes": st.column_config.NumberColumn(format="localized")}
        ticked = chosen_rows(rows, shown, "files", column_config=columns, height=380)
    # A file that deployments divide has several rows, and is changed as a whole.
    chosen = everything[everything["recording"].isin((ticked if len(ticked) else rows)["recording"])]
    keys = set(chosen["recording"].tolist())
    with side:
        show_map(traces_map(sample_fixes(study, keys)), "files map")
    with actions:
        show_actions(study, chosen, len(ticked) > 0, local, busy)
        downloads.csv_button(shown, "files")
    if len(ticked) == 1:
        dropped = [f"Left out: {describe_dropped(counts)}." for counts in chosen["dropped"] if counts]
        for remark in [*dropped, *(text for texts in chosen["warnings"] for text in texts)]:
            st.caption(escape_markdown(remark))


def show_actions(study: Study, chosen: pd.DataFrame, are_ticked: bool, local: dict[str, str], busy: bool) -> None:
    """Show the buttons that change some recordings, of fixes or of readings."""
    st.markdown(f"{'Ticked' if are_ticked else 'All listed'}: {_in_words(chosen)}", width="stretch")
    if st.button("Correct time zone", icon=":material/schedule:", disabled=busy):
        _correct(study, chosen, local)
    if st.button("Shift in time", icon=":material/more_time:", disabled=busy):
        _shift(study, chosen, local)
    if st.button("Move", icon=":material/person:", disabled=busy):
        _move(study, chosen)
    if st.button("Remove", icon=":material/delete:", disabled=busy):
        _remove(study, chosen)


def _nouns(rows: pd.DataFrame | pd.Series) -> tuple[str, str]:
    return ("reading", "readings") if "series" in rows else ("fix", "fixes")


def _filtered(rows: pd.DataFrame) -> pd.DataFrame:
    imports = {
        at: f"{datetime.fromtimestamp(at).astimezone():{CLOCK}}, {join_names(names.str.split('/').str[0].unique(), 1)}"
        for at, names in rows.groupby("at", sort=False)["name"]
    }
    holders = rows["participant"].fillna(_NOBODY)
    with st.container(horizontal=True):
        at = st.selectbox("Import", imports, None, imports.__getitem__, placeholder="All", width=340)
        holder = st.selectbox("Participant", sorted(holders.unique()), None, placeholder="All", width=220)
        part = st.text_input("File name contains", width=220).strip()
    named = rows["name"].str.contains(part, case=False, regex=False)
    return rows[named & (at is None or rows["at"] == at) & (holder is None or holders == holder)]


def file_table(rows: pd.DataFrame, local: dict[str, str]) -> pd.DataFrame:
    shown = {
        "Participant": rows["participant"].fillna(_NOBODY),
        "File": rows["name"].str.rpartition("/").get(2),
        "Series": rows.get("series"),
        _nouns(rows)[1].title(): rows["fixes"],
        "From": local_times(rows, "first", local),
        "To": local_times(rows, "last", local),
        "Zone given": rows["zone"],
        "Shifted by": rows["offset_s"].map(
            lambda s: f"{'-' if s < 0 else '+'}{timedelta(seconds=abs(s))}" if s else ""
        ),
        "Left out": rows["dropped"].map(describe_dropped),
        "Remarks": rows["warnings"].map(" ".join),
        "Device": rows["device"],
        "Format": rows["format"],
        "Folder": rows["name"].str.rpartition("/").get(0),
    }
    table = pd.DataFrame(shown)
    return table.loc[:, (table.notna() & (table != "")).any()]


def _in_words(rows: pd.DataFrame) -> str:
    people = sorted(rows["participant"].dropna().unique())
    files, fixes = counted(len(rows.groupby(["at", "name"])), "file"), counted(rows["fixes"].sum(), *_nouns(rows))
    return f"**{files}**, {fixes}" + f" of {escape_markdown(join_names(people, 2))}" * bool(people)


def _with_diaries(rows: pd.DataFrame) -> bool:
    if "series" in rows:
        return False
    st.caption("What people labelled on these fixes in Review goes along, as do labels that came with the files.")
    return st.checkbox(
        "Take labels from diaries along too",
        help="A diary states its own participant and times, so it is usually right as it is.",
    )


@st.dialog("Correct the time zone")
def _correct(study: Study, rows: pd.DataFrame, local: dict[str, str]) -> None:
    first, given = rows.iloc[0], sorted(rows["zone"].fillna("UTC").unique())
    st.markdown(f"{_in_words(rows)}. Their times were read as {escape_markdown(join_names(given))}.")
    if rows["zone"].isna().any():
        st.caption(
            "Some of these files state their own time zone. Correct those only if the device wrote local time as UTC."
        )
    zone = zone_field("They were really written in", "true zone")
    if zone:
        try:
            taken, t = zone_named(rows["zone"].fillna("UTC").iloc[0]), np.array([first["first"]])
            shift = zone_shifts(t, t, taken, zone_named(zone))[0][0]
        except Refusal as refusal:
            st.error(escape_markdown(refusal))
            return
        _show_new_time(first, shift, local)
    with_diaries = _with_diaries(rows)
    if st.button("Correct", type="primary", disabled=not zone):
        with saving(toast=False):
            start_change(study, "Correcting the time zone", correct_zone, set(rows["recording"]), zone, with_diaries)


@st.dialog("Shift in time")
def _shift(study: Study, rows: pd.DataFrame, local: dict[str, str]) -> None:
    st.markdown(f"{_in_words(rows)}.")
    st.caption("For a clock that was wrong. The GPS week rollover makes dates 1,024 weeks early.")
    with st.container(horizontal=True):
        amount = st.number_input(
            "Time to add", value=0.0, step=1.0, format="%g", help="A negative number makes the times earlier."
        )
        seconds = amount * _UNIT_S[st.selectbox("Unit", list(_UNIT_S), 2)]
    possible = rows["first"].min() + seconds >= EARLIEST and rows["last"].max() + seconds < LATEST
    if not possible:
        st.error("That would move them outside the years 1980 to 2099.")
    elif seconds:
        _show_new_time(rows.iloc[0], seconds, local)
    with_diaries = _with_diaries(rows)
    if st.button("Shift them", type="primary", disabled=not (seconds and possible)):
        with saving(toast=False):
            start_change(study, "Shifting", shift_recordings, set(rows["recording"]), seconds, with_diaries)


def _show_new_time(row: pd.Series, shift_s: float, local: dict[str, str]) -> None:
    clock = ZoneInfo(local.get(row["participant"], "UTC"))
    old, new = (f"{datetime.fromtimestamp(row['first'] + added, clock):{CLOCK}:%S}" for added in (0, shift_s))
    st.info(f"The first {_nouns(row)[0]} moves from {old} to **{new}** ({escape_markdown(clock.key)}).")


@st.dialog("Move to another participant")
def _move(study: Study, rows: pd.DataFrame) -> None:
    st.markdown(f"{_in_words(rows)}.")
    participant = participant_field(study, "They belong to", "move to", "Choose an ID, or type a new one")
    with_diaries = _with_diaries(rows)
    if st.button("Move them", type="primary", disabled=not participant):
        with saving(toast=False):
            start_change(study, "Moving", move_recordings, set(rows["recording"]), participant, with_diaries)


@st.dialog("Remove from the study")
def _remove(study: Study, rows: pd.DataFrame) -> None:
    st.markdown(f"{_in_words(rows)}.")
    st.caption(
        "They leave every map, model and result from now on. If you import them again, their labels return. "
        "To erase a person's data from the disk, withdraw them in Settings."
    )
    remove = partial(remove_recordings, with_diaries=_with_diaries(rows))
    if st.button("Remove them", type="primary"):
        with saving(toast=False):
            start_change(study, "Removing", remove, set(rows["recording"]))
