"""Deployments: who carried which device when. They divide the files of loggers that were passed on."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.formats.reading import read_deployments
from modedetect.formats.sources.finding import Source
from modedetect.progress import Progress, silent
from modedetect.store import deployments as store
from modedetect.store import recordings
from modedetect.store.deployments import Deployment
from modedetect.study.access import Study, require_owner, visible_participants
from modedetect.study.importing.imports import open_sources
from modedetect.study.importing.outcomes import ALREADY_HERE, Outcome, counted, join_names, outcome_of_refusal
from modedetect.study.importing.ownership import (
    DeploymentsByDevice,
    by_device,
    corrected_clock,
    deployments_of,
    divide_recording,
    normalise_id,
    own_participant,
    reassign,
    stored_times,
)
from modedetect.study.importing.questions import KnownAnswers, known_answers
from modedetect.study.labels.moving_labels import MovedLabels
from modedetect.study.participants import validate_id
from modedetect.study.running.locking import data_lock
from modedetect.study.settings import read_settings
from modedetect.timeline.days import Calendar

_TYPES = {"device": str, "participant": str, "wave": str, "start": "int64", "end": "int64"}


def deployments(study: Study) -> pd.DataFrame:
    """Return each deployment's `device`, `participant`, `wave`, `start`, `end`, `fixes`, and `readings` if any."""
    require_owner(study)
    rows = store.read_deployments(study.folder)
    fixes, readings, devices = dict.fromkeys(rows, 0), dict.fromkeys(rows, 0), by_device(rows)
    for recording in recordings.read(study.folder, readings=True).values() if rows else ():
        for deployment in deployments_of(recording, devices):
            (fixes if recording.series is None else readings)[deployment] += sum(
                h.fixes for h in recording.ownerships if deployment.start <= h.start + h.shift_s < deployment.end
            )
    table = _table(rows).assign(fixes=list(fixes.values()))
    return table.assign(readings=list(readings.values())) if any(readings.values()) else table


def waves(study: Study) -> pd.DataFrame:
    """Return `participant`, `wave`, `start` and `end` of the deployments that name a wave, in order."""
    seen = visible_participants(study)
    rows = _table(
        deployment
        for deployment in store.read_deployments(study.folder)
        if deployment.wave and deployment.participant in seen
    )
    return rows.drop(columns="device").sort_values(["participant", "start"], ignore_index=True)


def _table(rows: Iterable[Deployment]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(_TYPES)).astype(_TYPES)


def import_deployments(
    study: Study, path: str | Path, answers: Answers | None = None, replace: bool = False, progress: Progress = silent
) -> list[Outcome]:
    """Store a table of device, participant, wave, from and to, and divide the traces by it, now and later.

    Its rows take the place of earlier ones for the same device and time; with `replace`, of all earlier ones.
    """
    require_owner(study)
    with open_sources([path]) as (sources, refused):
        if replace and len(sources) > 1:
            raise Refusal("Only a single table can replace the deployments.")
        answering = known_answers(study, answers)
        return refused + [store_deployments(study, source, answering, replace, progress) for source in sources]


def store_deployments(
    study: Study, source: Source, answering: KnownAnswers, replace: bool = False, progress: Progress = silent
) -> Outcome:
    require_owner(study)
    outcome = Outcome(source.name, "imported", holds="deployments")
    with data_lock(study, progress):
        # Only a zone that the study sets. One found from the traces would make the order of upload matter.
        old, zone = store.read_deployments(study.folder), read_settings(study, Calendar).timezone
        reader = partial(read_deployments, zone_of=lambda participant: zone)
        try:
            table, outcome.warnings = answering.read(source, reader)
            # A logger's name stands as a participant until its file is divided, and is nobody whom a row could mean.
            devices = {normalise_id(device) for device in table["device"]}
            known = [id for id in visible_participants(study) if normalise_id(id) not in devices] + [
                deployment.participant for deployment in old
            ]
            matched = match_ids(study, set(table["participant"]), known, outcome)
        except Refusal as refusal:
            return outcome_of_refusal(source.name, refusal, "deployments")
        table["participant"] = table["participant"].map(matched)
        new = [Deployment(*row) for row in table[list(_TYPES)].itertuples(index=False)]
        added = by_device(new)
        kept = [deployment for deployment in old if not replace and not any(_clash(deployment, added))]
        if set(old) == {*kept, *new}:
            return Outcome(source.name, "unchanged", ALREADY_HERE, "deployments")
        moved = _divide(study, old, [*kept, *new])
    outcome.deployments, outcome.participants = len(new), sorted(set(matched.values()))
    outcome.warnings += _remarks(study, set(added), len(set(old) - {*kept, *new}), moved)
    return outcome


def remove_deployments(study: Study, progress: Progress = silent) -> MovedLabels:
    """Remove all deployments. Each file that they divided goes back to the name it was imported under."""
    require_owner(study)
    with data_lock(study, progress):
        return _divide(study, store.read_deployments(study.folder), [])


def match_ids(study: Study, written: Collection[str], known: Iterable[str], outcome: Outcome) -> dict[str, str]:
    """Map each ID written in a table to the study's ID, such as 7 to 007. An ID that fits several is refused."""
    by_spelling: dict[str, set[str]] = {}
    for id in known:
        by_spelling.setdefault(normalise_id(id), set()).add(id)
    matched, new = {}, dict[str, str]()
    for text in sorted(written):
        id = validate_id(study, text)
        fitting = sorted(by_spelling.get(normalise_id(id), ()))
        if id not in fitting and len(fitting) > 1:
            raise Refusal(f"The ID {id} could be {' or '.join(fitting)}. Write it as the study has it.")
        if id not in fitting:
            id = fitting[0] if fitting and fitting[0] not in written else new.setdefault(id.casefold(), id)
        matched[text] = id
    if changed := [f"{text} as {id}" for text, id in matched.items() if text.strip() != id]:
        outcome.warnings.append(f"IDs were matched to the study's: {join_names(changed)}.")
    return matched


def _clash(deployment: Deployment, devices: DeploymentsByDevice) -> Iterable[bool]:
    return (
        other.start < deployment.end and deployment.start < other.end
        for other in devices.get(normalise_id(deployment.device), ())
    )


def _divide(study: Study, old: Sequence[Deployment], new: Sequence[Deployment]) -> MovedLabels:
    before, after, changes = by_device(old), by_device(new), {}
    for key, recording in recordings.read(study.folder, readings=True).items():
        deployed = deployments_of(recording, after)
        if set(deployed) != set(deployments_of(recording, before)):
            owner, clock = own_participant(recording), corrected_clock(recording)
            changes[key] = recording, divide_recording(recording, owner, clock, deployed, stored_times(study))
    return reassign(study, changes, deployments=new)


def _remarks(study: Study, devices: Collection[str], replaced: int, moved: MovedLabels) -> list[str]:
    table = deployments(study)
    table = table[table["device"].map(normalise_id).isin(devices)]
    empty = table[table["fixes"] + table.get("readings", 0) == 0]
    outside = sum(row["fixes"] for row in recordings.list_rows(study.folder) if row["participant"] is None)
    remarks = [
        replaced and f"It takes the place of {counted(replaced, 'earlier deployment')}.",
        len(empty) and f"No fixes so far for {join_names((empty['participant'] + ' on ' + empty['device']).tolist())}.",
        outside and f"Outside every deployment, and so in nobody's trace: {counted(outside, 'fix', 'fixes')}.",
        *moved.in_words,
    ]
    return [remark for remark in remarks if isinstance(remark, str)]
