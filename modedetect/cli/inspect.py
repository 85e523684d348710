"""`modedetect inspect`: what a file holds."""

import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from modedetect.cli.answers import Column, DateOrder, Encoding, Rollover, SpeedUnit, StartTime, Timezone, answers_from
from modedetect.errors import Refusal

if TYPE_CHECKING:
    from modedetect.formats.contents import LabelFile, StopFile, TraceFile
    from modedetect.formats.sensors.series_table import SeriesFile


def inspect(
    file: Annotated[Path, typer.Argument(help="A trace, stops, labels or readings; or a folder or zip of them.")],
    timezone: Timezone = None,
    date_order: DateOrder = None,
    column: Column = None,
    speed_unit: SpeedUnit = None,
    start_time: StartTime = None,
    rollover: Rollover = None,
    encoding: Encoding = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON: one line for each file.")] = False,
) -> None:
    """Say what a file holds, and store nothing."""
    from modedetect.formats.contents import NotData
    from modedetect.formats.reading import read_any
    from modedetect.formats.sources.finding import find_sources

    answers = answers_from(timezone, date_order, column, speed_unit, start_time, rollover, encoding)
    sources, refusals = find_sources([file])
    read = 0
    for source in sources:
        try:
            contents = read_any(source, answers)
        except NotData as skipped:
            typer.echo(f"Skipped {source.name}: {skipped}", err=True)
        except Refusal as refusal:
            refusals.append((source.name, refusal.with_hint))
        else:
            read += 1
            facts = {"file": source.name, **_facts(contents)}
            typer.echo(json.dumps(facts) if as_json else _in_words(facts))
            for warning in contents.warnings:
                typer.echo(f"{source.name}: {warning}", err=True)
    if refusals or not read:
        causes = refusals or [(file.name, "It holds no traces, stops or labels.")]
        raise Refusal("\n".join(f"{name}: {cause}" for name, cause in causes))


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _facts(contents: "TraceFile | StopFile | LabelFile | SeriesFile") -> dict[str, Any]:
    from modedetect.formats.contents import StopFile, TraceFile
    from modedetect.formats.sensors.series_table import SeriesFile

    facts: dict[str, Any]
    if isinstance(contents, TraceFile):
        table = contents.fixes.drop_duplicates([key for key in ("participant", "t") if key in contents.fixes])
        first, speeds = table.loc[table["t"].idxmin()], table["logged_speed"].dropna()
        facts = {
            "kind": "trace",
            "format": contents.format,
            "count": len(table),
            "first_utc": _iso(first["t"]),
            "last_utc": _iso(table["t"].max()),
            "first_lat": float(first["lat"]),
            "first_lon": float(first["lon"]),
            "median_speed_ms": float(speeds.median()) if len(speeds) else None,
            "labels": 0 if contents.labels is None else len(contents.labels),
        } | ({"other_columns": contents.other_columns} if contents.other_columns else {})
    elif isinstance(contents, SeriesFile):
        table, series = contents.owners.dropna(axis=1), Counter[str]()
        for part in contents.parts:
            series[part.heading.name] += len(part.t)
        facts = {
            "kind": "readings",
            "format": contents.format,
            "count": series.total(),
            "first_utc": _iso(min(part.t[0] for part in contents.parts)),
            "last_utc": _iso(max(part.t[-1] for part in contents.parts)),
            "series": dict(series),
        }
    elif isinstance(contents, StopFile):
        table = contents.stops
        facts = {
            "kind": "stops",
            "format": contents.format,
            "count": len(table) - contents.repeats,
            "kinds": table["kind"].value_counts().to_dict(),
            "lines": contents.lines["line"].nunique(),
        }
    else:
        table = contents.labels
        facts = {
            "kind": "labels",
            "format": "table",
            "count": len(table),
            "first_utc": _iso(table["start"].min()),
            "last_utc": _iso(table["end"].max()),
            "modes": table["wording"].value_counts().to_dict(),
        }
    facts |= {f"{owner}s": sorted(table[owner].unique()) for owner in ("participant", "device") if owner in table}
    return facts | {"dropped": contents.dropped, "warnings": contents.warnings}


def _in_words(facts: dict[str, Any]) -> str:
    def counted(name: str, joint: str = "") -> str:
        return ", ".join(f"{count:,} {joint}{what}" for what, count in facts.get(name, {}).items())

    speed = facts.get("median_speed_ms")
    details = {
        "From": facts.get("first_utc"),
        "To": facts.get("last_utc"),
        "First position": "first_lat" in facts and f"{facts['first_lat']:.6f}, {facts['first_lon']:.6f}",
        "Logged speed": speed is not None and f"median {speed * 3.6:.1f} km/h",
        "Participants": ", ".join(facts.get("participants", ())),
        "Devices": ", ".join(facts.get("devices", ())),
        "Labels": facts.get("labels") or counted("modes"),
        "Series": counted("series", "of "),
        "Other numbers": ", ".join(facts.get("other_columns", ())),
        "Kinds": counted("kinds"),
        "Lines": facts.get("lines"),
        "Left out": counted("dropped", "with "),
    }
    one, many = ("fix", "fixes") if facts["kind"] == "trace" else (facts["kind"].removesuffix("s"), facts["kind"])
    title = f"{facts['file']}: {facts['count']:,} {one if facts['count'] == 1 else many} ({facts['format']})"
    return "\n".join([title, *(f"  {name:<16}{value}" for name, value in details.items() if value)])
