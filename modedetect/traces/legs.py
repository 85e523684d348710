"""Cuts travel into legs where it crosses walking pace, since people walk between vehicles (Zheng, 2008)."""

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.traces.geometry import Points, to_plane
from modedetect.traces.runs import runs
from modedetect.traces.ticks import Ticks

WALKING_PACE = 2.2
STANDING_PACE = 0.8
SHORTEST_BURST_S = 15
SHORTEST_RIDE_S = 100
SHORTEST_WALK_S = 120
SHORTEST_END_WALK_S = 50


def cut_at_walking_pace(trace: pd.DataFrame, travel: pd.DataFrame) -> pd.DataFrame:
    """The `start` and `end` of legs that fill the given intervals of travel."""
    ticks = Ticks.of(travel)
    if not len(ticks.start):
        return travel[["start", "end"]]
    points = to_plane(trace["lat"].to_numpy(float), trace["lon"].to_numpy(float))
    fast = above_walking_pace(ticks, displacements(ticks, trace["t"].to_numpy(float), points))
    # Pulling away and braking are below walking pace, but belong to the ride.
    earlier, later = ticks.neighbours()
    first, after = runs(ticks.owner, fast[earlier] | fast | fast[later])
    return pd.DataFrame({"start": ticks.start[first], "end": ticks.end[after - 1]})


def displacements(ticks: Ticks, t: Floats, points: Points) -> Points:
    """The change of position during each tick."""
    move = np.interp(ticks.end, t, points) - np.interp(ticks.start, t, points)
    return np.asarray(np.round(move * 16) / 16)


def above_walking_pace(ticks: Ticks, move: Points) -> Bools:
    """Whether each tick is part of a stretch above walking pace."""
    seconds = (ticks.end - ticks.start).astype(float)
    before, after = ticks.neighbours()
    pace = np.abs(move[before] + move + move[after]) / (seconds[before] + seconds + seconds[after])
    walking = seconds * (pace > STANDING_PACE)
    fast = _merge_brief_runs(pace > WALKING_PACE, True, seconds, ticks.owner, SHORTEST_BURST_S, SHORTEST_BURST_S)
    # Standing does not count towards a walk, so a wait at a light stays in its ride.
    fast = _merge_brief_runs(fast, False, walking, ticks.owner, SHORTEST_WALK_S, SHORTEST_END_WALK_S)
    return _merge_brief_runs(fast, True, seconds, ticks.owner, SHORTEST_RIDE_S, SHORTEST_RIDE_S)


def _merge_brief_runs(fast: Bools, kind: bool, seconds: Floats, owner: Ints, inner_s: float, outer_s: float) -> Bools:
    """Flip each run of `kind` that is shorter than `inner_s`, or than `outer_s` at the end of a trip."""
    first, after = runs(owner, fast)
    joined = owner[first][1:] == owner[first][:-1]
    neighbours = np.append(joined, False).astype(int) + np.append(False, joined)
    brief = np.add.reduceat(seconds, first) < np.array([0, outer_s, inner_s])[neighbours]
    return np.asarray(fast ^ np.repeat(brief & (fast[first] == kind), after - first))
