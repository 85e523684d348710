"""The questions that an upload raised, and the answers that are remembered."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from modedetect.formats.tables.table import NONE
from modedetect.formats.tables.time_zones import LOCAL
from modedetect.study.access import Study
from modedetect.study.importing.assignment import COLUMN, EACH_FILE, NAME, START
from modedetect.study.importing.outcomes import OpenQuestion, Outcome, counted, join_names
from modedetect.study.importing.questions import ORDERS, describe_answers, forget, remembered
from modedetect.study.importing.uploads import KEEP_BOTH, SAME_PERSON, Upload, answer
from modedetect.study.participants import timezones
from modedetect.views.encodings import encoding_field
from modedetect.views.settings.forms import saving
from modedetect.views.text import escape_markdown
from modedetect.views.traces.uploading import participant_field, show_owners_to_be
from modedetect.views.traces.widgets import show_map, usual_zone, zone_field

_LEAVE_OUT, _OTHER = "/leave out", "/other"
_MOST_AT_ONCE = 8
_ROLES = {"lat": "latitude", "lon": "longitude", "start": "start time", "end": "end time"}
_TITLES = {
    "timezone": "In which time zone are these times?",
    "date_order": "Which comes first, the day or the month?",
    "speed_unit": "In which unit is the speed?",
    "rollover": "Are these dates 1,024 weeks early?",
    "start_time": "When did this recording start?",
    "whose": "Whose is this?",
    "two_places": "Is this someone else's?",
    "replace": "Does this replace an earlier diary?",
    "series": "Which of these columns should come in as a sensor's readings?",
    "encoding": "Which of these shows the letters correctly?",
    "readmit": "This participant withdrew. Have they agreed to take part again?",
}


def questions(study: Study, name: str, upload: Upload) -> None:
    """Show an upload's open questions. Those on traces come first, since labels and deployments need the traces."""
    key, groups = f"{name} {upload.at}", upload.questions
    first = [number for number, (question, _) in enumerate(groups) if question.topic != "use"]
    answers: dict[int, str | None] = {}
    for number in first[:_MOST_AT_ONCE]:
        with st.container(border=True):
            answers[number] = _question(study, *groups[number], f"{key} {number}")
    if not first:
        tables = [question.subject for question, _ in groups]
        with st.container(border=True):
            st.markdown("**There are tables of labels or deployments too. Tick those that should come in.**")
            st.caption("Labels are travel diaries. Deployments say who wore which logger. Both can be added later.")
            wanted = [
                table
                for number, table in enumerate(tables)
                if st.checkbox(escape_markdown(table), len(tables) == 1, f"use {key} {number}")
            ]
        answers = {number: "yes" if table in wanted else _LEAVE_OUT for number, table in enumerate(tables)}
    with st.container(horizontal=True, vertical_alignment="center"):
        go_on = st.button("Continue", type="primary", disabled=not all(answers.values()))
        if first and st.button("Leave out all files with an open question"):
            go_on, answers = True, dict.fromkeys(first, _LEAVE_OUT)
        if len(first) > _MOST_AT_ONCE:
            st.caption(f"{counted(len(first) - _MOST_AT_ONCE, 'more question')} after these.")
    show_owners_to_be(upload.owners)
    if go_on:
        with saving(toast=False):
            answer(study, name, [(groups[n][0], None if said == _LEAVE_OUT else said) for n, said in answers.items()])


def _question(study: Study, question: OpenQuestion, files: Sequence[Outcome], key: str) -> str | None:
    role = question.topic.partition(".")[2]
    title = _TITLES.get(question.topic) or f"Which column holds the {_ROLES.get(role, role)}?"
    left, right = st.columns([3, 2]) if question.points else (st.container(), None)
    with left:
        st.markdown(f"**{title}**")
        names = escape_markdown(join_names([file.name for file in files], 2))
        st.caption(f"{names}: {escape_markdown(files[0].cause)}")
        if question.preview:
            st.dataframe(pd.DataFrame(question.preview), hide_index=True, row_height=26, height="content")
        value = _choice(study, question, files, key)
        if question.topic.partition(".")[0] in ("timezone", "date_order", "speed_unit", "columns", "series"):
            st.caption("Your answer applies to all files with the same columns, also in later uploads.")
    if right:
        from modedetect.figures.preview_maps import points_map

        with right:
            show_map(points_map(question.points), f"preview {key}", 300)
    return value


