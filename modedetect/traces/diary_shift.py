"""Finding the whole hours by which a diary's times are off, from where the trace moves."""

import numpy as np
import pandas as pd

from modedetect.arrays import Floats
from modedetect.traces.geometry import distance_m

HOURS = np.arange(-14, 15)
REACH_S = 15 * 3600
"""How much of the trace is needed on either side of a label."""

_SAMPLE_S, _LONGEST_STEP_S, _MOVING_SPEED = 60, 600, 0.6
_AROUND_S = 900
_ENOUGH_LABELS, _ENOUGH_SHARE, _RIVAL = 1.5, 0.85, 0.7


def add_still_margins(travel: pd.DataFrame) -> pd.DataFrame:
    """Add `before` and `after` to ordered travel: how far the still time on either side of it reaches."""
    start, end = travel["start"].to_numpy(), travel["end"].to_numpy()
    free_from = np.append(-np.inf, np.maximum.accumulate(end)[:-1])
    free_until = np.append(start[1:], np.inf)
    return travel.assign(
        before=np.clip(free_from, start - _AROUND_S, start), after=np.clip(free_until, end, end + _AROUND_S)
    )


def score_shifts(fixes: pd.DataFrame, travel: pd.DataFrame) -> Floats:
    """Return for each shift in HOURS about how many labels then hold movement, with none just around them."""
    t, lat, lon = (fixes[name].to_numpy() for name in ("t", "lat", "lon"))
    rows = np.unique(t // _SAMPLE_S, return_index=True)[1]
    if len(rows) < 2:
        return np.zeros(len(HOURS))
    t, lat, lon = t[rows], lat[rows], lon[rows]
    steps = np.diff(t)
    moving = (steps <= _LONGEST_STEP_S) & (distance_m(lat[:-1], lon[:-1], lat[1:], lon[1:]) > _MOVING_SPEED * steps)
    moved = np.append(0, np.cumsum(steps * moving))
    before, start, end, after = (
        np.interp(travel[edge].to_numpy()[:, None] + HOURS * 3600, t, moved)
        for edge in ("before", "start", "end", "after")
    )
    shares = ((end - start) - (start - before) - (after - end)) / (travel["end"] - travel["start"]).to_numpy()[:, None]
    return np.asarray(shares.clip(0, 1).sum(axis=0))


def best_shift(agreeing: Floats, labels: int) -> int:
    """Return the hours to add to a diary with this many labels of travel: 0 unless one shift is clearly best."""
    second, best = np.sort(agreeing)[-2:]
    clear = best >= min(_ENOUGH_LABELS, _ENOUGH_SHARE * labels) and second < _RIVAL * best
    return int(HOURS[agreeing.argmax()]) if clear else 0
