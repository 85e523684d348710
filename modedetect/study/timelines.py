"""Read a participant's edit log, detections and timeline. None of this waits for a job."""

import pandas as pd

from modedetect.methods.renaming import rename_detections
from modedetect.modes import Modes
from modedetect.store import cached_tables, edits
from modedetect.study.access import Study, require_participant
from modedetect.study.caching import DETECTIONS
from modedetect.study.settings import read_settings
from modedetect.timeline.areas import current_areas, with_area_labels
from modedetect.timeline.edits import TRUTH, Entry, in_force
from modedetect.timeline.legs import labels_from_sources
from modedetect.timeline.overlay import NO_DETECTIONS, overlay
from modedetect.timeline.silent_steps import NO_PATH


def read_log(study: Study, participant: str) -> list[Entry]:
    """Return every edit of a participant's timeline, oldest first."""
    return edits.read(study.folder, require_participant(study, participant))


def _read_detection_tables(study: Study, participant: str, *parts: str) -> dict[str, pd.DataFrame]:
    return cached_tables.read(study.folder, DETECTIONS, require_participant(study, participant), parts)[1]


def read_detections(study: Study, participant: str) -> pd.DataFrame:
    """Return the stored detections under today's names. They may be stale or missing until detection has run again."""
    tables = _read_detection_tables(study, participant, "rows", "modes")
    ids = dict(tables["modes"].to_numpy()) if "modes" in tables else {}
    return rename_detections(tables.get("rows", NO_DETECTIONS), read_settings(study, Modes).current_names(ids))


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


def read_true_labels(study: Study, participant: str, until: float | None = None) -> pd.DataFrame:
    """Return the labels that may train and score, including those that are not modes, but no bulk or blind ones.

    With `until`, only what people had done by then counts, where it lies today: labels move with their fixes.
    """
    log = [entry for entry in read_log(study, participant) if until is None or entry.at <= until]
    return labels_from_sources(in_force(log), read_settings(study, Modes), TRUTH)
