"""What a participant's labels changed in their other legs, and why."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from modedetect.intervals import clip_to_windows, overlap_s, spans_of
from modedetect.methods.personal.learner import Lesson
from modedetect.modes import NOT_TRAVEL, Modes
from modedetect.study.access import Study, require_team
from modedetect.study.participants import timezone_of
from modedetect.study.settings import read_settings
from modedetect.study.timelines import (
    learns_from_labels,
    read_detections,
    read_edits,
    read_learner,
    read_log,
    read_model_detections,
)
from modedetect.timeline.cells import SLIVER_S
from modedetect.timeline.edits import DETECTED, TRUTH, in_force
from modedetect.timeline.legs import labels_from_sources
from modedetect.timeline.overlay import overlay

_REASONS = {
    Lesson.ROUTE: "Like the trip of {when}.",
    Lesson.PARKED: "The {mode} was at the same place for the trip of {when}.",
    Lesson.HABIT: "This participant's labels make {mode} likelier.",
}


def legs_changed_by(study: Study, participant: str, edit_ids: Collection[str]) -> list[dict[Any, Any]]:
    """Return the detected legs that some edits, or undos, gave another mode: `start`, `end`, `mode`, `was`, `why`."""
    require_team(study)
    if not learns_from_labels(study, participant):
        return []
    modes, entries = read_settings(study, Modes), read_edits(study, participant)
    earlier = [entry for entry in read_log(study, participant) if entry.edit.id not in edit_ids]
    before = read_learner(study, participant, read_model_detections(study, participant), earlier).detections()
    now = read_detections(study, participant)
    legs, old = overlay(now, entries, modes), overlay(before, entries, modes)
    legs = legs[(legs["source"] == DETECTED) & ~legs["mode"].isin(NOT_TRAVEL)]
    parts = clip_to_windows(legs[["start", "end", "mode", "detection"]], old)
    parts["was"] = old["mode"].to_numpy()[parts["window"]]
    # A leg whose own label was undone did not learn anything.
    labelled_s = overlap_s(spans_of(labels_from_sources(in_force(earlier), modes, TRUTH)), *spans_of(parts))
    parts = parts[(parts["mode"] != parts["was"]) & (parts["end"] - parts["start"] - labelled_s >= SLIVER_S)]
    zone = timezone_of(study, participant)
    why = [describe_lesson(now.iloc[row], zone) for row in parts["detection"]]
    return list(parts[["start", "end", "mode", "was"]].assign(why=why).to_dict("records"))


def describe_lesson(detection: pd.Series, zone: str) -> str:
    """Say which of the participant's labels speak for a detection's mode, or nothing if none does."""
    if not (lesson := Lesson(detection.get("lesson", Lesson.NONE))):
        return ""
    start = pd.Timestamp(int(detection["teacher"]), unit="s", tz=zone)
    when = f"{start.day_name()} {start.day} {start.month_name()}, {start:%H:%M}"
    return _REASONS[lesson].format(when=when, mode=detection["mode"])
