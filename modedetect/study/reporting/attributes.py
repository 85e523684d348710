"""The researcher's table of participants (sex, age, study arm), by whose columns results can be grouped."""

import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.garbled_text import undecoded_cells
from modedetect.formats.reading import read_participants
from modedetect.formats.sources.finding import find_sources
from modedetect.store import attributes
from modedetect.store.scratch import temporary_file
from modedetect.study.access import Study, require_owner, visible_participants

MAX_COLUMNS = 500


class AttributeMatch(NamedTuple):
    """How the rows of an imported table matched the study's participants."""

    columns: list[str]
    people: int
    unknown: list[str]
    """IDs in the table that the study does not have. Their rows are not stored."""
    missing: list[str]
    """Participants whom the table lacks."""
    undecoded: list[bytes]
    """Some cells that lost letters, since the table is not in UTF-8 and its encoding was not given."""


def _by_loose_id(ids: set[str]) -> dict[str, str]:
    """Map each ID without case and leading zeros (7 for 007, s01 for S01) to the ID, where only one fits."""
    loose = {id: unicodedata.normalize("NFC", id).casefold().lstrip("0") for id in ids}
    counts = Counter(loose.values())
    return {form: id for id, form in loose.items() if counts[form] == 1}


def import_attributes(study: Study, path: str | Path, encoding: str | None = None) -> AttributeMatch:
    """Store a table with a row for each participant, in place of the last one."""
    require_owner(study)
    sources, refusals = find_sources([path])
    if refusals or len(sources) != 1:
        raise Refusal(": ".join(refusals[0]) if refusals else f"{Path(path).name}: give one table, as CSV or Excel.")
    keys = visible_participants(study)
    name, people = Path(path).name, list(keys)
    try:
        table = read_participants(sources[0], encoding).set_index("participant")
    except Refusal as refusal:
        refusal.args = (f"{name}: {refusal}",)
        raise
    rows_named = Counter(id.casefold() for id in table.index if id not in people)
    if twice := [id for id in people if rows_named[id.casefold()] + (id in table.index) > 1]:
        raise Refusal(f"{name}: {twice[0]} has more than one row, in different letter case.")
    if not 0 < len(table.columns) <= MAX_COLUMNS:
        raise Refusal(f"{name}: besides the participant, the table needs 1 to {MAX_COLUMNS} columns, such as sex.")
    row_of = _matches(people, list(table.index))
    if not row_of:
        hint = f"Its IDs look like {people[0]}." if people else "Import the traces first."
        raise Refusal(f"{name}: none of these participants is in the study. {hint}")
    rows = table.to_dict("index")
    attributes.replace(study.folder, {keys[id]: rows[row] for id, row in row_of.items()})
    unknown = sorted(set(rows) - set(row_of.values()))
    undecoded = undecoded_cells(sources[0], [*table.columns, *table.to_numpy().ravel()])
    return AttributeMatch(
        list(table.columns), len(row_of), unknown, [id for id in people if id not in row_of], undecoded
    )


def upload_attributes(study: Study, name: str, data: bytes, encoding: str | None = None) -> AttributeMatch:
    """Store a table of participants that a browser sent."""
    require_owner(study)
    with temporary_file(study.folder, f"participants{Path(name).suffix}", data) as path:
        return import_attributes(study, path, encoding)


def _matches(people: list[str], rows: list[str]) -> dict[str, str]:
    """Map each participant to the ID of their row: the same ID, or else the only one that matches loosely."""
    exact = set(people) & set(rows)
    ours, theirs = (_by_loose_id(set(ids) - exact) for ids in (people, rows))
    return {id: id for id in exact} | {ours[loose]: theirs[loose] for loose in ours.keys() & theirs.keys()}


def read_attributes(study: Study) -> pd.DataFrame:
    """Return the stored table as text, indexed by participant. A missing value is an empty text."""
    require_owner(study)
    stored = attributes.read(study.folder)
    rows = {id: stored.get(key, {}) for id, key in visible_participants(study).items()}
    return pd.DataFrame(list(rows.values()), index=list(rows), dtype=str).fillna("")
