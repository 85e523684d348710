"""How far the review of each day has come."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from modedetect.intervals import clip_to_windows
from modedetect.modes import NOT_TRAVEL
from modedetect.progress import Progress, silent
from modedetect.study.access import Study
from modedetect.study.caching import compute_cached
from modedetect.study.participants import recorded_days
from modedetect.study.timelines import read_log, read_timeline
from modedetect.timeline.edits import TRUTH, in_force
from modedetect.timeline.other_marks import not_carried_intervals

_COUNTS = ["legs", "open_legs", "travel_s", "checked_s", "labels"]


def _days(study: Study, participant: str) -> pd.DataFrame:
    days = count_reviewed(recorded_days(study, participant), read_timeline(study, participant))
    idle = clip_to_windows(not_carried_intervals(in_force(read_log(study, participant))), days)
    idle_s = np.bincount(idle["window"], idle["end"] - idle["start"], len(days))
    return days.assign(reviewed=days["reviewed"] | (idle_s >= days["end"] - days["start"]))


def count_reviewed(days: pd.DataFrame, whole: pd.DataFrame) -> pd.DataFrame:
    """Add to each day the counts of `review_progress`, from a participant's timeline."""
    rows = clip_to_windows(whole, days)
    travel, checked = ~rows["mode"].isin(NOT_TRAVEL).to_numpy(), rows["source"].isin(TRUTH).to_numpy()
    seconds = (rows["end"] - rows["start"]).to_numpy()
    weights = travel, travel & ~checked, seconds * travel, seconds * (travel & checked), checked
    sums = (np.bincount(rows["window"], weight, len(days)).astype(int) for weight in weights)
    days = days.assign(**dict(zip(_COUNTS, sums, strict=True)))
    return days.assign(reviewed=(days["open_legs"] == 0) & (days["labels"] > 0))


def review_progress(study: Study, progress: Progress = silent, only: Collection[str] | None = None) -> pd.DataFrame:
    """A row for each recorded day of the participants whom the actor may see.

    Besides `participant`, `date`, `start` and `end`: `legs` and their `travel_s`; the `open_legs` that nobody
    has checked; the `checked_s` of travel; how many `labels` it has; and whether it is `reviewed`, which
    takes a label and no open leg, or else that the logger was not carried.
    """
    table = compute_cached(
        study, "review progress", _days, depends="timeline", only=only, progress=progress, text="Counting legs"
    )
    return table.reindex(columns=["participant", "date", "start", "end", *_COUNTS, "reviewed"])
