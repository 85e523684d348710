"""Import traces. Each file is stored whole or not at all, and a bad one does not stop the others."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import accumulate, takewhile
from pathlib import Path

import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, TraceFile
from modedetect.formats.sources.archives import release_archives
from modedetect.formats.sources.finding import Source, find_sources
from modedetect.progress import Progress, silent
from modedetect.store.fix_files import delete_unused_fix_files
from modedetect.store.upkeep.own_sources import without_study_files
from modedetect.study.access import Study, require_owner
from modedetect.study.importing.assignment import AssignedFile, Assignment, assign_files, parse_id_from
from modedetect.study.importing.outcomes import Outcome
from modedetect.study.importing.parallel_reading import ParsedFile, read_batches, read_trace_file, split_recordings
from modedetect.study.importing.questions import KnownAnswers, known_answers
from modedetect.study.importing.storing import TraceImporter
from modedetect.study.labels.restoring_labels import restore_labels
from modedetect.study.participants import participants, validate_id
from modedetect.study.running.locking import data_lock

_MOST_HELD_FIXES = 5_000_000
"""A participant's files are stored together, so that a question holds back all of them, up to this many fixes."""


def import_traces(
    study: Study,
    paths: Iterable[str | Path],
    participant: str | None = None,
    answers: Answers | None = None,
    progress: Progress = silent,
    *,
    id_from: str | int | None = None,
    same_person: bool = False,
) -> list[Outcome]:
    """Store the traces in files, folders and zips, and say what became of each file. It does not detect.

    `id_from` says which part of a path is the ID: "name", "start", "folder", or a level, where 1 is what was given.
    `same_person` admits files that put a participant in two places at once.
    """
    require_owner(study)
    assignment = Assignment(
        None if participant is None else validate_id(study, participant),
        None if id_from is None else parse_id_from(str(id_from)),
        same_person=True if same_person else (),
    )
    with open_sources(paths) as (sources, refused):
        files = assign_files(sources, assignment, participants(study))
        return refused + store_traces(study, files, known_answers(study, answers), progress)


@contextmanager
def open_sources(paths: Iterable[str | Path], uploaded: bool = False) -> Iterator[tuple[list[Source], list[Outcome]]]:
    """Yield the files in and below some paths, and the outcomes of those that cannot be opened."""
    try:
        sources, refusals = find_sources(paths, uploaded)
        sources, studies = without_study_files(sources)
        skipped = [Outcome(name, "skipped", "It is a study or a backup, and not a set of traces.") for name in studies]
        yield sources, [Outcome(name, "refused", cause) for name, cause in refusals] + skipped
    finally:
        release_archives()


def store_traces(
    study: Study, files: Sequence[AssignedFile], answering: KnownAnswers, progress: Progress
) -> list[Outcome]:
    """Read and store files, and return their outcomes in order. The caller has checked the actor's rights."""
    sources = [file.source for file in files]
    answering = replace(answering, one_person=all(file.by == "user" for file in files))
    outcomes: list[Outcome] = []
    held: list[tuple[AssignedFile, ParsedFile]] = []
    bytes_read = list(accumulate((source.size or 1 for source in sources), initial=0))
    with data_lock(study, progress):
        try:
            progress(0, "Reading files")
            importer = TraceImporter(study, {source.participant for source in sources})
            with closing(read_batches(sources, answering, read_trace_file)) as batches:
                for batch in batches:
                    read = len(outcomes) + len(held) + len(batch)
                    held += zip(files[read - len(batch) : read], batch, strict=True)
                    ready = _count_ready(held, sources[read] if read < len(sources) else None)
                    outcomes += importer.store(held[:ready])
                    del held[:ready]
                    progress(bytes_read[read] / bytes_read[-1], f"Reading files ({read:,} of {len(sources):,})")
        finally:
            restore_labels(study)
            delete_unused_fix_files(study.folder)  # Also what an import that was killed left behind.
    return outcomes


def _count_ready(held: Sequence[tuple[AssignedFile, ParsedFile]], following: Source | None) -> int:
    """Return how many of the files that were read can be stored: all but those of the next file's participant."""
    if following is None or following.in_geolife_tree:
        return len(held)
    theirs = [*takewhile(lambda pair: pair[0].source.participant == following.participant, reversed(held))]
    fixes = sum(day.shape[1] for _, file in theirs for part in file.parts for day in part.days)
    return len(held) if fixes > _MOST_HELD_FIXES else len(held) - len(theirs)


def store_fixes(study: Study, participant: str, name: str, fixes: pd.DataFrame, device: str | None = None) -> Outcome:
    """Store a table of fixes (`formats.contents.FIX_COLUMNS`, in time order) as one recording."""
    require_owner(study)
    if fixes.empty:
        raise Refusal(f"{name} holds no fixes.")
    trace = TraceFile("table", fixes if device is None else fixes.assign(device=device))
    with data_lock(study):
        return TraceImporter(study).store_as(participant, split_recordings(name, [trace]))
