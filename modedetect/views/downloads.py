"""Figures and tables with the buttons that save them."""

import json
import re
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from plotly.io.json import to_json_plotly

from modedetect.figures.style import escape_text
from modedetect.formats.tables.formula_escaping import escape_formula
from modedetect.locations import ASSETS

_TOOLBAR = {"displayModeBar": False}


def figure(chart: go.Figure, name: str, filters: str = "", **options: Any) -> Any:
    """Show a figure, with buttons that save it on white as `<name>.svg` and `<name>.png`.

    `name` is unique on the page. `filters` says which data it shows, and is written under the saved figure. That is
    as wide as on the page, or as `layout.meta["saved_width"]`. The options go to `st.plotly_chart`, whose result is
    returned.
    """
    key = re.sub(r"[^a-z0-9]+", "-", name.lower())
    buttons = st.components.v2.component(
        "save_figure",
        html='<button value="svg">SVG</button><button value="png">PNG</button>',
        css=(ASSETS / "save-figure.css").read_text(encoding="utf-8"),
        js=(ASSETS / "save-figure.js").read_text(encoding="utf-8"),
    )
    layout = json.loads(to_json_plotly(chart.layout))
    data = {"name": name, "container": f"st-key-figure-{key}", "layout": layout, "filters": escape_text(filters)}
    with st.container(key=f"figure-{key}", gap=None):
        event = st.plotly_chart(chart, **{"key": f"chart-{key}", "config": _TOOLBAR, **options})
        buttons(data=data, key=f"save-{key}")
    return event


def table(rows: pd.DataFrame, name: str, shown: Any = None, filters: str = "", **options: Any) -> Any:
    """Show a table, with a button that saves `rows` as `<name>.csv`.

    `shown` is a friendlier form for the screen. The options go to `st.dataframe`, whose result is returned.
    """
    with st.container(gap=None, horizontal_alignment="right"):
        event = st.dataframe(rows if shown is None else shown, **{"hide_index": True, **options})
        csv_button(rows, name, filters=filters)
    return event


def csv_button(rows: pd.DataFrame, name: str, label: str = "CSV", filters: str = "") -> None:
    """Show a button that saves the rows. `filters`, which says which data they are of, is added as a last column."""
    st.download_button(
        label,
        lambda: csv_bytes(rows.assign(filters=filters) if filters else rows),
        f"{name}.csv",
        "text/csv",
        key=f"csv-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def csv_bytes(rows: pd.DataFrame) -> bytes:
    """Return the table as CSV, without its index. The byte order mark tells Excel that it is UTF-8."""

    def guarded(value: object) -> object:
        return escape_formula(value) if isinstance(value, str) else value

    text = rows.map(guarded).rename(columns=guarded).to_csv(index=False, lineterminator="\n")
    return str(text).encode("utf-8-sig")
