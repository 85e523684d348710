"""A form for any section of the settings, made from its fields' titles, descriptions and bounds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import streamlit as st

from modedetect.errors import Refusal, error_message
from modedetect.modes import Modes
from modedetect.settings import Section
from modedetect.study.access import Study
from modedetect.study.settings import change_settings, read_settings
from modedetect.views.text import escape_markdown

_COLUMNS = 3


@cache
def zone_names() -> list[str]:
    return sorted(name for name in available_timezones() if "/" in name or name == "UTC")


def zone_input(label: str, value: str | None, key: str, placeholder: str = "Found from the traces") -> str | None:
    options = [None, *dict.fromkeys([*zone_names(), *filter(None, [value])])]
    return st.selectbox(label, options, options.index(value), format_func=lambda zone: zone or placeholder, key=key)


@contextmanager
def saving(toast: bool = True) -> Iterator[None]:
    """Rerun the page if the block succeeds, with a toast that says "Saved", or show why it failed."""
    try:
        yield
    except (Refusal, OSError) as error:
        st.error(escape_markdown(error_message(error)))
    else:
        if toast:
            st.toast("Saved", icon=":material/check:")
        st.rerun()


def section_form(
    study: Study, section: type[Section], title: str, note: str = "", only: Sequence[str] = (), reset: str = "Reset"
) -> None:
    current = read_settings(study, section)
    fields = section.model_json_schema()["properties"]
    names = list(only or fields)
    with st.form(f"{section.key} {names}"):
        st.subheader(title)
        if note:
            st.caption(note)
        values = {}
        for row in range(0, len(names), _COLUMNS):
            for column, name in zip(st.columns(_COLUMNS), names[row : row + _COLUMNS], strict=False):
                with column:
                    values[name] = _input(study, current, name, fields[name])
        buttons = st.container(horizontal=True)
        save = buttons.form_submit_button("Save", type="primary", key=f"save {section.key}")
        if reset and buttons.form_submit_button(reset, key=f"reset {section.key}"):
            values, save = {name: getattr(section(), name) for name in names}, True
        if save:
            with saving():
                change_settings(study, section, **values)


def _input(study: Study, current: Section, name: str, field: dict[str, Any]) -> Any:
    """Show the widget for one field, given its JSON schema, and return its value in the stored unit."""
    value, note = getattr(current, name), field.get("description")
    (label, factor), key = current.displayed(name), f"{current.key} {name} {value}"
    if name == "timezone":
        return zone_input(label, value, key)
    if "enum" in field:
        return st.selectbox(label, field["enum"], field["enum"].index(value), help=note, key=key)
    if field["type"] == "array":
        # A list that declares no `choices` is a list of modes.
        choices = field.get("choices") or {mode: mode for mode in read_settings(study, Modes).names}
        chosen = [one for one in value if one in choices]
        return st.multiselect(label, choices, chosen, choices.__getitem__, key, note, placeholder="None")
    if field["type"] == "boolean":
        return st.toggle(label, value, help=note, key=key)
    if field["type"] == "string":
        return st.text_input(label, value, field.get("maxLength"), help=note, key=key)
    if field["type"] == "integer":
        return st.number_input(label, field.get("minimum"), field.get("maximum"), value, 1, help=note, key=key)
    low, high, shown = (
        None if one is None else round(float(one) * factor, 3)
        for one in (field.get("minimum"), field.get("maximum"), value)
    )
    step = 0.05 if value * factor <= 1 else 0.5 if value * factor < 100 else 5.0
    typed = st.number_input(label, low, high, shown, step, "%g", help=note, key=key)
    return value if typed is None or typed == shown else round(typed / factor, 4)
