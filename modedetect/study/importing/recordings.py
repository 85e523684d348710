"""Listing the imported files, and removing one, moving it to another participant or correcting its times."""

import json
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.tables.time_zones import zone_named
from modedetect.formats.tables.times import EARLIEST, LATEST
from modedetect.intervals import partition, spans_from
from modedetect.progress import Progress, silent
from modedetect.store import recordings
from modedetect.store.fix_files import read_blocks
from modedetect.store.origins import read_origins
from modedetect.store.readings import from_same_files
from modedetect.store.recordings import Ownership, Recording
from modedetect.study.access import Study, require_owner, require_participant
from modedetect.study.devices import trace_slices
from modedetect.study.importing.ownership import (
    Clock,
    corrected_clock,
    deployments_by_device,
    deployments_of,
    divide_recording,
    own_participant,
    reassign,
    stored_times,
)
from modedetect.study.labels.moving_labels import MovedLabels
from modedetect.study.labels.restoring_labels import restore_labels
from modedetect.study.participants import validate_id
from modedetect.study.running.locking import data_lock
from modedetect.study.sensors import find_series, format_missing, list_series
from modedetect.traces.devices import NOT_FOLLOWED
from modedetect.traces.runs import runs

_COLUMNS = [
    "recording",
    "name",
    "participant",
    "device",
    "format",
    "report",
    "at",
    "zone",
    "offset_s",
    "fixes",
    "first",
    "last",
    "series",
]
_SAMPLED_DAYS = 120


def list_recordings(study: Study, readings: bool = False) -> pd.DataFrame:
    """A row for each `recording` (a file's fixes of one device and person) and each `participant` who holds some.

    The participant is missing for fixes outside every deployment. Other columns: the file's `name`, `device`,
    `format`, the `zone` that was given for it, the seconds that it was shifted by (`offset_s`), the number of
    `fixes`, the `first` and `last` of them, when it was imported
    (`at`), and on a file's first row what was `dropped` from it, by reason, and its `warnings`.

    With `readings`, the rows are of sensors' files instead. Each has its `series`, and `fixes` counts readings.
    """
    require_owner(study)
    rows = pd.DataFrame(map(tuple, recordings.list_rows(study.folder, readings)), columns=_COLUMNS)
    series = rows.pop("series")
    if readings:
        rows.insert(2, "series", series.map({one.id: one.name for one in list_series(study)}))
    reports = [json.loads(report) for report in rows.pop("report")]
    rows["at"] = [report.get("import", at) for report, at in zip(reports, rows["at"], strict=True)]
    reports = [{} if again else report for report, again in zip(reports, rows["recording"].duplicated(), strict=True)]
    rows["dropped"] = [report.get("dropped", {}) for report in reports]
    rows["warnings"] = [report.get("warnings", []) for report in reports]
    return rows.sort_values(["at", "recording", "first"], ascending=[False, True, True], ignore_index=True)


def series_table(study: Study) -> pd.DataFrame:
    """Return a row for each `series`: `unit`, `kind`, `missing`, and its number of `participants` and `readings`."""
    files = list_recordings(study, readings=True).groupby("series")
    counts = files.agg(participants=("participant", "nunique"), readings=("fixes", "sum"))
    rows = [(one.name, one.unit, one.kind, format_missing(one.missing)) for one in list_series(study)]
    return pd.DataFrame(rows, columns=["series", "unit", "kind", "missing"], dtype=str).join(counts, on="series")


