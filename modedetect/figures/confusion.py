"""Confusion matrices side by side, as in the Hanoi study's figure."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from modedetect.analysis.scoring.findings import method_title
from modedetect.analysis.scoring.formatting import capitalise
from modedetect.analysis.scoring.scores import Scores
from modedetect.figures.style import ACCENT, MUTED, apply_style, escape_text, translucent

_SCALE = [translucent(ACCENT, 0.04), translucent(ACCENT, 0.45)]
_CHOSEN = "#f7d46b"
_MOST_CELLS_ACROSS = 30
"""How many cells fit across a page."""
_ROW_LABELS_PX, _HEADING_PX, _CELL_PX = 170, 240, 44
"""The widths that these need in a saved figure."""


def shown_modes(scores: Scores) -> tuple[list[str], list[str]]:
    """Return the modes of the rows and of the columns. A prediction such as `unsure` has a column and no row."""
    whole = scores.cells.sum(axis=(0, 1))
    labelled, predicted = whole.sum(axis=1) > 0, whole.sum(axis=0) > 0
    used = [(number, mode) for number, mode in enumerate(scores.modes) if labelled[number] or predicted[number]]
    return [mode for number, mode in used if labelled[number] or number < scores.listed], [mode for _, mode in used]


def matrices(
    scores: Scores,
    counts: bool = False,
    titles: Mapping[str, str] | None = None,
    axes: tuple[str, str] = ("True", "Detected"),
    scored: bool = True,
    marked: tuple[str, ...] = (),
    pending: Sequence[str] = (),
) -> go.Figure:
    """Plot a matrix for each method, shaded by each row's shares. `customdata` numbers a cell's method, row and column.

    Unless `scored` is false, accuracy and kappa stand above each. `marked` names a method, a row and a column.
    Room is left for the `pending` methods.
    """
    rows, columns = shown_modes(scores)
    count = len(scores.methods) + len(pending)
    per_row = next(n for n in (4, 3, 2, 1) if n == 1 or (count % n == 0 and n * len(columns) <= _MOST_CELLS_ACROSS))
    down = count // per_row

    def title(method: str) -> str:
        return f"<b>{escape_text((titles or {}).get(method, capitalise(method_title(method))))}</b>"

    headings = [
        title(row.method)
        + (f"<br>accuracy {row.accuracy:.1%} · kappa {row.kappa:.2f}".replace("nan", "undefined") if scored else "")
        for row in scores.table().itertuples()
    ]
    headings += [f"{title(method)}<br>not scored yet" for method in pending]
    height = max(150, 32 * len(rows))
    figure = make_subplots(
        down,
        per_row,
        shared_yaxes=True,
        subplot_titles=headings,
        horizontal_spacing=0.018,
        vertical_spacing=140 / (down * (height + 140) - 140) if down > 1 else 0,
    )
    for number in range(len(scores.methods)):
        for trace in _matrix(scores, number, counts, axes):
            figure.add_trace(trace, number // per_row + 1, number % per_row + 1)
    if marked:
        point = rows.index(marked[1]) * len(columns) + columns.index(marked[2])
        figure.update_traces(selectedpoints=[point], selector={"name": marked[0]})
    support = dict(zip(scores.modes, scores.cells[0].sum(axis=(0, 2)), strict=True))
    unit = " min" if scores.minutes else ""
    sizes = [f"{escape_text(mode)} ({f'{support[mode]:,.0f}{unit}' if support[mode] else 'absent'})" for mode in rows]
    common = {"showgrid": False, "zeroline": False, "fixedrange": True}
    figure.update_xaxes(
        tickvals=list(range(len(columns))),
        ticktext=[escape_text(mode) for mode in columns],
        range=[-0.5, len(columns) - 0.5],
        tickangle=-35 if per_row * len(columns) > 24 else None,
        **common,
    )
    figure.update_yaxes(tickvals=list(range(len(rows))), ticktext=sizes, range=[len(rows) - 0.5, -0.5], **common)
    figure.update_xaxes(title_text=escape_text(axes[1]), row=down)
    figure.update_yaxes(title_text=escape_text(axes[0]), col=1)
    figure.update_annotations(font_size=14)
    saved_width = _ROW_LABELS_PX + per_row * max(_HEADING_PX, _CELL_PX * len(columns))
    figure.update_layout(meta={"saved_width": saved_width})
    return apply_style(figure, down * (height + 140), showlegend=False, margin={"t": 48}, hoverdistance=40)


def _matrix(scores: Scores, number: int, counts: bool, axes: tuple[str, str]) -> list[go.Heatmap | go.Scatter]:
    rows, columns = ([scores.modes.index(mode) for mode in modes] for modes in shown_modes(scores))
    cells = scores.confusion(scores.methods[number])[np.ix_(rows, columns)]
    totals = cells.sum(axis=1, keepdims=True)
    shares = cells / np.where(totals > 0, totals, np.nan)
    texts, hovers = [], []
    for (y, x), amount in np.ndenumerate(cells):
        text = f"{amount:,.0f}" if counts else f"{shares[y, x]:.0%}"
        if not totals[y, 0]:
            text = "–"
        elif not amount:
            text = f"<span style='color:{MUTED}'>{text}</span>"
        texts.append(f"<b>{text}</b>" if rows[y] == columns[x] else text)
        where = f"{axes[0]} {scores.modes[rows[y]]}", f"{axes[1]} {scores.modes[columns[x]]}"
        size = f"{amount:,.0f} of {totals[y, 0]:,.0f} {'minutes' if scores.minutes else 'legs'}"
        hovers.append("<br>".join([*map(escape_text, where), size]))
    down, across = (index.ravel().tolist() for index in np.indices(cells.shape))
    shading = go.Heatmap(z=shares, zmin=0, zmax=1, colorscale=_SCALE, showscale=False, xgap=2, ygap=2, hoverinfo="skip")
    # Streamlit reports clicks on points, not on a heat map's cells.
    points = go.Scatter(
        name=scores.methods[number],
        x=across,
        y=down,
        mode="markers+text",
        text=texts,
        textfont={"size": 12},
        hovertext=hovers,
        hoverinfo="text",
        customdata=[[number, rows[y], columns[x]] for y, x in zip(down, across, strict=True)],
        marker={"size": 26, "symbol": "square", "color": translucent(ACCENT, 0)},
        # Without a colour for the chosen number, plotly fades all the others.
        selected={"marker": {"color": _CHOSEN}, "textfont": {"color": "black"}},
    )
    return [shading, points]
