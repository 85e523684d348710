"""Mark each part of a participant's trace with its device, or as not followed while another device was carried."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from modedetect.intervals import DAY_S
from modedetect.store import cached_tables, recordings
from modedetect.store.fix_files import Slice, read_slices
from modedetect.store.folder import Folder
from modedetect.store.origins import Origin, read_origins
from modedetect.study.caching import cache_key
from modedetect.traces.carried_device import HOLD_S, choose_devices
from modedetect.traces.devices import NOT_FOLLOWED, RecordingSpan, are_copies, by_minute, number_devices, shared_times

_CACHE_NAME = "devices"
_SLICES_AT_ONCE = 10
_ANY = 0
"""Stands for every device, in times when only one is in use."""


def trace_slices(folder: Folder, participant: int) -> list[Slice]:
    """Return the slices of a participant's trace in time order, each with its `device`.

    The choice between devices is made from the whole trace, so every page and export sees the same one. Only a
    participant with several devices at once has fixes read for it, and then the result is cached.
    """
    slices = recordings.slices(folder, participant)
    spans = _recording_spans(slices, read_origins(folder, participant))
    numbers = number_devices(spans)
    slices = [one._replace(device=numbers[one.recording]) for one in slices]
    if not (shared := shared_times(spans, numbers, 2 * DAY_S)):
        return slices
    key = cache_key(slices)
    table = cached_tables.read_current(folder, _CACHE_NAME, {participant: key}).get(participant)
    if table is None:
        table = pd.DataFrame(_follow_carried(folder, slices, shared))
        cached_tables.write(folder, _CACHE_NAME, participant, key, {"table": table})
    return list(map(Slice._make, table.itertuples(index=False)))


def _recording_spans(slices: Sequence[Slice], origins: Mapping[int, Origin]) -> list[RecordingSpan]:
    times: dict[int, list[float]] = defaultdict(list)
    for one in slices:
        times[one.recording] += one.first, one.last
    return [RecordingSpan(min(t), max(t), recording, *origins[recording]) for recording, t in times.items()]


def _follow_carried(folder: Folder, slices: Sequence[Slice], shared: Sequence[tuple[float, float]]) -> list[Slice]:
    """Return the slices cut where the followed device changes. Copies of one recording get one device number."""
    changes, followed = [-np.inf], [_ANY]
    copy_of: dict[int, int] = {}
    for start, end in shared:
        minutes = _read_minutes(folder, [s for s in slices if s.last >= start - DAY_S and s.first <= end + DAY_S])
        if len(devices := sorted(minutes)) < 2:
            continue
        for one, other in combinations(devices, 2):
            if are_copies(minutes[one], minutes[other]):
                copy_of[other] = copy_of.get(one, one)
        times, chosen = choose_devices([minutes[device] for device in devices])
        changes += [*times.clip(start, end + HOLD_S).tolist(), end + HOLD_S]
        followed += [*(devices[position] for position in chosen), _ANY]
    parts = (part for one in slices for part in _cut(one, changes, followed))
    return sorted((s._replace(device=copy_of.get(s.device, s.device)) for s in parts), key=lambda s: (s.first, s.block))


def _read_minutes(folder: Folder, slices: Sequence[Slice]) -> dict[int, pd.DataFrame]:
    """Return each device's fixes by minute. They are read a few days at a time, to bound memory."""
    parts = defaultdict(list)
    for device in {one.device for one in slices}:
        own = [one for one in slices if one.device == device]
        for first in range(0, len(own), _SLICES_AT_ONCE):
            if len(fixes := read_slices(folder.fixes_dir, own[first : first + _SLICES_AT_ONCE])):
                parts[device].append(by_minute(fixes))
    return {device: pd.concat(tables).sort_values("t") for device, tables in parts.items()}


def _cut(one: Slice, changes: Sequence[float], followed: Sequence[int]) -> Iterator[Slice]:
    """Yield the parts of a slice in which its device is followed, and those in which it is not."""
    rows = range(bisect_right(changes, one.first) - 1, bisect_right(changes, one.last))
    is_followed = {max(changes[row], one.first): followed[row] in (_ANY, one.device) for row in rows}
    starts = [
        one.first,
        *(start for before, start in pairwise(is_followed) if is_followed[before] != is_followed[start]),
    ]
    for start, end in pairwise([*starts, np.inf]):
        last = min(one.last, float(np.nextafter(end, 0)))
        yield one._replace(first=start, last=last, device=one.device if is_followed[start] else NOT_FOLLOWED)
