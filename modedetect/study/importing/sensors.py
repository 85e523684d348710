"""Import sensors' readings. Each file is stored whole or not at all, and a bad one does not stop the others."""

import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path

from modedetect.analysis.exposure.series import LONGEST_NAME, Sensors, Series
from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.formats.sensors.series_columns import Heading, series_name, unit_key
from modedetect.progress import Progress, silent
from modedetect.store import participants, recordings, settings
from modedetect.store.fix_files import delete_unused_fix_files, write_fix_file
from modedetect.store.recordings import Block, Recording
from modedetect.study.access import Study, require_owner, visible_participants
from modedetect.study.importing.assignment import AssignedFile, Assignment, parse_id_from
from modedetect.study.importing.deployments import match_ids
from modedetect.study.importing.imports import open_sources
from modedetect.study.importing.outcomes import ALREADY_HERE, Outcome, join_names, outcome_of_refusal
from modedetect.study.importing.owner_questions import ask_whose
from modedetect.study.importing.ownership import (
    Clock,
    corrected_clock,
    deployments_by_device,
    deployments_of,
    divide_recording,
    own_participant,
)
from modedetect.study.importing.parallel_reading import ParsedFile, ParsedRecording, read_batches
from modedetect.study.importing.questions import KnownAnswers, known_answers
from modedetect.study.importing.sensor_files import SensorFile, assign_sensor_files, read_sensor_file
from modedetect.study.participants import timezones, validate_id
from modedetect.study.running.locking import data_lock
from modedetect.study.settings import read_settings

MOST_SERIES = 100


def import_sensors(
    study: Study,
    paths: Iterable[str | Path],
    participant: str | None = None,
    answers: Answers | None = None,
    progress: Progress = silent,
    *,
    id_from: str | int | None = None,
) -> list[Outcome]:
    """Store the readings in tables of times and numbers, and say what became of each file.

    The arguments are those of `import_traces`. A series is a level, unless the file's format says otherwise.
    """
    require_owner(study)
    assignment = Assignment(
        None if participant is None else validate_id(study, participant),
        None if id_from is None else parse_id_from(str(id_from)),
    )
    with open_sources(paths) as (sources, refused):
        files = assign_sensor_files(sources, assignment, visible_participants(study))
        return refused + store_readings(study, files, known_answers(study, answers), progress)


def store_readings(
    study: Study, files: Sequence[AssignedFile], answering: KnownAnswers, progress: Progress, ask: bool = False
) -> list[Outcome]:
    """Read and store files, and return their outcomes in order. With `ask`, which columns to take is a question."""
    answering = replace(answering, one_person=all(file.by == "user" for file in files))
    outcomes: list[Outcome] = []
    with data_lock(study, progress):
        importer = ReadingImporter(study)
        read = partial(read_sensor_file, zones=importer.zones, ask=ask)
        try:
            with closing(read_batches([file.source for file in files], answering, read)) as batches:
                for file in chain.from_iterable(batches):
                    progress(len(outcomes) / len(files), f"Reading files ({len(outcomes) + 1:,} of {len(files):,})")
                    outcomes.append(importer.store(files[len(outcomes)], file))
        finally:
            delete_unused_fix_files(study.folder)
    return outcomes


