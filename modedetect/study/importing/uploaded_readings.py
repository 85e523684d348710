"""The readings in an upload of traces: sensors' own files, and the other columns of GPS files."""

from collections.abc import Sequence
from dataclasses import replace

from modedetect.formats.sources.file_names import is_companion
from modedetect.progress import Progress
from modedetect.study.access import Study
from modedetect.study.importing.assignment import AssignedFile, Assignment
from modedetect.study.importing.outcomes import Outcome, describe_other_columns
from modedetect.study.importing.questions import KnownAnswers
from modedetect.study.importing.sensor_files import assign_sensor_files
from modedetect.study.importing.sensors import store_readings
from modedetect.study.participants import participants


def add_readings(
    study: Study,
    files: Sequence[AssignedFile],
    outcomes: Sequence[Outcome],
    assignment: Assignment,
    answering: KnownAnswers,
    progress: Progress,
) -> list[Outcome]:
    """Store the readings of files that went through the import of traces, and return all outcomes anew.

    A sensor's file that was dropped by itself comes in whole. Of any other, the columns are offered first.
    """
    result, files = list(outcomes), list(files)
    # A sensor's file has its own rules for whose it is. A GPS file's readings go with its fixes.
    own = [n for n, outcome in enumerate(outcomes) if outcome.holds == "readings" and not outcome.other_columns]
    assigned = assign_sensor_files([files[n].source for n in own], assignment, participants(study)) if own else []
    for number, file in zip(own, assigned, strict=True):
        files[number] = file
    for ask in (False, True):
        chosen = [
            number
            for number, (file, outcome) in enumerate(zip(files, outcomes, strict=True))
            if _has_readings(file, outcome) and ask == (bool(outcome.other_columns) or not file.source.given_directly)
        ]
        stored = store_readings(study, [files[n] for n in chosen], answering, progress, ask) if chosen else []
        for number, outcome in zip(chosen, stored, strict=True):
            result[number] = _combine(outcomes[number], outcome) if outcomes[number].other_columns else outcome
    return result


def _has_readings(file: AssignedFile, outcome: Outcome) -> bool:
    is_wanted = file.source.given_directly or not is_companion(file.source.name)
    return bool(outcome.other_columns) or (outcome.holds == "readings" and is_wanted)


def _combine(fixes: Outcome, readings: Outcome) -> Outcome:
    """Return the outcome of a GPS file, from those of its fixes and of its readings."""
    if question := readings.question:
        if question.topic == "series":  # Only the import of the fixes has read enough to tell which are empty.
            question.choices = fixes.other_columns
        return replace(fixes, holds="readings", question=question, cause=readings.cause)
    warnings = [text for text in fixes.warnings if text != describe_other_columns(fixes.other_columns)]
    if readings.status == "refused":
        warnings.append(f"Its readings were refused. {readings.cause}")
    return replace(
        fixes,
        status="imported" if readings.status == "imported" else fixes.status,
        holds="traces",
        question=None,
        readings=readings.readings,
        series=readings.series,
        participants=fixes.participants or readings.participants,
        warnings=list(dict.fromkeys([*warnings, *readings.warnings])),
    )
