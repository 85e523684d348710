"""Choosing a file's encoding from a preview of its text."""

import unicodedata
from collections.abc import Mapping, Sequence

import streamlit as st

from modedetect.errors import Refusal
from modedetect.formats.sources.decoding import UNDECODED, encoding_named
from modedetect.views.text import escape_markdown

_OTHER = "/other"
_MENU = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
    "mac-roman": "Western European on a Mac",
}


def encoding_field(cells: Sequence[bytes], key: str, more: Mapping[str, str]) -> str | None:
    """Show some cells in each usual encoding that can decode them. Return the one chosen, or a key of `more`."""
    previews = {name: _preview(cells, name) for name in _MENU}
    options = {name: f"{text} · {_MENU[name]} ({name})" for name, text in previews.items() if UNDECODED not in text}
    options |= {_OTHER: "Another encoding", **more}
    chosen = st.radio(
        "Encoding", options, None, lambda name: escape_markdown(options[name]), key, label_visibility="collapsed"
    )
    if chosen != _OTHER:
        return chosen
    if not (typed := st.text_input("Its name", key=f"{key} name", placeholder="Such as cp850 or koi8-r")):
        return None
    try:
        encoding = encoding_named(typed)
    except Refusal as refusal:
        st.error(escape_markdown(refusal))
        return None
    st.text(_preview(cells, encoding))
    return encoding


def _preview(cells: Sequence[bytes], encoding: str) -> str:
    return unicodedata.normalize("NFC", ", ".join(cell.decode(encoding, "replace") for cell in cells))
