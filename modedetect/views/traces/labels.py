"""The Labels tab: diaries and other imported labels, and the names of modes in them."""

import pandas as pd
import streamlit as st

from modedetect.modes import NOT_MODES, OTHER, Modes
from modedetect.study.access import Study
from modedetect.study.importing.outcomes import counted, join_names
from modedetect.study.labels.diary_checks import describe_shift, fit_of_labels
from modedetect.study.labels.imported import (
    MOST_HOURS,
    label_imports,
    map_modes,
    remove_labels,
    shift_labels,
    unknown_modes,
)
from modedetect.study.participants import timezones
from modedetect.study.settings import read_settings
from modedetect.views.settings.forms import saving
from modedetect.views.text import escape_markdown
from modedetect.views.traces.uploading import drop_tables
from modedetect.views.traces.widgets import chosen_rows, local_times

_MOST_NAMES = 24


def unknown_names(study: Study) -> None:
    if unknown := unknown_modes(study):
        with st.container(horizontal=True, vertical_alignment="center"):
            names = escape_markdown(join_names(list(unknown)))
            text = f":orange[:material/warning:] Labels name modes that this study does not know: {names}."
            st.markdown(f"{text} They count as *other* for now.", width="content")
            if st.button("Say what they mean"):
                _map(
                    study,
                    {name: f"{escape_markdown(name)} ({counted(count, 'label')})" for name, count in unknown.items()},
                )


@st.dialog("What do these names mean?", width="medium")
def _map(study: Study, names: dict[str, str]) -> None:
    modes = read_settings(study, Modes)
    choices, columns = [*modes.names, *NOT_MODES], st.columns(3)
    meanings = {}
    for number, (name, title) in enumerate(list(names.items())[:_MOST_NAMES]):
        index = choices.index(modes.meaning(name) or OTHER)
        meanings[name] = columns[number % 3].selectbox(title, choices, index, key=f"meaning {name}")
    st.caption(
        "This applies to the labels in the study and to later imports. If a mode is missing here, add it in Settings."
    )
    if st.button("Save", type="primary"):
        with saving(toast=False):
            map_modes(study, meanings)


def labels(study: Study, busy: bool) -> None:
    st.caption(
        "A diary is a table of participant, start, end and mode, as CSV or Excel. Times without a zone are the "
        "participant's local time. It never overrides what people did in Review."
    )
    drop_tables(study, "labels", "Drop diaries", busy)
    rows, local = label_imports(study), timezones(study)
    if rows.empty:
        return
    shown = {"File": rows["name"], "Participant": rows["participant"], "Labels": rows["labels"]}
    shown |= {"From": local_times(rows, "start", local), "To": local_times(rows, "end", local)}
    ticked = chosen_rows(rows, pd.DataFrame(shown), "labels")
    hours = _fit(study, ticked.iloc[0]) if len(ticked) == 1 else 0
    chosen = ticked if len(ticked) else rows
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{'Ticked' if len(ticked) else 'All listed'}: {_in_words(chosen)}", width="content")
        if st.button("Shift in time", icon=":material/schedule:"):
            _shift(study, chosen, hours)
        if st.button("Remove", icon=":material/delete:"):
            _remove(study, chosen)
        if (aliases := read_settings(study, Modes).aliases) and st.button("Names of modes"):
            _map(study, {name: escape_markdown(name) for name in aliases})
    if len(ticked) != 1:
        st.caption("Tick one row to check it against the trace.")


def _in_words(rows: pd.DataFrame) -> str:
    people = join_names(sorted(set(rows["participant"])), 3)
    return f"**{counted(rows['labels'].sum(), 'label')}** of {escape_markdown(people)}"


def _fit(study: Study, row: pd.Series) -> int:
    fit = fit_of_labels(study, row["participant"], row["edits"])
    covering = f"{len(fit.uncovered) - fit.uncovered.sum():,} of these {len(fit.uncovered):,} labels cover fixes."
    if fit.shift_hours:
        st.warning(
            f"{escape_markdown(describe_shift(row['participant'], fit.shift_hours))} {covering}",
            icon=":material/schedule:",
        )
    else:
        st.info(covering)
    return fit.shift_hours


@st.dialog("Shift labels in time")
def _shift(study: Study, rows: pd.DataFrame, proposed: int) -> None:
    st.markdown(f"{_in_words(rows)}.")
    hours = st.number_input("Hours to add", -float(MOST_HOURS), float(MOST_HOURS), float(proposed), 1.0)
    st.caption("If it is the trace whose times are wrong, correct its time zone under Files instead.")
    if st.button("Shift them", type="primary", disabled=not hours):
        with saving(toast=False):
            shift_labels(study, rows, hours)


@st.dialog("Remove imported labels")
def _remove(study: Study, rows: pd.DataFrame) -> None:
    st.markdown(f"{_in_words(rows)}.")
    st.caption("What people did in Review stays.")
    if st.button("Remove them", type="primary"):
        with saving(toast=False):
            remove_labels(study, rows)
