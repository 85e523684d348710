"""Read a trace whose times are local, in the time zone of the place where it was recorded."""

import statistics
from collections import defaultdict
from dataclasses import replace

import pandas as pd

from modedetect.formats.contents import Answers, TraceFile
from modedetect.formats.reading import read_trace
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables.time_zones import LOCAL, zone_named
from modedetect.traces.time_zones import zone_at

_FIXES_LOOKED_AT = 50


def parse_trace_zone(text: str) -> str:
    """Return `LOCAL` or a time zone's proper name, or refuse the text."""
    return LOCAL if text.strip().lower() == LOCAL else str(zone_named(text))


def read_by_zone(source: Source, answers: Answers) -> list[TraceFile]:
    """Return a file's trace, or in local time a trace for each zone in which its people or devices recorded."""
    if (answers.timezone or "").lower() != LOCAL:
        return [read_trace(source, answers)]
    in_utc = read_trace(source, replace(answers, timezone="UTC"))
    if not in_utc.assumed_zone:
        return [in_utc]
    owner = next((column for column in ("participant", "device") if column in in_utc.fixes), None)
    owners_by_zone, warnings = defaultdict(list), []
    for name, fixes in in_utc.fixes.groupby(owner, observed=True) if owner else [("", in_utc.fixes)]:
        zone, crosses = _usual_zone(fixes)
        owners_by_zone[zone].append(str(name))
        if crosses:
            warnings.append(f"It crosses time zones. Its times were read in {zone}, where most of it lies.")
    del in_utc, fixes
    traces = []
    for zone, names in owners_by_zone.items():
        trace = read_trace(source, replace(answers, timezone=zone))
        trace.warnings += warnings
        traces.append(_only(trace, owner, names) if owner and len(owners_by_zone) > 1 else trace)
    return traces


def _usual_zone(fixes: pd.DataFrame) -> tuple[str, bool]:
    """Return the zone of most fixes, and whether some lie where clocks showed another time."""
    sample = fixes.iloc[:: len(fixes) // _FIXES_LOOKED_AT + 1]
    zones = [zone_at(lat, lon) for lat, lon in zip(sample["lat"], sample["lon"], strict=True)]
    offsets = {pd.Timestamp(sample["t"].iloc[0], unit="s", tz=zone_named(zone)).utcoffset() for zone in set(zones)}
    return statistics.mode(zones), len(offsets) > 1


def _only(trace: TraceFile, owner: str, names: list[str]) -> TraceFile:
    """Return the fixes and labels of some participants or devices."""
    fixes, labels = trace.fixes[trace.fixes[owner].isin(names)], trace.labels
    if labels is not None:
        theirs = labels[owner].isin(names) if owner in labels else labels["start"].isin(fixes["t"] // 1)
        labels = labels[theirs]
    return replace(trace, fixes=fixes, labels=labels)
