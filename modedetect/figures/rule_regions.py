"""Labelled legs by their 95th percentile and median speed, over the regions of the Hanoi rules."""

from itertools import pairwise

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from modedetect.figures.style import apply_style, escape_text, translucent
from modedetect.methods.rules import mode_by_rules
from modedetect.methods.settings import SPEED_LIMITS, RuleLimits
from modedetect.modes import Modes
from modedetect.settings import KMH

_MOST_POINTS = 4000
_SYMBOLS = (
    "circle",
    "triangle-up",
    "diamond",
    "square",
    "cross",
    "x",
    "star",
    "triangle-down",
    "pentagon",
    "hourglass",
)
_FAR = 150
"""In m/s, beyond any threshold."""


def regions(limits: RuleLimits) -> pd.DataFrame:
    """Return the rectangles between thresholds, in m/s, with the rules' `mode` there, and their mode `near_stops`."""

    def spans(ending: str) -> list[tuple[float, float]]:
        return list(pairwise(sorted({0, _FAR, *(getattr(limits, n) for n in SPEED_LIMITS if n.endswith(ending))})))

    corners = [(*across, *up) for across in spans("_median") for up in spans("_p95")]
    cells = pd.DataFrame(corners, columns=["left", "right", "bottom", "top"])
    middles = pd.DataFrame({"median_speed": cells[["left", "right"]].mean(axis=1)})
    middles["p95_speed"] = cells[["bottom", "top"]].mean(axis=1)
    far, near = (mode_by_rules(middles.assign(near_stops=flag), limits) for flag in (0, 1))
    return cells.assign(mode=far, near_stops=near)


def rule_plot(legs: pd.DataFrame, limits: RuleLimits, modes: Modes) -> go.Figure:
    figure, cells, colours = go.Figure(), regions(limits), modes.colours
    reach = (
        max(1.6 * limits.car_median, 1.6 * limits.bike_median, 1.1 * legs["median_speed"].quantile(0.98)),
        max(1.3 * limits.bus_p95, 1.3 * limits.car_p95, 1.1 * legs["p95_speed"].quantile(0.98)),
    )
    for mode, region in [*cells.groupby("mode"), ("bus", cells[cells["near_stops"] == "bus"])]:
        if len(region):
            _draw_region(figure, mode, modes, region, reach)
    shown = legs.sample(min(len(legs), _MOST_POINTS), random_state=0)
    for number, (mode, rows) in enumerate(shown.groupby("mode")):
        figure.add_scatter(
            x=rows["median_speed"] * KMH,
            y=rows["p95_speed"] * KMH,
            name=escape_text(mode),
            mode="markers",
            marker={
                "color": colours[mode],
                "symbol": _SYMBOLS[number % len(_SYMBOLS)],
                "size": 4 if len(shown) > 800 else 7,
            },
            hovertemplate="median %{x:.1f} km/h, 95th percentile %{y:.1f} km/h",
        )
    return apply_style(
        figure,
        430,
        legend_itemsizing="constant",
        xaxis={"title": "Median speed (km/h)", "range": [0, reach[0] * KMH], "showgrid": False},
        yaxis={"title": "95th percentile speed (km/h)", "range": [0, reach[1] * KMH], "showgrid": False},
    )


def _draw_region(figure: go.Figure, mode: str, modes: Modes, cells: pd.DataFrame, reach: tuple[float, float]) -> None:
    """Shade and name one mode's region. The bus's is hatched over the others, as it holds only near stops."""
    name = modes.name_of(mode)
    colour, corners = modes.colours[name], cells.assign(apart=np.nan)
    hatched = {"shape": "/", "fgcolor": translucent(colour, 0.6), "bgcolor": translucent(colour, 0), "solidity": 0.15}
    figure.add_scatter(
        x=corners[["left", "right", "right", "left", "left", "apart"]].to_numpy().ravel() * KMH,
        y=corners[["bottom", "bottom", "top", "top", "bottom", "apart"]].to_numpy().ravel() * KMH,
        mode="none",
        fill="toself",
        fillcolor=translucent(colour, 0.17),
        fillpattern=hatched if mode == "bus" else None,
        showlegend=False,
        hoverinfo="skip",
    )
    # The name stands in the largest part in view that no hatching crosses. The bus's is below, where no leg can be.
    right, top = cells["right"].clip(upper=reach[0]), cells["top"].clip(upper=reach[1])
    area = (right - cells["left"]) * (top - cells["bottom"]) * np.where(cells["near_stops"] == mode, 1, 1e-3)
    at = area.idxmax()
    figure.add_annotation(
        x=(cells["left"][at] + right[at]) / 2 * KMH,
        y=0 if mode == "bus" else top[at] * KMH,
        yanchor="bottom" if mode == "bus" else "top",
        text=f"<b>{escape_text(name)}{', if near stops' if mode == 'bus' else ''}</b>",
        showarrow=False,
    )
