"""95% intervals from a bootstrap of people."""

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats

RESAMPLES = 2000
_NORMAL_95 = 1.959964


def t_95(degrees_of_freedom: int) -> float:
    """Return the two-sided 95% point of Student's t, or NaN without a degree of freedom."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, 0.975)) if degrees_of_freedom > 0 else np.nan


def resample_counts(people: int) -> Floats:
    """Return how often each person (columns) is in each resample (rows). The seed is fixed, so intervals repeat."""
    return np.random.default_rng(0).multinomial(people, np.full(people, 1 / people), RESAMPLES).astype(float)


def interval(estimate: Floats, resampled: Floats, people: int) -> tuple[Floats, Floats]:
    """Return the low and high ends of the 95% interval of each estimate, from its resampled values (a column).

    The percentile interval is too narrow for few people, so it is stretched to the width of a t interval.
    """
    ordered, known = np.sort(resampled, axis=0), np.isfinite(resampled).sum(axis=0)
    stretch = t_95(people - 1) / _NORMAL_95 * np.sqrt(people / max(people - 1, 1))
    low, high = (ordered[np.rint(q * (known - 1)).astype(int), np.arange(len(estimate))] for q in (0.025, 0.975))
    return estimate + stretch * np.minimum(low - estimate, 0), estimate + stretch * np.maximum(high - estimate, 0)


def wilson_interval(share: float, people: int) -> Floats:
    """Return Wilson's interval for a share of people. Unlike a bootstrap's, it has width at 0% and at 100%."""
    pull = _NORMAL_95**2 / people
    half = _NORMAL_95 * np.sqrt((share * (1 - share) + pull / 4) / people)
    return np.asarray((share + pull / 2 + np.array([-half, half])) / (1 + pull)).clip(0, 1)


def difference_of_shares(first: pd.Series, second: pd.Series) -> Floats:
    """Return the difference between two shares of people, and the ends of its interval by Newcombe's method.

    Each series says yes or no of each person in its index. People who are in both, as in two waves, are paired.
    """
    shares = first.mean(), second.mean()
    (low_1, high_1), (low_2, high_2) = (
        np.abs(wilson_interval(share, len(group)) - share) for share, group in zip(shares, (first, second), strict=True)
    )
    a, b = first.align(second, join="inner")
    correlation = _phi(a.to_numpy(bool), b.to_numpy(bool)) * len(a) / np.sqrt(len(first) * len(second))
    down, up = (np.sqrt(x**2 + y**2 - 2 * correlation * x * y) for x, y in ((low_1, high_2), (high_1, low_2)))
    return np.asarray(shares[0] - shares[1] + np.array([0, -down, up])).clip(-1, 1)


def _phi(a: Bools, b: Bools) -> float:
    """Return the correlation of two answers, less Newcombe's continuity correction, which keeps it below 1."""
    agreement = int((a & b).sum()) * len(a) - int(a.sum()) * int(b.sum())
    margins = float(a.sum()) * (~a).sum() * b.sum() * (~b).sum()
    return float(min(agreement, max(agreement - len(a) / 2, 0)) / np.sqrt(margins)) if margins else 0
