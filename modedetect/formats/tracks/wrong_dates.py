"""Dates that a GPS receiver got wrong: a few stray ones, or all of them after a rollover of the week number."""

import time

import numpy as np

from modedetect.arrays import Bools, Floats
from modedetect.formats.contents import Question, ReadReport
from modedetect.formats.tables.times import EARLIEST
from modedetect.intervals import DAY_S

ROLLOVER_S = 1024 * 7 * DAY_S
"""GPS counts weeks in ten bits. A receiver that misses the count's return to zero gives dates this much too early."""
_YEAR_S = 365 * DAY_S
_MOST_STRAYS = 10


def find_strays(t: Floats) -> Bools:
    """Return a mask of the times that lie more than a year from all the others, and are too few to be a recording.

    A receiver that has not yet heard the date counts from January 1980, so any number of such times are strays.
    """
    if not len(t) or np.ptp(t) <= _YEAR_S:
        return np.zeros(len(t), bool)
    ordered = np.sort(t)
    starts = ordered[np.diff(ordered, prepend=-np.inf) > _YEAR_S]
    group = np.searchsorted(starts, t, "right") - 1
    sizes = np.bincount(group)
    if len(starts) > 1 and starts[0] < EARLIEST + _YEAR_S:
        sizes[0] = 0
    # A few later fixes may be a phone that was switched on again. A receiver's wrong dates are past or impossible.
    resumed = (sizes > 1) & (starts > starts[sizes.argmax()]) & (starts < time.time())
    return np.asarray(((sizes <= min(_MOST_STRAYS, sizes.max() / 3)) & ~resumed)[group])


def correct_rollover(t: Floats, answer: str | None, report: ReadReport) -> None:
    """Add the lost weeks to the times that are old enough for a rollover, in place. Without an answer, ask."""
    now = time.time() + DAY_S
    early = (t >= EARLIEST) & (t <= now - ROLLOVER_S)
    if answer == "no" or not early.any():
        return
    early[t >= EARLIEST] &= ~find_strays(t[t >= EARLIEST])
    if not early.any():
        return
    moved = t[early] + (now - t[early]) // ROLLOVER_S * ROLLOVER_S
    written, corrected = (str(np.datetime64(int(at), "s"))[:10] for at in (t[early][0], moved[0]))
    if answer is None:
        raise Question(
            f"It has fixes dated {written}. An old GPS receiver can give dates that are 1,024 weeks early (the week "
            f"rollover), and the true date is then {corrected}.",
            "rollover",
            ("yes", "no"),
            hint="Correct the dates with --rollover yes, or keep them with --rollover no.",
        )
    report.warn(f"Dates were corrected for the GPS week rollover: {written} became {corrected}.")
    t[early] = moved
