"""Importing a table of labels, and checking it against the traces."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, LabelFile
from modedetect.formats.reading import is_geolife_labels, read_labels
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables.intervals import name_lines
from modedetect.intervals import overlapping_spans, spans_of
from modedetect.modes import NOT_TRAVEL, Modes
from modedetect.progress import Progress, silent
from modedetect.store import recordings
from modedetect.store.imported_labels import LabelSource
from modedetect.study.access import Study, require_owner, visible_participants
from modedetect.study.fixes import fixes_in_pieces
from modedetect.study.importing.deployments import match_ids
from modedetect.study.importing.imports import open_sources
from modedetect.study.importing.labels import (
    add_labels,
    imported_edits,
    imports_in_force,
    label_imports,
    retire_imports,
    shift_seconds,
)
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
from modedetect.study.participants import timezones
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_log
from modedetect.timeline.days import Calendar
from modedetect.timeline.edits import REVIEWED, in_force
from modedetect.timeline.legs import labels_from_sources
from modedetect.traces import diary_shift


@dataclass(frozen=True)
class DiaryOptions:
    participant: str | None = None
    """Whose the labels are, whatever the table says."""
    shift_hours: float = 0
    replace: bool = False
    """Whether to take back the labels of earlier files of the same name."""


@dataclass
class Fit:
    """How well one participant's labels match their trace."""

    uncovered: np.ndarray
    """For each label, whether it has no fixes."""
    shift_hours: int
    """What must be added to their times for them to fit, or 0."""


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
    replaced = _store(study, source, people, options.replace, outcome)
    outcome.participants = list(people)
    if not outcome.labels and not replaced:
        outcome.status, outcome.cause = "unchanged", ALREADY_HERE
    _check_against_traces(study, people, outcome, progress)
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


def _store(
    study: Study, source: Source, people: Mapping[str, pd.DataFrame], replace_earlier: bool, outcome: Outcome
) -> int:
    """Store the labels, and return how many earlier labels they replaced."""
    digest = digest_of(source)
    file = LabelSource("geolife" if is_geolife_labels(source) else "diary", source.name, digest)
    new = [(id, edit) for id, rows in people.items() for edit in imported_edits(rows)]
    earlier, wanted = label_imports(study), {edit.id for _, edit in new}
    earlier = earlier[~earlier["content"].isin(wanted)]
    same_name, same_people = earlier["name"] == source.name, earlier["participant"].isin(people)
    replaced_rows = (same_people & (earlier["digest"] == digest) & bool(digest)) | (same_name & replace_earlier)
    with study.folder.writing() as db:
        retire_imports(study, db, earlier[replaced_rows])
        outcome.labels = sum(add_labels(db, id, edit, file) for id, edit in new)
    if replaced := int(earlier["labels"][replaced_rows].sum()):
        outcome.warnings.append(f"It takes the place of {counted(replaced, 'label')} from an earlier import.")
    if outcome.labels and (same_name & same_people & ~replaced_rows).any():
        outcome.warn(
            "The labels of an earlier file of this name still stand where this one has none. "
            "If they should not, remove them on Traces.",
            hint="Or import with --replace.",
        )
    return replaced


def _check_against_traces(
    study: Study, people: Mapping[str, pd.DataFrame], outcome: Outcome, progress: Progress
) -> None:
    """Warn of labels that have no fixes, fit only when shifted, or lose to what was said in Review."""
    keys, with_fixes, modes = (
        visible_participants(study),
        recordings.trace_versions(study.folder),
        read_settings(study, Modes),
    )
    without_fixes = [id for id in people if keys.get(id) not in with_fixes]
    uncovered, overruled, shifts = [], [], {}
    for number, (id, rows) in enumerate(people.items()):
        progress(number / len(people), f"Checking labels against the traces ({number + 1} of {len(people)})")
        if id not in without_fixes:
            fit = _fit(study, id, rows, modes)
            uncovered += rows["line"][fit.uncovered].tolist()
            overruled += rows["line"][_overruled(study, id, rows, modes)].tolist()
            shifts[id] = fit.shift_hours
    if without_fixes:
        outcome.warn(
            f"No participant with fixes is called {join_names(without_fixes)}. "
            "Their labels are kept for their traces to come."
        )
    for hours in sorted(set(shifts.values()) - {0}):
        who = join_names([id for id, shift in shifts.items() if shift == hours])
        outcome.warn(
            f"{describe_shift(who, hours)} If the trace is wrong, correct its time zone. "
            "If the diary is wrong, shift it on Traces.",
            hint=f"Or import it again with --shift-hours={hours} more.",
        )
    if uncovered:
        outcome.warn(
            f"{name_lines(sorted(uncovered))}: no fixes in that time. Such labels are kept, and train nothing."
        )
    if overruled:
        outcome.warn(f"{name_lines(sorted(overruled))}: a person said otherwise in Review, and that stands.")


def describe_shift(who: str, hours: int) -> str:
    way = "later" if hours > 0 else "earlier"
    return f"The labels of {who} fit the trace only when they are made {counted(abs(hours), 'hour')} {way}."


def _overruled(study: Study, participant: str, rows: pd.DataFrame, modes: Modes) -> np.ndarray:
    entries = [entry for entry in in_force(read_log(study, participant)) if entry.edit.source in REVIEWED]
    if not entries:
        return np.zeros(len(rows), bool)
    reviewed = labels_from_sources(entries, modes, REVIEWED)
    first, after = overlapping_spans(spans_of(reviewed), *spans_of(rows))
    said = reviewed["mode"].tolist()
    meaning = {wording: modes.meaning(wording) for wording in set(rows["wording"])}
    spans = zip(first, after, rows["wording"], strict=True)
    return np.array([bool(set(said[a:b]) - {meaning[wording]}) for a, b, wording in spans])


def fit_of_labels(study: Study, participant: str, edits: Sequence[str]) -> Fit:
    """Check the `edits` of a row of `label_imports` against the trace as it is now."""
    marks = [mark[1:4] for edit in imports_in_force(study, participant, edits) for mark in edit.marks]
    rows = pd.DataFrame(marks, columns=["start", "end", "wording"])
    return _fit(study, participant, rows, read_settings(study, Modes))


def _fit(study: Study, participant: str, rows: pd.DataFrame, modes: Modes) -> Fit:
    not_travel = [wording for wording in set(rows["wording"]) if modes.meaning(wording) in NOT_TRAVEL]
    labels = rows.reset_index(drop=True).sort_values("start")
    travel = diary_shift.add_still_margins(labels[~labels["wording"].isin(not_travel)])
    reach = pd.DataFrame(
        {"start": labels["start"] - diary_shift.REACH_S, "end": labels["end"].cummax() + diary_shift.REACH_S}
    )
    uncovered, agreement = np.ones(len(labels), bool), np.zeros(len(diary_shift.HOURS))
    for group, fixes in fixes_in_pieces(study, participant, reach):
        edges = np.searchsorted(fixes["t"].to_numpy(), labels.loc[group.index, ["start", "end"]].to_numpy())
        uncovered[group.index] = edges[:, 0] == edges[:, 1]
        agreement += diary_shift.score_shifts(fixes, travel[travel.index.isin(group.index)])
    return Fit(uncovered, diary_shift.best_shift(agreement, len(travel)))
