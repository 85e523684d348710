"""The style that all plotly figures share, and escaping of users' text in them."""

import html
from typing import Any

import plotly.graph_objects as go

ACCENT = "#16899b"
"""For marks that stand for no mode. It reads on white and on a dark page, as MUTED does."""
MUTED = "#8a94a0"
FAINT = "rgba(138, 148, 160, 0.25)"

_AXIS = {
    "automargin": True,
    "gridcolor": FAINT,
    "zerolinecolor": MUTED,
    "linecolor": MUTED,
    "title": {"standoff": 10},
    "ticklabelstandoff": 4,
}
_PAPER = {
    "font": {"family": "Source Sans, Helvetica, Arial, sans-serif", "size": 13, "color": "#222a33"},
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}


def apply_style(figure: go.Figure, height: int = 380, **layout: Any) -> go.Figure:
    """Apply the shared print style to a figure, then `layout`.

    Do not set colours of text or background: a page replaces them with its own, light or dark.
    """
    figure.layout.template = {"layout": _PAPER}
    figure.update_layout(
        height=height,
        margin={"l": 10, "r": 10, "t": 36, "b": 10},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    )
    return figure.update_layout(**layout)


def escape_text(text: object) -> str:
    """Escape users' text for a title, tick, legend or hover label, where plotly would render tags and `%{...}`."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def translucent(colour: str, opacity: float) -> str:
    """Return a `#rrggbb` colour as `rgba(...)` with the given opacity."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"
