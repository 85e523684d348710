"""A participant's unreviewed trips that repeat one trip, and the labels that they would get from it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from modedetect.modes import GAP, NOT_TRAVEL
from modedetect.study.access import Study, require_team
from modedetect.study.places import read_itinerary
from modedetect.study.timelines import read_path
from modedetect.timeline.edits import DETECTED, TRUTH
from modedetect.timeline.trips.same_route import sample_trip, transfer_labels
from modedetect.traces.runs import runs

_POINTS_A_LEG = 100


def preview_repeats(study: Study, participant: str, shown: pd.DataFrame) -> dict[str, Any]:
    """Return the `lines` of a trip's rows as they are `shown` (`start`, `end`, `mode`), and the `trips` that repeat it.

    Each has its legs' modes `now` and `then`, the `spans` to label, and their `lines` for a map.
    """
    require_team(study)
    path = read_path(study, participant)
    trips = [
        {
            "start": int(rows["start"].iloc[0]),
            "end": int(rows["end"].iloc[-1]),
            "now": _travel_modes(rows),
            "then": _travel_modes(spans),
            "spans": spans[spans["mode"] != GAP].to_dict("records"),
            "lines": _lines(spans, path),
        }
        for rows, spans in _repeats(_trip_rows(study, participant), shown, path)
    ]
    return {"lines": _lines(shown, path), "trips": trips}


def count_repeats(study: Study, participant: str, at: int) -> int:
    """Return how many trips without any label repeat the trip at a time, or 0 until all its legs are checked."""
    require_team(study)
    rows = _trip_rows(study, participant)
    own = rows[rows["trip"].isin(rows.loc[(rows["start"] <= at) & (rows["end"] > at), "trip"])]
    if own.empty or not (own["mode"].isin(NOT_TRAVEL) | own["source"].isin(TRUTH)).all():
        return 0
    repeats = _repeats(rows, own, read_path(study, participant))
    return sum(bool((other["source"] == DETECTED).all()) for other, _ in repeats)


def _trip_rows(study: Study, participant: str) -> pd.DataFrame:
    rows, itinerary = read_itinerary(study, participant)
    trip = itinerary.trip
    return rows[["start", "end", "mode", "source"]].assign(trip=trip)[trip >= 0]


def _repeats(rows: pd.DataFrame, own: pd.DataFrame, path: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Yield the rows of each unchecked trip along the route of `own`, and the spans that give it the same modes."""
    rows = rows[~rows["trip"].isin(rows.loc[rows["source"].isin(TRUTH), "trip"])]
    starts, ends = rows["start"].to_numpy(), rows["end"].to_numpy()
    for first, after in zip(*runs(rows["trip"].to_numpy()), strict=True):
        start, end = int(starts[first]), int(ends[after - 1])
        is_own = start < own["end"].iloc[-1] and end > own["start"].iloc[0]
        if not is_own and (spans := transfer_labels(own, path, start, end)) is not None:
            trip = rows.iloc[first:after]
            # Where the trip has these legs already, its own edges are better than those of another day.
            yield trip, trip[["start", "end", "mode"]] if _travel_modes(trip) == _travel_modes(spans) else spans


def _travel_modes(rows: pd.DataFrame) -> list[str]:
    return [mode for mode in rows["mode"] if mode not in NOT_TRAVEL]


def _lines(rows: pd.DataFrame, path: pd.DataFrame) -> list[dict[str, Any]]:
    lines = []
    for start, end, mode in rows[["start", "end", "mode"]].to_numpy():
        if mode not in NOT_TRAVEL and (leg := sample_trip(path, start, end + 1)):
            kept = np.linspace(0, len(leg.t) - 1, min(len(leg.t), _POINTS_A_LEG)).astype(int)
            lines.append({"mode": mode, "points": np.column_stack([leg.lat, leg.lon])[kept].round(6).tolist()})
    return lines
