"""The report: one HTML file that needs no network. It holds no coordinates, and names no participant."""

import html
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from itertools import count
from platform import python_version
from typing import TypeAlias

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Template
from plotly.offline import get_plotlyjs

from modedetect import __version__
from modedetect.analysis.scoring.findings import describe_split
from modedetect.analysis.scoring.formatting import format_scores
from modedetect.analysis.travel.estimates import trips_by_hour, trips_by_length, trips_by_purpose
from modedetect.analysis.travel.measures import ACTIVE, CHECKED, CORRECTED, DAILY, SHARES, TIME_USE
from modedetect.analysis.travel.selection import EVERYONE
from modedetect.analysis.travel.zone_tables import ZoneResults
from modedetect.exports.report_text import REFERENCES, ReportContents, methods_paragraphs
from modedetect.figures import results as charts
from modedetect.figures.confusion import matrices
from modedetect.figures.exposure import EXPLANATION, HOLDING_RULE, exposure_figure, exposure_table
from modedetect.figures.results_tables import (
    SUPPRESSED,
    audit_finding,
    corrected_table,
    estimates_table,
    purposes_table,
    removed_days,
    zone_minutes_table,
    zone_trips_table,
)
from modedetect.locations import ASSETS
from modedetect.settings import Section
from modedetect.timeline.other_marks import PURPOSES

Block: TypeAlias = str | pd.DataFrame | go.Figure
_WIDTH = 700
_BAND_MIN = 50
_MOST_ZONE_ROWS = 100
_LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn", "numba", "pyarrow", "plotly")
_SIMULATED = "Simulated data. These figures describe no real people."


def render_report(contents: ReportContents) -> str:
    """Return the report's HTML."""
    chapters: dict[str, Sequence[Block]] = {
        "Methods": methods_paragraphs(contents),
        "Data and quality": [_data(contents), "Which days count:", removed_days(contents.chosen.removed)],
        "Results": list(_results(contents)),
        **({"Zones": list(_zones(contents.zones, contents.rules.travel_modes))} if contents.zones else {}),
        **({"Exposure": list(_exposure(contents))} if contents.exposure else {}),
        "The detector's errors": list(_corrected(contents)),
        "The model and its accuracy": list(_accuracy(contents)),
        "Settings": [_settings(contents)],
        "Versions": [_versions()],
        "References": [f"[{number}] {text}" for number, text in enumerate(REFERENCES, 1)],
    }
    numbers = count(1)
    return str(
        Template((ASSETS / "report.html").read_text(encoding="utf-8"), autoescape=True).render(
            title=contents.name or "Travel by mode",
            stamp=f"The study as it stood at {contents.as_of}. An export as of this time gives the same again.",
            notices=[_SIMULATED] * contents.simulated + list(contents.warnings),
            plotly=get_plotlyjs(),
            chapters={name: [_html(block, next(numbers)) for block in blocks] for name, blocks in chapters.items()},
        )
    )


def _html(block: Block, number: int) -> str:
    if isinstance(block, str):
        return f"<p>{html.escape(block)}</p>"
    if isinstance(block, pd.DataFrame):
        return str(block.to_html(index=False, border=0, na_rep="–"))
    block.update_layout(width=_WIDTH)
    options = {"full_html": False, "include_plotlyjs": False, "div_id": f"figure-{number}"}
    return f"<figure>{block.to_html({'staticPlot': True}, **options)}</figure>"


