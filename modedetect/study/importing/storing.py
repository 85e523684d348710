"""Store the files that were read: decide whose each is, skip what the study already has, and write the rest."""

import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain

from modedetect.errors import Refusal
from modedetect.formats.sources.file_names import without_extensions
from modedetect.store import participants, recordings
from modedetect.store.fix_files import write_fix_file
from modedetect.store.recordings import Block, Recording
from modedetect.study.access import Study
from modedetect.study.importing.fleet import deployments_by_device
from modedetect.study.importing.labels import OF_RECORDING, add_labels, imported_edits
from modedetect.study.importing.outcomes import ALREADY_HERE, OpenQuestion, Outcome, join_names, outcome_of_refusal
from modedetect.study.importing.ownership import deployments_of, divide_recording, moved_intervals, normalise_id
from modedetect.study.importing.parallel_reading import ParsedFile, ParsedRecording
from modedetect.study.participants import validate_id
from modedetect.timeline.edits import Edit
from modedetect.timeline.move_labels import MoveMap
from modedetect.traces.time_zones import zone_at

WHOLE_NAME, START_OF_NAME = "/name", "/start"
"""The answers to `whose` that are no ID."""

_PREVIEW_FIXES = 200
_DATE = r"(19|20)\d\d[-_. ]?[01]\d[-_. ]?[0-3]\d|[0-3]\d[-_.][0-3]\d[-_.](19|20)\d\d"
_NO_ID = re.compile(
    rf".*({_DATE}).*|(day|track|route|activity|log)[\W_]*\d*|records|timeline|location[\w -]*|export|raw data|labels",
    re.I,
)


@dataclass(frozen=True)
class Assignment:
    """What the user has said about whose the files of one import are."""

    participant: str | None = None
    """The owner of all files, which overrides their columns, folders and names."""
    whose: Mapping[str, str] | None = None
    """By folder. Unless it is None, a file that is named for a day or by an app is asked about."""
    own: bool = False
    """Whether the participant sent them. Then labels are ignored, and no message names anyone else."""


@dataclass
class _Accepted:
    outcome: Outcome
    parts: list[ParsedRecording] = field(default_factory=list)
    labels: list[tuple[str, Edit]] = field(default_factory=list)


def start_of(name: str) -> str:
    """Return the part of a name before its date, such as P01 in P01_2024-05-01, or "" if it has no date."""
    return re.split(rf"[\W_]*(?:{_DATE})", name)[0] if re.search(_DATE, name) else ""


