"""Runs of non-zero speed, and the Utrecht paper's seven metrics of each. Speeds here are in km/h."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from modedetect.arrays import Bools, Floats, Ints
from modedetect.errors import Refusal
from modedetect.settings import KMH, Section
from modedetect.traces.limits import TraceLimits
from modedetect.traces.runs import expand_ranges, group_means, runs

METRICS = {
    "mean_kmh": "Mean speed",
    "p95_kmh": "95th percentile",
    "sd_kmh": "SD of speed",
    "rcm": "Rate of change",
    "rcm_standardised": "Standardised rate of change",
    "acceleration": "Acceleration",
    "deceleration": "Deceleration",
}
"""Each metric's column and name, in the paper's order."""
_USUAL_STEPS_IN_A_GAP = 3
_DECIMALS = 8
"""Metrics are rounded, so that equal speeds give equal metrics whatever the order of the sums."""


class SequenceLimits(Section):
    """The Utrecht sequences."""

    key: ClassVar[str] = "sequences"

    zero_kmh: float = Field(
        default=2,
        ge=0,
        le=10,
        title="Standing still, where no speed is logged (km/h)",
        description="A speed worked out from positions is never exactly zero. One below this counts as zero.",
    )
    gap_s: int = Field(
        default=20,
        ge=1,
        le=1800,
        title="Time without fixes that ends a sequence (s)",
        description="For a device that logs less often, it is three times the usual spacing of its fixes.",
    )


def validate_metrics(names: Iterable[str]) -> tuple[str, ...]:
    """The named metrics in the paper's order."""
    wanted = {name.casefold() for name in names}
    if unknown := wanted - set(METRICS):
        raise Refusal(f"There is no metric {', '.join(sorted(unknown))}. Choose among {', '.join(METRICS)}.")
    return tuple(name for name in METRICS if name in wanted)


def speeds_kmh(trace: pd.DataFrame, limits: SequenceLimits) -> Floats:
    """The speed at each fix of a cleaned trace, and 0 where it stands still."""
    speed = trace["speed"].to_numpy(float) * KMH
    return np.where(trace["logged"].to_numpy(bool) | (speed >= limits.zero_kmh), speed, 0)


def find_sequences(
    trace: pd.DataFrame, intervals: pd.DataFrame, limits: SequenceLimits, cleaning: TraceLimits
) -> pd.DataFrame:
    """The sequences within each interval: `interval` (its row), `start`, `end`, `fixes` and METRICS.

    A fix stands for the time until the next, so n fixes a second apart last n seconds. A sequence of one
    fix has no metrics, and one of constant speed no standardised rate of change.
    """
    rows, owner, until, after_gap = _observed(trace, intervals, limits, cleaning)
    t, speed = trace["t"].to_numpy(float)[rows], speeds_kmh(trace, limits)[rows]
    first, after = runs(speed > 0, owner, np.cumsum(after_gap))
    first, after = first[speed[first] > 0], after[speed[first] > 0]
    members, number = expand_ranges(first, after)
    start = np.floor(t[first]).astype(np.int64)
    return pd.DataFrame(
        {
            "interval": owner[first],
            "start": start,
            "end": np.maximum(np.floor(until[after - 1]).astype(np.int64), start + 1),
            "fixes": after - first,
            **_metrics(t[members], speed[members], number, after - first),
        }
    )


def observed_seconds(
    trace: pd.DataFrame, intervals: pd.DataFrame, limits: SequenceLimits, cleaning: TraceLimits
) -> Floats:
    """How much of each interval the fixes cover, moving or not."""
    rows, owner, until, _ = _observed(trace, intervals, limits, cleaning)
    return np.bincount(owner, until - trace["t"].to_numpy(float)[rows], len(intervals)).astype(float)


def _observed(
    trace: pd.DataFrame, intervals: pd.DataFrame, limits: SequenceLimits, cleaning: TraceLimits
) -> tuple[Ints, Ints, Floats, Bools]:
    """For each fix in an interval: its row, the interval, until when it holds, and if a gap precedes it."""
    times, end = trace["t"].to_numpy(float), intervals["end"].to_numpy(float)
    rows, owner = expand_ranges(np.searchsorted(times, intervals["start"].to_numpy(float)), np.searchsorted(times, end))
    is_fix = ~trace["inferred"].to_numpy()[rows]
    rows, owner = rows[is_fix], owner[is_fix]
    t = times[rows]
    step = np.where(np.diff(owner, append=-1) == 0, np.diff(t, append=0), np.inf)
    brief = step <= cleaning.gap_s
    (usual,) = _percentiles(step[brief], owner[brief], len(intervals), 50)
    usual = np.nan_to_num(usual, nan=1)[owner]
    gap = ~brief | (step > np.maximum(limits.gap_s, _USUAL_STEPS_IN_A_GAP * usual))
    until = np.minimum((t + np.where(gap, usual, step)).round(3), end[owner])
    return rows, owner, until, np.roll(gap, 1)


def _metrics(t: Floats, speed: Floats, number: Ints, fixes: Ints) -> dict[str, Floats]:
    count, within = len(fixes), np.diff(number) == 0
    change, of_change = np.diff(speed)[within] / np.diff(t)[within], number[1:][within]
    mean = group_means(speed, number, count)
    sd = np.sqrt(np.bincount(number, (speed - mean[number]) ** 2, count) / np.maximum(fixes - 1, 1))
    rcm = np.sqrt(group_means(change**2, of_change, count))
    (p95,) = _percentiles(speed, number, count, 95)
    acceleration, deceleration = _percentiles(change, of_change, count, 95, 5)
    standardised = rcm / np.where(sd.round(_DECIMALS) > 0, sd, np.nan)
    columns = (mean, p95, sd, rcm, standardised, acceleration, deceleration)
    return {
        name: np.where(fixes > 1, column.round(_DECIMALS), np.nan)
        for name, column in zip(METRICS, columns, strict=True)
    }


def _percentiles(values: Floats, owner: Ints, count: int, *percents: int) -> list[Floats]:
    """Each owner's percentiles as Stata has them (numpy's `averaged_inverted_cdf`); NaN without values."""
    # Complex numbers sort by their real part first, several times faster than lexsort.
    ordered = np.append(np.sort(owner + 1j * values, kind="stable").imag, np.nan)
    sizes = np.bincount(owner, minlength=count)
    first = np.cumsum(sizes) - sizes
    found = []
    for percent in percents:
        above, remainder = np.divmod(sizes * percent, 100)
        middle = (ordered[first + above - (remainder == 0)] + ordered[first + above]) / 2
        found.append(np.where(sizes > 0, middle, np.nan))
    return found
