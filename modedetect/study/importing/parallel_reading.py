"""Read the files of an import in parallel. Nothing here reads from the study or writes to it."""

import hashlib
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from io import BufferedReader
from itertools import groupby
from typing import TypeVar, cast

import numpy as np
import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, TraceFile
from modedetect.formats.reading import is_geolife_labels, read_labels
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables.time_zones import zone_named
from modedetect.store.fix_files import split_by_day
from modedetect.store.recordings import Recording
from modedetect.study.importing.local_time import read_by_zone
from modedetect.study.importing.outcomes import Outcome, outcome_of_refusal
from modedetect.study.importing.questions import KnownAnswers
from modedetect.traces.clocks import local_readings
from modedetect.workers import Pool, process_pool, thread_pool

File = TypeVar("File")

_MB = 2**20
_BATCH_BYTES, _SMALL_BATCH_BYTES, _BATCH_FILES = 32 * _MB, _MB, 500
_WORTH_PROCESSES_BYTES = 30 * _MB
_READ_BY_ARROW = (".plt", ".csv", ".tsv", ".parquet")
_MOST_THREADS = 3
_LARGE_BYTES, _GZIP_RATIO = 100 * _MB, 10


@dataclass
class ParsedRecording:
    """The fixes of one device and participant in a file, by day. `recording.filed_as` comes from a column, if any."""

    recording: Recording
    days: list[np.ndarray]
    in_column: str | None = None
    """The ID in the file's participant column, once `recording.filed_as` is settled."""
    weak_id: bool = False
    """Whether its ID comes from a name that a copy of the file may not share."""
    is_new: bool = True
    """False once it is found to be in the study already."""


@dataclass
class ParsedFile:
    """A file that has been read and is not yet stored."""

    outcome: Outcome
    parts: list[ParsedRecording] = field(default_factory=list)
    labels: pd.DataFrame | None = None


def read_batches(
    sources: Sequence[Source], answering: KnownAnswers, read: Callable[[Source, KnownAnswers], File]
) -> Generator[list[File], None, None]:
    """Yield what `read` makes of the files, in order and in batches, a few batches ahead of the caller."""
    with _pool_for([source for source in sources if not _is_large(source)]) as pool:
        for large, batches in groupby(_batches(sources), key=lambda batch: any(map(_is_large, batch))):
            if large:  # Read alone and here, so that nothing else is in memory and its fixes are not copied.
                yield from (_read_batch(batch, answering, read) for batch in batches)
            else:
                yield from pool.map(_read_batch, ((batch, answering, read) for batch in batches))


def _is_large(source: Source) -> bool:
    return source.size * (_GZIP_RATIO if source.place.packing == "gzip" else 1) > _LARGE_BYTES


def _batches(sources: Sequence[Source]) -> Iterator[list[Source]]:
    """Group the sources into batches, each of which becomes one fix file.

    Many small fix files are slow to read, and one that holds few people is quick to rewrite at a withdrawal.
    """
    batch: list[Source] = []
    size = 0
    for source in sources:
        full = _SMALL_BATCH_BYTES if batch and source.participant != batch[-1].participant else _BATCH_BYTES
        if size >= full or len(batch) == _BATCH_FILES:
            yield batch
            batch, size = [], 0
        batch.append(source)
        size += source.size
    if batch:
        yield batch


def _pool_for(sources: Sequence[Source]) -> AbstractContextManager[Pool]:
    """Return a pool and its size: threads for tables, as Arrow releases the GIL, and otherwise processes."""
    in_python = sum(source.size for source in sources if not source.file_name.endswith(_READ_BY_ARROW))
    return thread_pool(_MOST_THREADS) if in_python < _WORTH_PROCESSES_BYTES else process_pool()


def _read_batch(
    sources: Sequence[Source], answering: KnownAnswers, read: Callable[[Source, KnownAnswers], File]
) -> list[File]:
    return [read(source, answering) for source in sources]


def read_trace_file(source: Source, answering: KnownAnswers) -> ParsedFile:
    try:
        return _read(source, answering)
    except Refusal as refusal:
        return ParsedFile(outcome_of_refusal(source.name, refusal))


def _read(source: Source, answering: KnownAnswers) -> ParsedFile:
    if is_geolife_labels(source):
        labels = read_labels(source, Answers())
        outcome = Outcome(source.name, "imported", "", "labels", dropped=labels.dropped, warnings=labels.warnings)
        return ParsedFile(outcome, labels=labels.labels)
    traces, notes = answering.read(source, read_by_zone)
    traces[0].warnings += notes
    return split_recordings(source.name, traces, digest_of(source) if traces[0].assumed_zone else "")


def digest_of(source: Source) -> str:
    """Return the SHA-256 of a source's bytes, or "" for a truncated gzip file."""
    with source.open() as stream:
        try:
            return hashlib.file_digest(cast(BufferedReader, stream), "sha256").hexdigest()
        except EOFError:  # A gzip file that is cut short.
            return ""


def split_recordings(name: str, traces: Sequence[TraceFile], file_digest: str = "") -> ParsedFile:
    """Split a file's traces, one for each time zone, into one recording for each participant and device."""
    outcome = Outcome(name, "imported", dropped=traces[0].dropped, warnings=list(traces[0].warnings))
    outcome.other_columns = traces[0].other_columns
    labels = [trace.labels for trace in traces if trace.labels is not None]
    file = ParsedFile(outcome, labels=pd.concat(labels, ignore_index=True) if labels else None)
    owned = ((trace, named, fixes) for trace in traces for named, fixes in _by_owner(trace.fixes))
    for trace, named, fixes in owned:
        days = split_by_day(fixes)
        # What the reader left out belongs to the whole file, so only its first recording has it.
        report = {} if file.parts else {"dropped": trace.dropped, "warnings": trace.warnings}
        if file_digest:  # Under another zone, the hour that clocks skip can change which fixes there are.
            report["bytes"] = hashlib.sha256(repr((file_digest, named)).encode()).hexdigest()[:32]
        who = named.get("participant"), named.get("device")
        recording = Recording(
            name, digest_of_days(days, trace.assumed_zone), *who, trace.format, trace.assumed_zone, report
        )
        file.parts.append(ParsedRecording(recording, days))
    return file


def _by_owner(fixes: pd.DataFrame) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    """Yield the fixes of each participant and device. Grouping copies them, so it is skipped if there is one."""
    owners = [column for column in ("participant", "device") if column in fixes.columns]
    several = any((fixes[owner] != fixes[owner].iloc[0]).any() for owner in owners)
    for _, theirs in fixes.groupby(owners, observed=True, dropna=False) if several else [((), fixes)]:
        yield {owner: str(name) for owner in owners if (name := theirs[owner].iloc[0])}, theirs


def digest_of_days(days: Sequence[np.ndarray], assumed_zone: str | None) -> str:
    """Hash the positions or values, and the times as the file writes them, so that the zone does not change it."""
    digest = hashlib.sha256()
    for day in days:
        t = np.round(local_readings(day[0], zone_named(assumed_zone)), 3) if assumed_zone else day[0]
        digest.update(t.data)
    for row in (1, 2)[: len(days[0]) - 1]:
        for day in days:
            digest.update(day[row])
    return digest.hexdigest()[:32]
