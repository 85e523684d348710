"""The figures of the Utrecht paper, drawn from a study's own sequences."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from modedetect.analysis.utrecht.summaries import box
from modedetect.analysis.utrecht.validation import BANDS, MOTORISED
from modedetect.figures.style import ACCENT, MUTED, apply_style, escape_text, translucent
from modedetect.traces.sequences import METRICS

_PAPER_COLOUR = "#e08a00"
_MERGED_COLOUR = "#7e6bc4"
_UNITS = dict(
    zip(METRICS, ("km/h", "km/h", "km/h", "km/h a second", "", "km/h a second", "km/h a second"), strict=True)
)


def ranked_kappas(ranking: pd.DataFrame, scores: pd.DataFrame) -> go.Figure:
    """Figure 3: the kappas of some ranked combinations over the splits, the best at the top."""
    by_number = dict(list(scores.groupby("combination")["kappa"]))
    groups = {row.metrics: by_number[row.combination] for row in ranking.itertuples()}
    figure = go.Figure(_score_boxes(groups, horizontal=True))
    reported = ranking.dropna(subset="paper_kappa_median")
    figure.add_scatter(
        x=reported["paper_kappa_median"],
        y=reported["metrics"],
        name="Median in the Utrecht paper",
        mode="markers",
        marker={"symbol": "diamond", "size": 10, "color": _PAPER_COLOUR},
        hovertemplate="Paper: %{x:.2f}<extra></extra>",
    )
    return apply_style(
        figure,
        height=110 + max(22 * len(groups), 200),
        showlegend=True,
        margin={"t": 80},
        legend={"y": 1, "yref": "container", "yanchor": "top"},
        xaxis={"title": "Kappa, for sequences of over a minute", "side": "top", "showgrid": True, "hoverformat": ".3f"},
        yaxis={"type": "category", "range": [len(groups) - 0.5, -0.5], "dtick": 1},
    )


def scores_by_duration(scores: pd.DataFrame) -> go.Figure:
    """Figure 2: kappa and observed agreement over the splits, for each band of duration."""
    figure = make_subplots(1, 2, horizontal_spacing=0.08)
    for column, (score, title) in enumerate({"kappa": "Kappa", "agreement": "Observed agreement"}.items(), 1):
        groups = {band: scores[score][scores["band"] == band] for band in BANDS}
        figure.add_traces(_score_boxes(groups, horizontal=False), rows=1, cols=column)
        figure.update_yaxes(title=title, range=[min(0, scores[score].min()) - 0.02, 1.02], col=column)
    figure.update_xaxes(title="Duration of the sequence", type="category", range=[-0.5, len(BANDS) - 0.5])
    figure.update_yaxes(hoverformat=".3f")
    return apply_style(figure, height=290, showlegend=False, margin={"t": 10})


def metrics_by_mode(boxes: pd.DataFrame, colours: Mapping[str, str]) -> go.Figure:
    """Figure 1: a panel for each metric, and in it a box for each mode."""
    titles = [f"{name} ({_UNITS[metric]})".removesuffix(" ()") for metric, name in METRICS.items()]
    figure = make_subplots(2, 4, subplot_titles=titles, vertical_spacing=0.2, horizontal_spacing=0.045)
    for mode, rows in boxes[boxes["count"] > 0].groupby("mode", sort=False):
        colour = {MOTORISED: _MERGED_COLOUR, **colours}.get(mode, MUTED)
        for metric, row in rows.groupby("metric"):
            line, column = divmod(list(METRICS).index(metric), 4)
            figure.add_trace(_boxes([escape_text(mode)], row, colour, horizontal=False), line + 1, column + 1)
    figure.update_annotations(font_size=13).update_xaxes(type="category")
    figure.update_yaxes(rangemode="tozero", hoverformat=".2f")
    return apply_style(figure, height=430, showlegend=False)


def speed_profiles(profiles: pd.DataFrame, colours: Mapping[str, str]) -> go.Figure:
    """Plot the speed of one leg of each mode, on a shared speed axis."""
    modes = [mode for mode in colours if (profiles["mode"] == mode).any()]
    legs = [profiles[profiles["mode"] == mode] for mode in modes]
    titles = [escape_text(f"{mode} · {leg['participant'].iloc[0]}") for mode, leg in zip(modes, legs, strict=True)]
    lines = max(-(-len(modes) // 3), 1)
    figure = make_subplots(
        lines, 3, subplot_titles=titles, shared_yaxes="all", vertical_spacing=0.32 / lines, horizontal_spacing=0.03
    )
    for number, (mode, leg) in enumerate(zip(modes, legs, strict=True)):
        figure.add_scatter(
            x=leg["minutes"],
            y=leg["speed_kmh"],
            mode="lines",
            line={"color": colours[mode], "width": 1.3},
            fill="tozeroy",
            fillcolor=translucent(colours[mode], 0.2),
            hovertemplate="%{y:.1f} km/h after %{x:.1f} min<extra></extra>",
            row=number // 3 + 1,
            col=number % 3 + 1,
        )
    figure.update_annotations(font_size=13).update_xaxes(ticksuffix=" min").update_yaxes(title="km/h", col=1)
    return apply_style(figure, height=215 * lines, showlegend=False)


def _score_boxes(groups: Mapping[str, pd.Series], horizontal: bool) -> list[Any]:
    """Return a box for each group of scores, and a dot for each score beyond its whiskers."""
    boxes = pd.DataFrame([box(values) for values in groups.values()])
    beyond = [
        (name, value)
        for (name, values), low, high in zip(groups.items(), boxes["low"], boxes["high"], strict=True)
        for value in values[(values < low) | (values > high)]
    ]
    names, values = [name for name, _ in beyond], [value for _, value in beyond]
    x, y = (values, names) if horizontal else (names, values)
    dots = go.Scatter(x=x, y=y, mode="markers", marker={"size": 3, "color": ACCENT}, showlegend=False, hoverinfo="skip")
    return [_boxes(list(groups), boxes, ACCENT, horizontal).update(name="This study"), dots]


def _boxes(names: Sequence[str], boxes: pd.DataFrame, colour: str, horizontal: bool) -> go.Box:
    """Return box plots from precomputed quartiles and whiskers, so that they agree with the tables."""
    return go.Box(
        {"y" if horizontal else "x": names},
        orientation="h" if horizontal else "v",
        median=boxes["median"].tolist(),
        q1=boxes["q1"].tolist(),
        q3=boxes["q3"].tolist(),
        lowerfence=boxes["low"].tolist(),
        upperfence=boxes["high"].tolist(),
        name="",
        width=0.6,
        line={"color": colour, "width": 1.5},
        fillcolor=translucent(colour, 0.3),
    )
