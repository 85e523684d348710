"""Preview what changes many days at once: an area, or the undoing of any bulk labels."""

from typing import Any

import pandas as pd

from modedetect.intervals import clip_to_windows, overlap_s, spans_from, spans_of
from modedetect.modes import INDOOR, NOT_TRAVEL, Modes
from modedetect.study.access import Study, require_team
from modedetect.study.participants import recorded_days
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_detections, read_log, read_path
from modedetect.timeline.actions import Action, action_to_edit
from modedetect.timeline.edits import TRUTH, Entry, in_force
from modedetect.timeline.overlay import overlay
from modedetect.timeline.trips.areas import with_area_labels


def preview_action(study: Study, participant: str, action: Action) -> dict[str, Any]:
    """Return the `days` that an action would change, and the `checked_s` of its labels that a person's label covers.

    Each day has the seconds that become indoor (`indoor_s`), those of them that are now travel (`travel_s`), and
    those that stop being indoor (`outdoor_s`). Nothing is saved.
    """
    require_team(study)
    log, modes, actor = read_log(study, participant), read_settings(study, Modes), study.actor
    detections, path = read_detections(study, participant), read_path(study, participant)
    new = Entry(action_to_edit(action, modes), log[-1].seq + 1 if log else 0, actor.author, actor.role, 0)
    old_edits, new_edits = (with_area_labels(in_force(one), detections, path) for one in (log, [*log, new]))
    before, after = overlay(detections, old_edits, modes), overlay(detections, new_edits, modes)

    pieces = clip_to_windows(after[["start", "end", "mode", "source"]], before)
    was = before.iloc[pieces["window"]].reset_index(drop=True)
    changed = (pieces["mode"] != was["mode"]) | (pieces["source"] != was["source"])
    days = recorded_days(study, participant)
    pieces = clip_to_windows(pieces.assign(was=was["mode"])[changed], days)
    seconds, indoor = pieces["end"] - pieces["start"], pieces["mode"] == INDOOR
    sums = {
        "date": days["date"].to_numpy()[pieces["window"]],
        "indoor_s": seconds * indoor,
        "travel_s": seconds * (indoor & ~pieces["was"].isin(NOT_TRAVEL)),
        "outdoor_s": seconds * (~indoor & (pieces["was"] == INDOOR)),
    }
    labels = spans_from(mark[1:3] for entry in new_edits if entry.seq == new.seq for mark in entry.edit.marks)
    return {
        "days": pd.DataFrame(sums).groupby("date", as_index=False).sum().to_dict("records"),
        "checked_s": int(overlap_s(spans_of(after[after["source"].isin(TRUTH)]), *labels).sum()),
    }
