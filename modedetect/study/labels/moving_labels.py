"""Moving labels with their fixes: to another participant, to another time, or aside while the fixes are nobody's."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from modedetect.intervals import FOREVER
from modedetect.store import participants, recordings
from modedetect.store.edit_copies import StoredEdit, StoredMark, copy_edit
from modedetect.store.fix_files import Slice
from modedetect.store.folder import Transaction
from modedetect.store.recordings import Ownership, Recording
from modedetect.study.access import Study
from modedetect.study.fixes import read_fixes
from modedetect.study.importing.outcomes import counted
from modedetect.study.settings import read_settings
from modedetect.timeline.move_labels import Destination, MovedInterval, MoveMap
from modedetect.traces.cleaning import find_faults
from modedetect.traces.limits import TraceLimits
from modedetect.traces.runs import runs

Changes = Mapping[int, tuple[Recording, Sequence[Ownership]]]
"""By a recording's key: the recording as it is, and its new ownerships. Without any, it is removed."""
Placed = list[tuple[Destination | None, StoredMark]]
"""An edit's marks, or parts of them, at their old times. None is for a mark that has no fixes under it."""


@dataclass
class MovedLabels:
    """How many labels moved with their fixes, how many were set aside with them, and how many stayed."""

    moved: int = 0
    set_aside: int = 0
    in_diaries: int = 0
    """They stayed, since a diary states its own participant and times."""

    @property
    def in_words(self) -> list[str]:
        counts = {
            "went along": self.moved,
            "left the results with the fixes, and will return with them": self.set_aside,
            "from diaries stayed in place": self.in_diaries,
        }
        return [f"{counted(count, 'label')} {what}." for what, count in counts.items() if count]


class RecordedSpan(NamedTuple):
    """An interval on a log's clock in which a recording's fixes lie, at their stored times plus `shift_s`."""

    start: int
    end: int
    recording: int
    shift_s: int = 0


def destinations(span: RecordedSpan, ownerships: Sequence[Ownership]) -> Iterator[MovedInterval]:
    """Yield where each part of a span goes, if its recording gets these ownerships."""
    for ownership in ownerships or [Ownership(None, 0)]:
        start, end = max(span.start, ownership.start + span.shift_s), min(span.end, ownership.end + span.shift_s)
        if start < end:
            shift_s = (ownership.shift_s if ownership.participant else 0) - span.shift_s
            yield start, end, Destination(ownership.participant, shift_s, span.recording)


def place_marks(edit: StoredEdit, moves: MoveMap) -> Placed:
    return [
        (destination, mark._replace(start=start, end=end))
        for mark in edit.marks
        for start, end, destination in moves.place(mark.start, mark.end)
    ]


def count_moves(edit: StoredEdit, participant: str, placed: Placed) -> tuple[int, int]:
    """Count the labels in force that go to another trace or time, and those that are set aside."""
    leaving = [to for to, mark in placed if to and mark.kind == "label" and not _stays(edit, participant, to)]
    aside = sum(to.participant is None for to in leaving)
    return (len(leaving) - aside, 0 if edit.set_aside else aside) if edit.in_force else (0, 0)


def move_edit(db: Transaction, edit: StoredEdit, participant: str, placed: Placed, now: float) -> None:
    """Replace an edit of a participant by a copy for each destination, unless all of it stays where it is."""
    if all(to is None or _stays(edit, participant, to) for to, _ in placed):
        return
    copies = defaultdict(list)
    for destination, mark in placed:
        to = destination or Destination(None if edit.set_aside else participant, 0, edit.recording)
        # An import stays one edit. Its own file tells which fixes it is about.
        recording = to.recording if not edit.is_import or edit.set_aside or not to.participant else edit.recording
        copies[to.participant, recording].append(
            mark._replace(start=mark.start + to.shift_s, end=mark.end + to.shift_s)
        )
    for (owner, recording), marks in copies.items():
        key = participants.find_or_add(db, owner or participant)
        copy_edit(db, edit.seq, key, marks, recording, now, set_aside=owner is None)


def _stays(edit: StoredEdit, participant: str, to: Destination) -> bool:
    return to == (None, 0, edit.recording) if edit.set_aside else to[:2] == (participant, 0)


