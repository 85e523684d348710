"""Moving each change between a walk and a ride to where the vehicle pulls away, or comes to its last stop.

The network looks at windows of minutes, so its probabilities change slowly, and the decoder's edges can be off.
"""

import numpy as np

from modedetect.arrays import Floats, Ints
from modedetect.methods.context.signals import TickSignals
from modedetect.traces.legs import WALKING_PACE
from modedetect.traces.runs import expand_ranges, runs

REACH_TICKS = 18
SPEED_EVIDENCE = (-0.3, 2.0)
"""A tick speaks for a ride by its m/s above walking pace, in these limits: vehicles halt, and walkers never race."""
NETWORK_WEIGHT = 0.5


def refine_edges(group: Ints, ride_log_odds: Floats, measured: TickSignals) -> Ints:
    """Return each tick's group (0 is walk) with the edges moved. Every leg keeps at least its middle tick."""
    ticks = measured.ticks
    first, after = runs(ticks.owner, group)
    walks = group[first] == 0
    leg = np.flatnonzero((np.diff(ticks.owner[first]) == 0) & (walks[1:] != walks[:-1]))
    speed = np.abs(measured.move) / (ticks.end - ticks.start)
    evidence = np.clip(speed - WALKING_PACE, *SPEED_EVIDENCE) + NETWORK_WEIGHT * np.clip(ride_log_odds, -10, 10)
    # Whole numbers, so that no sum depends on where the trace began.
    before = np.append(0, np.cumsum(np.rint(evidence * 1024)))

    middle = (first + after) // 2
    candidates, edge = expand_ranges(
        np.maximum(after[leg] - REACH_TICKS, middle[leg] + 1), np.minimum(after[leg] + REACH_TICKS, middle[leg + 1]) + 1
    )
    # A ride begins where the least evidence for it lies behind, and ends where the most does.
    misfit = before[candidates] * np.where(walks[leg], 1, -1)[edge]
    moved = after.copy()
    moved[leg] = candidates[np.lexsort((misfit, edge))[runs(edge)[0]]]
    return np.repeat(group[first], np.diff(moved, prepend=0))
