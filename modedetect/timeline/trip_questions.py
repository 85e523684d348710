"""What a participant is asked about, and how much of it they have answered."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.intervals import clip_to_windows, overlap_s, partition, spans_from, spans_of
from modedetect.modes import GAP, OTHER, STAYING, UNSURE, Modes
from modedetect.timeline.cells import SLIVER_S
from modedetect.timeline.edits import DETECTED, Entry, marks_of
from modedetect.timeline.legs import Wait, trip_numbers
from modedetect.timeline.overlay import overlay

REMAINDER_S = 60
"""A new model may move a leg's edges. An unanswered remainder shorter than this is not asked about again."""
MIN_REST_S = 4 * 3600
"""A day without trips is asked about if it has this much time at rest."""


def participant_entries(entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries that the participant made."""
    return [entry for entry in entries if entry.role == "participant"]


def build_questions(
    detections: pd.DataFrame,
    entries: Sequence[Entry],
    modes: Modes,
    days: pd.DataFrame,
    stay_s: float,
    waits: Sequence[Wait] = (),
) -> pd.DataFrame:
    """Return the legs of each trip, and the stays of each day without a trip, ignoring the participant's edits.

    Columns: `start`, `end`, `mode`, `seen`, `labelled`; `day`, the position in `days` of the day on which the trip
    starts; `trip`, which is -1 for a stay; `open`, if it still needs an answer; and `answered_at`.
    """
    rows = overlay(detections, [entry for entry in entries if entry.role != "participant"], modes)
    rows = rows[["start", "end", "mode", "seen"]].assign(labelled=rows["source"] != DETECTED)
    sliver = (rows["mode"] == UNSURE) & (rows["end"] - rows["start"] < SLIVER_S)
    legs = rows[~rows["mode"].isin((*STAYING, GAP)) & ~sliver]
    # Legs labelled unsure count as travel here, so that the participant is asked about them.
    legs = legs.assign(trip=trip_numbers(legs.assign(mode=OTHER), stay_s, waits))
    departure = legs.groupby("trip")["start"].transform("min")
    day = np.searchsorted(days["end"], departure, "right")
    legs = legs.assign(day=day)[np.append(days["start"], np.inf)[day] <= departure]

    stays = clip_to_windows(rows[rows["mode"].isin(STAYING)], days).rename(columns={"window": "day"}).assign(trip=-1)
    rest_s = (stays["end"] - stays["start"]).groupby(stays["day"]).transform("sum")
    asked = pd.concat([legs, stays[(rest_s >= MIN_REST_S) & ~stays["day"].isin(legs["day"])]])
    asked = _with_answers(asked.sort_values("start", ignore_index=True), participant_entries(entries))
    inferred = ~asked["seen"] & ~asked["labelled"] & asked["open"]
    if inferred.any() and participant_entries(entries):
        # An answer that puts an unseen trip at another time has replaced it.
        final = overlay(detections, entries, modes)
        remaining = final[~final["seen"] & (final["source"] == DETECTED)]
        asked["open"] &= ~inferred | (overlap_s(spans_of(remaining), *spans_of(asked)) > 0)
    return asked


def _with_answers(asked: pd.DataFrame, answers: Sequence[Entry]) -> pd.DataFrame:
    """Add `open` and `answered_at` to the rows, from the participant's labels that overlap them."""
    labels = marks_of(answers, "label")[::-1]
    starts, ends = spans_of(asked)
    edges, (row, label) = partition((starts, ends), spans_from(mark[1:3] for _, mark in labels))
    at = np.array([*(entry.at for entry, _ in labels), np.nan])[label]
    cells = pd.DataFrame({"row": row, "at": at, "seconds": np.diff(edges)})[row >= 0]
    unanswered_s = cells["seconds"].where(cells["at"].isna(), 0).groupby(cells["row"]).max()
    asked = asked.assign(
        open=unanswered_s.to_numpy() >= np.minimum(REMAINDER_S, ends - starts),
        answered_at=cells.groupby("row")["at"].min(),
    )
    # Any answer settles a day without trips: a yes, or a trip that was missing.
    settled = asked.groupby("day")["answered_at"].transform("count") > 0
    return asked.assign(open=asked["open"].where(asked["trip"] >= 0, ~settled))


def answered_days(asked: pd.DataFrame) -> pd.DataFrame:
    """Return for each `day` its `trips`, how many are `open`, whether it is `answered`, and the median `delay_s`.

    A delay runs from the end of a trip to the first answer about it that is not undone.
    """
    trips = asked.groupby(["day", "trip"], as_index=False).agg(
        end=("end", "max"), open=("open", "any"), at=("answered_at", "min")
    )
    travel = trips["trip"] >= 0
    trips = trips.assign(travel=travel, waits=travel & trips["open"], delay=(trips["at"] - trips["end"]).clip(lower=0))
    days = trips.groupby("day").agg(
        trips=("travel", "sum"), open=("waits", "sum"), unanswered=("open", "any"), delay_s=("delay", "median")
    )
    return days.assign(answered=~days["unanswered"].astype(bool)).drop(columns="unanswered")
