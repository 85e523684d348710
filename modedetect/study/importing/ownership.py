"""Which participant each part of a recording belongs to, and its time shift. Labels move when either changes."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from modedetect.formats.sources.file_names import without_extensions
from modedetect.formats.tables.time_zones import zone_named
from modedetect.intervals import FOREVER
from modedetect.store import edits, participants, recordings
from modedetect.store.fix_files import read_blocks, read_slices
from modedetect.store.folder import Transaction
from modedetect.store.recordings import Block, Ownership, Recording
from modedetect.study.access import Study
from modedetect.study.importing.labels import DIARY, OF_RECORDING, heir_of, retire
from modedetect.study.importing.outcomes import counted
from modedetect.timeline.edits import Entry, Mark, in_force
from modedetect.timeline.move_labels import Move, MovedInterval, MovedMarks, MoveMap, plan_moves
from modedetect.traces.clocks import zone_shifts

_APART_S = 600
"""Fixes further apart than this do not vouch for the time between them."""


class Deployment(NamedTuple):
    device: str
    participant: str
    wave: str
    start: int
    end: int


DeploymentsByDevice = Mapping[str, Sequence[Deployment]]
"""Each device's deployments, by its `loosely` written name."""


@dataclass
class MovedLabels:
    """How many labels moved with their fixes, and how many stayed."""

    moved: int = 0
    in_diaries: int = 0
    """They stayed, since a diary says itself whose it is and when."""

    @property
    def in_words(self) -> list[str]:
        went = [f"{counted(self.moved, 'label')} went along."] * bool(self.moved)
        return went + [f"{counted(self.in_diaries, 'label')} from diaries stayed in place."] * bool(self.in_diaries)


def normalise_id(name: str) -> str:
    """Return an ID without what typing and spreadsheets change: letter case, and zeros in front of a number."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", name.strip().casefold())


def own_participant(recording: Recording) -> str | None:
    """Return the participant whom a recording belongs to where no deployment applies."""
    undivided = (h.participant for h in reversed(recording.history) if h.participant and h.wave is None)
    return next(undivided, recording.filed_as)


def corrected_zone(recording: Recording) -> str | None:
    return recording.ownerships[0].zone if recording.ownerships else None


def deployments_of(
    recording: Recording, by_device: DeploymentsByDevice, filed_as: str | None = None
) -> Sequence[Deployment]:
    """Return the deployments of a recording's device.

    The device is named by its column, or else by its folder, its file's name or the start of that name.
    """
    if not by_device or recording.report.get("own"):
        return ()
    owner = filed_as or own_participant(recording)
    names = [recording.device, owner]
    if recording.report.get("named") or recording.filed_as not in (None, owner):
        # Devices and people may both be numbered. Whom a column or a person has named is then no device.
        if any(one.participant == owner for deployed in by_device.values() for one in deployed):
            names.pop()
    elif (stem := without_extensions(recording.name.rpartition("/")[2])) == owner:
        names += [stem[: gap.start()] for gap in re.finditer(r"[\W_]", stem)][::-1]
    return next((by_device[normalise_id(name)] for name in names if name and normalise_id(name) in by_device), ())


def divide_recording(
    recording: Recording,
    participant: str | None,
    zone: str | None,
    deployments: Sequence[Deployment],
    times_of: Callable[[Block], np.ndarray],
) -> list[Ownership]:
    """Divide a recording where its time shift changes and where the device changes hands."""
    shifts, changes = [0], []
    if zone:
        first, last = np.array([(block.first, block.last) for block in recording.blocks]).T
        zones = zone_named(recording.assumed_zone or "UTC"), zone_named(zone)
        shifts, changes = (values.tolist() for values in zone_shifts(first, last, *zones))
    ownerships = []
    for shift, (since, until) in zip(shifts, pairwise([-FOREVER, *changes, FOREVER]), strict=True):
        handovers = {edge - shift for one in deployments for edge in (one.start, one.end)}
        for start, end in pairwise(sorted({since, until} | {edge for edge in handovers if since < edge < until})):
            if fixes := sum(_fixes_in(block, start, end, times_of) for block in recording.blocks):
                deployed = next((one for one in deployments if one.start <= start + shift < one.end), None)
                holder, wave = (
                    (deployed.participant, deployed.wave) if deployed else (None if deployments else participant, None)
                )
                ownerships.append(Ownership(holder, fixes, start, end, shift, wave, zone))
    return ownerships


def _fixes_in(block: Block, start: int, end: int, times_of: Callable[[Block], np.ndarray]) -> int:
    if block.last < start or block.first >= end:
        return 0
    if start <= block.first and block.last < end:
        return block.fixes
    return int(np.diff(np.searchsorted(times_of(block), [start, end]))[0])


def stored_times(study: Study) -> Callable[[Block], np.ndarray]:
    return lru_cache(1)(lambda block: read_blocks(study.folder.fixes_dir, block.pack, [block.row_group])[0][0])


def moved_intervals(recording: Recording, new: Sequence[Ownership]) -> Iterator[tuple[str, MovedInterval]]:
    """Yield each participant who had a part of a recording, with the part's interval and its move under `new`."""
    before = [Ownership(recording.filed_as, 0), *(h for h in recording.history if h.participant)]
    for ownership in new:
        edges = {edge for h in before for edge in (h.start, h.end) if ownership.start < edge < ownership.end}
        for start, end in pairwise(sorted({ownership.start, ownership.end} | edges)):
            old = next(h for h in reversed(before) if h.start <= start < h.end)
            stays = (ownership.participant, ownership.shift_s) == (old.participant, old.shift_s)
            shift = ownership.shift_s - old.shift_s
            move = Move(ownership.participant, shift) if ownership.participant and not stays else None
            for block in recording.blocks:
                first, after = max(int(block.first), start), min(int(block.last) + 1, end)
                if first < after and old.participant:
                    yield old.participant, (first + old.shift_s, after + old.shift_s, move)


