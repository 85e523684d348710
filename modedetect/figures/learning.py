"""The learning curve, and the forest's feature importances."""

from itertools import cycle

import pandas as pd
import plotly.graph_objects as go

from modedetect.analysis.scoring.findings import method_title
from modedetect.figures.style import ACCENT, MUTED, apply_style, translucent
from modedetect.methods.registry import DEFAULT

_LOOKS = (("#c9822b", "square", "dash"), ("#9a7bc8", "diamond", "dot"), (MUTED, "x", "dashdot"))
_FEATURES = {
    "p95_speed": "95th percentile speed",
    "median_speed": "Median speed",
    "near_stops": "Near bus stops",
    "heading_change_rate": "Heading change rate",
    "low_speed_rate": "Low speed rate",
    "p95_acceleration": "95th percentile acceleration",
    "mean_acceleration": "Mean acceleration",
}
_NO_LABELS_AT = 8
"""Where a logarithmic axis shows the starter model."""


def learning_curve(curve: pd.DataFrame) -> go.Figure:
    """Plot kappa, with its 95% interval, against the number of legs that each method was fitted to."""
    figure = go.Figure()
    looks = cycle(_LOOKS)
    for method, rows in curve.groupby("method"):
        colour, symbol, dash = (ACCENT, "circle", "solid") if method == DEFAULT else next(looks)
        figure.add_scatter(
            x=rows["legs"].replace(0, _NO_LABELS_AT),
            y=rows["kappa"],
            name=method_title(method),
            mode="lines+markers",
            line={"color": colour, "dash": dash},
            marker={"symbol": symbol, "size": 8},
            error_y={
                "array": rows["kappa_high"] - rows["kappa"],
                "arrayminus": rows["kappa"] - rows["kappa_low"],
                "color": translucent(colour, 0.5),
                "thickness": 1.2,
            },
            customdata=rows["legs"],
            hovertemplate="%{customdata:,} legs: kappa %{y:.2f}",
        )
    sizes = sorted(set(curve["legs"]))
    ticks = {"tickvals": [size or _NO_LABELS_AT for size in sizes], "ticktext": [f"{size:,}" for size in sizes]}
    return apply_style(
        figure,
        340,
        showlegend=True,
        xaxis={"type": "log", "title": "Labelled legs fitted to", **ticks},
        yaxis={"title": "Kappa on unseen legs", "rangemode": "tozero"},
    )


def importances(features: pd.DataFrame) -> go.Figure:
    ranked = features.sort_values("importance")
    bars = go.Bar(
        x=ranked["importance"],
        y=ranked["feature"].replace(_FEATURES),
        orientation="h",
        marker_color=ACCENT,
        texttemplate="%{x:.0%}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    axis = {"title": "Share of the decrease in impurity", "tickformat": ".0%", "rangemode": "tozero"}
    return apply_style(go.Figure(bars), 270, xaxis=axis, margin={"t": 6, "r": 36})
