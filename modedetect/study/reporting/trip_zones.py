"""The zones of the trips in an exported table."""

import numpy as np
import pandas as pd

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.analysis.travel.timeline_tables import stay_table
from modedetect.analysis.travel.zones import Zones, trip_ends
from modedetect.intervals import containing_span
from modedetect.study.reporting.masking import Mask


def with_zones(trips: pd.DataFrame, timeline: MeasuredTimeline, zones: Zones, mask: Mask | None) -> pd.DataFrame:
    """Add `from_zone` and `to_zone` to a `trip_table`. They are empty for an end that a mask hides."""
    if not len(zones):
        return trips.assign(from_zone="", to_zone="")
    ends = trip_ends(timeline, stay_table(timeline))
    for side, t in zip(("from", "to"), timeline.trip_spans, strict=True):
        lat, lon = ends[f"{side}_lat"].to_numpy(), ends[f"{side}_lon"].to_numpy()
        if mask:
            in_span = (containing_span(mask.spans, t - 1) >= 0) | (containing_span(mask.spans, t) >= 0)
            lat = np.where(in_span | mask.areas.hides(lat, lon), np.nan, lat)
        trips = trips.assign(**{f"{side}_zone": pd.array(zones.smallest_at(lat, lon), dtype=str)})
    return trips
