"""How far the review of each day has come."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from modedetect.analysis.travel.counting import Counting
from modedetect.analysis.travel.valid_days import Waves, calendar_days, day_validity
from modedetect.intervals import containing_span, spans_of
from modedetect.progress import Progress, silent
from modedetect.store.deployments import read_deployments
from modedetect.study.access import Study
from modedetect.study.caching import compute_cached
from modedetect.study.participants import recorded_days, timezone_of
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_judged_timeline, read_log
from modedetect.timeline.days import Calendar
from modedetect.timeline.edits import TRUTH, Entry, in_force, marks_of
from modedetect.timeline.other_marks import not_carried_spans
from modedetect.timeline.review_orders import Order
from modedetect.timeline.review_status import COLUMNS, review_status


def review_progress(study: Study, progress: Progress = silent, only: Collection[str] | None = None) -> pd.DataFrame:
    """Return `participant`, `date`, `start`, `end` and `review_status` of the recorded days that the actor may see.

    Also whether a day is `counted` in the results, when it was first labelled (`labelled_at`), and whether it was
    labelled in the audit's order (`reviewed_in_audit`).
    """
    rules, text = (read_settings(study, Counting), waves_of_each(study)), "Counting legs"
    table = compute_cached(
        study, "review progress", _days, *rules, depends="timeline", only=only, progress=progress, text=text
    )
    return table.reindex(
        columns=["participant", "date", "start", "end", *COLUMNS, "counted", "labelled_at", "reviewed_in_audit"]
    )


def waves_of_each(study: Study) -> dict[str, Waves]:
    """Return the waves of each participant who has any."""
    waves = defaultdict(list)
    for one in read_deployments(study.folder):
        if one.wave:
            waves[one.participant].append((one.start, one.end, one.wave))
    return dict(waves)


def _days(study: Study, participant: str, rule: Counting, waves: Mapping[str, Waves]) -> pd.DataFrame:
    days, entries = recorded_days(study, participant), in_force(read_log(study, participant))
    rows, not_carried = read_judged_timeline(study, participant), not_carried_spans(entries)
    zone, hour = timezone_of(study, participant), read_settings(study, Calendar).day_start_hour
    calendar = calendar_days(rows, zone, hour, waves.get(participant, []))
    counted = np.isin(days["start"], calendar["start"][day_validity(calendar, rows, not_carried, rule)[1]])
    return days.join(review_status(days, rows, not_carried)).assign(counted=counted, **_labelling(days, entries))


def _labelling(days: pd.DataFrame, entries: Sequence[Entry]) -> dict[str, np.ndarray]:
    """Return `labelled_at` and `reviewed_in_audit`. A label belongs to the day of its middle."""
    labels = [(entry, mark) for entry, mark in marks_of(entries, "label") if entry.edit.source in TRUTH]
    day = containing_span(spans_of(days), np.array([(mark.start + mark.end) // 2 for _, mark in labels], np.int64))
    in_audit = np.array([entry.edit.circumstances.order == Order.AUDIT for entry, _ in labels], bool)
    first = pd.Series([entry.at for entry, _ in labels], dtype=float).groupby(day).min()
    numbers = np.arange(len(days))
    return {"labelled_at": first.reindex(numbers).to_numpy(), "reviewed_in_audit": np.isin(numbers, day[in_audit])}
