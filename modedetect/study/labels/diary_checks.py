"""Checking imported labels against the traces, and against what people said in Review."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modedetect.formats.tables.intervals import name_lines
from modedetect.intervals import overlapping_spans, spans_of
from modedetect.modes import NOT_TRAVEL, Modes
from modedetect.progress import Progress
from modedetect.store import recordings
from modedetect.study.access import Study, visible_participants
from modedetect.study.fixes import fixes_in_pieces
from modedetect.study.importing.outcomes import Outcome, counted, join_names
from modedetect.study.labels.imported import imports_in_force
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_log
from modedetect.timeline.edits import REVIEWED, in_force
from modedetect.timeline.legs import labels_from_sources
from modedetect.traces import diary_shift


@dataclass
class Fit:
    """How well one participant's labels match their trace."""

    uncovered: np.ndarray
    """For each label, whether it has no fixes."""
    shift_hours: int
    """What must be added to their times for them to fit, or 0."""


def check_against_traces(
    study: Study, people: Mapping[str, pd.DataFrame], outcome: Outcome, progress: Progress
) -> None:
    """Warn of labels that have no fixes, fit only when shifted, or lose to what was said in Review."""
    keys, with_fixes, modes = (
        visible_participants(study),
        recordings.trace_versions(study.folder),
        read_settings(study, Modes),
    )
    without_fixes = [id for id in people if keys.get(id) not in with_fixes]
    uncovered, overruled, shifts = [], [], {}
    for number, (id, rows) in enumerate(people.items()):
        progress(number / len(people), f"Checking labels against the traces ({number + 1} of {len(people)})")
        if id not in without_fixes:
            fit = _fit(study, id, rows, modes)
            uncovered += rows["line"][fit.uncovered].tolist()
            overruled += rows["line"][_overruled(study, id, rows, modes)].tolist()
            shifts[id] = fit.shift_hours
    if without_fixes:
        outcome.warn(
            f"No participant with fixes is called {join_names(without_fixes)}. "
            "Their labels are kept for their traces to come."
        )
    for hours in sorted(set(shifts.values()) - {0}):
        who = join_names([id for id, shift in shifts.items() if shift == hours])
        outcome.warn(
            f"{describe_shift(who, hours)} If the trace is wrong, correct its time zone. "
            "If the diary is wrong, shift it on Traces.",
            hint=f"Or import it again with --shift-hours={hours} more.",
        )
    if uncovered:
        outcome.warn(
            f"{name_lines(sorted(uncovered))}: no fixes in that time. Such labels are kept, but not used for training."
        )
    if overruled:
        outcome.warn(f"{name_lines(sorted(overruled))}: a person said otherwise in Review, and that stands.")


def describe_shift(who: str, hours: int) -> str:
    way = "later" if hours > 0 else "earlier"
    return f"The labels of {who} fit the trace only when they are made {counted(abs(hours), 'hour')} {way}."


def _overruled(study: Study, participant: str, rows: pd.DataFrame, modes: Modes) -> np.ndarray:
    entries = [entry for entry in in_force(read_log(study, participant)) if entry.edit.source in REVIEWED]
    if not entries:
        return np.zeros(len(rows), bool)
    reviewed = labels_from_sources(entries, modes, REVIEWED)
    first, after = overlapping_spans(spans_of(reviewed), *spans_of(rows))
    said = reviewed["mode"].tolist()
    meaning = {wording: modes.meaning(wording) for wording in set(rows["wording"])}
    spans = zip(first, after, rows["wording"], strict=True)
    return np.array([bool(set(said[a:b]) - {meaning[wording]}) for a, b, wording in spans])


def fit_of_labels(study: Study, participant: str, edits: Sequence[str]) -> Fit:
    """Check the `edits` of a row of `label_imports` against the trace as it is now."""
    marks = [m[1:4] for edit in imports_in_force(study, participant, edits) for m in edit.marks if m.kind == "label"]
    rows = pd.DataFrame(marks, columns=["start", "end", "wording"])
    return _fit(study, participant, rows, read_settings(study, Modes))


def _fit(study: Study, participant: str, rows: pd.DataFrame, modes: Modes) -> Fit:
    not_travel = [wording for wording in set(rows["wording"]) if modes.meaning(wording) in NOT_TRAVEL]
    labels = rows.reset_index(drop=True).sort_values("start")
    travel = diary_shift.add_still_margins(labels[~labels["wording"].isin(not_travel)])
    reach = pd.DataFrame(
        {"start": labels["start"] - diary_shift.REACH_S, "end": labels["end"].cummax() + diary_shift.REACH_S}
    )
    uncovered, agreement = np.ones(len(labels), bool), np.zeros(len(diary_shift.HOURS))
    for group, fixes in fixes_in_pieces(study, participant, reach):
        edges = np.searchsorted(fixes["t"].to_numpy(), labels.loc[group.index, ["start", "end"]].to_numpy())
        uncovered[group.index] = edges[:, 0] == edges[:, 1]
        agreement += diary_shift.score_shifts(fixes, travel[travel.index.isin(group.index)])
    return Fit(uncovered, diary_shift.best_shift(agreement, len(travel)))
