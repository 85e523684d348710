"""Importing a table of labels."""

from pathlib import Path

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.formats.reading import read_labels
from modedetect.formats.sources import find_sources
from modedetect.store import edits, participants
from modedetect.study.access import Study, require_owner
from modedetect.study.imports import Outcome
from modedetect.study.labels import imported_edits
from modedetect.study.participants import checked_id, zones


def import_labels(study: Study, path: str | Path, answers: Answers | None = None) -> list[Outcome]:
    """Store labels from a table of participant, start, end and mode."""
    require_owner(study)
    sources, refusals = find_sources([path])
    outcomes = [Outcome(name, "refused", cause) for name, cause in refusals]
    known = zones(study)
    for source in sources:
        try:
            file = read_labels(source, answers or Answers(), zone_of=lambda id: known.get(id or ""))
            table = file.labels if "participant" in file.labels else file.labels.assign(participant=source.participant)
            with study.folder.writing() as db:
                added = [
                    edits.append(db, participants.key_for(db, checked_id(study, str(id))), edit, "owner", None)
                    for id, rows in table.groupby("participant")
                    for edit in imported_edits(rows)
                ]
            outcomes.append(Outcome(source.name, "imported" if any(added) else "unchanged", labels=len(table)))
        except Refusal as refusal:
            outcomes.append(Outcome(source.name, "refused", str(refusal)))
    return outcomes
