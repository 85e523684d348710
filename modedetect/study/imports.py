"""Importing traces. Each file comes in whole or not at all, and a bad one does not stop the others."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.archives import release_archives
from modedetect.formats.contents import Answers, NotData, TraceFile
from modedetect.formats.reading import is_labels, read_labels, read_trace
from modedetect.formats.sources import Source, find_sources
from modedetect.progress import Progress, silent
from modedetect.store import edits, participants, recordings
from modedetect.store.packs import by_day, write_pack
from modedetect.store.recordings import Block, Holding, Recording
from modedetect.study.access import Study, require_owner
from modedetect.study.labels import imported_edits
from modedetect.study.locking import changing
from modedetect.study.parallel import each
from modedetect.study.participants import checked_id
from modedetect.timeline.edits import Edit
from modedetect.traces.zones import zone_at

_BATCH_BYTES = 64 * 2**20
_BYTES_A_FIX = 70


@dataclass
class Outcome:
    """What became of one file."""

    name: str
    status: Literal["imported", "unchanged", "skipped", "refused"]
    cause: str = ""
    participants: list[str] = field(default_factory=list)
    fixes: int = 0
    labels: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


@dataclass
class _Read:
    """A file that is read, with its fixes in a pack that no row names yet."""

    outcome: Outcome
    recordings: list[tuple[Recording, list[np.ndarray]]] = field(default_factory=list)
    edits: list[tuple[str, Edit]] = field(default_factory=list)


def import_traces(
    study: Study,
    paths: Iterable[str | Path],
    participant: str | None = None,
    answers: Answers | None = None,
    progress: Progress = silent,
) -> list[Outcome]:
    """Store the traces in files, folders and zips. It does not detect."""
    require_owner(study)
    with changing(study, progress):
        try:
            sources, refusals = find_sources(paths)
            outcomes = [Outcome(name, "refused", cause) for name, cause in refusals]
            known = recordings.known(study.folder)
            batches = dict(enumerate(_batches(sources)))
            tasks = {n: (study, batch, participant, answers or Answers(), known) for n, batch in batches.items()}
            sizes = {n: sum(source.size for source in batch) / _BYTES_A_FIX for n, batch in batches.items()}
            for _, files in each(_read_batch, tasks, sizes, progress, "Reading files"):
                outcomes += _commit(study, files, known)
        finally:
            release_archives()
        recordings.sweep(study.folder)
    return sorted(outcomes, key=lambda outcome: outcome.name)


def _batches(sources: Sequence[Source]) -> Iterator[list[Source]]:
    """One person's files go into one pack, since thousands of small files are slow to write and read."""
    for _, group in groupby(sources, key=lambda source: source.participant):
        files = list(group)
        filled = np.cumsum([source.size for source in files]) // _BATCH_BYTES
        for _, batch in groupby(zip(filled, files, strict=True), key=lambda pair: pair[0]):
            yield [source for _, source in batch]


def _read_batch(
    study: Study,
    sources: Sequence[Source],
    participant: str | None,
    answers: Answers,
    known: Collection[tuple[str, str]],
) -> list[_Read]:
    files = []
    for source in sources:
        try:
            files.append(_read(source, participant, answers))
        except Refusal as refusal:
            status: Literal["skipped", "refused"] = "skipped" if isinstance(refusal, NotData) else "refused"
            files.append(_Read(Outcome(source.name, status, str(refusal))))
    pack_new(study, files, known)
    return files


def pack_new(study: Study, files: list[_Read], known: Collection[tuple[str, str]]) -> None:
    for file in files:
        file.recordings = [(r, blocks) for r, blocks in file.recordings if (r.digest, r.filed_as) not in known]
    new = [(recording, block) for file in files for recording, blocks in file.recordings for block in blocks]
    if new:
        pack = write_pack(study.folder.packs, (block for _, block in new))
        for group, (recording, block) in enumerate(new):
            t, lat, lon = block[:3]
            zone = zone_at(lat[len(t) // 2], lon[len(t) // 2])
            recording.blocks.append(Block(pack, group, t[0], t[-1], len(t), zone))
    for file in files:
        file.recordings = [(recording, []) for recording, _ in file.recordings]


def _by_person(table: pd.DataFrame, chosen: str | None, otherwise: str) -> list[tuple[str, pd.DataFrame]]:
    if chosen is None and "participant" in table:
        return [(str(person), rows) for person, rows in table.groupby("participant", observed=True)]
    return [(chosen or otherwise, table)]


def _read(source: Source, participant: str | None, answers: Answers) -> _Read:
    contents = read_labels(source, answers) if is_labels(source) else read_trace(source, answers)
    file = _Read(Outcome(source.name, "imported", dropped=contents.dropped, warnings=contents.warnings))
    if contents.labels is not None:
        people = _by_person(contents.labels, participant, source.participant)
        file.edits = [(person, edit) for person, rows in people for edit in imported_edits(rows)]
        file.outcome.labels = len(contents.labels)
    if isinstance(contents, TraceFile):
        file.outcome.fixes = len(contents.fixes)
        parts = [name for name in ("participant", "device") if name in contents.fixes]
        groups = contents.fixes.groupby(parts, observed=True, dropna=False) if parts else [((), contents.fixes)]
        for names, fixes in groups:
            named = dict(zip(parts, map(str, names), strict=True))
            person = participant or named.get("participant", source.participant)
            file.recordings.append(recording_of(source.name, person, named.get("device"), contents, fixes))
    file.outcome.participants = sorted({r.filed_as for r, _ in file.recordings} | {p for p, _ in file.edits})
    return file


def recording_of(
    name: str, person: str, device: str | None, contents: TraceFile, fixes: pd.DataFrame
) -> tuple[Recording, list[np.ndarray]]:
    blocks = by_day(fixes)
    digest = hashlib.sha256()
    for block in blocks:
        digest.update(np.ascontiguousarray(block[:3].T))
    report = {"dropped": contents.dropped, "warnings": contents.warnings}
    zone = contents.assumed_zone
    return Recording(
        name, digest.hexdigest(), person, device, contents.format, zone, report, [], [Holding(person)]
    ), blocks


def _commit(study: Study, files: list[_Read], known: set[tuple[str, str]]) -> list[Outcome]:
    with study.folder.writing() as db:
        for file in (file for file in files if file.outcome.status == "imported"):
            try:
                for person in file.outcome.participants:
                    checked_id(study, person)
            except Refusal as refusal:
                file.outcome = Outcome(file.outcome.name, "refused", str(refusal))
                continue
            new = [r for r, _ in file.recordings if (r.digest, r.filed_as) not in known]
            for recording in new:
                recordings.add(db, recording)
                known.add((recording.digest, recording.filed_as))
            added = [edits.append(db, participants.key_for(db, p), edit, "owner", None) for p, edit in file.edits]
            if not new and not any(added):
                file.outcome.status = "unchanged"
    return [file.outcome for file in files]


def store_fixes(study: Study, participant: str, name: str, fixes: pd.DataFrame, device: str | None = None) -> None:
    """Store a table of fixes (`formats.contents.FIX_COLUMNS`, in time order) as one recording."""
    require_owner(study)
    with changing(study):
        recording = recording_of(name, participant, device, TraceFile("table", fixes), fixes)
        files, known = (
            [_Read(Outcome(name, "imported", participants=[participant]), [recording])],
            recordings.known(study.folder),
        )
        pack_new(study, files, known)
        _commit(study, files, known)
