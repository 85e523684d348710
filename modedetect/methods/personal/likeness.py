"""How alike a participant's legs are: in route, in speed and in time."""

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.intervals import DAY_S, spans_of
from modedetect.traces.geometry import to_xyz
from modedetect.traces.runs import expand_ranges

CELL_M, STEP_M, MOST_STEPS = 250, 50, 2000
"""A route is the cells that it passes through, found from a point every STEP_M."""
SPEED_PARTS = 16
SPEED_SD = 0.5
"""Of the logarithm of speed. Legs of which one is twice as fast are about 40% alike."""
NEAR_S = 3 * DAY_S
PARKED_M, PARKED_S = 400, DAY_S


class Likeness:
    """The routes, speeds and ends of some legs. Each method compares two sets of them, given by position."""

    def __init__(self, legs: pd.DataFrame, path: pd.DataFrame) -> None:
        self.start, self.end = spans_of(legs)
        # An unseen trip covers the distance of its whole silence.
        since = legs["silence_start"].fillna(legs["start"]).to_numpy(float)
        until = legs["silence_end"].fillna(legs["end"]).to_numpy(float)
        t, odometer = path["t"].to_numpy(float), path["step_m"].to_numpy(float).cumsum()
        metres = np.interp(np.linspace(since, until, SPEED_PARTS + 1, axis=1), t, odometer)
        parts = np.sort(np.diff(metres), axis=1) * SPEED_PARTS / (self.end - self.start)[:, None]
        self._log_speeds = np.log(np.stack([parts.mean(axis=1), parts[:, -3]]) + 0.5)

        xyz = to_xyz(path["lat"], path["lon"]).T
        self._ends = [np.stack([np.interp(at, t, axis) for axis in xyz]) for at in (since, until)]
        length = metres[:, -1] - metres[:, 0]
        self.least_speed = length / (until - since)
        steps = np.clip(length / STEP_M, 2, MOST_STEPS).astype(np.int64)
        step, leg = expand_ranges(np.zeros_like(steps), steps)
        along = metres[leg, 0] + (step + 0.5) * (length / steps)[leg]
        x, y, z = (np.floor(np.interp(along, odometer, axis) / CELL_M).astype(np.int64) for axis in xyz)
        cell = pd.factorize((x << 40) + (y << 20) + z)[0]

        from scipy.sparse import csr_array

        self._cells = csr_array((1 / steps[leg], (leg, cell)), (len(legs), cell.max(initial=0) + 1)).sqrt()

    def route(self, some: Ints, others: Ints) -> Floats:
        """Return how far each pair went the same way at the same speed, from 0 to 1. The way back counts too."""
        overlap = (self._cells[some] @ self._cells[others].T).tocoo()
        apart = self._log_speeds[:, some[overlap.row]] - self._log_speeds[:, others[overlap.col]]
        overlap.data *= np.exp(-(apart**2).mean(axis=0) / (2 * SPEED_SD**2))
        return np.asarray(overlap.toarray())

    def time(self, some: Ints, others: Ints) -> Floats:
        """Return how close in time each pair is, from 0 to 1."""
        return np.asarray(np.exp(-np.abs(self.start[some, None] - self.start[others]) / NEAR_S))

    def parked(self, some: Ints, others: Ints) -> Bools:
        """Return whether one of each pair starts where the other ended, within a day."""
        return np.asarray(self._follows(some, others) | self._follows(others, some).T)

    def _follows(self, earlier: Ints, later: Ints) -> Bools:
        pause = self.start[later] - self.end[earlier, None]
        follows = (pause >= 0) & (pause < PARKED_S)
        row, column = np.nonzero(follows)
        apart = self._ends[1][:, earlier[row]] - self._ends[0][:, later[column]]
        follows[row, column] = np.linalg.norm(apart, axis=0) < PARKED_M
        return np.asarray(follows)
