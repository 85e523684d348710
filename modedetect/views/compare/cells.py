"""The legs in one cell of a matrix, each with a link to Review."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import streamlit as st

from modedetect.analysis.comparison import Comparison
from modedetect.analysis.scores import Scores
from modedetect.figures.confusion import shown_modes
from modedetect.study.access import Study
from modedetect.study.models import chosen
from modedetect.study.participants import zones
from modedetect.views import downloads
from modedetect.views.text import literal

_KEYS = ("cell method", "cell labelled", "cell named")
_MOST_SHOWN = 500


def show(study: Study, found: Comparison, scores: Scores, groups: bool, clicked: Sequence[Mapping[str, Any]]) -> None:
    """It opens on the largest error of the method in use. The boxes do by keyboard what a click does."""
    st.subheader("The legs in a cell", help="Click a cell of a matrix, or choose one here.")
    options = (list(scores.methods), *shown_modes(scores))
    point = [clicked[0]["customdata"][place] for place in range(3)] if clicked else None
    cell = None
    if point and point != st.session_state.get("cell clicked"):
        cell = point
    elif any(st.session_state.get(key) not in choices for key, choices in zip(_KEYS, options, strict=True)):
        cell = _largest_error(scores, chosen(study).method)
    st.session_state["cell clicked"] = point
    if cell:
        names = scores.methods[cell[0]], scores.modes[cell[1]], scores.modes[cell[2]]
        st.session_state.update(dict(zip(_KEYS, names, strict=True)))
    with st.container(horizontal=True):
        method, labelled, named = (
            st.selectbox(label, choices, key=key)
            for label, choices, key in zip(("Method", "Labelled as", "Named as"), options, _KEYS, strict=True)
        )
    legs = found.cell(method, labelled, named, groups)
    count = legs["leg"].nunique()
    st.caption(
        literal(f"{count:,} leg{'' if count == 1 else 's'} labelled {labelled} that {method} named {named}")
        + (", in parts." if found.kind == "traces" else ".")
        + (f" The longest {_MOST_SHOWN} are listed, and the file holds all." if len(legs) > _MOST_SHOWN else "")
    )
    if len(legs):
        _list(study, legs, method)


def _largest_error(scores: Scores, method: str) -> list[int]:
    number = scores.methods.index(method) if method in scores.methods else 0
    cells = scores.confusion(scores.methods[number])
    errors = cells - np.diag(cells.diagonal())
    return [number, *divmod(int((errors if errors.any() else cells).argmax()), len(cells))]


def _list(study: Study, legs: pd.DataFrame, method: str) -> None:
    zone = zones(study)
    rows = legs[legs["participant"].isin(zone)]
    starts = [
        datetime.fromtimestamp(t, ZoneInfo(zone[id])) for id, t in zip(rows["participant"], rows["start"], strict=True)
    ]
    saved = rows[["participant", "mode", "source"]].assign(
        start=[start.isoformat() for start in starts], named=rows[method], recorded_s=rows["seconds"].round()
    )
    shown = pd.DataFrame(
        {
            "Review": [
                f"/review?{urlencode({'participant': leg.participant, 'at': (leg.start + leg.end) // 2})}"
                for leg in rows.itertuples()
            ],
            "Participant": rows["participant"].to_numpy(),
            "Start": [f"{start:%Y-%m-%d %H:%M}" for start in starts],
            "Minutes": (rows["seconds"] / 60).round(1).to_numpy(),
            "Label": (rows["mode"] + ", " + rows["source"]).to_numpy(),
        }
    )
    with st.container(key="cell-legs"):
        downloads.table(
            saved,
            "legs-in-a-cell",
            shown[:_MOST_SHOWN],
            column_config={"Review": st.column_config.LinkColumn(display_text="Open", width="small")},
            height="content" if len(shown) <= 6 else 250,
        )
