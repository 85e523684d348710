"""95% intervals from resampling people."""

import numpy as np

from modedetect.traces.geometry import Floats

RESAMPLES = 2000
_NORMAL_95 = 1.959964


def t_95(freedom: int) -> float:
    """Student's two-sided 95% point. It is missing without a degree of freedom."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975)) if freedom > 0 else np.nan


def draws(people: int) -> Floats:
    """How often each person is in each resample. The seed is fixed, so the same data gives the same interval."""
    return np.random.default_rng(0).multinomial(people, np.full(people, 1 / people), RESAMPLES).astype(float)


def interval(estimate: Floats, resampled: Floats, people: int) -> tuple[Floats, Floats]:
    """The percentile interval, stretched by Student's t: as it stands, it is too narrow for few people."""
    ordered, known = np.sort(resampled, axis=0), np.isfinite(resampled).sum(axis=0)
    stretch = t_95(people - 1) / _NORMAL_95 * np.sqrt(people / max(people - 1, 1))
    low, high = (ordered[np.rint(q * (known - 1)).astype(int), np.arange(len(estimate))] for q in (0.025, 0.975))
    return estimate + stretch * np.minimum(low - estimate, 0), estimate + stretch * np.maximum(high - estimate, 0)


def wilson(share: float, people: int) -> Floats:
    """The interval of a share of people. Resampling would claim certainty where all or none of them do a thing."""
    pull = _NORMAL_95**2 / people
    half = _NORMAL_95 * np.sqrt((share * (1 - share) + pull / 4) / people)
    return np.asarray((share + pull / 2 + np.array([-half, half])) / (1 + pull)).clip(0, 1)
