"""The figures of the results: shares, amounts and their intervals. Each says which days it is of."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from modedetect.analysis.travel.measures import ACTIVE_WEEK, ALL, WHO_MINUTES
from modedetect.analysis.travel.selection import EVERYONE
from modedetect.figures.style import ACCENT, MUTED, apply_style, escape_text

Colours = Mapping[str, str]
_NOTE_WIDTH = 85
"""Characters that fit on a line of the narrowest figure."""
_PATTERNS = ("", "/", ".", "\\", "x", "-", "|", "+")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star", "triangle-down")
_GROUP_COLOURS = (ACCENT, "#b4532a", "#7a5cc2", "#6b7f1e", "#c2478f", "#4a78c2")


def sample_note(row: pd.Series) -> str:
    """Return lines on the people, days and filters that a row of estimates is from, and on how much was checked."""
    people, days = row["people"], row["days"]
    size = f"{people:,} {'person' if people == 1 else 'people'}, {days:,} valid {'day' if days == 1 else 'days'}"
    size += f" ({row['group']})" * (row["group"] != EVERYONE) + (f": {row['filters']}." if row["filters"] else ".")
    return f"{size}\n" + (f"Corrected with {row['audited']:,} audited days." if "audited" in row else checked_note(row))


def checked_note(row: pd.Series) -> str:
    """Return a sentence on how much travel time was reviewed, and how much has imported labels."""
    reviewed, imported = np.nan_to_num([row["reviewed"], row["checked"] - row["reviewed"]]).round(1)
    of_diaries = f", and {imported:g}% has imported labels" if imported else ""
    return f"Of the mean person's travel time, {reviewed:g}% was reviewed{of_diaries}."


def with_note(figure: go.Figure, note: str, height: int, legend: bool, **layout: object) -> go.Figure:
    """Style a figure and put the note above it, inside the figure so that it is saved too."""
    lines = [escape_text(line) for part in note.splitlines() for line in textwrap.wrap(part, _NOTE_WIDTH)]
    title = {"text": "<br>".join(lines), "font": {"size": 12, "color": MUTED, "weight": 400}, "x": 0.005}
    title |= {"xref": "container", "y": 1, "yanchor": "top", "pad": {"t": 18}}
    key = {"orientation": "h", "x": 0, "y": 0, "yanchor": "bottom", "yref": "container", "traceorder": "normal"}
    room = 16 * len(lines)
    return apply_style(
        figure, height + room, title=title, showlegend=legend, legend=key, margin={"t": 40 + room}, **layout
    )


def whiskers(rows: pd.DataFrame, colour: str = MUTED) -> dict[str, object]:
    above, below = rows["high"] - rows["estimate"], rows["estimate"] - rows["low"]
    return {"array": above, "arrayminus": below, "color": colour, "thickness": 1.5, "width": 3}


def used_modes(table: pd.DataFrame) -> list[str]:
    """Return the modes that anyone used, in the study's order."""
    amounts = table[table["mode"] != ALL].groupby("mode", sort=False)["estimate"].max()
    return list(amounts.index[amounts > 0])


def by_mode(table: pd.DataFrame, measures: Sequence[str], colours: Colours) -> go.Figure:
    """Draw a panel for each measure: bars for everyone, or a mark for each group. Whiskers are 95% intervals."""
    modes, groups = used_modes(table), [group for group in table["group"].unique() if group != EVERYONE]
    figure = make_subplots(1, len(measures), shared_yaxes=True, subplot_titles=measures, horizontal_spacing=0.04)
    place = np.arange(len(modes))
    for panel, measure in enumerate(measures, 1):
        for number, group in enumerate(groups or [EVERYONE]):
            rows = table[(table["measure"] == measure) & (table["group"] == group)].set_index("mode").loc[modes]
            hover = [f"{escape_text(m)}: {r.estimate:.1f} ({r.low:.1f} to {r.high:.1f})" for m, r in rows.iterrows()]
            common = {"x": rows["estimate"], "hovertext": hover, "hoverinfo": "text", "name": escape_text(group)}
            if groups:
                colour, y = _GROUP_COLOURS[number % 6], place + 0.7 * ((number + 0.5) / len(groups) - 0.5)
                marker = {"color": colour, "symbol": _SYMBOLS[number % len(_SYMBOLS)], "size": 9}
                common |= {"legendgroup": str(number), "showlegend": panel == 1, "error_x": whiskers(rows, colour)}
                figure.add_scatter(y=y, mode="markers", marker=marker, **common, row=1, col=panel)
                continue
            fill = [colours[mode] for mode in modes]
            common |= {"orientation": "h", "showlegend": False, "error_x": whiskers(rows), "marker_color": fill}
            figure.add_bar(y=place, **common, row=1, col=panel)
            at, text = rows["high"].fillna(rows["estimate"]), [f"  {value:.1f}" for value in rows["estimate"].fillna(0)]
            labels = {"mode": "text", "textposition": "middle right", "hoverinfo": "skip", "showlegend": False}
            # By the bar and above the whisker: at the whisker's end the number would pass for its value.
            figure.add_scatter(x=rows["estimate"].fillna(0), y=place - 0.25, text=text, **labels, row=1, col=panel)
            figure.update_xaxes(range=[0, np.nan_to_num(at.max()) * 1.25 + 0.01], row=1, col=panel)
    figure.update_xaxes(rangemode="tozero", showgrid=True, fixedrange=True)
    figure.update_yaxes(tickvals=place, ticktext=[escape_text(mode) for mode in modes], range=[len(modes) - 0.5, -0.5])
    figure.update_yaxes(showgrid=False, zeroline=False, fixedrange=True)
    figure.update_annotations(font_size=14)
    height = 100 + 40 * bool(groups) + len(modes) * max(34, 14 * len(groups) + 10)
    return with_note(figure, sample_note(table.iloc[0]), height, bool(groups))


