"""The calendar of coverage: who recorded when."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from modedetect.figures.style import ACCENT, FAINT, apply_style, escape_text, translucent

_MOST_COLUMNS = 125
_UNITS = {"D": ("%a %d %b %Y", 1), "W": ("the week of %d %b %Y", 7), "M": ("%B %Y", 31)}
_SHADES = [[0, translucent(ACCENT, 0.25)], [1, ACCENT]]  # More is stronger, on a light page and on a dark one.
_ROW_PX = 19


def coverage_calendar(days: pd.DataFrame, participants: Sequence[str], aligned: bool = False) -> go.Figure:
    """A row for each participant, from their days (`participant`, `date`, `recorded_s`).

    A cell is a day, shaded by its hours; or over a long span a week or a month, shaded by its recorded days.
    `aligned` puts everyone's first day in the first column, which suits a study that people joined one by one.
    """
    days = days[days["participant"].isin(participants)]
    dates = pd.to_datetime(days["date"])
    since = (dates - (dates.groupby(days["participant"]).transform("min") if aligned else dates.min())).dt.days
    unit = next((unit for unit, (_, size) in _UNITS.items() if since.max() < size * _MOST_COLUMNS), "M")
    spelling, size = _UNITS[unit]
    if aligned:
        column, word = since.to_numpy() // size, {"D": "day", "W": "week", "M": "month"}[unit]
        x = np.arange(max(column.max() + 1, 7)) + 1
        names, axis = [f"{word} {number}" for number in x], {"title": f"{word.title()} since the first day"}
    else:
        periods = dates.dt.to_period(unit)
        column = periods.array.asi8 - periods.min().ordinal
        starts = pd.period_range(periods.min(), periods=max(column.max() + 1, 7)).start_time
        x, names = starts.to_numpy(), list(starts.strftime(spelling))
        axis = {"tickformat": "%d %b<br>%Y"} if unit == "D" else {}

    cell = pd.Index(participants).get_indexer(days["participant"]), column
    hours, counts = np.zeros((2, len(participants), len(x)))
    np.add.at(hours, cell, days["recorded_s"].to_numpy() / 3600)
    np.add.at(counts, cell, 1)
    held = "{hours:.1f} hours" if unit == "D" else "{count:.0f} days, {hours:.0f} hours"
    text = np.full(hours.shape, "", object)
    for row, place in zip(*np.nonzero(counts), strict=True):
        amount = held.format(hours=hours[row, place], count=counts[row, place])
        text[row, place] = f"{escape_text(participants[row])}, {names[place]}<br>{amount}"
    rows = list(range(len(participants)))
    grid = {"x": x, "y": rows, "xgap": 2, "ygap": 2}
    empty = go.Heatmap(z=counts * 0, colorscale=[[0, FAINT], [1, FAINT]], showscale=False, hoverinfo="skip", **grid)
    filled = go.Heatmap(
        z=np.where(counts > 0, hours if unit == "D" else counts, np.nan),
        zmin=0,
        zmax=max(hours.max(), 1) if unit == "D" else size,
        colorscale=_SHADES,
        colorbar={"title": {"text": "Hours" if unit == "D" else "Days"}, "thickness": 10, "lenmode": "pixels"}
        | {"len": 110, "y": 1, "yanchor": "top", "ypad": 0},
        text=text,
        hovertemplate="%{text}<extra></extra>",
        hoverongaps=False,
        **grid,
    )
    ticks = [escape_text(id if len(id) <= 28 else id[:27] + "…") for id in participants]
    fixed_axis = {"showgrid": False, "zeroline": False, "showline": False, "fixedrange": True}
    return apply_style(
        go.Figure([empty.update(opacity=0.45), filled]),
        70 + max(_ROW_PX * len(participants), 90),
        xaxis={"side": "top", **fixed_axis, **axis},
        yaxis={"tickvals": rows, "ticktext": ticks, "autorange": "reversed", **fixed_axis},
    )