def _local_time(study: Study, files: Sequence[Outcome]) -> dict[str, str]:
    """Return the option of local time. Traces have positions to find it from, and other tables take the study's."""
    if all(file.holds == "traces" for file in files):
        zones = sorted({file.question.zone for file in files if file.question and file.question.zone})
        return {LOCAL: f"Local time ({join_names(zones, 3) or 'where it was recorded'})"}
    zone = usual_zone(timezones(study))
    if zone != "UTC" and all(file.holds == "readings" for file in files):
        return {LOCAL: f"Local time ({join_names(sorted(set(timezones(study).values())), 3)})"}
    return {zone: f"Local time ({zone})"} if zone != "UTC" else {}


def _ids_in_path(question: OpenQuestion) -> dict[str, str]:
    wording = {START: "The name starts with the ID", NAME: "Each file's name is an ID"}
    return {
        answer: f"{wording.get(answer, 'A folder or zip gives the ID')} ({id})"
        for answer, id in question.path_ids.items()
    }


def _options(study: Study, question: OpenQuestion, files: Sequence[Outcome]) -> dict[str, str]:
    match question.topic:
        case "timezone":
            return _local_time(study, files) | {"UTC": "UTC, as most GPS loggers keep", _OTHER: "Another zone"}
        case "date_order":
            return {order: ORDERS[order].capitalize() for order in question.choices}
        case "rollover":
            return {"yes": "Yes, correct them", "no": "No, they are right"}
        case "start_time":
            return {_OTHER: "I know the start"}
        case "whose":
            return {_OTHER: "One participant's", **_ids_in_path(question)}
        case "two_places":
            wording = {
                COLUMN: "Go by its participant column",
                EACH_FILE: "Ask only about the files that clash, one by one",
            }
            others = _ids_in_path(question) | {choice: wording[choice] for choice in question.choices}
            return {_OTHER: "Yes, another participant's", **others, SAME_PERSON: "No, it is all one person's"}
        case "replace":
            return {name: f"Yes, it replaces {name}" for name in question.choices} | {KEEP_BOTH: "No, keep both"}
        case "readmit":
            return {"yes": "Yes, import"}
    return {choice: {"none": "None", "ignore": "Ignore the speed"}.get(choice, choice) for choice in question.choices}


def _choice(study: Study, question: OpenQuestion, files: Sequence[Outcome], key: str) -> str | None:
    if question.topic == "encoding":
        return encoding_field([*map(bytes.fromhex, question.undecoded)], f"answer {key}", {_LEAVE_OUT: "Leave out"})
    if question.topic == "series":
        chosen = st.multiselect("Columns", question.choices, question.choices, key=f"answer {key}", placeholder="None")
        return "\n".join(chosen) or NONE
    options = _options(study, question, files) | {_LEAVE_OUT: "Leave out"}
    if len(options) > 9 and _OTHER not in options:
        return st.selectbox("Answer", options, None, options.__getitem__, f"answer {key}")
    value = st.radio(
        "Answer",
        options,
        None,
        lambda option: escape_markdown(options[option]),
        f"answer {key}",
        horizontal=question.topic != "two_places",
        label_visibility="collapsed",
    )
    if value != _OTHER:
        return value
    if question.topic == "timezone":
        return zone_field("Time zone", f"zone {key}")
    if question.topic in ("whose", "two_places"):
        return participant_field(study, "Participant", f"whose {key}", "Choose an ID, or type a new one")
    return st.text_input("Start, with its offset from UTC", key=f"start {key}", placeholder="2024-06-06T09:01:15+02:00")


def remembered_answers(study: Study) -> None:
    if not (layouts := remembered(study)):
        return
    with st.expander(f"Remembered answers ({len(layouts)})"):
        st.caption(
            "They apply to later uploads with the same columns. Forgetting one changes nothing that is imported."
        )
        for key, layout in layouts.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                files = f"Files with the columns {join_names(layout.columns, 6)}" if layout.columns else f"{key} files"
                st.markdown(escape_markdown(f"{files}: {describe_answers(layout.answers)}."), width="stretch")
                st.button("Forget", f"forget {key}", on_click=forget, args=(study, key))
