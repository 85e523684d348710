"""The forms for the list of modes, and for a participant's time zone and the modes that they never use."""

from typing import Any, Literal

import streamlit as st

from modedetect.modes import GROUPS, OTHER, SPARE_COLOURS, Modes
from modedetect.study.access import Study
from modedetect.study.modes import set_modes
from modedetect.study.participants import Habits, participants, timezone_of
from modedetect.study.settings import change_settings, read_settings
from modedetect.views.settings.forms import saving, zone_input
from modedetect.views.text import escape_markdown

_WIDTHS = [0.5, 3, 2.2, 0.8, 1.2, 1.6]


def common_motor_input(modes: Modes) -> Literal["car", "motorcycle"]:
    options: tuple[Literal["car", "motorcycle"], ...] = ("car", "motorcycle")
    return st.radio(
        "Which is more common where your participants live?",
        options,
        options.index(modes.common_motor),
        format_func=lambda id: (
            f"{id.capitalize()}s" if modes.name_of(id) in (id, OTHER) else escape_markdown(modes.name_of(id))
        ),
        horizontal=True,
        help="Speed alone rarely tells a motorcycle from a car. Until your labels teach the difference, "
        "such legs get the more common mode, with low confidence.",
    )


def mode_list(study: Study) -> None:
    modes = read_settings(study, Modes)
    draft = st.session_state.get("mode draft")
    if draft is None or draft["of"] != modes:
        rows = [{**mode.model_dump(), "row": mode.id} for mode in modes.modes]
        draft = st.session_state["mode draft"] = {"of": modes, "rows": rows, "added": 0}
    rows = draft["rows"]
    with st.container(border=True, width=900):
        st.subheader("Modes")
        st.caption(
            "The first nine have the keys 1 to 9 in Review. Active modes count toward active minutes. Renaming a mode "
            "changes no result. Labels of a mode that you remove are kept, and count as “other” until it comes back."
        )
        for column, title in zip(st.columns(_WIDTHS), ["Key", "Name", "Group", "Colour", "Active"], strict=False):
            column.markdown(f"**{title}**")
        for place, row in enumerate(rows):
            _mode_row(rows, place, row)
        st.button("Add a mode", icon=":material/add:", on_click=_add, args=(draft,))
        motor = common_motor_input(modes)
        if st.button("Save modes", type="primary"):
            with saving():
                set_modes(study, rows)
                change_settings(study, Modes, common_motor=motor)


def _add(draft: dict[str, Any]) -> None:
    used = {row["colour"].lower() for row in draft["rows"]}
    colour = next((colour for colour in SPARE_COLOURS if colour.lower() not in used), SPARE_COLOURS[0])
    draft["added"] += 1
    draft["rows"].append({"name": "", "group": "bike", "colour": colour, "active": False, "row": draft["added"]})


def _mode_row(rows: list[dict[str, Any]], place: int, row: dict[str, Any]) -> None:
    key, name, group, colour, active, buttons = st.columns(_WIDTHS, vertical_alignment="center")

    def own(field: str) -> dict[str, Any]:
        return {"key": f"mode {row['row']} {field}", "label_visibility": "collapsed"}

    key.markdown(f"`{place + 1}`" if place < 9 else "")
    row["name"] = (name.text_input(f"Name of mode {place + 1}", row["name"], 24, **own("name")) or "").strip()
    row["group"] = group.selectbox("Group", GROUPS, GROUPS.index(row["group"]), **own("group"))
    row["colour"] = colour.color_picker("Colour", row["colour"], **own("colour"))
    row["active"] = active.toggle("Active", row["active"], **own("active"))
    with buttons.container(horizontal=True):
        if st.button(":material/arrow_upward:", f"up {row['row']}", "Move up", disabled=place == 0):
            rows.insert(place - 1, rows.pop(place))
            st.rerun()
        if st.button(":material/delete:", f"remove {row['row']}", "Remove", disabled=len(rows) <= 2):
            rows.pop(place)
            st.rerun()


def habits_form(study: Study) -> None:
    with st.container(border=True, width=900):
        st.subheader("One participant")
        participant = st.selectbox("Participant", participants(study), placeholder="Nobody yet: add traces first")
        if participant is None:
            return
        habits, names = read_settings(study, Habits, participant), read_settings(study, Modes).names
        left, right = st.columns(2)
        never = left.multiselect(
            "Never uses",
            names,
            [mode for mode in habits.never if mode in names],
            max_selections=len(names) - 1,
            key=f"never {participant}",
            help="The detector then never gives these modes to this participant. The Hanoi rules stay as published.",
        )
        with right:
            zone = zone_input(
                "Time zone", habits.timezone, f"zone {participant}", "The study's, or else found from the traces"
            )
        st.caption(f"Their days are now in {escape_markdown(timezone_of(study, participant))}.")
        if st.button("Save participant", type="primary"):
            with saving():
                change_settings(study, Habits, participant, never=never, timezone=zone)