def reassign(
    study: Study,
    changes: Mapping[int, tuple[Recording, list[Ownership]]],
    with_diaries: bool = False,
    also: Callable[[Transaction], None] = lambda db: None,
) -> MovedLabels:
    """Change whom recordings belong to and move their labels, all or nothing. The caller holds the data lock."""
    changes = {key: (recording, new) for key, (recording, new) in changes.items() if new != recording.ownerships}
    leaving: dict[str, dict[str, list[MovedInterval]]] = defaultdict(lambda: defaultdict(list))
    for recording, new in changes.values():
        for participant, stretch in moved_intervals(recording, new):
            leaving[participant][recording.digest].append(stretch)
    keys = {id: key for key, id in participants.ids(study.folder).items()}
    placers = {keys[id]: _placer(study, keys[id], stretches, set(changes)) for id, stretches in leaving.items()}
    moved = MovedLabels()
    with study.folder.writing() as db:
        also(db)
        for key, place in placers.items():
            log = edits.read(study.folder, key)  # As it was before this transaction, which others wait for.
            entries = sorted(in_force(log) + in_force(log, blind=True), key=lambda entry: entry.seq)
            plan = plan_moves(entries, place if with_diaries else partial(_unless_in_diary, place))
            if not with_diaries:
                moved.in_diaries += _labels_moved(plan_moves([e for e in entries if _is_diary(e)], place))
            moved.moved += _labels_moved(plan)
            for entry, placed in plan:
                _reissue(db, key, entry, placed)
        now = time.time()
        for key, (_, new) in changes.items():
            recordings.set_ownerships(db, key, new, now)
    return moved


def _is_diary(entry: Entry) -> bool:
    return entry.edit.action == "import" and entry.edit.id.startswith(DIARY)


def _unless_in_diary(place: Callable[[Entry, Mark], MovedMarks], entry: Entry, mark: Mark) -> MovedMarks:
    return [(None, mark)] if _is_diary(entry) else place(entry, mark)


def _labels_moved(plan: Sequence[tuple[Entry, MovedMarks]]) -> int:
    return sum(move is not None and mark.kind == "label" for _, placed in plan for move, mark in placed)


def _placer(
    study: Study, participant: int, leaving: Mapping[str, list[MovedInterval]], changed: set[int]
) -> Callable[[Entry, Mark], MovedMarks]:
    """Labels stay where other fixes of the participant lie under them. A mode column follows its own file."""
    stretches = [stretch for some in leaving.values() for stretch in some]
    starts, ends = np.array([stretch[:2] for stretch in stretches]).T
    for one in recordings.slices(study.folder, participant):
        if one.recording not in changed:
            t = np.array([one.first, one.last])
            if overlaps := ((starts <= one.last) & (ends > one.first)).any():
                t = read_slices(study.folder.fixes_dir, [one])["t"].to_numpy()
            runs = np.split(t, np.flatnonzero(np.diff(t) > _APART_S) + 1) if overlaps else [t]
            stretches += [(int(run[0]), int(run[-1]) + 1, None) for run in runs if len(run)]
    routes, nowhere = MoveMap(stretches), MoveMap([])
    own = {digest: MoveMap(some) for digest, some in leaving.items()}

    def place(entry: Entry, mark: Mark) -> MovedMarks:
        if not entry.edit.id.startswith(OF_RECORDING):
            return routes.place(mark)
        return own.get(entry.edit.id.split("-")[1], nowhere).place(mark)

    return place


def _reissue(db: Transaction, participant: int, entry: Entry, placed: MovedMarks) -> None:
    """The new edits keep the author, source and circumstances, and so the rank."""
    author = edits.author_of(db, participant, entry.edit.id)
    assert author is not None
    marks = defaultdict(list)
    for move, mark in placed:
        marks[participants.find_or_add(db, move.participant) if move else participant].append(mark)
    retire(db, participant, entry.edit.id)
    for key, some in marks.items():
        edits.append(db, key, heir_of(entry.edit, participant)._replace(marks=tuple(some)), *author)
