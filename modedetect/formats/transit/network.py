"""The kinds of stops and lines, and the last step that all their readers share."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats
from modedetect.formats.contents import ReadReport, StopFile
from modedetect.formats.tracks.fixes import is_valid_position

KINDS = ("bus", "tram", "subway", "train", "ferry")
_WORDS = {
    "bus": r"\bbus|coach|trolley|buyt",
    "subway": r"subway|metro|underground|u-?bahn|monorail",
    "tram": r"tram|light.?rail|streetcar|funicular",
    "ferry": r"ferry|boat|veer",
    "train": r"train|rail|trein|s-?bahn",
}
# GTFS route types, with the extended ones by their hundreds. Lifts go with trams; air and taxi are left out.
_ROUTE_TYPES = {
    0: "tram", 1: "subway", 2: "train", 3: "bus", 4: "ferry", 5: "tram", 6: "tram", 7: "tram", 11: "bus", 12: "subway",
}  # fmt: skip
_EXTENDED = {
    1: "train", 2: "bus", 3: "train", 4: "subway", 5: "subway", 6: "subway", 7: "bus", 8: "bus", 9: "tram",
    10: "ferry", 12: "ferry", 13: "tram", 14: "tram",
}  # fmt: skip


def kind_named(text: str) -> str | None:
    """Return the kind that a word or a GTFS route type stands for, or None."""
    text = unicodedata.normalize("NFKC", text).strip().lower()
    if re.fullmatch(r"[0-9]{1,4}(\.0)?", text):
        number = int(float(text))
        return _ROUTE_TYPES.get(number) or _EXTENDED.get(number // 100)
    return next((kind for kind, words in _WORDS.items() if re.search(words, text)), None)


@dataclass
class Line:
    """The path of a route or a stretch of rail, with the stops that it calls at."""

    name: str
    kind: str
    lat: Floats
    lon: Floats
    stops: Sequence[int] | np.ndarray[Any, Any] = ()
    """Row numbers in the reader's table of stops."""


def kinds_mask(kinds: Sequence[Collection[str]]) -> Bools:
    """Return a mask of stops by KINDS, from each stop's kinds. A stop without any is a bus stop."""
    rows = [[kind in (own or ["bus"]) for kind in KINDS] for own in kinds]
    return np.array(rows, dtype=bool).reshape(-1, len(KINDS))


def build_network(
    format: str,
    stops: pd.DataFrame,
    served: Bools,
    lines: list[Line],
    report: ReadReport,
    streets: pd.DataFrame | None = None,
) -> StopFile:
    """Return the stops and lines as tables, without those that have no valid position.

    `served` is a mask of the stops by KINDS. A stop gets a row for each kind that serves it.
    """
    placed = is_valid_position(stops["lat"].to_numpy(float), stops["lon"].to_numpy(float))
    report.drop("no valid position", int((~placed & served.any(axis=1)).sum()))
    served = served & placed[:, None]
    row_of = np.where(served, np.cumsum(served).reshape(served.shape) - 1, -1)
    drawn = [(line, known) for line in lines if (known := is_valid_position(line.lat, line.lon)).sum() > 1]
    if not served.any() and not drawn and streets is None:
        raise report.nothing_usable("stop", "it has no stops and no lines")

    def stacked(parts: list[Any], dtype: type) -> tuple[Any, Any]:
        numbers = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        return numbers, np.concatenate([np.empty(0, dtype), *parts])

    number, lat = stacked([line.lat[known] for line, known in drawn], float)
    points = {
        "line": number,
        "name": pd.array([line.name for line, _ in drawn], dtype="str").take(number),
        "kind": pd.array([line.kind for line, _ in drawn], dtype="str").take(number),
        "lat": lat,
        "lon": stacked([line.lon[known] for line, known in drawn], float)[1],
    }
    called = [row_of[np.asarray(line.stops, dtype=np.int64), KINDS.index(line.kind)] for line, _ in drawn]
    number, stop = stacked(called, np.int64)
    calls = pd.DataFrame({"line": number[stop >= 0], "stop": stop[stop >= 0]})
    row, kind = np.nonzero(served)
    kept = stops[["name", "lat", "lon"]].iloc[row].assign(kind=np.array(KINDS)[kind]).reset_index(drop=True)
    kept = kept.astype({"name": "str", "lat": float, "lon": float, "kind": "str"})
    repeats = len(row) - int(served.any(axis=1).sum())
    return StopFile(format, kept, pd.DataFrame(points), calls, report.dropped, report.warnings, repeats, streets)
