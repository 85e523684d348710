"""How far the review of each day has come."""

from collections.abc import Collection

import pandas as pd

from modedetect.progress import Progress, silent
from modedetect.study.access import Study
from modedetect.study.caching import compute_cached
from modedetect.study.participants import recorded_days
from modedetect.study.timelines import read_log, read_timeline
from modedetect.timeline.edits import in_force
from modedetect.timeline.other_marks import not_carried_spans
from modedetect.timeline.review_status import COLUMNS, review_status


def _days(study: Study, participant: str) -> pd.DataFrame:
    days, not_carried = recorded_days(study, participant), not_carried_spans(in_force(read_log(study, participant)))
    return days.join(review_status(days, read_timeline(study, participant), not_carried))


def review_progress(study: Study, progress: Progress = silent, only: Collection[str] | None = None) -> pd.DataFrame:
    """Return `participant`, `date`, `start`, `end` and `review_status` of the recorded days that the actor may see."""
    table = compute_cached(
        study, "review progress", _days, depends="timeline", only=only, progress=progress, text="Counting legs"
    )
    return table.reindex(columns=["participant", "date", "start", "end", *COLUMNS])
