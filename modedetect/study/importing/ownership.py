"""Which participant each part of a recording belongs to, and its time shift. Labels move when either changes."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from modedetect.formats.sources.file_names import without_extensions
from modedetect.formats.tables.time_zones import zone_named
from modedetect.intervals import FOREVER
from modedetect.store import participants, recordings
from modedetect.store.deployments import Deployment, read_deployments, replace_deployments
from modedetect.store.edit_copies import read_movable
from modedetect.store.fix_files import read_blocks
from modedetect.store.recordings import Block, Ownership, Recording
from modedetect.study.access import Study
from modedetect.study.labels.moving_labels import Changes, LabelPlacer, MovedLabels, count_moves, move_edit
from modedetect.traces.clocks import zone_shifts

DeploymentsByDevice = Mapping[str, Sequence[Deployment]]
"""Each device's deployments, by its normalised name."""


class Clock(NamedTuple):
    """How a recording's times are corrected: first by an amount of time, and then to the zone they were written in."""

    zone: str | None = None
    offset_s: int = 0


def by_device(deployments: Iterable[Deployment]) -> DeploymentsByDevice:
    devices = defaultdict(list)
    for deployment in deployments:
        devices[normalise_id(deployment.device)].append(deployment)
    return dict(devices)


def deployments_by_device(study: Study) -> DeploymentsByDevice:
    return by_device(read_deployments(study.folder))


def normalise_id(name: str) -> str:
    """Return an ID without what typing and spreadsheets change: letter case, and zeros in front of a number."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", name.strip().casefold())


def own_participant(recording: Recording) -> str | None:
    """Return the participant whom a recording belongs to where no deployment applies."""
    undivided = (h.participant for h in reversed(recording.history) if h.participant and h.wave is None)
    return next(undivided, recording.filed_as)


def corrected_clock(recording: Recording) -> Clock:
    return Clock(recording.ownerships[0].zone, recording.ownerships[0].offset_s)


def deployments_of(
    recording: Recording, devices: DeploymentsByDevice, filed_as: str | None = None
) -> Sequence[Deployment]:
    """Return the deployments of a recording's device.

    The device is named by its column, or else by its folder, its file's name or the start of that name.
    """
    if not devices or recording.report.get("own"):
        return ()
    owner = filed_as or own_participant(recording)
    names = [recording.device, owner]
    if recording.report.get("named") or recording.filed_as not in (None, owner):
        # Devices and people may both be numbered. Whom a column or a person has named is then no device.
        if any(one.participant == owner for deployed in devices.values() for one in deployed):
            names.pop()
    elif (stem := without_extensions(recording.name.rpartition("/")[2])) == owner:
        names += [stem[: gap.start()] for gap in re.finditer(r"[\W_]", stem)][::-1]
    return next((devices[normalise_id(name)] for name in names if name and normalise_id(name) in devices), ())


def divide_recording(
    recording: Recording,
    participant: str | None,
    clock: Clock,
    deployments: Sequence[Deployment],
    times_of: Callable[[Block], np.ndarray],
) -> list[Ownership]:
    """Divide a recording where its time shift changes and where the device changes hands."""
    shifts, changes = [clock.offset_s], []
    if clock.zone:
        first, last = np.array([(block.first, block.last) for block in recording.blocks]).T + clock.offset_s
        by_zone, moments = zone_shifts(first, last, zone_named(recording.assumed_zone or "UTC"), zone_named(clock.zone))
        shifts, changes = (by_zone + clock.offset_s).tolist(), (moments - clock.offset_s).tolist()
    ownerships = []
    for shift, (since, until) in zip(shifts, pairwise([-FOREVER, *changes, FOREVER]), strict=True):
        handovers = {edge - shift for one in deployments for edge in (one.start, one.end)}
        for start, end in pairwise(sorted({since, until} | {edge for edge in handovers if since < edge < until})):
            if fixes := sum(_fixes_in(block, start, end, times_of) for block in recording.blocks):
                deployed = next((one for one in deployments if one.start <= start + shift < one.end), None)
                holder, wave = (
                    (deployed.participant, deployed.wave) if deployed else (None if deployments else participant, None)
                )
                ownerships.append(Ownership(holder, fixes, start, end, shift, wave, *clock))
    return ownerships


def _fixes_in(block: Block, start: int, end: int, times_of: Callable[[Block], np.ndarray]) -> int:
    if block.last < start or block.first >= end:
        return 0
    if start <= block.first and block.last < end:
        return block.fixes
    return int(np.diff(np.searchsorted(times_of(block), [start, end]))[0])


def stored_times(study: Study) -> Callable[[Block], np.ndarray]:
    return lru_cache(1)(lambda block: read_blocks(study.folder.fixes_dir, block.fix_file, [block.row_group])[0][0])


def reassign(
    study: Study, changes: Changes, with_diaries: bool = False, deployments: Sequence[Deployment] | None = None
) -> MovedLabels:
    """Change whom recordings belong to and move their labels, all or nothing. The caller holds the data lock.

    If `deployments` are given, they replace the study's in the same transaction.
    """
    changes = {key: (recording, new) for key, (recording, new) in changes.items() if new != recording.ownerships}
    # Whoever had a recording before may still have labels of it, set aside.
    of_fixes = [old for old, _ in changes.values() if old.series is None]
    ids = {id for old in of_fixes for id in (old.filed_as, *(one.participant for one in old.history))}
    people = {key: id for key, id in participants.ids(study.folder).items() if id in ids}
    placers = {key: LabelPlacer(study, id, key, changes) for key, id in people.items()}
    with study.folder.reading() as db:  # Placing may read fixes. That is done first, so that no edit waits for it.
        placed = {edit.seq: placer.place(edit) for key, placer in placers.items() for edit in read_movable(db, key)}
    counts = MovedLabels()
    with study.folder.writing() as db:
        now = time.time()
        logs = [(key, edit) for key in people for edit in read_movable(db, key)]  # Before any copy is among them.
        for key, edit in logs:
            marks = placed.get(edit.seq) or placers[key].place(edit)
            moved, set_aside = count_moves(edit, people[key], marks)
            if edit.origin == "diary" and not (with_diaries or edit.set_aside):
                counts.in_diaries += moved + set_aside
            else:
                counts.moved, counts.set_aside = counts.moved + moved, counts.set_aside + set_aside
                move_edit(db, edit, people[key], marks, now)
        for key, (_, new) in changes.items():
            recordings.set_ownerships(db, key, new, now)
        if deployments is not None:
            replace_deployments(db, deployments, now)
    return counts
