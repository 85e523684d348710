"""Storing, listing, shifting and removing imported labels: diaries, GeoLife's labels, mode columns and exports."""

import hashlib
import secrets
import time
from collections.abc import Collection, Iterator, Mapping

import pandas as pd

from modedetect.errors import Refusal
from modedetect.modes import NOT_MODES, Modes
from modedetect.store import edits, imported_labels, participants
from modedetect.store.edit_copies import copy_edit, read_movable
from modedetect.store.folder import Transaction
from modedetect.store.imported_labels import LabelSource
from modedetect.store.recordings import Recording
from modedetect.study.access import Study, require_owner, require_participant
from modedetect.study.importing.outcomes import join_names
from modedetect.study.labels.moving_labels import RecordedSpan, destinations, move_edit, place_marks
from modedetect.study.settings import change_settings, read_settings
from modedetect.timeline.edits import RETIRE, Edit, Kind, Mark, Source, in_force
from modedetect.timeline.move_labels import MoveMap
from modedetect.timeline.other_marks import imported_purpose

MOST_HOURS = 26


def imported_edits(labels: pd.DataFrame) -> Iterator[Edit]:
    """Turn one person's labels (`start`, `end`, `wording`, perhaps `source` and `purpose`) into edits.

    An edit's ID is a hash of its content, by which the same labels are recognised later. Where rows
    overlap, the one that starts later wins, so a short label shows within a long one.
    """
    bulk = labels["source"].eq("bulk") if "source" in labels else pd.Series(False, labels.index)
    source: Source
    for source, rows in (("imported", labels[~bulk]), ("bulk", labels[bulk])):
        marks = _marks(rows, "label", rows["wording"].tolist())
        if "purpose" in rows:
            marks += tuple(m for m in _marks(rows, "purpose", list(map(imported_purpose, rows["purpose"]))) if m.value)
        if marks:
            content = repr([source, *(mark[1:4] for mark in marks)])
            yield Edit(hashlib.sha256(content.encode()).hexdigest()[:32], "import", source, marks)


def _marks(rows: pd.DataFrame, kind: Kind, values: list[str]) -> tuple[Mark, ...]:
    spans = zip(rows["start"].tolist(), rows["end"].tolist(), values, strict=True)
    return tuple(Mark(kind, *span) for span in sorted(spans, key=lambda span: (span[0], -span[1])))


def add_labels(
    db: Transaction,
    participant: str,
    edit: Edit,
    source: LabelSource,
    recordings: Mapping[int, Recording] | None = None,
) -> int:
    """Store one of `imported_edits` unless the study has it already, and return the number of labels added.

    A mode column comes with the new `recordings` of its file, by key. Its labels go to whoever those belong to.
    """
    key, recordings, id = participants.find_or_add(db, participant), recordings or {}, secrets.token_hex(16)
    if imported_labels.is_imported(db, key, edit.id, source):
        return 0
    edits.append(db, key, edit._replace(id=id), "owner", None)
    imported_labels.record_source(db, key, id, edit.id, source, min(recordings) if len(recordings) == 1 else None)
    if any(one.participant != participant for recording in recordings.values() for one in recording.ownerships):
        moves = [
            interval
            for number, recording in recordings.items()
            for block in recording.blocks
            for interval in destinations(
                RecordedSpan(int(block.first), int(block.last) + 1, number), recording.ownerships
            )
        ]
        stored = read_movable(db, key)[-1]
        move_edit(db, stored, participant, place_marks(stored, MoveMap(moves)), stored.stored_at)
    return sum(mark.kind == "label" for mark in edit.marks)


def label_imports(study: Study) -> pd.DataFrame:
    """Return a row for each import of labels that is in force, and each `participant` who has some of them.

    Other columns: the IDs of its `edits`; the file's `origin`, `name` and `digest`; a hash of the labels as they came
    in (`content`); the number of `labels`, their `start` and `end`; and the time of the import (`at`).
    """
    require_owner(study)
    return imported_labels.list_rows(study.folder)


def imports_in_force(study: Study, participant: str, ids: Collection[str]) -> list[Edit]:
    require_owner(study)
    log = in_force(edits.read(study.folder, require_participant(study, participant)))
    return [entry.edit for entry in log if entry.edit.id in ids and entry.edit.action == "import"]


def remove_labels(study: Study, rows: pd.DataFrame) -> None:
    """Remove some rows of `label_imports`. What people did in Review stays."""
    require_owner(study)
    with study.folder.writing() as db:
        retire_imports(study, db, rows)


def retire_imports(study: Study, db: Transaction, rows: pd.DataFrame) -> None:
    for participant, ids in zip(rows["participant"], rows["edits"], strict=True):
        key = require_participant(study, participant)
        for id in ids:
            edits.append(db, key, Edit(secrets.token_hex(16), RETIRE, "imported", target=id), "owner", None)


def shift_labels(study: Study, rows: pd.DataFrame, hours: float) -> None:
    """Add hours to the times of some rows of `label_imports`."""
    require_owner(study)
    shift_s = shift_seconds(hours)
    with study.folder.writing() as db:
        now = time.time()
        for participant, chosen in rows.groupby("participant")["edits"]:
            key, ids = require_participant(study, str(participant)), set(chosen.explode())
            for edit in (edit for edit in read_movable(db, key) if edit.id in ids):
                marks = [mark._replace(start=mark.start + shift_s, end=mark.end + shift_s) for mark in edit.marks]
                copy_edit(db, edit.seq, key, marks, edit.recording, now)


def shift_seconds(hours: float) -> int:
    if not abs(hours) <= MOST_HOURS:
        raise Refusal(f"Labels can be shifted by up to {MOST_HOURS} hours either way.")
    return round(hours * 3600)


def unknown_modes(study: Study) -> dict[str, int]:
    """Count the imported labels by each name that maps to no mode of this study. They count as `other`."""
    require_owner(study)
    modes = read_settings(study, Modes)
    return {
        name: count
        for name, count in imported_labels.count_wordings(study.folder).items()
        if modes.meaning(name) is None
    }


def map_modes(study: Study, meanings: Mapping[str, str]) -> None:
    """Map imported names to the study's modes, for stored labels and for later imports."""
    modes = read_settings(study, Modes)
    mapped = {name: modes.meaning(mode) for name, mode in meanings.items()}
    if wrong := [meanings[name] for name, mode in mapped.items() if mode is None]:
        raise Refusal(f"This study has no mode '{wrong[0]}'. It has {join_names([*modes.names, *NOT_MODES], 30)}.")
    # Of two spellings of one name, the first counts.
    change_settings(study, Modes, aliases=mapped | {k: v for k, v in modes.aliases.items() if k not in mapped})
