"""How a device records, and so what its silences are evidence of."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.modes import NOT_TRAVEL
from modedetect.traces.silences import LONGEST_REGULAR_S, Step, is_regular

LONG_S = 1200
"""A longer silence is a sleep. A device has resumed if it records travel within this time after one."""
MISSED_M = 1000
"""A sleep that ends further away has missed a trip."""
FEWEST_RESUMPTIONS = 2
SHORTEST_RECORDING_S = 600
MOST_SILENCE = 4
"""A device that does not resume on moving vouches for a silence this many times as long as the recordings around it."""


class Rhythm(NamedTuple):
    """Of each silence that is not bridged."""

    row: Ints
    """The point of the path at which it ends."""
    regular: Bools
    """Whether the device was only between two of its usual fixes."""
    resumes: Bools
    """Whether the device resumes logging whenever it moves."""
    supports_stay: Bools
    """Whether the traveller may be taken to have stayed put in it, but for the time that a change of place took."""


def judge_silences(path: pd.DataFrame, detections: pd.DataFrame) -> Rhythm:
    """Return what the rhythm of a whole trace says of its silences."""
    t, step = path["t"].to_numpy(float), path["step"].to_numpy()
    row = np.flatnonzero(step >= Step.IN_PLACE)
    start, end, kind = t[row - 1], t[row], step[row]
    is_sleep, in_place = end - start > LONG_S, kind == Step.IN_PLACE
    legs = detections[~detections["mode"].isin(NOT_TRAVEL)]
    next_leg = np.append(legs["start"].to_numpy(float), np.inf)[np.searchsorted(legs["end"], end + 1)]
    far, leaves = path["step_m"].to_numpy()[row] > MISSED_M, (next_leg - end <= LONG_S) & (kind != Step.BROKEN)
    resumed, missed = is_sleep & ~far & leaves, is_sleep & far & (kind == Step.ELSEWHERE)
    device = pd.factorize(path["device"].to_numpy()[row])[0]
    resumptions, misses = (np.bincount(device, flags)[device] for flags in (resumed, missed))
    resumes = resumptions >= np.maximum(FEWEST_RESUMPTIONS, 2 * misses)

    regular = _among_regular(t, step, row)
    is_long = (end - start > LONGEST_REGULAR_S) | (kind == Step.BROKEN)
    vouched = ~is_long
    if is_long.any():
        recorded = np.append(start[is_long], t[-1]) - np.append(t[0], end[is_long])
        before, after = recorded[:-1], recorded[1:]
        enough = np.minimum(before, after) >= SHORTEST_RECORDING_S
        vouched[is_long] |= enough & ((end - start)[is_long] <= MOST_SILENCE * (before + after))
    return Rhythm(
        row, regular, resumes, (kind != Step.BROKEN) & (regular | resumes | (~far & leaves) | (in_place & vouched))
    )


def _among_regular(t: Floats, step: Ints, row: Ints) -> Bools:
    every = np.flatnonzero(step != Step.RECORDED)
    return is_regular(t[every - 1], t[every])[np.searchsorted(every, row)]