def active_minutes(people: pd.DataFrame, rows: pd.DataFrame) -> go.Figure:
    """Draw a dot for each person of `Estimates.weekly`, and each group's mean with its interval.

    `rows` are the means, a week or a day. Only a week gets the WHO's line.
    """
    is_week = rows["measure"].iloc[0] == ACTIVE_WEEK
    figure, shown = go.Figure(), rows[rows["group"] != EVERYONE] if len(rows) > 1 else rows
    for place, group in enumerate(shown["group"]):
        minutes = people.loc[people["group"] == group, "active_min" if is_week else "active_min_a_day"].sort_values()
        # The golden ratio spreads neighbours evenly, and the same way each time.
        y = place + 0.12 + 0.3 * (np.arange(len(minutes)) * 0.618 % 1 - 0.5)
        dots = {"color": MUTED, "size": 8 if len(minutes) < 60 else 5, "opacity": 0.7}
        figure.add_scatter(x=minutes, y=y, mode="markers", marker=dots, name="A person", showlegend=place == 0)
    mean = {"color": ACCENT, "size": 13, "symbol": "diamond"}
    place_of_mean, name = np.arange(len(shown)) - 0.22, "Mean, with its 95% interval"
    error_x = whiskers(shown, ACCENT)
    figure.add_scatter(x=shown["estimate"], y=place_of_mean, mode="markers", marker=mean, error_x=error_x, name=name)
    figure.update_traces(hovertemplate="%{x:.0f} minutes<extra></extra>")
    if is_week:
        line = {"dash": "dash", "color": MUTED}
        figure.add_vline(WHO_MINUTES, line=line, annotation={"text": f" WHO: {WHO_MINUTES}"})
    figure.update_xaxes(title_text=rows["measure"].iloc[0], rangemode="tozero", showgrid=True, fixedrange=True)
    figure.update_yaxes(tickvals=list(range(len(shown))), ticktext=[escape_text(group) for group in shown["group"]])
    figure.update_yaxes(range=[len(shown) - 0.5, -0.6], showgrid=False, zeroline=False, fixedrange=True)
    return with_note(figure, sample_note(rows.iloc[0]), 200 + 70 * len(shown), True)


def stacked_trips(table: pd.DataFrame, axis: str, colours: Colours, note: str) -> go.Figure:
    """Draw trips a day in each band (a row of the table), stacked by main mode (its columns)."""
    figure = go.Figure()
    for mode, trips in table.items():
        pattern = {"shape": _PATTERNS[list(colours).index(mode) % len(_PATTERNS) - 5], "fillmode": "overlay", "size": 6}
        marker = {"color": colours[mode], "pattern": pattern | {"fgcolor": "white", "fgopacity": 0.5}}
        figure.add_bar(
            x=table.index, y=trips, name=escape_text(mode), marker=marker, hovertemplate="%{x}: %{y:.2f} a day"
        )
    figure.update_xaxes(title_text=axis, fixedrange=True)
    figure.update_yaxes(title_text="Trips a day", fixedrange=True)
    return with_note(figure, note, 380, True, barmode="stack", bargap=0.12)
