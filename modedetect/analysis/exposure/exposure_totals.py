"""One participant's readings, summed by day and by setting: a mode, or a kind of place."""

import numpy as np
import pandas as pd

from modedetect.analysis.exposure.held_readings import HeldReadings
from modedetect.analysis.exposure.series import Series
from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.intervals import partition, spans_of
from modedetect.modes import INDOOR, STAYING
from modedetect.timeline.trips.place_kinds import HOME, WORKING

PLACES = WAITING, AT_HOME, AT_WORK, ELSEWHERE = "Waiting", "At home", "At work or school", "At other places"
UNKNOWN = "Whereabouts not known"
INDOORS = "Of the stays, indoors"
"""The stays that are labelled indoor. They count for their kind of place as well."""
COLUMNS = ["series", "date", "setting", "purpose", "amount", "seconds"]


def exposure_totals(timeline: MeasuredTimeline, series: Series, held: HeldReadings) -> pd.DataFrame:
    """Return COLUMNS. The `amount` is the level times the `seconds` that readings cover, or the sum of a count.

    The `purpose` is that of the trip, and is empty between trips.
    """
    edges, (day, row) = partition(spans_of(timeline.days), timeline.spans)
    amount, seconds = held.totals(edges[:-1], edges[1:])
    kinds = [
        timeline.is_leg,
        timeline.is_wait,
        timeline.is_at([HOME]),
        timeline.is_at(WORKING),
        timeline.is_in(STAYING),
    ]
    setting = np.select(kinds, [timeline.rows["mode"].to_numpy(object), *PLACES], UNKNOWN)
    cells = pd.DataFrame(
        {
            "series": series.id,
            "date": timeline.days["date"].array.take(day),
            "setting": pd.array(np.append(setting, UNKNOWN)[row], dtype=str),
            "purpose": pd.array(np.append(timeline.purposes, "")[np.append(timeline.trip_of_row, -1)[row]], dtype=str),
            "amount": amount,
            "seconds": seconds,
        }
    )
    indoors = cells[np.append(timeline.is_in([INDOOR]), False)[row]].assign(setting=INDOORS)
    return pd.concat([cells, indoors]).query("seconds > 0").groupby(COLUMNS[:4], as_index=False).sum()
