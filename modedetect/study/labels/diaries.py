"""Importing a table of labels, beside or in place of earlier ones."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, LabelFile
from modedetect.formats.reading import is_geolife_labels, read_labels
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables.intervals import name_lines
from modedetect.progress import Progress, silent
from modedetect.store import recordings
from modedetect.store.imported_labels import LabelSource, rename_source
from modedetect.study.access import Study, require_owner, visible_participants
from modedetect.study.importing.deployments import match_ids
from modedetect.study.importing.imports import open_sources
from modedetect.study.importing.outcomes import (
    ALREADY_HERE,
    OpenQuestion,
    Outcome,
    counted,
    join_names,
    outcome_of_refusal,
)
from modedetect.study.importing.ownership import normalise_id
from modedetect.study.importing.parallel_reading import digest_of
from modedetect.study.importing.questions import KnownAnswers, known_answers
from modedetect.study.labels.diary_checks import check_against_traces
from modedetect.study.labels.imported import add_labels, imported_edits, label_imports, retire_imports, shift_seconds
from modedetect.study.participants import timezones
from modedetect.study.settings import read_settings
from modedetect.timeline.days import Calendar


@dataclass(frozen=True)
class DiaryOptions:
    participant: str | None = None
    """Whose the labels are, whatever the table says."""
    shift_hours: float = 0
    replace: bool = False
    """Whether to take back the labels of earlier files of the same name."""
    replaces: str | None = None
    """The name of the earlier file whose labels to take back, if it is another."""
    ask: bool = False
    """Whether to ask first, if this may be an edited copy of an earlier diary."""


class _NoParticipant(Refusal):
    """A table does not say whose it is."""


def import_labels(
    study: Study,
    path: str | Path,
    answers: Answers | None = None,
    options: DiaryOptions | None = None,
    progress: Progress = silent,
) -> list[Outcome]:
    """Store labels from a table of participant, start, end and mode. Times without a zone are local.

    They never override what people did in Review. Importing the same file with other answers replaces its labels.
    """
    require_owner(study)
    with open_sources([path]) as (sources, refused):
        answering = known_answers(study, answers)
        return refused + [store_diary(study, one, answering, options or DiaryOptions(), progress) for one in sources]


def store_diary(
    study: Study, source: Source, answering: KnownAnswers, options: DiaryOptions, progress: Progress = silent
) -> Outcome:
    require_owner(study)
    outcome, shift_s = Outcome(source.name, "imported", holds="labels"), shift_seconds(options.shift_hours)
    try:
        table = _read(study, source, answering, options.participant, outcome)
    except _NoParticipant as refusal:
        return replace(outcome_of_refusal(source.name, refusal, "labels"), question=OpenQuestion("whose", source.name))
    except Refusal as refusal:
        return outcome_of_refusal(source.name, refusal, "labels")
    table[["start", "end"]] += shift_s
    people = {str(id): rows for id, rows in table.groupby("participant")}
    if options.ask and (names := _earlier_versions(study, source, people)):
        cause = "The study has a diary of the same people, with this name or for the same time."
        return Outcome(source.name, "refused", cause, "labels", question=OpenQuestion("replace", source.name, names))
    replaced = _store(study, source, people, options.replaces or (source.name if options.replace else None), outcome)
    outcome.participants = list(people)
    if not outcome.labels and not replaced:
        outcome.status, outcome.cause = "unchanged", ALREADY_HERE
    check_against_traces(study, people, outcome, progress)
    return outcome


def _read(study: Study, source: Source, answering: KnownAnswers, chosen: str | None, outcome: Outcome) -> pd.DataFrame:
    """Read the labels, with the study's ID as `participant`. Rows whose time zone is unknown are left out."""
    keys, with_fixes = visible_participants(study), recordings.trace_versions(study.folder)
    local = {id: zone for id, zone in timezones(study).items() if keys[id] in with_fixes}
    loose, study_zone = {normalise_id(id): zone for id, zone in local.items()}, read_settings(study, Calendar).timezone
    zoneless: set[str | None] = set()

    def zone_of(written: str | None, otherwise: str | None = None) -> str | None:
        id = chosen or (_named_by(source, local) if written is None else written)
        if not (zone := local.get(id) or loose.get(normalise_id(id)) or study_zone) and otherwise:
            zoneless.add(written)
        return zone or otherwise

    def read(source: Source, answers: Answers) -> LabelFile:
        zoneless.clear()
        file = read_labels(source, answers, zone_of=partial(zone_of, otherwise="UTC"))
        everyone = set(file.labels["participant"]) if "participant" in file.labels else {None}
        return read_labels(source, answers, zone_of=zone_of) if everyone <= zoneless else file  # Which asks.

    file, notes = replace(answering, one_person=bool(chosen)).read(source, read)
    outcome.dropped, outcome.warnings, table = file.dropped, file.warnings + notes, file.labels
    if "participant" in table and (unplaced := table["participant"].isin(zoneless)).any():
        outcome.dropped["a participant who has no fixes, and so no known time zone"] = int(unplaced.sum())
        outcome.warn(
            f"{name_lines(table['line'][unplaced].to_numpy())}: left out, since no participant with fixes is called "
            f"{join_names(sorted(set(table['participant'][unplaced])))}. "
            "Correct the ID, or add the traces and then this file again.",
            hint="Or give the zone with --timezone.",
        )
        table = table[~unplaced]
    if chosen or "participant" not in table:
        table = table.assign(participant=chosen or _named_by(source, local))
    matched = match_ids(study, set(table["participant"]), local, outcome)
    return table.assign(participant=table["participant"].map(matched))