def sample_fixes(study: Study, keys: Collection[int], most: int = 6000) -> list[np.ndarray]:
    """Return a sample of some recordings' fixes, for a map: for each day, rows of time, latitude and longitude."""
    require_owner(study)
    spread_out = sorted(keys)[:: len(keys) // _SAMPLED_DAYS + 1]
    days = [(r, block) for r in recordings.read(study.folder, spread_out).values() for block in r.blocks]
    days = days[:: len(days) // _SAMPLED_DAYS + 1]
    samples = []
    for recording, block in days:
        fixes = read_blocks(study.folder.fixes_dir, block.fix_file, [block.row_group])[0][:3]
        for ownership in (ownership for ownership in recording.ownerships if ownership.participant):
            held = fixes[:, slice(*np.searchsorted(fixes[0], [ownership.start, ownership.end]))]
            samples.append(held[:, :: held.shape[1] * len(days) // most + 1].T)
    return [points for points in samples if len(points)]


def devices(study: Study, participant: str) -> pd.DataFrame:
    """`start`, `end` and `device` (or else the file's format) of each stretch of a trace, in order.

    Where two devices recorded at once, it is the one that was followed.
    """
    key = require_participant(study, participant)
    names = {recording: one.device or one.format for recording, one in read_origins(study.folder, key).items()}
    slices = [one for one in trace_slices(study.folder, key) if one.device != NOT_FOLLOWED]
    edges, [covering] = partition(spans_from((one.first, one.last + 1) for one in slices))
    device = np.array([*(names[one.recording] for one in slices), ""], object)[covering]
    first, after = runs(device)
    rows = pd.DataFrame({"start": edges[first], "end": edges[after], "device": pd.array(device[first], dtype=str)})
    return rows[rows["device"] != ""].reset_index(drop=True)


def remove_recordings(
    study: Study, keys: Collection[int], progress: Progress = silent, with_diaries: bool = False
) -> MovedLabels:
    """Take fixes out of the study. Their labels are set aside, and return if the fixes are imported again."""
    require_owner(study)
    with data_lock(study, progress):
        counts = _change(study, keys, lambda recording: [], with_diaries, progress)
        restored = restore_labels(study)  # The same journey may be in another file too.
    return replace(counts, set_aside=max(counts.set_aside - restored, 0))


def move_recordings(
    study: Study, keys: Collection[int], participant: str, with_diaries: bool = False, progress: Progress = silent
) -> MovedLabels:
    """Give fixes, and the labels made on them, to another participant, who may be new."""
    require_owner(study)
    participant, deployed = validate_id(study, participant), deployments_by_device(study)

    def moved(recording: Recording) -> list[Ownership]:
        if deployments_of(recording, deployed):
            raise Refusal(f"The deployments say whose {recording.name} is. Correct their table instead.")
        if deployments_of(recording, deployed, participant):
            raise Refusal(f"{participant} is a device. Remove {recording.name}, and import it under that name.")
        return divide_recording(recording, participant, corrected_clock(recording), (), stored_times(study))

    return _change(study, keys, moved, with_diaries, progress)


def correct_zone(
    study: Study, keys: Collection[int], zone: str, with_diaries: bool = False, progress: Progress = silent
) -> MovedLabels:
    """Say in which zone the files' times were really written. Fixes, and the labels made on them, move in time.

    For a file that states its own zone, this is the zone in which its UTC times were really written.
    """
    zone = str(zone_named(zone))

    def in_zone(recording: Recording) -> Clock:
        return corrected_clock(recording)._replace(zone=None if zone == (recording.assumed_zone or "UTC") else zone)

    return _correct_clocks(study, keys, in_zone, with_diaries, progress)


def shift_recordings(
    study: Study, keys: Collection[int], seconds: float, with_diaries: bool = False, progress: Progress = silent
) -> MovedLabels:
    """Add any number of seconds to the times of fixes, and of the labels made on them. Shifts add up."""

    def shifted(recording: Recording) -> Clock:
        zone, offset_s = corrected_clock(recording)
        first, last = recording.blocks[0].first, recording.blocks[-1].last
        if not EARLIEST - first <= offset_s + seconds < LATEST - last:
            raise Refusal(f"That would move {recording.name} outside the years 1980 to 2099.")
        return Clock(zone, offset_s + round(seconds))

    return _correct_clocks(study, keys, shifted, with_diaries, progress)


def shift_series(study: Study, series: str, seconds: float, progress: Progress = silent) -> MovedLabels:
    """Add seconds to the times of all readings that a series has now. `shift_recordings` shifts single files."""
    rows = list_recordings(study, readings=True)
    keys = rows["recording"][rows["series"] == find_series(study, series).name]
    return shift_recordings(study, set(keys), seconds, progress=progress)


def _correct_clocks(
    study: Study, keys: Collection[int], clock_of: Callable[[Recording], Clock], with_diaries: bool, progress: Progress
) -> MovedLabels:
    deployed = deployments_by_device(study)

    def corrected(recording: Recording) -> list[Ownership]:
        of_device = deployments_of(recording, deployed)
        divided = not of_device and any(h.wave is not None or h.participant is None for h in recording.ownerships)
        # Once its last wearer has withdrawn, what is left of a logger's file is nobody's.
        participant = None if divided else own_participant(recording)
        return divide_recording(recording, participant, clock_of(recording), of_device, stored_times(study))

    return _change(study, keys, corrected, with_diaries, progress)


def _change(
    study: Study,
    keys: Collection[int],
    ownerships_of: Callable[[Recording], list[Ownership]],
    with_diaries: bool,
    progress: Progress,
) -> MovedLabels:
    require_owner(study)
    with data_lock(study, progress):
        chosen = recordings.read(study.folder, {*keys, *from_same_files(study.folder, keys)}, readings=True)
        if missing := set(keys) - set(chosen):
            raise Refusal(f"This study has no recording {min(missing)}. It may have been removed.")
        return reassign(study, {key: (one, ownerships_of(one)) for key, one in chosen.items()}, with_diaries)