class ReadingImporter:
    """Stores the files of one import. The caller holds the data lock."""

    def __init__(self, study: Study) -> None:
        self._study, self._began, self._fleet = study, time.time(), deployments_by_device(study)
        self._holders, self._enrolled = recordings.participants_by_digest(study.folder), visible_participants(study)
        with_fixes = recordings.trace_versions(study.folder)
        self.zones = {id: zone for id, zone in timezones(study).items() if self._enrolled[id] in with_fixes}
        """The time zone of each participant who has fixes."""

    def store(self, assigned: AssignedFile, file: SensorFile) -> Outcome:
        """Store a file that was read, and return its outcome."""
        outcome, person = file.outcome, assigned.source.participant
        if outcome.status != "imported":
            return outcome
        read = [part.recording for _, part in file.parts]
        if assigned.doubt == "ask" and not all(r.filed_as or deployments_of(r, self._fleet, person) for r in read):
            return replace(ask_whose(assigned, ParsedFile(outcome)), holds="readings")
        return self.store_as(person, file, assigned.by)

    def store_as(self, person: str, file: SensorFile, by: str = "user") -> Outcome:
        """Store a file under a participant, who was found `by` one of the ways of `AssignedFile`."""
        outcome, read = file.outcome, [part.recording for _, part in file.parts]
        known = list(read_settings(self._study, Sensors).series)
        try:
            self._settle_owners(person, by, read, outcome)
            for heading, part in file.parts:
                part.recording.series = _find_or_add_series(known, heading, outcome).id
                part.recording.digest = f"{part.recording.series}:{part.recording.digest}"
        except Refusal as refusal:
            return outcome_of_refusal(outcome.name, refusal, "readings")
        new = [
            part
            for _, part in file.parts
            if part.recording.filed_as not in self._holders.get(part.recording.digest, ())
        ]
        outcome.series = [series.name for series in known if series.id in {recording.series for recording in read}]
        if not new:
            return Outcome(outcome.name, "unchanged", ALREADY_HERE, "readings", series=outcome.series)
        for part in new:
            self._index(part, file.has_fixes)
        self._report([part.recording for part in new], outcome)
        self._write(new, Sensors(series=tuple(known)))
        return outcome

    def _settle_owners(self, person: str, by: str, read: Sequence[Recording], outcome: Outcome) -> None:
        written = [person if by == "user" else recording.filed_as or person for recording in read]
        deployed = [one.participant for of_device in self._fleet.values() for one in of_device]
        ids = match_ids(self._study, set(written), [*self._enrolled, *deployed], outcome)
        if by == "user" and len(in_column := {recording.filed_as for recording in read}) > 1:
            outcome.warn(f"Its participant column names {len(in_column):,} people, but all went to {person}.")
        for recording, text in zip(read, written, strict=True):
            if recording.filed_as or by in ("user", "answer"):
                recording.report["named"] = True
            recording.filed_as, recording.report["import"] = ids[text], self._began

    def _index(self, part: ParsedRecording, has_fixes: bool) -> None:
        """Fill in a recording's blocks and owners. Readings from a GPS file have the owner and clock of its fixes."""
        recording, owner, clock = part.recording, part.recording.filed_as, Clock()
        recording.blocks = [Block("", n, t[0], t[-1], len(t), "") for n, (t, _) in enumerate(part.days)]
        keys = recordings.find_fixes_beside(self._study.folder, recording) if has_fixes else []
        for key, beside in recordings.read(self._study.folder, keys[-1:]).items() if keys else ():
            recording.report["fixes"], owner, clock = key, own_participant(beside), corrected_clock(beside)
        deployments = deployments_of(recording, self._fleet, owner)
        recording.ownerships = divide_recording(
            recording, owner, clock, deployments, lambda block: part.days[block.row_group][0]
        )

    def _report(self, new: Sequence[Recording], outcome: Outcome) -> None:
        """Count a file's readings, and warn of those that meet no trace or meet earlier readings."""
        owned = [ownership for recording in new for ownership in recording.ownerships]
        outcome.readings = sum(ownership.fixes for ownership in owned)
        outcome.participants = sorted({ownership.participant for ownership in owned if ownership.participant})
        if outside := sum(ownership.fixes for ownership in owned if not ownership.participant):
            outcome.warn(f"{outside:,} of its readings lie outside every deployment, and so are nobody's.")
        traced = {id for recording in new for id in self._meets(recording, None)}
        if untraced := [id for id in outcome.participants if id not in traced]:
            whose = join_names(untraced) if len(outcome.participants) > 1 else "its participant"
            outcome.warn(f"There are no fixes of {whose} at these times so far. Check the ID and the clock.")
        if twice := sorted({id for recording in new for id in self._meets(recording, recording.series)}):
            outcome.warn(
                f"There are other readings of {join_names(twice)} at these times. Where both files have a reading, "
                "this file's is used."
            )

    def _meets(self, recording: Recording, series: int | None) -> Iterable[str]:
        """Yield the recording's owners who have fixes, or readings of a series, between its first and last time."""
        folder, first, last = self._study.folder, recording.blocks[0].first, recording.blocks[-1].last
        for owner, _, start, end, shift_s, *_ in recording.ownerships:
            key = owner and participants.find(folder, owner)
            if key and recordings.slices(folder, key, max(first, start) + shift_s, min(last, end) + shift_s, series):
                yield str(owner)

    def _write(self, parts: Sequence[ParsedRecording], sensors: Sensors) -> None:
        name = write_fix_file(self._study.folder.fixes_dir, [day for part in parts for day in part.days])
        groups = count()
        with self._study.folder.writing() as db:
            if sensors != settings.read_in_transaction(db, Sensors):
                settings.put(db, None, sensors)
            now = time.time()
            for recording in (part.recording for part in parts):
                recording.blocks = [block._replace(fix_file=name, row_group=next(groups)) for block in recording.blocks]
                recordings.add(db, recording, now)
                self._holders.setdefault(recording.digest, set()).add(str(recording.filed_as))


def _find_or_add_series(known: list[Series], heading: Heading, outcome: Outcome) -> Series:
    """Return the series that a heading means, adding it to `known` if it is new. Another unit makes another series."""
    key, unit = heading.name.replace("_", ""), unit_key(heading.unit)
    namesakes = [one for one in known if key in (one.heading[0], one.name.replace("_", "").casefold())]
    for series in namesakes:
        if not unit or not series.unit or unit in (series.heading[1], unit_key(series.unit)):
            return series
    if len(known) >= MOST_SERIES:
        raise Refusal(f"A study can have {MOST_SERIES} series. Choose fewer of its columns.", hint="Use --series.")
    stem, taken = series_name(f"{heading.name} {unit * bool(namesakes)}"), {one.name.casefold() for one in known}
    names = chain([stem[:LONGEST_NAME]], (f"{stem[: LONGEST_NAME - 4]}_{number}" for number in count(2)))
    series = Series(
        id=len(known) + 1,
        name=next(name for name in names if name not in taken),
        unit=heading.unit[:40],
        kind="count" if heading.is_count else "level",
        missing=heading.missing,
        heading=(key, unit),
    )
    if namesakes:
        outcome.warn(f"Its {heading.name} is not in {namesakes[0].unit}, so it is a series of its own: {series.name}.")
    if "step" in key and not heading.is_count:
        outcome.warn(
            f"{series.name} is taken as a level, and averaged. To add it up, make it a count on Traces.",
            hint=f"Or use --count {series.name}.",
        )
    known.append(series)
    return series
