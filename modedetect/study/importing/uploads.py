"""Import the files that the owner drops on Traces, in a job. They are kept only while a question is open."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, Literal

from filelock import Timeout
from pydantic import BaseModel, Field

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.formats.reading import may_hold_fixes
from modedetect.formats.sources.decoding import encoding_named
from modedetect.formats.sources.file_names import is_companion
from modedetect.formats.sources.finding import Source
from modedetect.intervals import DAY_S
from modedetect.progress import Progress, progress_part, silent
from modedetect.store import uploads
from modedetect.store.fix_files import delete_unused_fix_files
from modedetect.store.uploads import Files as Files
from modedetect.study.access import Study, require_owner
from modedetect.study.importing.assignment import AssignedFile, Assignment, assign_files, is_id
from modedetect.study.importing.deployments import store_deployments
from modedetect.study.importing.imports import open_sources, store_traces
from modedetect.study.importing.local_time import parse_trace_zone
from modedetect.study.importing.outcomes import OpenQuestion, Outcome
from modedetect.study.importing.quality import measure_quality
from modedetect.study.importing.questions import NOT_REMEMBERED, KnownAnswers, Layout, answer_on, remember, remembered
from modedetect.study.importing.sensor_files import assign_sensor_files
from modedetect.study.importing.sensors import store_readings
from modedetect.study.importing.stops import store_stop_file
from modedetect.study.importing.uploaded_readings import add_readings
from modedetect.study.importing.zones import store_zone_file
from modedetect.study.labels.diaries import DiaryOptions, store_diary
from modedetect.study.modelling.detection import refresh_for_pages
from modedetect.study.participants import participants, validate_id
from modedetect.study.people.withdrawal import readmit
from modedetect.study.running.jobs import start_job
from modedetect.study.running.locking import data_lock

Kind = Literal["traces", "labels", "stops", "zones", "deployments", "readings"]
SAME_PERSON = "/same"
"""The answer that files are a participant's although they put them in two places at once."""
KEEP_BOTH = "/both"
"""The answer that a diary replaces no earlier one."""
_ABANDONED_AFTER_S = DAY_S
_CHECKS: dict[str, Callable[[str], str]] = {"timezone": parse_trace_zone, "encoding": encoding_named}


class Upload(BaseModel):
    """The state of an upload: its options, its answers and the outcomes so far."""

    state: Literal["waiting", "importing", "asking"] = "waiting"
    at: float = Field(default_factory=time.time)
    kind: Kind = "traces"
    participant: str | None = None
    outcomes: list[Outcome] = Field(default_factory=list)
    given: dict[str, Layout] = Field(default_factory=dict)
    """Answers, by their subject."""
    whose: dict[str, str] = Field(default_factory=dict)
    reassigned: dict[str, str] = Field(default_factory=dict)
    same_person: list[str] = Field(default_factory=list)
    """With the two above, the answers on whose the files are, as `Assignment` has them."""
    owners: list[tuple[str, str]] = Field(default_factory=list)
    """The name of each trace that is not stored yet, and the ID that it is to get, or "" if that is in question."""
    wanted: list[str] = Field(default_factory=list)
    """The tables of labels, found among traces, that are to come in too."""
    replaces: dict[str, str] = Field(default_factory=dict)
    """By a diary's name: that of the earlier one which it replaces, or KEEP_BOTH."""

    @property
    def questions(self) -> list[tuple[OpenQuestion, list[Outcome]]]:
        """Each open question, with the files that wait for its answer."""
        groups: dict[tuple[str, str], tuple[OpenQuestion, list[Outcome]]] = {}
        for outcome in self.outcomes:
            if question := outcome.question:
                groups.setdefault((question.topic, question.subject), (question, []))[1].append(outcome)
        return list(groups.values())


def start_upload(study: Study, files: Files, kind: Kind = "traces", participant: str | None = None) -> int:
    """Import files, named with their folders, in a job of kind `import`. Its result is their outcomes.

    Stops, labels and readings that come as traces are taken for what they are.
    """
    require_owner(study)
    upload = Upload(kind=kind, participant=participant and validate_id(study, participant))
    name = uploads.receive(study.folder, files, upload.model_dump_json())
    return start_job(study, "import", "Importing", import_upload, name)


def open_uploads(study: Study) -> dict[str, Upload]:
    """Return the uploads that wait for answers, by name. Those whose job was killed are deleted."""
    require_owner(study)
    found = _uploads(study)
    if any(map(_is_abandoned, found.values())):
        with suppress(Timeout), study.folder.lock().acquire(blocking=False):
            _discard_abandoned(study)
            delete_unused_fix_files(study.folder)
    return {name: upload for name, upload in found.items() if upload.state == "asking"}


def owners_to_be(study: Study) -> list[tuple[str, str]]:
    """Return the `owners` of the upload that is being imported now."""
    require_owner(study)
    return [owner for upload in _uploads(study).values() if upload.state == "importing" for owner in upload.owners]


