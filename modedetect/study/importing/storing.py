"""Store the files that were read: decide whose each is, skip what the study already has, and write the rest."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from modedetect.errors import Refusal
from modedetect.store import participants, recordings
from modedetect.store.fix_files import write_fix_file
from modedetect.store.imported_labels import LabelSource
from modedetect.store.recordings import Block, Recording
from modedetect.study.access import Study
from modedetect.study.importing.assignment import AssignedFile
from modedetect.study.importing.outcomes import (
    ALREADY_HERE,
    Outcome,
    describe_other_columns,
    join_names,
    outcome_of_refusal,
)
from modedetect.study.importing.overlaps import StoredTraces
from modedetect.study.importing.owner_questions import ask_about_two_places, ask_whose, warn_of_merging
from modedetect.study.importing.ownership import (
    Clock,
    deployments_by_device,
    deployments_of,
    divide_recording,
    normalise_id,
)
from modedetect.study.importing.parallel_reading import ParsedFile, ParsedRecording
from modedetect.study.labels.imported import add_labels, imported_edits
from modedetect.study.participants import validate_id
from modedetect.timeline.edits import Edit
from modedetect.traces.time_zones import zone_at

_HIGHER_FOLDER = (
    "The ID is the name of a higher folder or zip, since the name of the file or of its own folder "
    "does not tell the participants apart."
)


@dataclass
class _Accepted:
    outcome: Outcome
    parts: list[ParsedRecording] = field(default_factory=list)
    labels: list[tuple[str, Edit]] = field(default_factory=list)


class TraceImporter:
    """Stores the batches of one import. The caller must hold the data lock.

    What a participant sends brings no labels, and no message about it names anyone else.
    """

    def __init__(self, study: Study, named: Collection[str] = ()) -> None:
        """`named` are the IDs that the names and folders of this import give."""
        self._study, self._named, self._own = study, {id.casefold() for id in named}, study.actor.role == "participant"
        self._known, self._fleet = recordings.participants_by_digest(study.folder), deployments_by_device(study)
        self._validated = cache(partial(validate_id, study))
        self._began = time.time()
        enrolled = [study.actor.name] if self._own else list(participants.enrolled(study.folder))
        self._enrolled, self._new_ids = set(enrolled), dict[str, str]()
        self._similar_ids = {normalise_id(id): id for id in enrolled}

    def store(self, batch: Sequence[tuple[AssignedFile, ParsedFile]]) -> list[Outcome]:
        """Store a batch and return each file's outcome. Files are checked first, so a refused one writes nothing."""
        stored = StoredTraces(self._study.folder)
        for assigned, file in batch:
            if file.outcome.status == "imported":
                self._settle_owners(assigned, file, stored)
        ask_about_two_places(batch, stored, self._fleet)
        return self._write([self._accept(assigned.source.participant, file) for assigned, file in batch])

    def store_as(self, participant: str, file: ParsedFile) -> Outcome:
        """Store a file under a participant without any question, unless they have it already."""
        for part in file.parts:
            part.recording.filed_as, part.recording.report["named"] = self._validated(participant), True
        return self._write([self._accept(participant, file)])[0]

    def _write(self, accepted: Sequence[_Accepted]) -> list[Outcome]:
        parts = [part for file in accepted for part in file.parts]
        if parts:
            fix_file = write_fix_file(self._study.folder.fixes_dir, [day for part in parts for day in part.days])
            groups = iter(range(sum(len(part.days) for part in parts)))
            for recording in (part.recording for part in parts):
                recording.blocks = [
                    block._replace(fix_file=fix_file, row_group=next(groups)) for block in recording.blocks
                ]
                recording.report["import"] = self._began
        with self._study.folder.writing() as db:
            now = time.time()
            for file in accepted:
                outcome = file.outcome
                added = {recordings.add(db, part.recording, now): part.recording for part in file.parts}
                source = LabelSource("mode_column" if added else "geolife", outcome.name)
                for id, edit in file.labels:
                    own = {key: recording for key, recording in added.items() if recording.filed_as == id}
                    outcome.labels += add_labels(db, id, edit, source, own)
                if outcome.status == "imported" and not file.parts and not outcome.labels:
                    outcome.status, outcome.cause = "unchanged", outcome.cause or ALREADY_HERE
        return [file.outcome for file in accepted]

    def _id(self, text: str, outcome: Outcome) -> str:
        """Return the study's ID for a text. Of new IDs that differ only in letter case, the first is kept."""
        id = self._validated(text)
        if id not in self._enrolled:
            id = self._new_ids.setdefault(id.casefold(), id)
        if id != text.strip():
            outcome.warn(f"The ID {text} was read as {id}.")
        return id

    def _settle_owners(self, assigned: AssignedFile, file: ParsedFile, stored: StoredTraces) -> None:
        """File each recording under a participant and drop those that the study has, or else refuse the file."""
        outcome, person = file.outcome, assigned.source.participant
        in_column = any(part.recording.filed_as for part in file.parts)
        if assigned.doubt and not in_column and not self._is_accounted_for(file, person):
            if assigned.doubt == "ask":
                file.outcome = ask_whose(assigned, file)
                return
            outcome.warn(
                "Its name became a participant's ID, but does not look like one.",
                hint="To give it to someone, use `modedetect recordings --move-to`, or --participant next time.",
            )
        if assigned.by == "higher folder" and not in_column:
            outcome.warn(_HIGHER_FOLDER, hint="To go by that name all the same, use --id-from folder.")
        if assigned.by == "user" and file.labels is not None:
            file.labels = file.labels.drop(columns="participant", errors="ignore")
        try:
            for part in file.parts:
                recording, part.in_column = part.recording, part.recording.filed_as
                if part.in_column or assigned.by in ("user", "answer"):
                    recording.report["named"] = True
                recording.filed_as = self._id(person if assigned.by == "user" else part.in_column or person, outcome)
        except Refusal as refusal:
            file.outcome = outcome_of_refusal(outcome.name, refusal)
            return
        for part in file.parts:
            part.weak_id = not in_column and (assigned.by_name or assigned.by == "higher folder")
            part.is_new = self._is_new(part.recording, part.weak_id, outcome) and not self._is_contained(
                part, file, stored
            )
        if not self._own:
            warn_of_merging(assigned, file, stored)
            if outcome.other_columns:
                outcome.warn(describe_other_columns(outcome.other_columns), hint="Add them with `modedetect sensors`.")

    def _is_accounted_for(self, file: ParsedFile, name: str) -> bool:
        """Return whether deployments say whose a file is, or the study has it, so that its name does not matter."""
        read = [part.recording for part in file.parts]
        return bool(read) and all(deployments_of(r, self._fleet, name) or self._holders(r) for r in read)

    def _is_contained(self, part: ParsedRecording, file: ParsedFile, stored: StoredTraces) -> bool:
        """Return whether a recording adds nothing to its participant's trace, as their own download does not."""
        return (self._own or file.labels is None) and stored.contain(str(part.recording.filed_as), part.days)

    def _accept(self, person: str, file: ParsedFile) -> _Accepted:
        outcome = file.outcome
        if outcome.status != "imported":
            return _Accepted(outcome)
        try:
            # An earlier file of this batch may have been a copy.
            new = [part for part in file.parts if part.is_new and self._is_new(part.recording, part.weak_id, outcome)]
            for part in new:
                self._index(part)
            labels = [] if self._own else list(self._labels(file, person, new))
        except Refusal as refusal:
            return _Accepted(outcome_of_refusal(outcome.name, refusal))
        ownerships = [holding for part in new for holding in part.recording.ownerships]
        for recording in (part.recording for part in new):
            for digest in _digests(recording):
                self._known.setdefault(digest, set()).add(str(recording.filed_as))
        outcome.fixes = sum(holding.fixes for holding in ownerships)
        outcome.outside = sum(holding.fixes for holding in ownerships if holding.participant is None)
        outcome.participants = sorted(
            {h.participant for h in ownerships if h.participant} | {id for id, _ in labels if not new}
        )
        if new and (again := sum(day.shape[1] for part in file.parts for day in part.days) - outcome.fixes):
            outcome.dropped, outcome.cause = outcome.dropped | {"an earlier import": again}, ""
        for id in outcome.participants:
            if (other := self._similar_ids.setdefault(normalise_id(id), id)) != id:
                outcome.warnings.append(f"{id} and {other} are two participants. If they are one, move the files.")
        return _Accepted(outcome, new, labels)

    def _holders(self, recording: Recording) -> set[str]:
        return {id for digest in _digests(recording) for id in self._known.get(digest, ())}

    def _is_new(self, recording: Recording, weak_id: bool, outcome: Outcome) -> bool:
        """Return whether to store a recording. If not, give the outcome its cause."""
        holders = self._holders(recording)
        if weak_id and holders and self._named.isdisjoint(map(str.casefold, holders)):
            outcome.cause = f"It is in the study already, filed under {join_names(sorted(holders))}."
            outcome.hints[outcome.cause] = "If it is someone else's too, name them with --participant."
            return False
        if recording.filed_as in holders or (holders and deployments_of(recording, self._fleet)):
            outcome.cause = ALREADY_HERE
            if recording.assumed_zone and not self._own:
                outcome.cause += " If its time zone was wrong, correct that on Traces."
                outcome.hints[outcome.cause] = "Or use `modedetect recordings --timezone`."
            return False
        if holders and not self._own:
            outcome.warn(f"The same fixes are also filed under {join_names(sorted(holders))}.")
        return True

    def _index(self, part: ParsedRecording) -> None:
        """Fill in a recording's blocks and owners. Until the file is written, a row group is the index of a day."""
        recording = part.recording
        for number, (t, lat, lon, *_) in enumerate(part.days):
            zone = zone_at(lat[len(t) // 2], lon[len(t) // 2])
            recording.blocks.append(Block("", number, float(t[0]), float(t[-1]), len(t), zone))
        if self._own:
            recording.report["own"] = True
        deployments = deployments_of(recording, self._fleet)
        recording.ownerships = divide_recording(
            recording, recording.filed_as, Clock(), deployments, lambda block: part.days[block.row_group][0]
        )

    def _labels(self, file: ParsedFile, person: str, new: Sequence[ParsedRecording]) -> Iterator[tuple[str, Edit]]:
        """Yield GeoLife's labels, or those in the mode column of new recordings, with whom they are filed under."""
        if (table := file.labels) is None:
            return
        for id, rows in table.groupby("participant") if "participant" in table else [(person, table)]:
            id = self._id(str(id), file.outcome)
            if not file.parts or any(part.recording.filed_as == id for part in new):
                yield from ((id, edit) for edit in imported_edits(rows))


def _digests(recording: Recording) -> list[str]:
    return [recording.digest, *filter(None, [recording.report.get("bytes")])]
