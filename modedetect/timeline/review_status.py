"""Whether a day is checked and reviewed. Study, Review's queues, the audit, Results and the exports all ask here."""

import numpy as np
import pandas as pd

from modedetect.intervals import Spans, clip_to_windows, overlap_s, spans_of
from modedetect.modes import NOT_TRAVEL
from modedetect.timeline.edits import DETECTED, REVIEWED, TRUTH

COLUMNS = ["legs", "open_legs", "reviewed_legs", "travel_s", "checked_s", "reviewed_s", "checked", "reviewed"]


def review_status(days: pd.DataFrame, timeline: pd.DataFrame, not_carried: Spans) -> pd.DataFrame:
    """Return COLUMNS for each of the days, with their index.

    A row is *reviewed* if a person confirmed or corrected it here, and *checked* if it is reviewed or has an imported
    label, as from a diary. A day is so if all its legs are, and at least one row. It is also so if the logger was
    marked as not carried all day. A row that is `implausible` is neither.

    The `open_legs` are those that are not checked, and the seconds are of travel.
    """
    if "implausible" in timeline:
        timeline = timeline.assign(source=timeline["source"].where(timeline["implausible"] == "", DETECTED))
    rows, (start, end) = clip_to_windows(timeline[["start", "end", "mode", "source"]], days), spans_of(days)
    is_leg, seconds = ~rows["mode"].isin(NOT_TRAVEL).to_numpy(), (rows["end"] - rows["start"]).to_numpy()
    left_behind = overlap_s(not_carried, start, end) == end - start

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(rows["window"], values, len(days)).astype(np.int64)

    status = {"legs": total(is_leg), "travel_s": total(seconds * is_leg)}
    for name, sources in {"checked": TRUTH, "reviewed": REVIEWED}.items():
        labelled = rows["source"].isin(sources).to_numpy()
        status[f"{name}_legs"], status[f"{name}_s"] = total(is_leg & labelled), total(seconds * (is_leg & labelled))
        status[name] = left_behind | ((status[f"{name}_legs"] == status["legs"]) & (total(labelled) > 0))
    status["open_legs"] = status["legs"] - status["checked_legs"]
    return pd.DataFrame(status, days.index)[COLUMNS]
