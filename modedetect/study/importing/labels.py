"""Storing, listing, shifting and removing imported labels: diaries, GeoLife's labels, mode columns and exports."""

import hashlib
import secrets
from collections.abc import Collection, Iterator, Mapping

import pandas as pd

from modedetect.errors import Refusal
from modedetect.modes import NOT_MODES, Modes
from modedetect.store import edits, imported_labels, participants
from modedetect.store.folder import Transaction
from modedetect.study.access import Study, require_owner, require_participant
from modedetect.study.importing.outcomes import join_names
from modedetect.study.settings import change_settings, read_settings
from modedetect.timeline.edits import HEIR, RETIRE, Edit, Mark, Source, in_force

DIARY, OF_RECORDING = "diary-", "file-"
"""How the IDs of a diary's edits start, and those of a trace's mode column."""
MOST_HOURS = 26


def imported_edits(labels: pd.DataFrame, prefix: str = "") -> Iterator[Edit]:
    """Turn one person's labels (`start`, `end`, `wording`, perhaps `source`) into edits.

    An edit's ID is a hash of its content, so importing the same labels again changes nothing. Where rows
    overlap, the one that starts later wins, so a short label shows within a long one.
    """
    bulk = labels["source"].eq("bulk") if "source" in labels else pd.Series(False, labels.index)
    source: Source
    for source, rows in (("imported", labels[~bulk]), ("bulk", labels[bulk])):
        spans = zip(rows["start"].tolist(), rows["end"].tolist(), rows["wording"].tolist(), strict=True)
        marks = tuple(Mark("label", *span) for span in sorted(spans, key=lambda span: (span[0], -span[1])))
        if marks:
            content = repr([source, *(mark[1:4] for mark in marks)])
            yield Edit(prefix + hashlib.sha256(content.encode()).hexdigest()[:32], "import", source, marks)


def first_id(edit: str) -> str:
    """The ID that an edit had before it was ever moved."""
    return edit.partition(HEIR)[0]


def heir_of(edit: Edit, participant: int) -> Edit:
    """The same edit under a new ID, which tells where it came from."""
    return edit._replace(id=f"{edit.id}{HEIR}{participant}.{secrets.token_hex(4)}")


def retire(db: Transaction, participant: int, edit: str) -> None:
    edits.append(db, participant, Edit(secrets.token_hex(16), RETIRE, "imported", target=edit), "owner", None)


def add_labels(db: Transaction, participant: str, edit: Edit, name: str, digest: str = "") -> int:
    """Store an imported edit unless it stands already, here or where it was moved to. Returns its labels."""
    key = participants.find_or_add(db, participant)
    if not edits.append(db, key, edit, "owner", None):
        if imported_labels.is_standing(db, key, edit.id, f"{edit.id}{HEIR}{key}."):
            return 0
        edits.append(db, key, heir_of(edit, key), "owner", None)
    imported_labels.note_source(db, key, edit.id, name, digest)
    return len(edit.marks)


def label_imports(study: Study) -> pd.DataFrame:
    """Return a row for each imported `edit` that is in force.

    Its columns are the file's `name` and `digest`, the `participant`, the number of `labels`, their `start` and
    `end`, and the time of the import (`at`).
    """
    require_owner(study)
    return imported_labels.list_rows(study.folder)


def imports_in_force(study: Study, participant: str, ids: Collection[str]) -> list[Edit]:
    require_owner(study)
    log = in_force(edits.read(study.folder, require_participant(study, participant)))
    return [entry.edit for entry in log if entry.edit.id in ids and entry.edit.action == "import"]


def remove_labels(study: Study, rows: pd.DataFrame) -> None:
    """Remove some rows of `label_imports`. What people did in Review stays."""
    _replace(study, rows, None)


def shift_labels(study: Study, rows: pd.DataFrame, hours: float) -> None:
    """Add hours to the times of some rows of `label_imports`."""
    _replace(study, rows, shift_seconds(hours))


def shift_seconds(hours: float) -> int:
    if not abs(hours) <= MOST_HOURS:
        raise Refusal(f"Labels can be shifted by up to {MOST_HOURS} hours either way.")
    return round(hours * 3600)


def _replace(study: Study, rows: pd.DataFrame, shift_s: int | None) -> None:
    require_owner(study)
    with study.folder.writing() as db:
        for participant, ids in rows.groupby("participant")["edit"]:
            key = require_participant(study, str(participant))
            for edit in imports_in_force(study, str(participant), set(ids)):
                retire(db, key, edit.id)
                if shift_s is not None:
                    marks = tuple(m._replace(start=m.start + shift_s, end=m.end + shift_s) for m in edit.marks)
                    edits.append(db, key, heir_of(edit, key)._replace(marks=marks), "owner", None)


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
