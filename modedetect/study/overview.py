"""How far the review of each day has come."""

import numpy as np
import pandas as pd

from modedetect.modes import NOT_TRAVEL
from modedetect.progress import Progress, silent
from modedetect.study.access import Study
from modedetect.study.derived import gather
from modedetect.study.participants import recorded_days
from modedetect.study.timelines import timeline
from modedetect.timeline.days import cut_into
from modedetect.timeline.edits import TRUTH

_COUNTS = ["legs", "open_legs", "travel_s", "checked_s", "labels"]


def _days(study: Study, participant: str) -> pd.DataFrame:
    days = recorded_days(study, participant)
    rows = cut_into(timeline(study, participant), days)
    travel, checked = ~rows["mode"].isin(NOT_TRAVEL).to_numpy(), rows["source"].isin(TRUTH).to_numpy()
    seconds = (rows["end"] - rows["start"]).to_numpy()
    weights = travel, travel & ~checked, seconds * travel, seconds * (travel & checked), checked
    sums = (np.bincount(rows["window"], weight, len(days)).astype(int) for weight in weights)
    days = days.assign(**dict(zip(_COUNTS, sums, strict=True)))
    return days.assign(reviewed=(days["open_legs"] == 0) & (days["labels"] > 0))


def review_progress(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """A row for each recorded day of the participants whom the actor may see.

    Besides `participant`, `date`, `start` and `end`: `legs` and their `travel_s`; the `open_legs` that nobody
    has checked; the `checked_s` of travel; how many `labels` it has; and whether it is `reviewed`, which
    takes a label and no open leg.
    """
    table = gather(study, "review progress", _days, depends="timeline", progress=progress, text="Counting legs")
    return table.reindex(columns=["participant", "date", "start", "end", *_COUNTS, "reviewed"])
