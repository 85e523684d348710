"""Travel as ticks of the clock, so that what follows works alike at any fix spacing."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modedetect.arrays import Ints
from modedetect.traces.runs import expand_ranges

TICK_S = 10


@dataclass(frozen=True)
class Ticks:
    """Some intervals, each cut at every multiple of TICK_S. A tick at an interval's edge may be shorter."""

    start: Ints
    end: Ints
    owner: Ints
    """The interval that each tick is part of."""

    @classmethod
    def of(cls, intervals: pd.DataFrame) -> "Ticks":
        start, end = intervals["start"].to_numpy(np.int64), intervals["end"].to_numpy(np.int64)
        number, owner = expand_ranges(start // TICK_S, -(-end // TICK_S))
        return cls(np.maximum(number * TICK_S, start[owner]), np.minimum((number + 1) * TICK_S, end[owner]), owner)

    def neighbours(self) -> tuple[Ints, Ints]:
        """The tick before and the tick after each; the tick itself at the edge of its interval."""
        before, after = np.arange(len(self.owner)), np.arange(len(self.owner))
        joined = self.owner[1:] == self.owner[:-1]
        before[1:] -= joined
        after[:-1] += joined
        return before, after

    def within(self, intervals: pd.DataFrame) -> tuple[Ints, Ints]:
        """The range of ticks whose middle is in each interval."""
        middle = (self.start + self.end) / 2
        return np.searchsorted(middle, intervals["start"]), np.searchsorted(middle, intervals["end"])
