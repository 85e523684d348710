"""Import the files that a participant sends from My trips. All are filed under the sender, without labels."""

import io
import time
from typing import ClassVar

from modedetect.errors import Forbidden, Refusal
from modedetect.formats.contents import Answers
from modedetect.formats.reading import may_hold_fixes
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables.time_zones import zone_named
from modedetect.intervals import DAY_S
from modedetect.progress import Progress, progress_part, silent
from modedetect.settings import Section
from modedetect.store import recordings, settings, uploads
from modedetect.study.access import Study, require_participant
from modedetect.study.importing.assignment import Assignment, assign_files
from modedetect.study.importing.imports import open_sources, store_traces
from modedetect.study.importing.outcomes import Outcome
from modedetect.study.importing.questions import KnownAnswers
from modedetect.study.importing.uploads import Files, Upload, bring_up_to_date, locked_upload
from modedetect.study.participants import Habits, timezone_of
from modedetect.study.running.jobs import start_job
from modedetect.study.settings import read_settings
from modedetect.timeline.days import Calendar

MOST_FILES, MOST_BYTES, MOST_A_DAY = 100, 500 * 10**6, 20
MOST_MEMBERS, MOST_UNPACKED_BYTES = 5000, 3 * 10**9
LIMITS = f"Up to {MOST_FILES} files and {MOST_BYTES // 10**6} MB at a time, and {MOST_A_DAY} times a day."
_TWO_PLACES = "It would put you in two places at once. If it is yours, please give it to the researcher."


class Sent(Section):
    """When a participant last sent files."""

    key: ClassVar[str] = "uploads"

    times: tuple[float, ...] = ()


def _sender(study: Study) -> int:
    if study.actor.role != "participant":
        raise Forbidden("Only a participant can send their own files.")
    return require_participant(study, study.actor.name)


def send_own_files(study: Study, files: Files, timezone: str | None = None) -> int:
    """Import files in a job of kind `import`, whose result is their outcomes. Nothing of the upload is kept.

    Times without a zone are refused with a question that proposes the participant's own. `timezone` confirms it.
    """
    key, zone = _sender(study), timezone and str(zone_named(timezone))
    streams = [(name, io.BytesIO(content) if isinstance(content, bytes) else content) for name, content in files]
    size = sum(stream.seek(0, io.SEEK_END) - stream.seek(0) for _, stream in streams)
    if not 0 < len(streams) <= MOST_FILES or size > MOST_BYTES:
        raise Refusal(f"That is too much to send. {LIMITS}" if streams else "Choose a file to send.")
    with study.folder.writing() as db:
        recent = [at for at in settings.read_in_transaction(db, Sent, key).times if at > time.time() - DAY_S]
        if len(recent) >= MOST_A_DAY:
            raise Refusal(f"You have sent files {MOST_A_DAY} times in a day, which is the limit. Try again tomorrow.")
        settings.put(db, key, Sent(times=(*recent, time.time())))
    name = uploads.receive(study.folder, streams, Upload().model_dump_json())
    return start_job(study, "import", "Reading your files", _import, name, zone)


def _import(study: Study, name: str, timezone: str | None, progress: Progress = silent) -> list[Outcome]:
    with (
        locked_upload(study, name, progress),
        open_sources(uploads.paths(study.folder, name), uploaded=True) as (sources, refused),
    ):
        key = _sender(study)
        if len(sources) > MOST_MEMBERS or sum(source.size for source in sources) > MOST_UNPACKED_BYTES:
            most = f"{MOST_MEMBERS:,} files or {MOST_UNPACKED_BYTES // 10**9} GB"
            raise Refusal(f"That unpacks to more than {most}. Send only your location history.")
        files, answering = assign_files(sources, Assignment(study.actor.name), ()), KnownAnswers(Answers(timezone))
        results = store_traces(study, files, answering, progress_part(progress, 0, 0.4))
        outcomes = refused + ([o for o, s in zip(results, sources, strict=True) if not _came_along(s, o)] or results)
    is_set = read_settings(study, Habits, study.actor.name).timezone or read_settings(study, Calendar).timezone
    for outcome in outcomes:
        if outcome.holds != "traces":
            outcome.cause = "It holds no GPS positions."
        if not outcome.question:
            continue
        if outcome.question.topic == "two_places":
            outcome.cause, outcome.question = _TWO_PLACES, None
        elif outcome.question.topic != "timezone":
            outcome.cause, outcome.question = "It cannot be read by itself. Please give it to the researcher.", None
        elif is_set or recordings.zones(study.folder, key) or not outcome.question.zone:
            outcome.question.zone = timezone_of(study, study.actor.name)
    bring_up_to_date(study, progress_part(progress, 0.4, 1))
    return outcomes


def _came_along(source: Source, outcome: Outcome) -> bool:
    """Return whether a file in a zip is no trace, as the legs in their own download are not. That is no problem."""
    is_left_out = outcome.status in ("skipped", "refused") and not outcome.question
    return is_left_out and not source.given_directly and not may_hold_fixes(source)
