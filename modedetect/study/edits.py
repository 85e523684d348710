"""Saving edits. When a function here returns, the edit is on disk."""

import uuid
from collections.abc import Sequence

import pandas as pd

from modedetect.errors import Forbidden, Refusal
from modedetect.modes import Modes
from modedetect.store import edits
from modedetect.study.access import Study, require_owner, require_participant, require_team
from modedetect.study.edit_quota import check_edit_quota
from modedetect.study.settings import read_settings
from modedetect.timeline.actions import Action, Span, action_to_edit
from modedetect.timeline.edits import REVIEWED, Edit


def act(study: Study, participant: str, actions: Sequence[Action]) -> None:
    """Save what a person did in Review or My trips. Sending an action again changes nothing."""
    modes = read_settings(study, Modes)
    save_edits(study, participant, [action_to_edit(action, modes) for action in actions])


def outbox_name(study: Study) -> str:
    """Return the name under which a browser keeps this actor's unsaved edits, apart from anybody else's."""
    return f"{study.folder.uid()[:12]} {study.actor.role} {study.actor.key}"


def set_label(study: Study, participant: str, start: str | pd.Timestamp, end: str | pd.Timestamp, mode: str) -> None:
    """Label an interval, as a correction. Times carry an offset, as in `2025-03-03T08:00+07:00`."""
    span = Span(start=to_seconds(start), end=to_seconds(end), mode=mode)
    act(study, participant, [Action(id=uuid.uuid4().hex, action="label", spans=[span])])


def set_purpose(
    study: Study, participant: str, start: str | pd.Timestamp, end: str | pd.Timestamp, purpose: str
) -> None:
    """Give a purpose to the trips in an interval. With an empty text they take it from their destinations again."""
    span = Span(start=to_seconds(start), end=to_seconds(end))
    act(study, participant, [Action(id=uuid.uuid4().hex, action="purpose", spans=[span], text=purpose.strip())])


def set_wait(
    study: Study, participant: str, start: str | pd.Timestamp, end: str | pd.Timestamp, is_wait: bool = True
) -> None:
    """Say that the stay in an interval is a wait within a trip, or that it ends the trip."""
    span = Span(start=to_seconds(start), end=to_seconds(end))
    act(study, participant, [Action(id=uuid.uuid4().hex, action="wait", spans=[span], text="" if is_wait else "no")])


def to_seconds(time: str | pd.Timestamp) -> int:
    """Return a time in seconds since 1970. Raise `Refusal` if it has no offset."""
    if (moment := pd.Timestamp(time)).tzinfo is None:
        raise Refusal("Give each time with its offset from UTC, as in 2025-03-03T08:00+07:00.")
    return int(moment.timestamp())


def save_edits(study: Study, participant: str, new: Sequence[Edit]) -> int:
    """Append edits in the actor's name, all or nothing. Returns how many were not there yet."""
    key, actor = require_participant(study, participant), study.actor
    for edit in new:
        if edit.circumstances.ruling:
            require_owner(study)
        if edit.source not in REVIEWED or edit.circumstances.blind or edit.action == "accept":
            require_team(study)
    author = actor.role, actor.key if actor.role == "reviewer" else None
    added = 0
    with study.folder.writing() as db:
        if actor.role == "participant":
            check_edit_quota(study.folder, db, key, new)
        for edit in new:
            if edit.target and edits.author_of(db, key, edit.target) != author:
                raise Forbidden(f"You can {edit.action} only your own edits.")
            added += edits.append(db, key, edit, *author)
    return added
