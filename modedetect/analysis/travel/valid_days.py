"""A participant's days, and which of them are valid and count."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.analysis.travel.counting import NO_DATA, NOT_CARRIED, TOO_SHORT, VALID, Counting
from modedetect.arrays import Bools
from modedetect.intervals import Spans, overlap_s, spans_of
from modedetect.modes import GAP, UNSURE
from modedetect.timeline.days import days_touching

Waves = Sequence[tuple[int, int, str]]
"""The start, end and name of each wave."""


def calendar_days(rows: pd.DataFrame, zone: str, day_start_hour: int, waves: Waves) -> pd.DataFrame:
    """Return `date`, `start`, `end` and `wave` of every day from the first of a timeline to the last."""
    whole = [(rows["start"].iloc[0], rows["end"].iloc[-1] - 1)] if len(rows) else []
    days = days_touching(whole, zone, day_start_hour)
    start, end = spans_of(days)
    wave, most = np.full(len(days), "", object), np.zeros(len(days), np.int64)
    for since, until, name in waves:
        shared = np.minimum(end, until) - np.maximum(start, since)
        wave[shared > most], most = name, np.maximum(shared, most)
    days["wave"] = pd.array(wave, dtype=str)
    return days


def day_validity(
    days: pd.DataFrame, rows: pd.DataFrame, not_carried: Spans, rule: Counting
) -> tuple[np.ndarray, Bools]:
    """Return the status of each of `calendar_days`, and whether it counts: the person has enough valid days too."""
    (start, end), (row_start, row_end), mode = spans_of(days), spans_of(rows), rows["mode"].to_numpy(object)
    has_data, is_accounted = mode != GAP, (mode != GAP) & (mode != UNSURE) & rows["time_known"].to_numpy(bool)
    data_s, accounted_s = (overlap_s((row_start[one], row_end[one]), start, end) for one in (has_data, is_accounted))
    left_behind = overlap_s(not_carried, start, end) > np.where(accounted_s > 0, rule.not_carried_h * 3600, 0)
    too_short = accounted_s < max(rule.valid_day_h * 3600, 1)
    status = np.select([left_behind, data_s == 0, too_short], [NOT_CARRIED, NO_DATA, TOO_SHORT], VALID)
    valid, wave = status == VALID, pd.factorize(days["wave"])[0]
    return status, valid & (np.bincount(wave, valid)[wave] >= rule.valid_days)
