"""The legs in one cell of a matrix, each with a link to Review."""

from collections.abc import Sequence
from datetime import datetime
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import streamlit as st

from modedetect.analysis.scoring.comparison import Comparison
from modedetect.analysis.scoring.findings import method_title
from modedetect.analysis.scoring.scores import Scores
from modedetect.figures.confusion import matrices, shown_modes
from modedetect.study.access import Study
from modedetect.study.modelling.models import chosen_model
from modedetect.study.participants import timezones
from modedetect.views import downloads
from modedetect.views.compare.options import Options
from modedetect.views.text import escape_markdown

TITLE = "The legs in a cell: click one to list them"
_KEYS = ("cell method", "cell labelled", "cell named")
_MOST_SHOWN = 500


def _options(scores: Scores) -> tuple[Sequence[str], ...]:
    return scores.methods, *shown_modes(scores)


def _choose(scores: Scores, method: int, true: int, predicted: int) -> None:
    names = scores.methods[method], scores.modes[true], scores.modes[predicted]
    st.session_state.update(dict(zip(_KEYS, names, strict=True)))


def _chosen_cell(scores: Scores) -> tuple[str, ...]:
    """Return the method, row and column that were chosen, or nothing if these matrices have no such cell."""
    cell = tuple(st.session_state.get(key, "") for key in _KEYS)
    return cell if all(name in names for name, names in zip(cell, _options(scores), strict=True)) else ()


def clickable_matrices(scores: Scores, options: Options, filters: str, pending: Sequence[str]) -> None:
    """Draw the matrices. A click marks a cell, and opens the section that lists its legs."""
    cell, name = _chosen_cell(scores) if st.session_state.get(TITLE) else (), f"matrices-{options.name}"
    # A new chart for each cell, as plotly would keep one mark in each matrix.
    key = f"{name} {cell}"

    def clicked() -> None:
        for point in st.session_state[key].selection.points:
            _choose(scores, *(point["customdata"][place] for place in range(3)))
            st.session_state[TITLE] = True

    chart = matrices(scores, options.counts, marked=cell, pending=pending)
    downloads.figure(chart, name, filters, key=key, on_select=clicked, selection_mode="points")


def show(study: Study, comparison: Comparison, scores: Scores, groups: bool, filters: str) -> None:
    """List the legs of the chosen cell, at first the largest error of the method in use."""
    if not _chosen_cell(scores):
        _choose(scores, *_largest_error(scores, chosen_model(study).method))
        st.rerun()
    options = _options(scores)
    with st.container(horizontal=True):
        method, true, predicted = (
            st.selectbox(label, choices, key=key)
            for label, choices, key in zip(("Method", "True", "Detected"), options, _KEYS, strict=True)
        )
    legs = comparison.cell(method, true, predicted, groups)
    count = legs["leg"].nunique()
    st.caption(
        escape_markdown(f"{count:,} leg{'' if count == 1 else 's'} labelled {true} and detected as {predicted}")
        + (", in parts." if comparison.kind == "traces" else ".")
        + (f" The longest {_MOST_SHOWN} are listed, and the file holds all." if len(legs) > _MOST_SHOWN else "")
    )
    if len(legs):
        _list(study, legs, method, filters)


def _largest_error(scores: Scores, method: str) -> list[int]:
    number = scores.methods.index(method) if method in scores.methods else 0
    cells = scores.confusion(scores.methods[number])
    errors = cells - np.diag(cells.diagonal())
    return [number, *divmod(int((errors if errors.any() else cells).argmax()), len(cells))]


def _list(study: Study, legs: pd.DataFrame, method: str, filters: str) -> None:
    zone = timezones(study)
    rows = legs[legs["participant"].isin(zone)]
    starts = [
        datetime.fromtimestamp(t, ZoneInfo(zone[id])) for id, t in zip(rows["participant"], rows["start"], strict=True)
    ]
    saved = rows[["participant", "mode", "source"]].assign(
        start=[start.isoformat() for start in starts], detected=rows[method], recorded_s=rows["seconds"].round()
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
            f"The {method_title(method)}. {filters}",
            column_config={"Review": st.column_config.LinkColumn(display_text="Open", width="small")},
            height="content" if len(shown) <= 6 else 250,
        )
