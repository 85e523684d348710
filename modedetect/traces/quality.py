"""How well each day was recorded."""

import numpy as np
import pandas as pd

from modedetect.traces.cleaning import FAULTS, find_faults
from modedetect.traces.geometry import to_plane
from modedetect.traces.limits import TraceLimits
from modedetect.traces.recording_styles import FEW_FIXES, describe_recording

MEASURES = ["style", "fixes", "recorded_s", "spacing_s", "gaps", "longest_gap_s", "outliers", "doubles"]
_OUTLIERS = [FAULTS.index(fault) for fault in ("poor accuracy", "impossible jump")]


def quality_of_days(fixes: pd.DataFrame, days: pd.DataFrame, limits: TraceLimits) -> pd.DataFrame:
    """MEASURES for each of some ordered days (`start`, `end`), from the raw fixes in and around them.

    Time between two kept fixes is recorded if that is the device's rhythm (see `recording_styles`), and otherwise a
    gap. Doubles are repeated times, and the fixes of a second device.
    """
    t, codes = fixes["t"].to_numpy(), find_faults(fixes, limits).cat.codes.to_numpy()
    lat, lon, accuracy = (fixes[name].to_numpy(float) for name in ("lat", "lon", "accuracy"))
    rows = []
    for first, after in np.searchsorted(t, days[["start", "end"]].to_numpy()):
        fault = codes[first:after]
        kept = first + np.flatnonzero(fault == 0)
        style, steps, covered = FEW_FIXES, np.diff(t[kept]), np.zeros(0, bool)
        if len(kept):
            coarse_share = float(np.mean(accuracy[first:after] > limits.accuracy_m))
            style, covered = describe_recording(t[kept], to_plane(lat[kept], lon[kept]), coarse_share, limits)
        gaps, steps = steps[~covered], steps[covered]
        outliers = np.isin(fault, _OUTLIERS).sum()
        spacing = np.median(steps if len(steps) else gaps) if len(steps) + len(gaps) else np.nan
        doubles = np.count_nonzero(fault) - outliers
        rows.append((style, len(fault), steps.sum(), spacing, len(gaps), gaps.max(initial=0), outliers, doubles))
    return pd.DataFrame(rows, columns=MEASURES, index=days.index)
