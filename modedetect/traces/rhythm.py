"""How a device records, and so what its silences are evidence of."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.intervals import FOREVER, containing_span, spans_of
from modedetect.modes import GAP, NOT_TRAVEL
from modedetect.traces.silences import Step, is_regular

LONG_S = 1200
"""A longer silence is a sleep. A device has resumed if it records travel within this time after one."""
MISSED_M = 1000
"""A sleep that ends further away has missed a trip."""
FEWEST_RESUMPTIONS = 2
SHORT_SLEEP_S = 9000
"""A silence at one place is a stay if it is no longer. A dozing phone gives a fix every hour or two."""
SHORTEST_RECORDING_S = 600
MOST_SILENCE = 4
"""A device that does not resume on moving vouches for a silence this many times as long as the recordings around it."""


class Silences(NamedTuple):
    """The silences of a trace that are not bridged."""

    row: Ints
    """The point of the path at which each ends."""
    start: Ints
    end: Ints
    kind: Ints
    """Its `Step`."""
    metres: Floats
    before: np.ndarray
    after: np.ndarray
    """The detected modes on either side."""
    resumes: Bools
    """Whether the device resumes logging whenever it moves."""
    supports_stay: Bools
    """Whether the traveller may be taken to have stayed put in it, but for the time that a change of place took."""

    def where(self, chosen: Bools) -> "Silences":
        return Silences._make(column[chosen] for column in self)


def find_silences(path: pd.DataFrame, detections: pd.DataFrame, edges: Ints) -> Silences:
    """Return the silences of a whole trace, and what its rhythm says of them. One that holds an edge is broken."""
    t, step = path["t"].to_numpy(float), path["step"].to_numpy()
    row = np.flatnonzero(step >= Step.IN_PLACE)
    start, end = (np.floor(t[rows]).astype(np.int64) for rows in (row - 1, row))
    holds_edge = np.searchsorted(edges, end, "right") > np.searchsorted(edges, start, "right")
    kind, metres = np.where(holds_edge, Step.BROKEN, step[row]), path["step_m"].to_numpy()[row]
    spans, mode = spans_of(detections), np.append(detections["mode"].to_numpy(object), GAP)
    is_leg = ~detections["mode"].isin(NOT_TRAVEL).to_numpy()
    next_leg = np.append(spans[0][is_leg], FOREVER)[np.searchsorted(spans[1][is_leg], end + 1)]

    is_sleep, far = end - start > LONG_S, metres > MISSED_M
    leaves = (next_leg - end <= LONG_S) & (kind != Step.BROKEN)
    resumed, missed = is_sleep & ~far & leaves, is_sleep & far & (kind == Step.ELSEWHERE)
    device = pd.factorize(path["device"].to_numpy()[row])[0]
    resumptions, misses = (np.bincount(device, flags)[device] for flags in (resumed, missed))
    resumes = resumptions >= np.maximum(FEWEST_RESUMPTIONS, 2 * misses)

    vouched = (kind == Step.IN_PLACE) & _is_amid_recordings(t, start, end, kind)
    supported = (kind != Step.BROKEN) & (_among_regular(t, step, row) | resumes | (~far & leaves) | vouched)
    before, after = (mode[containing_span(spans, at)] for at in (start - 1, end))
    return Silences(row, start, end, kind, metres, before, after, resumes, supported).where(end > start)


def _is_amid_recordings(t: Floats, start: Ints, end: Ints, kind: Ints) -> Bools:
    """Return a mask of the silences that are short, or short beside the recordings on both sides."""
    is_long: Bools = (end - start > SHORT_SLEEP_S) | (kind == Step.BROKEN)
    recorded = np.append(start[is_long], t[-1]) - np.append(t[0], end[is_long])
    before, after, amid = recorded[:-1], recorded[1:], ~is_long
    enough = np.minimum(before, after) >= SHORTEST_RECORDING_S
    amid[is_long] = enough & ((end - start)[is_long] <= MOST_SILENCE * (before + after))
    return amid


def _among_regular(t: Floats, step: Ints, row: Ints) -> Bools:
    every = np.flatnonzero(step != Step.RECORDED)
    return is_regular(t[every - 1], t[every])[np.searchsorted(every, row)]
