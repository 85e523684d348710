"""Read a participant's edit log, detections and timeline. None of this waits for a job."""

from collections.abc import Sequence

import pandas as pd

from modedetect.methods.personal.learner import Learner
from modedetect.methods.registry import method_info
from modedetect.methods.renaming import rename_detections
from modedetect.modes import Modes
from modedetect.store import cached_tables, edits
from modedetect.study.access import Study, require_participant
from modedetect.study.caching import DETECTIONS, cache_key
from modedetect.study.settings import read_settings
from modedetect.timeline.edits import TRUTH, Entry, in_force
from modedetect.timeline.implausible import find_implausible
from modedetect.timeline.legs import labels_from_sources
from modedetect.timeline.measuring import overlay_on_path
from modedetect.timeline.overlay import NO_DETECTIONS, overlay, unmerged_rows
from modedetect.timeline.silent_steps import NO_PATH
from modedetect.timeline.trips.areas import current_areas, with_area_labels

_LEARNT = "learnt detections"


def read_log(study: Study, participant: str) -> list[Entry]:
    """Return every edit of a participant's timeline, oldest first."""
    return edits.read(study.folder, require_participant(study, participant))


def _read_detection_tables(study: Study, participant: str, *parts: str) -> dict[str, pd.DataFrame]:
    return cached_tables.read(study.folder, DETECTIONS, require_participant(study, participant), parts)[1]


def read_model_detections(study: Study, participant: str) -> pd.DataFrame:
    """Return what the model alone detected, under today's names. It may be stale or missing until detection runs."""
    tables = _read_detection_tables(study, participant, "rows", "modes")
    ids = dict(tables["modes"].to_numpy()) if "modes" in tables else {}
    return rename_detections(tables.get("rows", NO_DETECTIONS), read_settings(study, Modes).current_names(ids))


def read_detections(study: Study, participant: str) -> pd.DataFrame:
    """Return the detections of the timeline: the model's, as the participant's labels change them.

    Never score these against those labels. `read_model_detections` is for that.
    """
    folder, key = study.folder, require_participant(study, participant)
    last_edit = edits.last_edit(folder, key)
    if last_edit is None or not learns_from_labels(study, participant):
        return read_model_detections(study, participant)
    detected = cached_tables.read(folder, DETECTIONS, key, ["method"])[0]
    inputs = cache_key(detected, last_edit, read_settings(study, Modes))
    if (found := cached_tables.read_current(folder, _LEARNT, {key: inputs}).get(key)) is None:
        found = read_learner(study, participant, read_model_detections(study, participant)).detections()
        cached_tables.write(folder, _LEARNT, key, inputs, {"table": found})
    return found


def learns_from_labels(study: Study, participant: str) -> bool:
    """Return whether the participant's stored detections are those of a method that learns from their labels."""
    tables = _read_detection_tables(study, participant, "method")
    return bool(tables) and method_info(tables["method"]["name"].iloc[0]).personal


def read_learner(
    study: Study, participant: str, detections: pd.DataFrame, log: Sequence[Entry] | None = None
) -> Learner:
    """Return what learns from the participant's labels in force, or those of a `log`, for a model's `detections`.

    The model is one of the method in use. If that method stays as published, the learner changes nothing.
    """
    if not learns_from_labels(study, participant):
        log = []
    return learner_of(study, participant, detections, read_log(study, participant) if log is None else log)


def learner_of(study: Study, participant: str, detections: pd.DataFrame, log: Sequence[Entry]) -> Learner:
    """Return what learns from a log, whichever method is in use. Bulk, blind and implausible labels do not teach."""
    modes, entries = read_settings(study, Modes), in_force(log)
    labels = unmerged_rows(NO_DETECTIONS, entries, modes)
    labels = labels.loc[labels["source"].isin(TRUTH), ["start", "end", "mode", "at"]].assign(seen=True)
    if labels.empty:
        return Learner(detections, NO_PATH, labels, modes)
    path = read_path(study, participant)
    return Learner(
        detections, path, labels[[not fault for fault in find_implausible(labels, path, entries, modes)]], modes
    )


def read_path(study: Study, participant: str) -> pd.DataFrame:
    """Return the thinned line of the whole trace (`t`, `lat`, `lon`, `step_m`), as of the last detection."""
    return _read_detection_tables(study, participant, "path").get("path", NO_PATH)


def read_edits(study: Study, participant: str) -> list[Entry]:
    """Return the edits in force, with the labels of the participant's indoor areas."""
    entries = in_force(read_log(study, participant))
    if not current_areas(entries):
        return entries
    return with_area_labels(entries, read_detections(study, participant), read_path(study, participant))


def read_timeline(study: Study, participant: str) -> pd.DataFrame:
    """Return the participant's edits laid over their detections. `timeline.overlay` describes the columns."""
    return overlay(read_detections(study, participant), read_edits(study, participant), read_settings(study, Modes))


def read_judged_timeline(study: Study, participant: str) -> pd.DataFrame:
    """Return the same with what is `implausible` about each row. That takes reading the path too."""
    detections, path = read_detections(study, participant), read_path(study, participant)
    return overlay_on_path(detections, path, read_edits(study, participant), read_settings(study, Modes))[0]


def read_true_labels(study: Study, participant: str, until: float | None = None) -> pd.DataFrame:
    """Return the labels that may train and score, including those that are not modes, but no bulk or blind ones.

    With `until`, only what people had done by then counts, where it lies today: labels move with their fixes.
    """
    log = [entry for entry in read_log(study, participant) if until is None or entry.at <= until]
    return labels_from_sources(in_force(log), read_settings(study, Modes), TRUTH)
