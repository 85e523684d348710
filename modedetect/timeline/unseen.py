"""Unseen trips in the timeline: what edits do to them, and which rows count as unseen.

assets/timeline/unseen.js does the same in the browser.
"""

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Ints
from modedetect.intervals import Spans, overlap_s, spans_of
from modedetect.modes import GAP, NOT_TRAVEL, OTHER, Modes
from modedetect.timeline.cells import NONE, Cells

SILENCE_COLUMNS = ["silence_start", "silence_end", "silence_m", "time_known"]
"""Of an unseen trip's detection. The stay that is inferred beside it has the first two."""


def unseen_silences(detections: pd.DataFrame) -> pd.DataFrame:
    """Return `start`, `end`, `metres` and `time_known` of each silence with an unseen trip, and its `detection`."""
    trips = np.flatnonzero(detections["silence_m"].notna()) if "silence_m" in detections else np.empty(0, np.int64)
    types = {"start": np.int64, "end": np.int64, "metres": float, "time_known": bool}
    columns = {
        name: np.asarray(detections.get(column, []))[trips].astype(kind)
        for (name, kind), column in zip(types.items(), SILENCE_COLUMNS, strict=True)
    }
    return pd.DataFrame({**columns, "detection": trips})


def revise_inferences(cells: Cells, detections: pd.DataFrame, not_carried: Spans, modes: Modes) -> None:
    """Remove what was inferred across time not carried, and each unseen trip that labels put at another time.

    Labels do that if they lie mostly in the silence or overlap the trip, and their modes could cover its distance.
    """
    silences = unseen_silences(detections)
    if silences.empty:
        return
    start, end = spans_of(silences)
    barred = overlap_s(not_carried, start, end) > 0
    cells.detection[np.isin(cells.detection, np.flatnonzero(detections["silence_start"].isin(start[barred])))] = NONE

    speeds, is_pause = modes.top_speeds, detections["mode"].isin(NOT_TRAVEL).to_numpy()
    trips = silences.assign(leaves=detections["start"].to_numpy()[silences["detection"]])
    trips = trips.assign(arrives=detections["end"].to_numpy()[silences["detection"]])
    for since, until, metres, _, trip, leaves, arrives in trips.itertuples(index=False):
        first, after = np.searchsorted(cells.edges, [since, until])
        reach_m, departure = 0.0, until
        for label in set(cells.label[first:after].tolist()) - {NONE}:
            # A label counts as it was given, so that moving its edge does not bring the trip back.
            mark = cells.labels[label][1]
            speed = speeds.get(modes.meaning(mark.value) or OTHER, 0)
            within_s = min(mark.end, until) - max(mark.start, since)
            if speed and (2 * within_s > mark.end - mark.start or (mark.start < arrives and mark.end > leaves)):
                reach_m, departure = reach_m + speed * within_s, min(departure, mark.start)
        if reach_m >= max(metres, 1):
            beside = [row for row in (trip - 1, trip + 1) if 0 <= row < len(is_pause) and is_pause[row]]
            _replace_trip(cells, trip, beside or [NONE], slice(first, after), departure)


def _replace_trip(cells: Cells, trip: int, beside: list[int], silence: slice, departure: int) -> None:
    """Give a trip's cells and its silence's to the stay or gap before it until the departure, then to the one after.

    A trip that a person has split stays, so that its parts can be labelled one by one.
    """
    inferred, is_cut = cells.detection == trip, cells.cut != NONE
    if not (inferred & (is_cut[:-1] | is_cut[1:])).any():
        inferred[silence] |= np.isin(cells.detection[silence], beside)
        cells.detection[inferred] = np.where(cells.edges[:-1][inferred] < departure, beside[0], beside[-1])


def seen_and_timed(detections: pd.DataFrame, start: Ints, end: Ints) -> tuple[Bools, Bools]:
    """Return for each interval whether travel in it was seen, and whether the trace gives the time of that travel.

    It is unseen if most of it lies in gaps, outside the trace, or in silences with an unseen trip.
    """
    silences, (starts, ends) = unseen_silences(detections), spans_of(detections)
    recorded = (detections["mode"] != GAP).to_numpy() & (overlap_s(spans_of(silences), starts, ends) == 0)
    seen_s = overlap_s((starts[recorded], ends[recorded]), start, end)
    timed_s = seen_s + overlap_s(spans_of(silences[silences["time_known"]]), start, end)
    return 2 * seen_s >= end - start, 2 * timed_s >= end - start