class LabelPlacer:
    """Works out where the edits of one participant go when some recordings change.

    What a person did in Review follows the fixes that were shown when they did it. Labels that came with a trace
    follow that trace. A diary, if it is to move, follows the changed fixes that lie under it now.
    """

    def __init__(self, study: Study, participant: str, key: int, changes: Changes) -> None:
        self._study, self._participant, self._key, self._changes = study, participant, key, changes
        self._change_times = recordings.change_times(study.folder, key)
        self._today = [_span(part) for part in recordings.slices(study.folder, key)]
        self._present = {span.recording for span in self._today} | set(changes)
        self._names = recordings.names(study.folder, key)
        self._shown: dict[int, tuple[list[RecordedSpan], list[MovedInterval]]] = {}
        self._maps: dict[tuple[object, ...], MoveMap] = {}

    def place(self, edit: StoredEdit) -> Placed:
        version = bisect_right(self._change_times, edit.stored_at)
        case = version, edit.is_import, edit.origin, edit.file_name, edit.recording, edit.set_aside
        if case not in self._maps:
            self._maps[case] = MoveMap(self._intervals(edit, version))
        return place_marks(edit, self._maps[case])

    def _intervals(self, edit: StoredEdit, version: int) -> list[MovedInterval]:
        """Return where the fixes go that an edit may be about. Of intervals that overlap, the last counts."""
        if edit.set_aside or (edit.origin == "mode_column" and edit.recording in self._changes):
            return self._along_recording(edit)
        if edit.origin == "diary":
            return self._destinations(sorted(self._today, key=lambda span: span.recording in self._changes))
        if edit.is_import:
            own = [span for span in self._today if span.recording == edit.recording and edit.origin == "mode_column"]
            own = own or [span for span in self._today if _came_with(edit, self._names[span.recording])]
            spans = own or self._today * (edit.origin != "mode_column")
            return self._destinations(sorted(spans, key=lambda span: span.recording not in self._changes))
        if version not in self._shown:
            self._shown[version] = self._shown_at(edit.stored_at)
        spans, shown = self._shown[version]
        return shown + self._destinations(span for span in spans if span.recording == edit.recording)

    def _along_recording(self, edit: StoredEdit) -> list[MovedInterval]:
        """The edit is about one recording only, on the clock that this last had in the participant's trace."""
        if edit.recording is None or edit.recording not in self._changes:
            return []
        history = [] if edit.set_aside else self._changes[edit.recording][0].history
        had = [Ownership(None, 0), *(one for one in history if one.participant == self._participant)]
        return self._destinations(
            RecordedSpan(one.start + one.shift_s, one.end + one.shift_s, edit.recording, one.shift_s) for one in had
        )

    def _shown_at(self, time: float) -> tuple[list[RecordedSpan], list[MovedInterval]]:
        """Return the spans of the trace at an earlier time, and where the fixes go that Review showed of it."""
        then = self._study.as_of(time)
        spans = [_span(part) for part in recordings.slices(then.folder, self._key)]
        shown = self._destinations(spans)
        for span in (span for span in spans if span.recording in self._changes):
            rivals = [other for other in spans if other.start < span.end and span.start < other.end]
            if len(rivals) > 1:
                shown += [(span.start, span.end, None), *self._destinations(self._followed(then, span, rivals))]
        return spans, shown

    def _followed(self, then: Study, window: RecordedSpan, spans: Sequence[RecordedSpan]) -> Iterator[RecordedSpan]:
        """Yield the parts of overlapping spans whose fixes cleaning kept, within a window."""
        fixes = read_fixes(then, self._participant, window.start, window.end)
        fixes = fixes[find_faults(fixes, read_settings(then, TraceLimits)) == ""]
        t, recording = fixes["t"].to_numpy(int), fixes["recording"].to_numpy()
        for first, after in zip(*runs(recording), strict=True):
            for span in (span for span in spans if span.recording == recording[first]):
                yield span._replace(start=max(span.start, int(t[first])), end=min(span.end, int(t[after - 1]) + 1))

    def _or_successors(self, span: RecordedSpan) -> list[RecordedSpan]:
        """Return a span, or today's in its place if its recording has gone. Format 1 left labels behind on those."""
        if span.recording in self._present:
            return [span]
        today = [other for other in self._today if other.start < span.end and span.start < other.end]
        today.sort(key=lambda other: other.recording not in self._changes)
        return [other._replace(start=max(other.start, span.start), end=min(other.end, span.end)) for other in today]

    def _destinations(self, spans: Iterable[RecordedSpan]) -> list[MovedInterval]:
        intervals: list[MovedInterval] = []
        for span in chain.from_iterable(map(self._or_successors, spans)):
            unchanged = [Ownership(self._participant, 0, -FOREVER, FOREVER, span.shift_s)]
            changed = self._changes.get(span.recording)
            intervals += destinations(span, changed[1] if changed else unchanged)
        return intervals


def _span(part: Slice) -> RecordedSpan:
    return RecordedSpan(int(part.first), int(part.last) + 1, part.recording, part.shift_s)


def _came_with(edit: StoredEdit, recording_name: str) -> bool:
    """Return whether imported labels are from a recording's own file, or from GeoLife's labels.txt in its folder."""
    folder = edit.file_name.rpartition("/")[0]
    return recording_name.startswith(f"{folder}/") if edit.origin == "geolife" else recording_name == edit.file_name
