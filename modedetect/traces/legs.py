"""Cuts travel into legs where it crosses walking pace, since people walk between vehicles (Zheng, 2008)."""

import numpy as np
import pandas as pd

from modedetect.traces.geometry import Bools, Floats, Ints, unrolled
from modedetect.traces.runs import runs
from modedetect.traces.ticks import TICK_S, Ticks

WALKING_PACE = 2.2
STANDING_PACE = 0.5
SHORTEST_RIDE_S, SHORTEST_WALK_S, SHORTEST_END_WALK_S = 60, 100, 40


def cut_at_walking_pace(trace: pd.DataFrame, travel: pd.DataFrame) -> pd.DataFrame:
    """The `start` and `end` of legs that fill the given intervals of travel."""
    ticks = Ticks.of(travel)
    if not len(ticks.start):
        return travel[["start", "end"]]
    t = trace["t"].to_numpy(float)
    place = unrolled(trace["lat"].to_numpy(float), trace["lon"].to_numpy(float))
    before = np.maximum(ticks.start - TICK_S, travel["start"].to_numpy()[ticks.owner])
    after = np.minimum(ticks.end + TICK_S, travel["end"].to_numpy()[ticks.owner])
    pace = np.abs(np.interp(after, t, place) - np.interp(before, t, place)) / (after - before)
    seconds = (ticks.end - ticks.start).astype(float)
    walking = seconds * (pace > STANDING_PACE)

    fast = pace > WALKING_PACE
    fast = _without_brief(fast, True, seconds, ticks.owner, 2.5 * TICK_S, 2.5 * TICK_S)
    # Standing does not count towards a walk, so a wait at a light stays in its ride.
    fast = _without_brief(fast, False, walking, ticks.owner, SHORTEST_WALK_S, SHORTEST_END_WALK_S)
    fast = _without_brief(fast, True, seconds, ticks.owner, SHORTEST_RIDE_S, SHORTEST_RIDE_S)
    first, after = runs(ticks.owner, fast)
    return pd.DataFrame({"start": ticks.start[first], "end": ticks.end[after - 1]})


def _without_brief(
    fast: Bools, kind: bool, seconds: Floats, owner: Ints, inner_s: float, outer_s: float
) -> Bools:
    """Gives each brief run of one kind to its neighbours. At the end of a trip the limit is `outer_s`."""
    first, after = runs(owner, fast)
    joined = owner[first][1:] == owner[first][:-1]
    neighbours = np.append(joined, False).astype(int) + np.append(False, joined)
    brief = np.add.reduceat(seconds, first) < np.array([0, outer_s, inner_s])[neighbours]
    return fast ^ np.repeat(brief & (fast[first] == kind), after - first)
