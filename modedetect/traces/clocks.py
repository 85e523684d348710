"""Clocks that were read in the wrong time zone."""

from datetime import tzinfo

import numpy as np
import pandas as pd

from modedetect.arrays import Floats, Ints
from modedetect.formats.tables.time_zones import earliest_and_latest_utc
from modedetect.traces.runs import expand_ranges, runs

_STEP_S = 900
"""Every zone's offset, and so every change of the clocks, is a whole number of quarter hours."""


def local_readings(t: Floats, zone: tzinfo) -> Floats:
    """Return the local clock time in a zone, as seconds since 1970, at each instant."""
    whole = np.floor(t).astype(np.int64)
    clock = pd.DatetimeIndex(whole.astype("datetime64[s]"), tz="UTC").tz_convert(zone).tz_localize(None)
    return np.asarray(t + (clock.asi8 - whole))


def zone_shifts(first: Floats, last: Floats, taken: tzinfo, true: tzinfo) -> tuple[Ints, Ints]:
    """The seconds to add to times that were `taken` to be in one zone, but were written in another.

    The times lie between each `first` and `last`. Returns each shift, and the moment at which each
    but the first takes over.
    """
    steps = expand_ranges((first // _STEP_S).astype(np.int64), (last // _STEP_S).astype(np.int64) + 1)[0]
    t = np.unique(steps).astype(float) * _STEP_S
    readings = local_readings(t, taken)
    # Of an hour that comes twice, the second pass stays the second.
    instants = np.where(t > earliest_and_latest_utc(readings, taken)[0], *earliest_and_latest_utc(readings, true)[::-1])
    # A reading that the true zone skipped comes from a clock that was not yet put forward.
    skipped = np.isnan(instants)
    instants[skipped] = earliest_and_latest_utc(readings[skipped] - 7200, true)[0] + 7200
    shifts = (instants - t).astype(np.int64)
    starts = runs(shifts)[0]
    return shifts[starts], t[starts[1:]].astype(np.int64)