def answer(study: Study, name: str, answers: Sequence[tuple[OpenQuestion, str | None]]) -> int:
    """Record answers and resume an upload in a job. An answer of None leaves that question's files out."""
    if (upload := open_uploads(study).get(name)) is None:
        raise Refusal("This upload has been dealt with already.")
    for question, value in answers:
        if value is not None:
            _record_answer(study, upload, question, value)
    declined = {(question.topic, question.subject) for question, value in answers if value is None}
    for outcome in upload.outcomes:
        if outcome.question and (outcome.question.topic, outcome.question.subject) in declined:
            outcome.status = "skipped" if outcome.status in ("refused", "skipped") else outcome.status
            outcome.cause, outcome.question = "You left it out.", None
    upload.state, upload.at = "waiting", time.time()
    uploads.write_note(study.folder, name, upload.model_dump_json())
    return start_job(study, "import", "Importing", import_upload, name)


def _record_answer(study: Study, upload: Upload, question: OpenQuestion, value: str) -> None:
    """Record one answer in the upload."""
    match question.topic:
        case "readmit":
            readmit(study, question.subject)
        case "use":
            upload.wanted.append(question.subject)
        case "replace":
            upload.replaces[question.subject] = value
        case "whose":
            upload.whose[question.subject] = validate_id(study, value) if is_id(value) else value
        case "two_places" if value == SAME_PERSON:
            upload.same_person.append(question.subject)
        case "two_places":
            upload.reassigned[question.subject] = validate_id(study, value) if is_id(value) else value
        case topic:
            value = _CHECKS.get(topic, str)(value)
            earlier = upload.given.get(question.subject, Layout()).answers
            answers = answer_on(topic, value).over(earlier)
            upload.given[question.subject] = Layout(columns=tuple(question.preview), answers=answers)


def import_upload(study: Study, name: str, progress: Progress = silent) -> list[Outcome]:
    require_owner(study)
    with (
        locked_upload(study, name, progress_part(progress, 0, 0)) as upload,
        open_sources(uploads.paths(study.folder, name), uploaded=True) as files,
    ):
        sources, refused = files
        earlier: list[Outcome | None] = [*upload.outcomes[len(refused) :]] or [None] * len(sources)
        assigned = zip(_assign(study, upload, sources), earlier, strict=True)
        waiting = [file for file, old in assigned if old is None or old.question]
        asked = [old for old in earlier if old is None or old.question]
        owners = [_owner(file) if upload.kind == "traces" else None for file in waiting]
        note = Upload(state="importing", owners=list(filter(None, owners)))
        uploads.write_note(study.folder, name, note.model_dump_json())
        outcomes = _import(study, upload, waiting, asked, progress_part(progress, 0, 0.4))
        upload.owners = [
            (owner[0], "" if outcome.question.topic in ("whose", "two_places") else owner[1])
            for owner, outcome in zip(owners, outcomes, strict=True)
            if owner and outcome.question and outcome.holds == "traces"
        ]
        new = iter(outcomes)
        upload.outcomes = refused + [next(new) if old is None or old.question else old for old in earlier]
        _remember_answers(study, upload, earlier, upload.outcomes[len(refused) :])
        for outcome in (outcome for _, group in upload.questions for outcome in group[1:]):
            outcome.question = outcome.question and replace(outcome.question, preview={}, points=[])
    if not upload.questions:
        bring_up_to_date(study, progress_part(progress, 0.4, 1))
    return upload.outcomes


def _assign(study: Study, upload: Upload, sources: Sequence[Source]) -> list[AssignedFile]:
    if upload.kind not in ("traces", "readings"):
        return [AssignedFile(source) for source in sources]
    assign = assign_sensor_files if upload.kind == "readings" else assign_files
    return assign(sources, _assignment(upload), participants(study))


def _assignment(upload: Upload) -> Assignment:
    return Assignment(upload.participant, None, upload.whose, upload.reassigned, upload.same_person)


def _owner(file: AssignedFile) -> tuple[str, str] | None:
    """Return a file's entry in `Upload.owners`, or None if it is plainly no trace."""
    source = file.source
    if is_companion(source.name) or (file.by_name and not file.doubt and not may_hold_fixes(source)):
        return None
    return source.path_to(), "" if file.doubt else source.participant


