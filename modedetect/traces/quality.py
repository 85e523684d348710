"""How well each day was recorded."""

import numpy as np
import pandas as pd

from modedetect.traces.cleaning import FAULTS, find_faults
from modedetect.traces.limits import TraceLimits

MEASURES = ["fixes", "recorded_s", "spacing_s", "gaps", "longest_gap_s", "outliers", "doubles"]
_OUTLIERS = [FAULTS.index(fault) for fault in ("poor accuracy", "impossible jump")]


def quality_of_days(fixes: pd.DataFrame, days: pd.DataFrame, limits: TraceLimits) -> pd.DataFrame:
    """MEASURES for each of some ordered days (`start`, `end`), from the raw fixes in and around them.

    Time is recorded where it lies between two kept fixes that are no gap apart. Gaps are those between
    the day's first and last fix. Doubles are repeated times, and the fixes of a second device.
    """
    t, codes = fixes["t"].to_numpy(), find_faults(fixes, limits).cat.codes.to_numpy()
    rows = []
    for first, after in np.searchsorted(t, days[["start", "end"]].to_numpy()):
        fault = codes[first:after]
        steps = np.diff(t[first:after][fault == 0])
        gaps, steps = steps[steps > limits.gap_s], steps[steps <= limits.gap_s]
        outliers = np.isin(fault, _OUTLIERS).sum()
        spacing = np.median(steps if len(steps) else gaps) if len(steps) + len(gaps) else np.nan
        doubles = np.count_nonzero(fault) - outliers
        rows.append((len(fault), steps.sum(), spacing, len(gaps), gaps.max(initial=0), outliers, doubles))
    return pd.DataFrame(rows, columns=MEASURES, index=days.index)
