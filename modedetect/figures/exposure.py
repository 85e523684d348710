"""The figure and the table of exposure: a series' level in each setting, and the settings' shares of the day."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from modedetect.analysis.exposure.exposure_estimates import EXPOSURE_SHARE, LEVEL, TIME_SHARE, WHOLE, Exposure
from modedetect.analysis.travel.selection import EVERYONE
from modedetect.figures.results import whiskers, with_note
from modedetect.figures.results_tables import with_interval
from modedetect.figures.style import ACCENT, FAINT, MUTED, escape_text

HOLDING_RULE = (
    "Each sensor reading applies until the next, if that came within three times the sensor's usual interval, and "
    "otherwise for one such interval. Time without readings is left out, and so are days without any."
)
EXPLANATION = (
    "Exposure is the level multiplied by the time, or for a count its sum. Shares are of the time that readings "
    "cover. Time indoors, where shown, is also counted under the places; the other rows add up to 100. Each person "
    "counts once. Whiskers and brackets are 95% intervals."
)


def _titles(found: Exposure) -> dict[str, str]:
    series = found.series
    level = series.name + f" ({series.level_unit})" * bool(series.level_unit)
    share = f"Share of {series.name} (%)" if series.kind == "count" else EXPOSURE_SHARE
    return {LEVEL: level, TIME_SHARE: TIME_SHARE, EXPOSURE_SHARE: share}


def _decimals(found: Exposure, measure: str) -> int:
    """Return how many decimals show three digits of the highest level, and one for a share."""
    highest = found.table.loc[found.table["measure"] == LEVEL, "estimate"].abs().max()
    return int(np.clip(2 - np.floor(np.log10(highest)), 1, 9)) if measure == LEVEL and highest > 0 else 1


def _cells(found: Exposure, rows: pd.DataFrame, value: str) -> list[str]:
    cells = rows[["measure", value, "low", "high"]].itertuples(index=False)
    decimals = {measure: _decimals(found, measure) for measure in _titles(found)}
    return [with_interval(x, low, high, value == "difference", decimals[measure]) for measure, x, low, high in cells]


def _note(row: pd.Series) -> str:
    people = f"{row['people']:,} {'person' if row['people'] == 1 else 'people'}"
    days = f"{row['days']:,} valid {'day' if row['days'] == 1 else 'days'} with readings"
    of = f" ({row['group']})" * (row["group"] != EVERYONE) + f": {row['filters']}" * bool(row["filters"])
    return f"{people}, {days}{of}.\nReadings cover {row['hours']:.1f} hours of the mean person's day."


def exposure_figure(found: Exposure, colours: Mapping[str, str], group: str = EVERYONE) -> go.Figure:
    """Draw one group's levels, and beside them each setting's share of the time and of the exposure."""
    table, titles = found.table[found.table["group"] == group], _titles(found)
    headings = [escape_text(titles[LEVEL]), "Share of the day (%)"]
    figure = make_subplots(1, 2, shared_yaxes=True, subplot_titles=headings, horizontal_spacing=0.05)
    settings = list(table["setting"].unique())
    place = np.arange(len(settings))
    bars = {
        LEVEL: (1, 0, 0.7, [colours.get(setting, FAINT) for setting in settings]),
        TIME_SHARE: (2, -0.19, 0.36, FAINT),
        EXPOSURE_SHARE: (2, 0.19, 0.36, ACCENT),
    }
    for measure, (panel, offset, width, colour) in bars.items():
        rows = table[(table["measure"] == measure) & ((table["setting"] != WHOLE) | (measure == LEVEL))]
        figure.add_bar(
            x=rows["estimate"],
            y=place[: len(rows)] + offset,
            width=width,
            orientation="h",
            marker={"color": colour, "line": {"color": MUTED, "width": float(measure != EXPOSURE_SHARE) / 2}},
            error_x=whiskers(rows, MUTED),
            name=escape_text(titles[measure].removesuffix(" (%)")),
            showlegend=measure != LEVEL,
            hovertext=_cells(found, rows, "estimate"),
            hoverinfo="text",
            row=1,
            col=panel,
        )
    figure.update_xaxes(rangemode="tozero", showgrid=True, fixedrange=True)
    figure.update_yaxes(tickvals=place, ticktext=[*map(escape_text, settings)], range=[len(settings) - 0.5, -0.5])
    figure.update_yaxes(showgrid=False, zeroline=False, fixedrange=True)
    figure.update_annotations(font_size=14)
    figure = with_note(figure, _note(table.iloc[0]), 140 + 32 * len(settings), True, barmode="overlay")
    # The legend is of the shares, so it stands under them.
    return figure.update_layout(legend={"x": 1, "xanchor": "right"})


def exposure_table(found: Exposure) -> pd.DataFrame:
    """Return a row for each setting. With groups, there is one for each measure too, and a column for each group."""
    table, titles = found.table, _titles(found)
    if table["group"].nunique() == 1:
        levels = table[table["measure"] == LEVEL]
        columns = {title: _cells(found, table[table["measure"] == name], "estimate") for name, title in titles.items()}
        shown = pd.DataFrame({"Where": levels["setting"], "People": levels["people_there"], **columns})
        shown.iloc[-1, -2:] = ""
        return shown
    names = table[table["group"] == EVERYONE]
    columns = {"Measure": [*names["measure"].map(titles)], "Where": [*names["setting"]]}
    for group, rows in table.groupby("group", sort=False):
        columns[f"{group} (n = {rows['people'].iloc[0]:,})"] = _cells(found, rows, "estimate")
    from_first = found.differences[found.differences["reference"].isin(found.differences["reference"][:1])]
    for (group, reference), rows in from_first.groupby(["group", "reference"], sort=False):
        columns[f"{group} minus {reference}"] = _cells(found, rows, "difference")
    return pd.DataFrame(columns)[((names["setting"] != WHOLE) | (names["measure"] == LEVEL)).to_numpy()]