def _pairs(rows: Mapping[str, object], columns: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(rows.items(), columns=columns)


def _data(contents: ReportContents) -> pd.DataFrame:
    days = contents.quality
    rows: dict[str, object] = dict(zip(("Participants with data", "Days with data"), contents.with_data, strict=True))
    if len(days):
        rows |= {
            "First and last day": f"{days['date'].min()} to {days['date'].max()}",
            "Fixes": f"{days['fixes'].sum():,}",
            "Fixes left out as outliers": f"{days['outliers'].sum():,}",
            "Fixes left out as doubles": f"{days['doubles'].sum():,}",
            "Time between fixes, median of days": f"{days['spacing_s'].median():.0f} s",
            "Recorded time a day, median": f"{days['recorded_s'].median() / 3600:.1f} h",
            "Gaps a day, mean": f"{days['gaps'].mean():.1f}",
        }
    return _pairs(rows | {"Public transport stops": f"{contents.stops:,}"}, ["Data", ""])


def _results(contents: ReportContents) -> Iterator[Block]:
    found, colours = contents.estimates, contents.modes.colours
    if found is None:
        yield "No day counts under the study's rules, so there are no results."
        return
    modes, note = charts.used_modes(found.table), charts.sample_note(found.of(CHECKED))
    yield "Labels stand where people gave them, and detections elsewhere. Brackets and whiskers are 95% intervals."
    if not isinstance(contents.corrections, str) and contents.corrections.table["applied"].gt(0).any():
        yield "The audit found errors in these figures. The corrected ones are under “The detector's errors”."
    yield charts.by_mode(found.table, list(SHARES.values()), colours)
    for measures in (SHARES.values(), DAILY.values(), ACTIVE, TIME_USE):
        yield estimates_table(found.table, found.differences, list(measures), modes)
    # One person's exact minutes, less those on a shared map, would give the way from a circle's rim to their door.
    banded = (found.weekly["active_min"] // _BAND_MIN + 0.5) * _BAND_MIN
    yield charts.active_minutes(found.weekly.assign(active_min=banded, active_min_a_day=banded / 7), found.table)
    yield f"Each person is drawn in the middle of their band of {_BAND_MIN} minutes a week."
    yield "Main modes by purpose:"
    yield purposes_table(trips_by_purpose(contents.chosen, PURPOSES)).round(1)
    yield charts.stacked_trips(trips_by_length(contents.chosen), "Length of the trip (km)", colours, note)
    yield charts.stacked_trips(trips_by_hour(contents.chosen), "Hour of departure", colours, note)
    if contents.by_wave:
        table, differences = contents.by_wave.table, contents.by_wave.differences
        first = differences[differences["reference"].isin(differences["reference"][:1])]
        yield "By wave:"
        yield estimates_table(table[table["group"] != EVERYONE], first, [*ACTIVE, *SHARES.values()], modes)


def _zones(found: ZoneResults, modes: Sequence[str]) -> Iterator[Block]:
    yield SUPPRESSED
    if len(found.trips):
        yield f"Trips between zones, by main mode. At most the {_MOST_ZONE_ROWS} commonest pairs are shown."
        yield zone_trips_table(found.trips, modes).head(_MOST_ZONE_ROWS).astype("string").fillna("–")
    if len(found.minutes):
        yield f"The average person's minutes a day in at most {_MOST_ZONE_ROWS} zones, which may overlap."
        yield zone_minutes_table(found.minutes, modes).head(_MOST_ZONE_ROWS)


def _exposure(contents: ReportContents) -> Iterator[Block]:
    if isinstance(contents.exposure, str):
        yield contents.exposure
        return
    yield f"{HOLDING_RULE} {EXPLANATION}"
    for found in contents.exposure:
        yield exposure_figure(found, contents.modes.colours)
        yield exposure_table(found)


def _corrected(contents: ReportContents) -> Iterator[Block]:
    if isinstance(contents.corrections, str):
        yield f"The results above are not corrected. {contents.corrections}"
        return
    table = contents.corrections.table
    yield audit_finding(table)
    yield charts.by_mode(table, list(SHARES.values()), contents.modes.colours)
    yield corrected_table(table, CORRECTED, charts.used_modes(table))


def _accuracy(contents: ReportContents) -> Iterator[Block]:
    yield f"Detections are by the method “{contents.method}”, {contents.origin}."
    if isinstance(contents.comparison, str):
        yield f"Its accuracy in this study is not known. {contents.comparison}"
        return
    comparison = contents.comparison
    if not isinstance(contents.accuracy, str) and len(contents.accuracy.rows) < len(comparison.rows):
        yield "The thresholds in use, on the labels that were held back from their tuning:"
        yield format_scores(contents.accuracy.scores().table())
        yield matrices(contents.accuracy.scores())
    yield f"The scores below are of each method as fitted to this study's labels. {describe_split(comparison)}"
    yield format_scores(comparison.scores().table())
    yield from (f"{method}: {note}" for method, note in (comparison.notes | comparison.missing).items())
    for method in sorted(comparison.methods, key=lambda name: name != contents.method):
        yield matrices(comparison.with_methods([method]).scores())


def _settings(contents: ReportContents) -> pd.DataFrame:
    modes = (f"{mode.name} ({mode.group}{', active' * mode.active})" for mode in contents.modes.modes)
    rows = [("Modes", ", ".join(modes), ""), ("The more common motor mode", contents.modes.common_motor, "")]
    for section in contents.settings:
        rows += [_setting(section, name) for name in type(section).model_fields]
    return pd.DataFrame(rows, columns=["Setting", "Value", "Default, if other"])


def _setting(section: Section, name: str) -> tuple[str, str, str]:
    title, factor = section.displayed(name)

    def shown(value: object) -> str:
        text = (
            ", ".join(value)
            if isinstance(value, tuple)
            else f"{value * factor:g}"
            if isinstance(value, float) or (isinstance(value, int) and factor != 1)
            else value
        )
        return "not set" if text in ("", None) else str(text)

    value, default = (shown(getattr(one, name)) for one in (section, type(section)()))
    return f"{section.key.capitalize()}: {title}", value, default if default != value else ""


def _versions() -> pd.DataFrame:
    libraries = {name: version(name) for name in _LIBRARIES}
    return _pairs({"modedetect": __version__, "Python": python_version(), **libraries}, ["Software", "Version"])