def _import(
    study: Study, upload: Upload, files: Sequence[AssignedFile], earlier: Sequence[Outcome | None], progress: Progress
) -> list[Outcome]:
    sources = [file.source for file in files]
    given = {subject: layout.answers for subject, layout in upload.given.items()}
    answering = KnownAnswers(Answers(), given, {key: layout.answers for key, layout in remembered(study).items()})

    def options(diary: Source) -> DiaryOptions:
        whose, replaces = upload.whose.get(diary.name, upload.participant), upload.replaces.get(diary.name)
        return DiaryOptions(whose, replaces=None if replaces == KEEP_BOTH else replaces, ask=replaces is None)

    store: dict[str, Callable[[Source], Outcome]] = {
        "stops": lambda source: store_stop_file(study, source, answering, progress),
        "zones": lambda source: store_zone_file(study, source, Answers()),
        "labels": lambda source: store_diary(study, source, answering, options(source), progress),
        "deployments": lambda source: store_deployments(study, source, answering),
    }
    if upload.kind == "readings":
        return store_readings(study, files, answering, progress)
    if upload.kind != "traces":
        return [store[upload.kind](source) for source in sources]
    done = {number: old for number, old in enumerate(earlier) if old and old.holds == "readings"}
    read = iter(store_traces(study, [file for n, file in enumerate(files) if n not in done], answering, progress))
    outcomes = [done.get(number) or next(read) for number in range(len(files))]
    outcomes = add_readings(study, files, outcomes, _assignment(upload), answering, progress)
    for source, outcome in zip(sources, outcomes, strict=True):
        if "deployment" in source.file_name and outcome.status in ("skipped", "refused") and not _is_timed(outcome):
            outcome.holds, outcome.question = "deployments", None
    traces_wait = any(outcome.question for outcome in outcomes)
    for number, (source, outcome) in enumerate(zip(sources, outcomes, strict=True)):
        if outcome.holds in ("traces", "readings") or outcome.status in ("imported", "unchanged") or outcome.question:
            continue
        # A folder may hold a draft beside the real diary. And a diary's local times need the traces first.
        chosen = source.name in upload.wanted or source.given_directly
        if outcome.holds == "stops" or (chosen and not traces_wait):
            outcomes[number] = store[outcome.holds](source)
        elif outcome.holds == "deployments" or not is_companion(source.name):
            outcome.question = OpenQuestion("use", source.name)
    return outcomes


def _is_timed(outcome: Outcome) -> bool:
    """Return whether the open question is about times, which shows that the file is a trace."""
    return outcome.question is not None and not outcome.question.topic.startswith("columns.")


def _remember_answers(study: Study, upload: Upload, before: Sequence[Outcome | None], after: Sequence[Outcome]) -> None:
    """Remember the answers with which a file was imported, where they fit other files of its layout."""
    pairs = zip(before, after, strict=True)
    asked = (old.question for old, new in pairs if old and (new.status == "imported" or old.other_columns))
    lasting = (question for question in asked if question and question.topic not in NOT_REMEMBERED)
    for subject in {question.subject for question in lasting}:
        if subject in upload.given:
            remember(study, subject, upload.given[subject])


@contextmanager
def locked_upload(study: Study, name: str, progress: Progress) -> Iterator[Upload]:
    """Hold the data lock for an upload. Afterwards it is deleted, unless it has a question for the owner."""
    asks = False
    try:
        with data_lock(study, progress):
            _discard_abandoned(study)
            if (upload := _uploads(study).get(name)) is None:
                raise Refusal("The uploaded files are gone. Upload them again.")
            uploads.write_note(study.folder, name, Upload(state="importing").model_dump_json())
            yield upload
            if upload.questions:
                upload.state = "asking"
                uploads.write_note(study.folder, name, upload.model_dump_json())
                asks = True
    finally:
        if not asks:
            uploads.discard(study.folder, name)


def _uploads(study: Study) -> dict[str, Upload]:
    found = {name: Upload.model_validate_json(note) for name, note in uploads.read_notes(study.folder).items()}
    return dict(sorted(found.items(), key=lambda pair: pair[1].at))


def _is_abandoned(upload: Upload) -> bool:
    """Return whether an upload's job was killed or never ran. This is only certain under the data lock."""
    return upload.state == "importing" or (upload.state == "waiting" and time.time() > upload.at + _ABANDONED_AFTER_S)


def _discard_abandoned(study: Study) -> None:
    for name, upload in _uploads(study).items():
        if _is_abandoned(upload):
            uploads.discard(study.folder, name)


def bring_up_to_date(study: Study, progress: Progress = silent) -> None:
    """After a change of the traces, measure their quality, detect, and prepare what the pages show.

    A cancel or refusal is swallowed, since the change itself stands. The pages start this work again.
    """
    with suppress(Refusal):
        measure_quality(study, progress_part(progress, 0, 0.25))
        refresh_for_pages(study, progress_part(progress, 0.25, 1))


def start_change(study: Study, title: str, change: Callable[..., Any], /, *arguments: Any) -> int:
    """Run `change(study, *arguments)` and then `bring_up_to_date`, as a job of kind `import`."""
    require_owner(study)
    return start_job(study, "import", title, _run_change, change, arguments)


def _run_change(
    study: Study, change: Callable[..., Any], arguments: Sequence[Any], progress: Progress
) -> dict[str, Any]:
    with data_lock(study, progress):
        carried = change(study, *arguments)
    bring_up_to_date(study, progress)
    return {"remarks": carried.in_words if carried else []}
