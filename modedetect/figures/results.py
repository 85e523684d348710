"""The figures of the results: shares, amounts and their intervals. Each says which days it is of."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from modedetect.analysis.travel.measures import ACTIVE_DAY, ACTIVE_WEEK, ALL, SHARES, TIME_USE, WHO_MINUTES
from modedetect.analysis.travel.selection import EVERYONE
from modedetect.figures.style import ACCENT, MUTED, apply_style, escape_text, translucent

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
    return f"{size}\n" + (f"After an audit of {row['audited']:,} days." if "audited" in row else checked_note(row))


def checked_note(row: pd.Series) -> str:
    """Return a sentence on how much travel time was reviewed, and how much has imported labels."""
    reviewed, imported = np.nan_to_num([row["reviewed"], row["checked"] - row["reviewed"]]).round(1)
    of_diaries = f", and {imported:g}% has imported labels" if imported else ""
    return f"Of the average person's travel time, {reviewed:g}% was reviewed{of_diaries}."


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
    return {"array": above, "arrayminus": below, "color": colour, "thickness": 2, "width": 4}


def used_modes(table: pd.DataFrame) -> list[str]:
    """Return the modes that anyone used, in the study's order."""
    amounts = table[table["mode"] != ALL].groupby("mode", sort=False)["estimate"].max()
    return list(amounts.index[amounts > 0])


def by_mode(table: pd.DataFrame, measures: Sequence[str], colours: Colours) -> go.Figure:
    """Draw a panel for each measure, with a row for each mode. Panels of shares have one scale."""
    modes = used_modes(table)
    panels = {name: table[(table["measure"] == name) & table["mode"].isin(modes)] for name in measures}
    return _panels(panels, "mode", {mode: colours[mode] for mode in modes}, set(measures) <= set(SHARES.values()))


def time_use(table: pd.DataFrame) -> go.Figure:
    """Draw the hours a day at home, at work or school, elsewhere, travelling and without data."""
    rows = table[table["measure"].isin(TIME_USE)]
    rows = rows.assign(use=rows["measure"].str.removeprefix("Hours a day "))
    return _panels({"Hours a day": rows}, "use", dict.fromkeys(rows["use"], ACCENT), True)


def _panels(panels: Mapping[str, pd.DataFrame], key: str, colours: Colours, one_scale: bool) -> go.Figure:
    """Draw estimates by `key`: bars for everyone, or a mark for each group. Whiskers are 95% intervals."""
    first, names = next(iter(panels.values())), list(colours)
    groups = [group for group in first["group"].unique() if group != EVERYONE]
    figure = make_subplots(1, len(panels), shared_yaxes=True, subplot_titles=list(panels), horizontal_spacing=0.04)
    reach = [np.nan_to_num(rows["high"].fillna(rows["estimate"]).max()) for rows in panels.values()]
    for panel, table in enumerate(panels.values(), 1):
        for number, group in enumerate(groups or [EVERYONE]):
            rows = table[table["group"] == group].set_index(key).loc[names]
            traces = [_marks(rows, number, len(groups), panel == 1)] if groups else _bars(rows, colours)
            figure.add_traces(traces, rows=1, cols=panel)
        widest = max(reach) if one_scale else reach[panel - 1]
        figure.update_xaxes(range=[0, widest * 1.15 + 0.01], row=1, col=panel)
    figure.update_xaxes(showgrid=True, fixedrange=True)
    figure.update_yaxes(tickvals=list(range(len(names))), ticktext=[escape_text(name) for name in names])
    figure.update_yaxes(range=[len(names) - 0.5, -0.5], showgrid=False, zeroline=False, fixedrange=True)
    figure.update_annotations(font_size=14)
    height = 100 + 40 * bool(groups) + len(names) * max(38, 14 * len(groups) + 10)
    return with_note(figure, sample_note(first.iloc[0]) if len(first) else "", height, bool(groups))


