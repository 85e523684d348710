"""The rides of each trip: its main mode, its transfers, and how the person got to and from public transport."""

import numpy as np
import pandas as pd

from modedetect.analysis.travel.measured_timeline import MeasuredTimeline
from modedetect.arrays import Bools, Floats, Ints
from modedetect.timeline.trips.waits import public_modes, rail_modes


def describe_rides(timeline: MeasuredTimeline, metres: Floats) -> dict[str, Ints | pd.api.extensions.ExtensionArray]:
    """Return each trip's `main_mode`, `transfers`, `access_mode` and `egress_mode`, given the distance of each leg."""
    rows, rules, count = np.flatnonzero(timeline.is_leg), timeline.rules, len(timeline.trip_spans[0])
    trip, seconds = timeline.trip_of_row[rows], (timeline.spans[1] - timeline.spans[0])[rows]
    code, names = timeline.mode_codes[0][rows], np.array([*timeline.mode_codes[1], ""], dtype=object)

    def longest(chosen: Bools, rank: Ints) -> pd.api.extensions.ExtensionArray:
        """Return each trip's mode among the chosen legs: of the highest rank, then distance, then time."""
        pairs, pair = np.unique((trip * len(names) + code)[chosen], return_inverse=True)
        (of_trip, mode), ranks = np.divmod(pairs, len(names)), np.zeros(len(pairs), np.int64)
        ranks[pair] = rank[chosen]
        order = np.lexsort((np.bincount(pair, seconds[chosen]), np.bincount(pair, metres[chosen]), ranks, of_trip))
        best, found = order[np.diff(of_trip[order], append=-1) != 0], np.full(count, -1)
        found[of_trip[best]] = mode[best]
        return pd.array(names[found], dtype=str)

    ranking = rules.counting.ranking
    rank = np.array([2 * (len(ranking) - ranking.index(name)) if name in ranking else 0 for name in names])[code]
    rail = timeline.is_in(rail_modes(rules.modes))[rows]
    by_rail = 100 * np.bincount(trip, metres * rail) > rules.counting.rail_percent * np.bincount(trip, metres)

    public = timeline.is_in(public_modes(rules.modes))[rows]
    boardings = np.bincount(trip, public, count)
    boarded = np.cumsum(public) - (np.cumsum(boardings) - boardings)[trip]
    feeder, unranked = ~public & (boardings > 0)[trip], np.zeros(len(rows), np.int64)
    rides = np.bincount(trip, _starts_ride(timeline)[rows], count)
    return {
        "main_mode": longest(np.ones(len(rows), bool), rank + (rail & by_rail[trip])),
        "transfers": np.where(boardings > 0, rides - 1, 0).astype(np.int64),
        "access_mode": longest(feeder & (boarded == 0), unranked),
        "egress_mode": longest(feeder & (boarded == boardings[trip]), unranked),
    }


def _starts_ride(timeline: MeasuredTimeline) -> Bools:
    """Return the motorised legs that are not the ride before them going on, as after a gap or a halt at a stop."""
    groups, rows = timeline.rules.modes.groups, np.flatnonzero(timeline.is_leg)
    motorised = timeline.is_in([name for name, group in groups.items() if group == "motorised"])
    (start, end), code, trip = timeline.spans, timeline.mode_codes[0], timeline.trip_of_row
    this, last = rows[1:], rows[:-1]
    waited = timeline.seconds_in(timeline.is_wait, end[last], start[this]) >= timeline.rules.limits.stay_s
    apart = timeline.rows["cut"].to_numpy(bool)[this] | (timeline.is_checked[this] & timeline.is_checked[last])
    # The seen and the unseen part of one ride stay two legs.
    apart &= timeline.rows["cut"].to_numpy(bool)[this] | (timeline.is_unseen[this] == timeline.is_unseen[last])
    motorised[this[(code[this] == code[last]) & (trip[this] == trip[last]) & ~waited & ~apart]] = False
    return motorised
