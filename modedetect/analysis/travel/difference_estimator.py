"""The difference estimator (prediction-powered inference): what the results would be if every day were reviewed.

The estimate is what the detector says of all days, plus the mean error that people found on a random
sample of them. It holds whatever the detector's faults are. A better detector gives narrower intervals.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modedetect.analysis.bootstrap import t_95
from modedetect.analysis.travel.measures import Measures, day_weights
from modedetect.arrays import Bools, Floats

FEWEST_DAYS = 10
COMPLETE = 0.9


def audited_in_order(draw: Floats, reviewed: Bools) -> Bools:
    """Return which reviewed days of the audit sample can be treated as a random sample.

    Days that were reviewed out of turn may have been picked for being hard, or easy. So days count in the order
    of their `draw`, only as far as the share COMPLETE of them is reviewed.
    """
    order = np.argsort(draw, kind="stable")
    complete = reviewed[order] & (np.cumsum(reviewed[order]) >= COMPLETE * np.arange(1, len(order) + 1))
    return np.asarray(reviewed & (draw <= draw[order][complete].max(initial=-1)))


@dataclass(frozen=True)
class CorrectedEstimate:
    """A corrected estimate and its variance. Each array has a value for each measure."""

    detected: Floats
    estimate: Floats
    variance: Floats
    """The variance from auditing only a sample of the days."""
    influence: pd.DataFrame
    """Each person's part in the estimate's error, by participant."""
    audited: int
    days: int

    def __sub__(self, other: "CorrectedEstimate") -> "CorrectedEstimate":
        """The difference between two groups. Their days are drawn independently; their people may be the same."""
        return CorrectedEstimate(
            self.detected - other.detected,
            self.estimate - other.estimate,
            self.variance + other.variance,
            self.influence.sub(other.influence, fill_value=0),
            min(self.audited, other.audited),
            min(self.days, other.days),
        )

    @property
    def audit_margin(self) -> Floats:
        """Half the width of the 95% interval for the studied days."""
        return np.asarray(t_95(self.audited - 1) * np.sqrt(self.variance))

    def margin(self, people: int) -> Floats:
        """Return half the width of the 95% interval for the population. It is never less than `audit_margin`."""
        between_people = (self.influence.to_numpy() ** 2).sum(axis=0) * people / max(people - 1, 1)
        return np.asarray(np.maximum(t_95(people - 1) * np.sqrt(between_people), self.audit_margin))


def correct_estimate(measures: Measures, days: pd.DataFrame, detected: Floats, true: Floats) -> CorrectedEstimate:
    """Add the mean error on the audited days to the detected amounts of all days.

    `days` has `participant` and `audited`. The arrays come from `Measures.by_day`; `true` is read on audited days only.
    """
    weight, audited = day_weights(days), days["audited"].to_numpy(bool)
    # The weights of the audited days, scaled to sum to 1.
    audit_weight = weight * audited / weight[audited].sum()
    residual = np.where(audited[:, None], true - detected, 0)
    mean = (weight @ detected + audit_weight @ residual).clip(min=0)
    estimate, denominator = measures.values(mean), mean @ measures.denominator
    per = 1 / np.where(denominator > 0, denominator, np.nan)

    def linear(rows: Floats) -> Floats:
        return np.asarray((rows @ measures.numerator - estimate * (rows @ measures.denominator)) * per)

    error = linear(residual)
    error = np.where(audited[:, None], error - audit_weight @ error, 0)
    size = np.maximum(detected @ measures.scale, (detected + residual) @ measures.scale) * per
    parts = weight[:, None] * (linear(detected) - weight @ linear(detected)) + audit_weight[:, None] * error
    return CorrectedEstimate(
        measures.values(weight @ detected),
        estimate,
        _audit_variance(weight, audit_weight, error, size),
        pd.DataFrame(parts).groupby(days["participant"].to_numpy()).sum(),
        int(audited.sum()),
        len(days),
    )


def _audit_variance(weight: Floats, audit_weight: Floats, error: Floats, size: Floats) -> Floats:
    """Return the variance from sampling days: the larger of two estimates.

    The usual survey estimate is too small when the audit has missed the rare large errors. The second lets errors
    grow with a day's travel, to allow for long days that were not drawn. It also adds one imagined day that was
    wholly wrong, so that a mode which the audit never saw does not get a variance of zero.
    """
    count = np.count_nonzero(audit_weight)
    usual = (1 - count / len(weight)) * count / (count - 1) * audit_weight**2 @ error**2
    typical = np.maximum(size.mean(axis=0), 1e-12)
    spread = size + typical
    rate = ((error**2 / spread).sum(axis=0) + typical / 2) / (count - 1)
    return np.asarray(np.maximum(usual, rate * ((audit_weight - weight) ** 2 @ spread)))


def extra_days_needed(margin: float, wanted: float, audited: int, days: int) -> int:
    """Estimate how many more audited days would bring a margin down to the wanted one."""
    if not margin > wanted:
        return 0
    needed = 1 / ((wanted / margin) ** 2 * (1 / audited - 1 / days) + 1 / days)
    return int(np.clip(np.ceil(needed), audited, days)) - audited
