"""How far the review of each day has come."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from modedetect.modes import NOT_TRAVEL
from modedetect.progress import Progress, silent
from modedetect.study.access import Study
from modedetect.study.caching import gather
from modedetect.study.participants import recorded_days
from modedetect.study.timelines import log, timeline
from modedetect.timeline.days import cut_into
from modedetect.timeline.edits import TRUTH, in_force
from modedetect.timeline.other_marks import not_carried

_COUNTS = ["legs", "open_legs", "travel_s", "checked_s", "labels"]


def _days(study: Study, participant: str) -> pd.DataFrame:
    days = count_reviewed(recorded_days(study, participant), timeline(study, participant))
    idle = cut_into(not_carried(in_force(log(study, participant))), days)
    idle_s = np.bincount(idle["window"], idle["end"] - idle["start"], len(days))
    return days.assign(reviewed=days["reviewed"] | (idle_s >= days["end"] - days["start"]))


def count_reviewed(days: pd.DataFrame, whole: pd.DataFrame) -> pd.DataFrame:
    """Add to each day the counts of `review_progress`, from a participant's timeline."""
    rows = cut_into(whole, days)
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
    table = gather(
        study, "review progress", _days, depends="timeline", only=only, progress=progress, text="Counting legs"
    )
    return table.reindex(columns=["participant", "date", "start", "end", *_COUNTS, "reviewed"])
