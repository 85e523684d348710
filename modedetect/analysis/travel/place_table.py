"""A participant's places, as a table."""

import numpy as np
import pandas as pd

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline


def place_table(timeline: MeasuredTimeline) -> pd.DataFrame:
    """Return a row for each place at which the participant did something, numbered from 1."""
    itinerary = timeline.itinerary
    visits, seconds = itinerary.count_visits(timeline.spans)
    lat, lon = np.array([place.points[0] for place in itinerary.places if place.points]).reshape(-1, 2).T
    return pd.DataFrame(
        {
            "place": np.arange(1, len(visits) + 1),
            "name": pd.array([place.name or "" for place in itinerary.places], dtype=str),
            "kind": pd.array(itinerary.kinds, dtype=str),
            "proposed": np.array([not place.kind for place in itinerary.places], bool),
            "visits": visits,
            "stay_min": seconds / 60,
            "lat": lat,
            "lon": lon,
        }
    )
