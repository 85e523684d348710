"""Sensors' readings. They are stored as recordings that have a series, so they are owned and erased as fixes are."""

import json
from collections.abc import Collection, Sequence

import numpy as np

from modedetect.arrays import Floats
from modedetect.store.fix_files import Slice, read_blocks
from modedetect.store.folder import Folder
from modedetect.store.recordings import LIVE

_OWNED = f"recordings r JOIN ownerships h ON h.recording = r.key AND {LIVE}"


def series_in_use(folder: Folder) -> set[int]:
    """Return the IDs of the series that have recordings in the study."""
    return {row[0] for row in folder.rows(f"SELECT DISTINCT series FROM {_OWNED} WHERE series IS NOT NULL")}


def spacings(folder: Folder, participant: int, series: int) -> dict[int, float | None]:
    """Return the usual spacing of each of a participant's recordings of a series."""
    rows = folder.rows(
        f"""SELECT r.key, json_extract(report, '$.spacing_s') FROM {_OWNED}
            WHERE h.participant = :participant AND series = :series""",
        participant=participant,
        series=series,
    )
    return {row[0]: row[1] for row in rows}


def from_same_files(folder: Folder, keys: Collection[int]) -> set[int]:
    """Return the recordings of readings that came from the same rows as these recordings of fixes."""
    rows = folder.rows(
        f"""SELECT r.key FROM {_OWNED} JOIN recordings fixes ON fixes.key = json_extract(r.report, '$.fixes')
            WHERE r.series IS NOT NULL AND fixes.key IN (SELECT value FROM json_each(:keys))""",
        keys=json.dumps([int(key) for key in keys]),
    )
    return {row[0] for row in rows}


def read_slices(folder: Folder, slices: Sequence[Slice]) -> tuple[Floats, Floats]:
    """Return the times and values in slices of one recording, in time order."""
    parts = []
    blocks = read_blocks(folder.fixes_dir, slices[0].fix_file, [part.row_group for part in slices])
    for part, block in zip(slices, blocks, strict=True):
        block[0] += part.shift_s
        parts.append(block[:, np.searchsorted(block[0], part.first) : np.searchsorted(block[0], part.last, "right")])
    t, values = np.concatenate(parts, axis=1)
    if (np.diff(t) > 0).all():
        return t, values
    t, first = np.unique(t, return_index=True)  # A corrected time zone can lay one hour over another.
    return t, values[first]
