"""Every leg with how much of it is probably wrong: for the queue's order, and for saying when to stop."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Floats
from modedetect.intervals import containing_span, spans_of
from modedetect.methods.personal.queue_order import seconds_mended
from modedetect.methods.registry import method_info
from modedetect.modes import NOT_TRAVEL, Modes
from modedetect.progress import Progress, silent
from modedetect.study.access import Study, require_team
from modedetect.study.caching import compute_cached
from modedetect.study.modelling.models import chosen_model
from modedetect.study.participants import recorded_days
from modedetect.study.settings import read_settings
from modedetect.study.timelines import learns_from_labels, read_detections, read_edits, read_path
from modedetect.timeline.edits import TRUTH
from modedetect.timeline.measuring import overlay_on_path

COLUMNS = ["date", "at", "start", "end", "mode", "seconds", "wrong_s", "mended_s", "implausible", "done"]
DEFAULT_CONFIDENCE = 0.5
"""Used where a method gives no confidence, so that its longest legs come first."""
NEXT_LEGS = 100
EDGE_SHARE = 0.03
"""Of a rightly named leg that nobody checked, about this share belongs to its neighbours."""


class Outlook(NamedTuple):
    """Shares of the travel time in the timeline's legs."""

    right: float
    """The share that probably has the right mode. People's labels count as right."""
    gain: float
    """What reviewing the `next_legs` of the queue would add."""
    next_legs: int


def legs_to_review(study: Study, only: Collection[str] | None = None, progress: Progress = silent) -> pd.DataFrame:
    """Return `participant` and COLUMNS of each leg: also its expected `wrong_s`, and the `mended_s` of its label."""
    legs = compute_cached(
        study,
        "legs to review",
        _legs,
        depends="timeline",
        only=only,
        progress=progress,
        text="Finding the most doubtful legs",
    )
    return legs.reindex(columns=["participant", *COLUMNS])


def most_useful_first(legs: pd.DataFrame) -> pd.DataFrame:
    return legs.sort_values("mended_s", ascending=False, kind="stable")


def review_outlook(study: Study) -> Outlook | None:
    """Estimate how much is right by now. Return None without legs, or if the method's confidence is not calibrated."""
    require_team(study)
    if not method_info(chosen_model(study).method).personal or (legs := legs_to_review(study)).empty:
        return None
    return outlook_of(legs)


def outlook_of(legs: pd.DataFrame) -> Outlook:
    """Return the outlook of some `legs_to_review`."""
    legs = legs.assign(wrong_s=legs["wrong_s"] + EDGE_SHARE * (legs["seconds"] - legs["wrong_s"]) * ~legs["done"])
    upcoming, total_s = most_useful_first(legs[~legs["done"]]).head(NEXT_LEGS), legs["seconds"].sum()
    return Outlook(1 - legs["wrong_s"].sum() / total_s, upcoming["wrong_s"].sum() / total_s, len(upcoming))


def _legs(study: Study, participant: str) -> pd.DataFrame:
    detections, days = read_detections(study, participant), recorded_days(study, participant)
    path = read_path(study, participant)
    rows = overlay_on_path(detections, path, read_edits(study, participant), read_settings(study, Modes))[0]
    legs = rows[~rows["mode"].isin(NOT_TRAVEL)]
    legs = legs.assign(at=(legs["start"] + legs["end"]) // 2, seconds=legs["end"] - legs["start"])
    day = containing_span(spans_of(days), legs["at"].to_numpy())
    legs = legs[day >= 0].assign(date=days["date"].to_numpy()[day[day >= 0]])
    wrong_s = legs["seconds"].to_numpy() * (1 - _confidence(legs, detections))
    mended_s, detected = wrong_s.copy(), legs["detection"].to_numpy() >= 0
    if detected.any() and learns_from_labels(study, participant):
        shown = detections.iloc[legs["detection"][detected]]
        mended_s[detected] = seconds_mended(shown, path, wrong_s[detected])
    done = legs["source"].isin(TRUTH) & (legs["implausible"] == "")
    legs = legs.assign(wrong_s=wrong_s, mended_s=mended_s, done=done)
    return legs[COLUMNS].reset_index(drop=True)


def _confidence(legs: pd.DataFrame, detections: pd.DataFrame) -> Floats:
    """Return each leg's chance of being right. That of a bulk label is what the detection under it gives its mode."""
    confidence, mode = legs["confidence"].to_numpy(float, copy=True), legs["mode"].to_numpy(object)
    under = containing_span(spans_of(detections), legs["at"].to_numpy())
    bulk = (legs["source"] == "bulk").to_numpy() & (under >= 0)
    for name in set(mode[bulk]):
        if f"p_{name}" in detections:
            rows = bulk & (mode == name)
            confidence[rows] = detections[f"p_{name}"].to_numpy()[under[rows]]
    return np.where(np.isnan(confidence), DEFAULT_CONFIDENCE, confidence)
