"""An itinerary as JSON, from which Review and My trips group legs into trips and name their ends."""

from typing import Any

import numpy as np

from modedetect.intervals import Spans
from modedetect.timeline.trips.itinerary import Itinerary


def itinerary_records(itinerary: Itinerary, rows: Spans, since: int, until: int) -> dict[str, Any]:
    """Return all `places`, and the proposed `waits` and the `visits` that touch an interval.

    A visit is a stay at a place, or a moment at which a trip leaves or reaches one.
    """
    first, last = itinerary.trip_rows()
    start, end = (np.concatenate([edge, rows[0][first], rows[1][last]]) for edge in rows)
    place = np.concatenate([itinerary.place, itinerary.origin[first], itinerary.destination[last]])
    near = (place >= 0) & (start <= until) & (end >= since)
    counts, seconds = (values.tolist() for values in itinerary.count_visits(rows))
    return {
        "waits": [wait._asdict() for wait in itinerary.proposed_waits if wait.start < until and wait.end > since],
        "visits": [
            {"start": a, "end": b, "place": itinerary.places[n].id}
            for a, b, n in np.column_stack([start, end, place])[near].tolist()
        ],
        "places": [
            {
                "id": one.id,
                "number": n + 1,
                "name": one.name,
                "kind": itinerary.kinds[n],
                "proposed": not one.kind,
                "points": one.points,
                "visited_at": one.visited_at,
                "visits": counts[n],
                "seconds": seconds[n],
            }
            for n, one in enumerate(itinerary.places)
        ],
    }
