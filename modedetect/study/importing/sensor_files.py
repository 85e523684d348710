"""Read sensors' files, and decide whose they are from their paths. Nothing here writes to the study."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import mode

import numpy as np

from modedetect.analysis.exposure.held_readings import usual_spacing_s
from modedetect.errors import Refusal
from modedetect.formats.reading import read_series
from modedetect.formats.sensors.series_columns import Heading
from modedetect.formats.sensors.series_table import SeriesFile
from modedetect.formats.sources.file_names import is_companion, start_of
from modedetect.formats.sources.finding import Source
from modedetect.store.fix_files import split_at_midnight
from modedetect.store.recordings import Recording
from modedetect.study.importing.assignment import AssignedFile, Assignment, assign_files
from modedetect.study.importing.outcomes import Outcome, outcome_of_refusal
from modedetect.study.importing.parallel_reading import ParsedRecording, digest_of_days
from modedetect.study.importing.questions import KnownAnswers

_ADDED_TO_NAMES = re.compile(
    r"(?<=.)((\.(gt3x|bin|cwa|csv|RData))*_T\d+A\d+|( ?\([\d-]+\)|[ _-])\d+sec(DataTable)?)$", re.I
)
"""What GGIR and ActiLife put after the name of a participant's file."""
_GGIR_FOLDER = re.compile(r"[\d.]+_[\d.]+_[\d.]+|ms5\.outraw")


@dataclass
class SensorFile:
    """A file of readings that has been read and is not yet stored."""

    outcome: Outcome
    parts: list[tuple[Heading, ParsedRecording]] = field(default_factory=list)
    has_fixes: bool = False


def assign_sensor_files(
    sources: Sequence[Source], assignment: Assignment, enrolled: Collection[str]
) -> list[AssignedFile]:
    """Return whose each source is, by the rules for traces."""
    known = {id.casefold() for id in enrolled}
    named = [_named_for_wearer(source, known) for source in sources]
    return assign_files(named, assignment, enrolled, lambda source: not is_companion(source.name))


def _named_for_wearer(source: Source, known: Collection[str]) -> Source:
    """Take the ID from the file's name where its folder is GGIR's, or is nobody's while the name is somebody's."""
    *folders, written = source.levels
    name = _ADDED_TO_NAMES.sub("", written)
    is_known = source.participant.casefold() not in known and (start_of(name) or name).casefold() in known
    if source.id_level == len(folders) or is_known or _GGIR_FOLDER.fullmatch(source.participant):
        return replace(source, participant=name, levels=(*folders, name), id_level=len(folders))
    return source


def _local_zone(zones: Mapping[str, str], own: str, named: str | None) -> str:
    if not zones:
        raise Refusal("Local time is that of the participants' traces, and there are none yet. Name the time zone.")
    return zones.get(named or own) or mode(zones.values())


def read_sensor_file(source: Source, answering: KnownAnswers, zones: Mapping[str, str], ask: bool) -> SensorFile:
    """Read a file into a recording for each participant, device and series. `zones` are the participants'."""
    reader = partial(read_series, local_zone=partial(_local_zone, zones, source.participant), ask=ask)
    try:
        found, notes = answering.read(source, reader)
    except Refusal as refusal:
        return SensorFile(outcome_of_refusal(source.name, refusal, "readings"))
    found.warnings += notes
    return split_series(source.name, found)


def split_series(name: str, found: SeriesFile) -> SensorFile:
    """Turn a file's readings into recordings. `found` is emptied, to save memory."""
    outcome = Outcome(name, "imported", "", "readings", dropped=found.dropped, warnings=list(found.warnings))
    file = SensorFile(outcome, has_fixes=found.has_fixes)
    while found.parts:
        heading, participant, device, t, values, zone = found.parts.pop(0)
        days = split_at_midnight(np.stack([t, values]))
        report = {} if file.parts else {"dropped": found.dropped, "warnings": found.warnings}
        digest = digest_of_days(days, zone)
        recording = Recording(
            name, digest, participant, device, found.format, zone, report | {"spacing_s": usual_spacing_s(t)}
        )
        file.parts.append((heading, ParsedRecording(recording, days)))
    return file