def _hover(rows: pd.DataFrame) -> dict[str, object]:
    texts = [f"{escape_text(name)}: {r.estimate:.1f} ({r.low:.1f} to {r.high:.1f})" for name, r in rows.iterrows()]
    return {"hovertext": texts, "hoverinfo": "text"}


def _marks(rows: pd.DataFrame, number: int, groups: int, in_legend: bool) -> go.Scatter:
    colour = _GROUP_COLOURS[number % len(_GROUP_COLOURS)]
    return go.Scatter(
        x=rows["estimate"],
        y=np.arange(len(rows)) + 0.7 * ((number + 0.5) / groups - 0.5),
        mode="markers",
        marker={"color": colour, "symbol": _SYMBOLS[number % len(_SYMBOLS)], "size": 9},
        error_x=whiskers(rows, colour),
        name=escape_text(rows["group"].iloc[0]),
        legendgroup=str(number),
        showlegend=in_legend,
        **_hover(rows),
    )


def _bars(rows: pd.DataFrame, colours: Colours) -> list[go.Bar | go.Scatter]:
    """Return pale bars with whiskers in their full colour, which show on a light page and on a dark one."""
    bars = []
    for place, colour in enumerate(colours.values()):
        row, marker = rows.iloc[[place]], {"color": translucent(colour, 0.35), "line": {"color": colour, "width": 1}}
        style = {"marker": marker, "error_x": whiskers(row, colour), "orientation": "h", "showlegend": False}
        bars.append(go.Bar(x=row["estimate"], y=[place], width=0.8, offset=-0.4, **style, **_hover(row)))
    values = rows["estimate"].fillna(0)
    labels = {"mode": "text", "textposition": "middle right", "hoverinfo": "skip", "showlegend": False}
    # By the bar and above the whisker: at the whisker's end the number would pass for its value.
    return [*bars, go.Scatter(x=values, y=np.arange(len(rows)) - 0.28, text=values.map("  {:.1f}".format), **labels)]


def active_minutes(people: pd.DataFrame, table: pd.DataFrame) -> go.Figure:
    """Draw a dot for each person of `Estimates.weekly`, and each group's mean with its interval.

    It shows a week, with the WHO's line, if anyone has enough days for that, and otherwise a day.
    """
    is_week = people["enough_days"].any()
    rows = table[table["measure"] == (ACTIVE_WEEK if is_week else ACTIVE_DAY)]
    figure, shown = go.Figure(), rows[rows["group"] != EVERYONE] if len(rows) > 1 else rows
    people = people.assign(minutes=people["active_min" if is_week else "active_min_a_day"]).sort_values("minutes")
    people = people.merge(pd.DataFrame({"group": shown["group"], "place": range(len(shown))}))
    # The golden ratio spreads neighbours evenly, and the same way each time.
    people["y"] = people["place"] + 0.12 + 0.3 * (people.groupby("group").cumcount() * 0.618 % 1 - 0.5)
    for too_few, own in people.groupby(~people["enough_days"] & is_week):
        dots = {"color": MUTED, "size": 8 if len(people) < 60 else 5, "symbol": "circle-open" if too_few else "circle"}
        name = "A person with too few days to judge a week" if too_few else "A person"
        figure.add_scatter(x=own["minutes"], y=own["y"], mode="markers", marker=dots, opacity=0.7, name=name)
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
    figure, bands = go.Figure(), [escape_text(band) for band in table.index]
    for mode, trips in table.items():
        pattern = {"shape": _PATTERNS[list(colours).index(mode) % len(_PATTERNS) - 5], "fillmode": "overlay", "size": 6}
        marker = {"color": colours[mode], "pattern": pattern | {"fgcolor": "white", "fgopacity": 0.5}}
        figure.add_bar(x=bands, y=trips, name=escape_text(mode), marker=marker, hovertemplate="%{x}: %{y:.2f} a day")
    figure.update_xaxes(title_text=axis, type="category", fixedrange=True)
    figure.update_yaxes(title_text="Trips a day", fixedrange=True)
    return with_note(figure, note, 380, True, barmode="stack", bargap=0.12)
