"""The columns of the table of legs that name a ride's line and stops."""

import numpy as np
import pandas as pd

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.intervals import overlap_s, spans_of
from modedetect.study.lines import LINE_COLUMNS, LineFinder
from modedetect.study.reporting.masking import Mask
from modedetect.transit.naming import ENDS


def add_line_columns(
    legs: pd.DataFrame, finder: LineFinder, participant: str, timeline: MeasuredTimeline, mask: Mask | None
) -> pd.DataFrame:
    """Add LINE_COLUMNS. With a mask they are empty for a leg that enters a circle, or has a stop in one."""
    shown = legs
    if mask:
        start, end = spans_of(legs)
        shown = legs[overlap_s(mask.spans, start - 1, end + 1) == 0]
    named = finder.name_legs_cached(participant, shown, timeline.path, timeline.entries)
    if mask:
        stops = (named[[f"{end}_lat", f"{end}_lon"]].to_numpy(float).T for end in ENDS)
        named = named[~np.any([mask.areas.hides(lat, lon) for lat, lon in stops], axis=0)]
    row = named.index.get_indexer(legs.index)
    return legs.assign(**{name: named[name].array.take(row, allow_fill=True, fill_value="") for name in LINE_COLUMNS})
