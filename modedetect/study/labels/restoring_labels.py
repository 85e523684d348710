"""Bringing back the labels that were set aside with removed fixes, once those fixes are in a trace again."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from modedetect.formats.tables.time_zones import zone_named
from modedetect.intervals import DAY_S, FOREVER
from modedetect.store import participants, recordings
from modedetect.store.edit_copies import StoredEdit, participants_with_set_aside, read_movable
from modedetect.store.fix_files import read_slices
from modedetect.store.recordings import Recording
from modedetect.study.access import Study
from modedetect.study.labels.moving_labels import (
    Placed,
    RecordedSpan,
    count_moves,
    destinations,
    move_edit,
    place_marks,
)
from modedetect.timeline.move_labels import Destination, MoveMap
from modedetect.traces.clocks import zone_shifts
from modedetect.traces.geometry import distance_m

_SAME_TRACK_M, _SAME_TRACK_SHARE = 100, 0.8
"""Two recordings show one journey where this share of their fixes is so close together."""
_MARGIN_S = 30


def restore_labels(study: Study) -> int:
    """Restore what can be restored, and return the number of labels. The caller holds the data lock.

    Labels return to the same file, whoever it was imported for and in whichever time zone. They also return where
    their participant has other fixes of the same journey, from a second device or a new export. A file's mode
    column does not return: it comes in again with the file.
    """
    ids, restored = participants.ids(study.folder), 0
    for key in set(participants_with_set_aside(study.folder)) & set(ids):
        by_recording = defaultdict(list)
        with study.folder.reading() as db:
            for edit in read_movable(db, key):
                if edit.set_aside and edit.recording and edit.origin != "mode_column":
                    by_recording[edit.recording].append(edit)
        plans = []
        for recording, edits in by_recording.items():
            if removed_at := recordings.removal_time(study.folder, recording):
                place = _to_same_file(study, recording) or _to_same_track(study, ids[key], key, recording, removed_at)
                plans += [(edit, place(edit)) for edit in edits]
        with study.folder.writing() as db:
            now = time.time()
            for edit, placed in plans:
                restored += count_moves(edit, ids[key], placed)[0]
                move_edit(db, edit, ids[key], placed, now)
    return restored


def _to_same_file(study: Study, removed: int) -> Callable[[StoredEdit], Placed] | None:
    if not (found := recordings.find_same_file(study.folder, removed)):
        return None
    key, old_zone = found
    recording = recordings.read(study.folder, [key])[key]
    spans = _on_old_clock(recording, key, old_zone)
    return partial(
        place_marks, moves=MoveMap([to for span in spans for to in destinations(span, recording.ownerships)])
    )


def _on_old_clock(recording: Recording, key: int, old_zone: str | None) -> Sequence[RecordedSpan]:
    """Return a recording's spans at the times that its file gave when it was read in another zone."""
    first, last = np.array([(block.first - 2 * DAY_S, block.last + 2 * DAY_S) for block in recording.blocks]).T
    zones = zone_named(old_zone or "UTC"), zone_named(recording.assumed_zone or "UTC")
    shifts, changes = (values.tolist() for values in zone_shifts(first, last, *zones))
    pieces = zip([-FOREVER, *changes], [*changes, FOREVER], shifts, strict=True)
    return [RecordedSpan(start, end, key, -shift) for start, end, shift in pieces]


def _to_same_track(
    study: Study, participant: str, key: int, removed: int, removed_at: float
) -> Callable[[StoredEdit], Placed]:
    before = study.as_of(math.nextafter(removed_at, 0)).folder
    today = recordings.slices(study.folder, key)
    compared = [np.empty((3, 0))]
    for part in (part for part in recordings.slices(before, key) if part.recording == removed):
        new = read_slices(study.folder.fixes_dir, today, part.first, part.last + 1)
        if len(new) and len(old := read_slices(study.folder.fixes_dir, [part])):
            lat, lon = (np.interp(new["t"], old["t"], old[axis]) for axis in ("lat", "lon"))
            apart_m = distance_m(lat, lon, new["lat"].to_numpy(), new["lon"].to_numpy())
            compared.append(np.array([new["t"] - part.shift_s, apart_m < _SAME_TRACK_M, [part.shift_s] * len(new)]))
    t, is_near, shift_s = np.concatenate(compared, axis=1)

    def place(edit: StoredEdit) -> Placed:
        placed: Placed = []
        for mark in edit.marks:
            first, after = np.searchsorted(t, [mark.start - _MARGIN_S, mark.end + _MARGIN_S])
            agrees = first < after and is_near[first:after].mean() >= _SAME_TRACK_SHARE
            placed.append((Destination(participant, int(shift_s[first]), None) if agrees else None, mark))
        return placed

    return place
