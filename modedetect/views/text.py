"""Escaping users' text for Streamlit's Markdown."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds addresses, emoji, icons and arrows after it has read escapes. A word joiner hides them.
_MAGIC = re.compile(
    r"(?<=:)(?=//|(?!\d\d:)[\w/+-]+:)|(?<=\w)(?=@)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=](?: |$))", re.IGNORECASE
)


def escape_markdown(text: object) -> str:
    """Return the text escaped, so that it shows as typed in Markdown and in the labels of widgets."""
    return _PUNCTUATION.sub(lambda match: "\\" + match[0], _MAGIC.sub("\u2060", str(text)))