class TraceImporter:
    """Stores the batches of one import. The caller must hold the data lock."""

    def __init__(self, study: Study, filing: Assignment, named: Collection[str] = ()) -> None:
        """`named` are the IDs that the names and folders of this import give."""
        self._study, self._filing, self._named = study, filing, named
        self._known, self._fleet = recordings.participants_by_digest(study.folder), deployments_by_device(study)
        self._checked = cache(partial(validate_id, study))
        self._began = time.time()
        self._spellings = {} if filing.own else {normalise_id(id): id for id in participants.enrolled(study.folder)}

    def store(self, files: Sequence[ParsedFile]) -> list[Outcome]:
        """Store a batch and return each file's outcome. Files are checked first, so a refused one writes nothing."""
        accepted = [self._accept(file) for file in files]
        parts = [part for file in accepted for part in file.parts]
        if parts:
            pack = write_fix_file(self._study.folder.fixes_dir, (day for part in parts for day in part.days))
            groups = iter(range(sum(len(part.days) for part in parts)))
            for recording in (part.recording for part in parts):
                recording.blocks = [block._replace(pack=pack, row_group=next(groups)) for block in recording.blocks]
                recording.report["import"] = self._began
        with self._study.folder.writing() as db:
            now = time.time()
            for file in accepted:
                outcome = file.outcome
                for part in file.parts:
                    recordings.add(db, part.recording, now)
                outcome.labels = sum(add_labels(db, *one, outcome.name) for one in file.labels)
                if outcome.status == "imported" and not file.parts and not outcome.labels:
                    outcome.status, outcome.cause = "unchanged", outcome.cause or ALREADY_HERE
        return [file.outcome for file in accepted]

    def _accept(self, file: ParsedFile) -> _Accepted:
        outcome = file.outcome
        if outcome.status != "imported":
            return _Accepted(outcome)
        try:
            by_name = self._goes_by_name(file)
            if (person := self._person(file, by_name)) is None:
                return _Accepted(self._ask_whose(file))
            for recording in (part.recording for part in file.parts):
                if recording.filed_as or self._filing.participant or person != file.participant:
                    recording.report["named"] = True
                recording.filed_as = self._checked(self._filing.participant or recording.filed_as or person)
            by_name &= person == file.participant
            new = [part for part in file.parts if self._is_new(part.recording, by_name, outcome)]
            for part in new:
                self._index(part)
            labels = [] if self._filing.own else list(self._labels(file, person, new))
        except Refusal as refusal:
            return _Accepted(outcome_of_refusal(outcome.name, refusal))
        ownerships = [holding for part in new for holding in part.recording.ownerships]
        for recording in (part.recording for part in new):
            for digest in _digests(recording):
                self._known.setdefault(digest, set()).add(str(recording.filed_as))
        outcome.fixes = sum(holding.fixes for holding in ownerships)
        outcome.outside = sum(holding.fixes for holding in ownerships if holding.participant is None)
        outcome.participants = sorted({h.participant for h in ownerships if h.participant} | {id for id, _ in labels})
        if new and (again := sum(day.shape[1] for part in file.parts for day in part.days) - outcome.fixes):
            outcome.dropped, outcome.cause = outcome.dropped | {"an earlier import": again}, ""
        for id in outcome.participants:
            if (other := self._spellings.setdefault(normalise_id(id), id)) != id:
                outcome.warnings.append(f"{id} and {other} are two participants. If they are one, move the files.")
        return _Accepted(outcome, new, labels)

    def _goes_by_name(self, file: ParsedFile) -> bool:
        """Return whether the participant comes from the file's own name alone."""
        stem = without_extensions(file.outcome.name.rpartition("/")[2])
        in_column = any(part.recording.filed_as for part in file.parts)
        return self._filing.participant is None and not in_column and file.participant == stem

    def _person(self, file: ParsedFile, by_name: bool) -> str | None:
        """Return the participant for fixes that no column assigns, or None if the user must be asked."""
        whose = self._filing.whose
        if not by_name or not _NO_ID.fullmatch(file.participant):
            return self._filing.participant or file.participant
        if whose and (answer := whose.get(_folder_of(file))):
            named = {WHOLE_NAME: file.participant, START_OF_NAME: start_of(file.participant) or file.participant}
            return named.get(answer, answer)
        read = [part.recording for part in file.parts]
        if read and all(deployments_of(r, self._fleet, file.participant) or self._holders(r) for r in read):
            return file.participant
        if whose is not None:
            return None
        file.outcome.warnings.append(
            "Its name became a participant's ID, but does not look like one. "
            "To give it to someone, use `modedetect recordings --move-to`, or import with --participant next time."
        )
        return file.participant

    def _ask_whose(self, file: ParsedFile) -> Outcome:
        days = [part.days[0] for part in file.parts[:1]]
        points = [point for day in days for point in day[1:3, :: day.shape[1] // _PREVIEW_FIXES + 1].T.tolist()]
        question = OpenQuestion("whose", _folder_of(file), [start_of(file.participant)], points=points)
        return Outcome(file.outcome.name, "refused", "Its name does not say whose it is.", question=question)

    def _holders(self, recording: Recording) -> set[str]:
        return {id for digest in _digests(recording) for id in self._known.get(digest, ())}

    def _is_new(self, recording: Recording, by_name: bool, outcome: Outcome) -> bool:
        holders = self._holders(recording)
        renamed = by_name and holders and holders.isdisjoint(self._named)
        if recording.filed_as in holders or renamed or (holders and deployments_of(recording, self._fleet)):
            outcome.cause = ALREADY_HERE
            if renamed:
                outcome.cause = (
                    f"It is in the study already, filed under {join_names(sorted(holders))}. "
                    "If it is someone else's too, name them with --participant."
                )
            elif recording.assumed_zone and not self._filing.own:
                outcome.cause += " If its time zone was wrong, correct that on Traces (modedetect recordings)."
            return False
        if holders and not self._filing.own:
            outcome.warnings.append(f"The same fixes are also filed under {join_names(sorted(holders))}.")
        return True

    def _index(self, part: ParsedRecording) -> None:
        """Fill in a recording's blocks and owners. Until the file is written, a row group is the index of a day."""
        recording = part.recording
        for number, (t, lat, lon, *_) in enumerate(part.days):
            zone = zone_at(lat[len(t) // 2], lon[len(t) // 2])
            recording.blocks.append(Block("", number, float(t[0]), float(t[-1]), len(t), zone))
        if self._filing.own:
            recording.report["own"] = True
        deployments = deployments_of(recording, self._fleet)
        recording.ownerships = divide_recording(
            recording, recording.filed_as, None, deployments, lambda block: part.days[block.row_group][0]
        )

    def _labels(self, file: ParsedFile, person: str, new: Sequence[ParsedRecording]) -> Iterator[tuple[str, Edit]]:
        """Yield the labels of a file's mode column, each with the participant who owns the fixes at that time."""
        if (table := file.labels) is None:
            return
        by_column = self._filing.participant is None and "participant" in table
        for id, rows in table.groupby("participant") if by_column else [(person, table)]:
            id = self._checked(str(id))
            own_recordings = [part.recording for part in new if part.recording.filed_as == id]
            if not file.parts:
                yield from ((id, edit) for edit in imported_edits(rows))
            elif own_recordings:
                routes = MoveMap([stretch for r in own_recordings for _, stretch in moved_intervals(r, r.ownerships)])
                for edit in imported_edits(
                    rows, f"{OF_RECORDING}{own_recordings[0].digest}-" if len(own_recordings) == 1 else ""
                ):
                    marks = defaultdict(list)
                    for move, mark in chain.from_iterable(map(routes.place, edit.marks)):
                        marks[move.participant if move else id].append(mark)
                    yield from ((holder, edit._replace(marks=tuple(some))) for holder, some in marks.items())


def _digests(recording: Recording) -> list[str]:
    return [recording.digest, *filter(None, [recording.report.get("bytes")])]


def _folder_of(file: ParsedFile) -> str:
    """Return the subject of the question on whose a file is: its folder, or its name if it is loose and undated."""
    folder, _, name = file.outcome.name.rpartition("/")
    return folder or ("/" if re.search(_DATE, name) or not file.parts else name)
