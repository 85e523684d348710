"""Import traces. Each file is stored whole or not at all, and a bad one does not stop the others."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, TraceFile
from modedetect.formats.sources.archives import release_archives
from modedetect.formats.sources.finding import Source, find_sources
from modedetect.progress import Progress, silent
from modedetect.store.fix_files import delete_unused_fix_files
from modedetect.study.access import Study, require_owner
from modedetect.study.importing.outcomes import Outcome
from modedetect.study.importing.parallel_reading import read_batches, split_recordings
from modedetect.study.importing.questions import KnownAnswers, known_answers
from modedetect.study.importing.storing import Assignment, TraceImporter
from modedetect.study.locking import data_lock
from modedetect.study.participants import validate_id


def import_traces(
    study: Study,
    paths: Iterable[str | Path],
    participant: str | None = None,
    answers: Answers | None = None,
    progress: Progress = silent,
) -> list[Outcome]:
    """Store the traces in files, folders and zips, and say what became of each file. It does not detect."""
    require_owner(study)
    filing = Assignment(None if participant is None else validate_id(study, participant))
    with open_sources(paths) as (sources, refused):
        return refused + store_traces(study, sources, filing, known_answers(study, answers), progress)


@contextmanager
def open_sources(paths: Iterable[str | Path]) -> Iterator[tuple[list[Source], list[Outcome]]]:
    """Yield the files in and below some paths, and the outcomes of those that cannot be opened."""
    try:
        sources, refusals = find_sources(paths)
        yield sources, [Outcome(name, "refused", cause) for name, cause in refusals]
    finally:
        release_archives()


def store_traces(
    study: Study, sources: Sequence[Source], filing: Assignment, answering: KnownAnswers, progress: Progress
) -> list[Outcome]:
    """Read and store sources, and return their outcomes in order. The caller has checked the actor's rights."""
    answering = replace(answering, one_person=filing.participant is not None)
    outcomes: list[Outcome] = []
    total = sum(source.size for source in sources) or 1
    with data_lock(study, progress):
        try:
            progress(0, "Reading files")
            importer, done = TraceImporter(study, filing, {source.participant for source in sources}), 0
            with closing(read_batches(sources, answering)) as batches:
                for files in batches:
                    done += sum(source.size for source in sources[len(outcomes) : len(outcomes) + len(files)])
                    outcomes += importer.store(files)
                    progress(done / total, f"Reading files ({len(outcomes):,} of {len(sources):,})")
        finally:
            delete_unused_fix_files(study.folder)  # Also what an import that was killed left behind.
    return outcomes


def store_fixes(study: Study, participant: str, name: str, fixes: pd.DataFrame, device: str | None = None) -> Outcome:
    """Store a table of fixes (`formats.contents.FIX_COLUMNS`, in time order) as one recording."""
    require_owner(study)
    if fixes.empty:
        raise Refusal(f"{name} holds no fixes.")
    trace = TraceFile("table", fixes if device is None else fixes.assign(device=device))
    with data_lock(study):
        return TraceImporter(study, Assignment(validate_id(study, participant))).store(
            [split_recordings(name, participant, trace)]
        )[0]