def _named_by(source: Source, known: Collection[str]) -> str:
    """Return the participant that a file's name gives. Once there are traces, it must be a known one."""
    if known and normalise_id(source.participant) not in map(normalise_id, known) and not is_geolife_labels(source):
        raise _NoParticipant(
            f"It has no participant column, and nobody is called {source.participant}.",
            hint="Say whose it is with --participant.",
        )
    return source.participant


def _earlier_versions(study: Study, source: Source, people: Mapping[str, pd.DataFrame]) -> list[str]:
    """Return the names of the diaries that a file may be an edited copy of."""
    rows = label_imports(study)
    rows = rows[(rows["origin"] == "diary") & rows["participant"].isin(people) & (rows["digest"] != digest_of(source))]
    spans = {id: (labels["start"].min(), labels["end"].max()) for id, labels in people.items()}
    overlapping = (
        row.start < spans[row.participant][1] and spans[row.participant][0] < row.end for row in rows.itertuples()
    )
    return sorted(
        {name for name, overlaps in zip(rows["name"], overlapping, strict=True) if overlaps or name == source.name}
    )


def _store(
    study: Study, source: Source, people: Mapping[str, pd.DataFrame], replaces: str | None, outcome: Outcome
) -> int:
    """Store the labels in place of those of the file named `replaces`, and return how many of those went."""
    file = LabelSource("geolife" if is_geolife_labels(source) else "diary", source.name, digest_of(source))
    new = [(id, edit) for id, rows in people.items() for edit in imported_edits(rows)]
    earlier = label_imports(study).query("origin != 'mode_column'")
    same_people, unchanged = earlier["participant"].isin(people), earlier["content"].isin({edit.id for _, edit in new})
    # Each participant may have sent a file of this name. If some have these people, only those are replaced.
    named = earlier["name"] == replaces
    theirs = set(earlier["digest"][named & same_people])
    old_file = named & earlier["digest"].isin(theirs) if theirs else named
    read_again = same_people & (earlier["digest"] == file.digest) & bool(file.digest)
    gone = (old_file | read_again) & ~unchanged
    with study.folder.writing() as db:
        retire_imports(study, db, earlier[gone])
        for row in earlier[old_file & unchanged].itertuples():
            rename_source(db, row.content, row.digest, file)
        outcome.labels = sum(add_labels(db, id, edit, file) for id, edit in new)
    if replaced := int(earlier["labels"][gone].sum()):
        outcome.warn(f"It takes the place of {counted(replaced, 'label')} from an earlier import.")
    if outcome.labels and ((earlier["name"] == source.name) & same_people & ~gone & ~unchanged).any():
        outcome.warn(
            "The labels of an earlier file of this name still stand where this one has none. "
            "If they should not, remove them on Traces.",
            hint="Or import with --replace.",
        )
    return replaced
