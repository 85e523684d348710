"""How a device records, in a word, and how much time its fixes cover at that rhythm."""

import numpy as np

from modedetect.arrays import Bools, Floats
from modedetect.traces.geometry import Points
from modedetect.traces.limits import TraceLimits
from modedetect.traces.rhythm import LONG_S, MISSED_M
from modedetect.traces.silences import MOVING_SPEED, is_regular

CONTINUOUS, SPARSE, DUTY_CYCLED, ON_THE_MOVE, MASTS, INTERMITTENT, FEW_FIXES = STYLES = (
    "continuous",
    "sparse",
    "duty-cycled",
    "on the move",
    "masts",
    "intermittent",
    "few fixes",
)
FEWEST_FIXES = 6
BURST_FIXES = 3
"""A device with this many fixes between its regular silences records in bursts."""
LONGEST_REST_S = 12 * 3600
"""A longer silence within one day may as well be a logger that was switched off."""
MOVING_SHARE = 0.4
"""Of the time with fixes. A device that logs on the move goes on for some minutes after each arrival."""


def describe_recording(t: Floats, points: Points, coarse_share: float, limits: TraceLimits) -> tuple[str, Bools]:
    """Return the style of some fixes, and which steps between them it covers. The others are gaps."""
    seconds, metres = np.diff(t), np.abs(np.diff(points))
    silent = seconds > limits.gap_s
    regular = silent.copy()
    regular[silent] = is_regular(t[:-1][silent], t[1:][silent])
    asleep = (seconds > LONG_S) & ~regular & (metres <= MISSED_M)
    half_s, covered = seconds.sum() / 2, ~silent | regular
    if len(t) < FEWEST_FIXES:
        return FEW_FIXES, covered
    if coarse_share > 0.5:
        return MASTS, covered
    if seconds[regular].sum() > half_s:
        return DUTY_CYCLED if len(t) >= BURST_FIXES * (silent.sum() + 1) else SPARSE, covered
    if seconds[covered].sum() > half_s:
        return CONTINUOUS if np.median(seconds) <= 60 else SPARSE, covered
    if seconds[asleep].sum() > half_s and _moving_share(t, points, silent) >= MOVING_SHARE:
        return ON_THE_MOVE, covered | (asleep & (seconds <= LONGEST_REST_S))
    return INTERMITTENT, covered


def _moving_share(t: Floats, points: Points, silent: Bools) -> float:
    """Return the share of the fixes after which the position advances for a minute, within one recording."""
    later, recording = np.searchsorted(t, t + 60).clip(max=len(t) - 1), np.append(0, np.cumsum(silent))
    moves = np.abs(points[later] - points) > MOVING_SPEED * (t[later] - t)
    return float(np.mean(moves & (recording[later] == recording)))
