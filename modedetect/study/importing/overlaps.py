"""Compare new recordings with what their participant already has at the same time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.formats.contents import FIX_COLUMNS
from modedetect.store import participants, recordings
from modedetect.store.fix_files import Slice, read_slices
from modedetect.store.folder import Folder
from modedetect.store.recordings import Recording
from modedetect.study.importing.parallel_reading import ParsedRecording
from modedetect.traces.two_places import Separation, find_separation, thin_track

_SAME_DEGREES = 1e-5
"""Exports round positions by less than this."""


@dataclass
class Track:
    """A recording that is to be compared. Its fixes are only thinned, or read, if another overlaps it."""

    recording: Recording
    first: float
    last: float
    load_days: Callable[[], Iterator[np.ndarray]]
    subject: str | None = None
    """What a question about it would serve. None for a recording that is stored, or was confirmed."""
    account_devices: frozenset[str] = frozenset()
    """The devices in its Google file. They are one account's, wherever they are."""

    @cached_property
    def fixes(self) -> np.ndarray:
        return np.concatenate([thin_track(day) for day in self.load_days()], axis=1)


class Clash(NamedTuple):
    """Two tracks that put one participant in two places at once."""

    track: Track
    other: Track
    separation: Separation


def new_track(part: ParsedRecording, same_file: Sequence[ParsedRecording], subject: str | None) -> Track:
    is_google = part.recording.format.startswith("Google")
    devices = frozenset(one.recording.device or "" for one in same_file if is_google and len(same_file) > 1)
    return Track(part.recording, part.days[0][0, 0], part.days[-1][0, -1], part.days.__iter__, subject, devices)


class StoredTraces:
    """The participants' traces as they are stored now. Make a new one after storing more."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._slices = cache(self._read_slices)
        self._origins: dict[str, set[str]] = {}

    def _read_slices(self, participant: str) -> list[Slice]:
        key = participants.find(self._folder, participant)
        return [] if key is None else recordings.slices(self._folder, key)

    def _during(self, participant: str, first: float, last: float) -> list[Slice]:
        return [one for one in self._slices(participant) if one.first <= last and one.last >= first]

    def _read_days(self, slices: Sequence[Slice]) -> Iterator[np.ndarray]:
        return (read_slices(self._folder.fixes_dir, [one])[FIX_COLUMNS].to_numpy().T for one in slices)

    def origins(self, participant: str) -> set[str]:
        """Return the names of the files, folders or zips that were given when a participant's fixes were imported."""
        if participant not in self._origins:
            stored = recordings.read(self._folder, {one.recording for one in self._slices(participant)})
            self._origins[participant] = {recording.name.partition("/")[0] for recording in stored.values()}
        return self._origins[participant]

    def contain(self, participant: str, days: Sequence[np.ndarray]) -> bool:
        """Return whether a participant's trace has every one of these fixes, as it has those of its own export."""
        return all(self._contain_day(participant, day) for day in days)

    def _contain_day(self, participant: str, day: np.ndarray) -> bool:
        if not (slices := self._during(participant, day[0, 0] - 1, day[0, -1] + 1)):
            return False
        stored = read_slices(self._folder.fixes_dir, slices, day[0, 0] - 1, day[0, -1] + 1)
        new = pd.DataFrame({"ms": np.round(day[0] * 1000), "new_lat": day[1], "new_lon": day[2]})
        pairs = new.merge(stored.assign(ms=np.round(stored["t"] * 1000)), on="ms")
        offset = np.maximum((pairs["lat"] - pairs["new_lat"]).abs(), (pairs["lon"] - pairs["new_lon"]).abs())
        return bool(pairs["ms"][offset < _SAME_DEGREES].nunique() == len(new))

    def tracks_beside(self, participant: str, new: Sequence[Track]) -> list[Track]:
        """Return the participant's stored recordings, cut to the days that overlap some new tracks."""
        by_recording: dict[int, list[Slice]] = {}
        overlapping = {one for track in new for one in self._during(participant, track.first, track.last)}
        for one in sorted(overlapping, key=lambda one: one.first):
            by_recording.setdefault(one.recording, []).append(one)
        stored = recordings.read(self._folder, by_recording) if by_recording else {}
        return [
            Track(stored[key], slices[0].first, slices[-1].last, partial(self._read_days, slices))
            for key, slices in by_recording.items()
        ]


def find_clashes(tracks: Sequence[Track]) -> dict[str, Clash]:
    """Return, by subject, a clash for each subject that has one among these tracks of one participant."""
    clashes: dict[str, Clash] = {}
    running: list[Track] = []
    for track in sorted(tracks, key=lambda track: track.first):
        running = [other for other in running if other.last > track.first]
        for other in running:
            pairs = [(a, b) for a, b in ((track, other), (other, track)) if a.subject and a.subject not in clashes]
            if pairs and not _share_account(track, other) and (found := find_separation(track.fixes, other.fixes)):
                clashes |= {str(a.subject): Clash(a, b, found) for a, b in pairs}
        running.append(track)
    return clashes


def _share_account(one: Track, other: Track) -> bool:
    pairs = ((one, other), (other, one))
    return any(
        b.recording.format.startswith("Google") and (b.recording.device or "") in a.account_devices for a, b in pairs
    )
