"""What the results would be if every day were reviewed, estimated from the errors on a random sample of days.

It is the difference estimator of prediction-powered inference, with two changes. The errors are pooled over people by
a regression on the detected minutes of each mode. And only as much of the correction is applied as stands out from the
chance of the draw.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modedetect.analysis.bootstrap import t_95
from modedetect.analysis.travel.measures import Measures, day_weights
from modedetect.arrays import Bools, Floats

BEYOND_CHANCE = 2
"""How many times its variance a squared correction must be before any of it is applied."""


@dataclass(frozen=True)
class CorrectedEstimate:
    """A corrected estimate and its variance. Each array has a value for each measure, unless it says otherwise."""

    detected: Floats
    uncorrected: Floats
    """With labels where people gave them, and detections elsewhere."""
    estimate: Floats
    in_full: Floats
    """With all of the correction applied. The intervals lie around this."""
    applied: Floats
    """For each amount, the share of its correction that is in `estimate`."""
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
            self.uncorrected - other.uncorrected,
            self.estimate - other.estimate,
            self.in_full - other.in_full,
            self.applied,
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

    def interval(self, margin: Floats) -> tuple[Floats, Floats]:
        """Return the low and high ends for a margin. They hold the estimate too."""
        return np.minimum(self.in_full - margin, self.estimate), np.maximum(self.in_full + margin, self.estimate)


def correct_estimate(
    measures: Measures, days: pd.DataFrame, detected: Floats, labelled: Floats, applied: Floats | None = None
) -> CorrectedEstimate:
    """Correct the results of some days by the errors on those that are audited.

    `days` has `participant`, `drawable` and `audited`. The arrays come from `Measures.by_day`: of the detections alone,
    and with the labels laid over them. A group takes the whole study's `applied`, so that groups are treated alike.
    """
    weight, audited, drawable = day_weights(days), days["audited"].to_numpy(bool), days["drawable"].to_numpy(bool)
    # A day without fixes cannot be drawn, and all that is known of it comes from people already.
    detected = np.where(drawable[:, None], detected, labelled)
    mended, rest = labelled - detected, weight * (drawable & ~audited)
    stands_for, fitted, error = _pool_errors(days, weight * drawable, measures.minutes_by_mode(detected), mended)
    # Labels outside the audit have mended a part of the errors. What is left is judged both by subtracting that
    # part, and by the share of the travel that is still open. The second counts for more, the less is open.
    still_open = measures.share_unchecked(rest @ labelled)
    stands_for *= still_open * (2 - still_open)
    correction = stands_for @ mended[audited] - still_open * rest @ mended
    size = np.maximum(detected, labelled * audited[:, None]) @ measures.scale
    uncorrected, doubt = weight @ labelled, _Doubt(stands_for, rest * still_open, audited)
    if applied is None:
        of_amounts = doubt.variance(error, detected @ measures.same_kind)
        applied = _supported_share(correction**2 @ measures.same_kind, of_amounts @ measures.same_kind)

    mean = (uncorrected + correction).clip(min=0)
    in_full, denominator = measures.values(mean), mean @ measures.denominator
    per = 1 / np.where(denominator > 0, denominator, np.nan)

    def linear(rows: Floats) -> Floats:
        return np.asarray((rows @ measures.numerator - in_full * (rows @ measures.denominator)) * per)

    expected = linear(labelled + still_open * (fitted - mended) * (rest > 0)[:, None])
    parts = weight[:, None] * (expected - weight @ expected)
    parts[audited] += stands_for[:, None] * linear(error)
    return CorrectedEstimate(
        measures.values(weight @ detected),
        measures.values(uncorrected),
        measures.values((uncorrected + applied * correction).clip(min=0)),
        in_full,
        applied,
        doubt.variance(linear(error), size * per),
        pd.DataFrame(parts).groupby(days["participant"].to_numpy()).sum(),
        int(audited.sum()),
        len(days),
    )


def _pool_errors(days: pd.DataFrame, weight: Floats, minutes: Floats, errors: Floats) -> tuple[Floats, Floats, Floats]:
    """Regress the audited days' errors on their detected minutes of each mode, over all people together.

    Return the weight of other days that each audited day stands for (the generalised regression estimator), the
    errors expected on every day, and each audited day's residual from a fit without it.
    """
    audited, (person, _) = days["audited"].to_numpy(bool), pd.factorize(days["participant"])
    count, of_person = np.bincount(person, audited), np.bincount(person, weight)
    of_person += of_person[count == 0].sum() / np.count_nonzero(count)  # People without an audited day.
    by_design, seen = of_person[person[audited]] / count[person[audited]], minutes[audited]
    typical = max(minutes.sum(axis=1).mean(), 1)
    scaled = seen.T / (seen.sum(axis=1) + typical)  # Errors grow with a day's travel.
    # The fit starts from an imagined day for each mode, on which it was detected rightly.
    solution = np.linalg.solve(scaled @ seen + typical * np.eye(minutes.shape[1]), scaled)
    fitted, leverage = minutes @ (solution @ errors[audited]), (seen * solution.T).sum(axis=1)
    stands_for = by_design + (weight @ minutes - by_design @ seen) @ solution - weight[audited]
    return stands_for, fitted, (errors - fitted)[audited] / (1 - leverage[:, None])


@dataclass(frozen=True)
class _Doubt:
    """The weights with which the errors of the audited days, and of the rest, enter the error of an estimate."""

    stands_for: Floats
    rest: Floats
    audited: Bools

    def variance(self, error: Floats, size: Floats) -> Floats:
        """Return the variance from sampling days, given the audited days' residuals and all days' amounts of travel.

        The usual survey estimate is too small when the audit has missed the rare large errors. So a second lets errors
        grow with a day's travel, to allow for long days that were not drawn, and the larger counts. It also adds one
        imagined day that was wholly wrong, so that a mode which the audit never saw does not get a variance of zero.
        """
        spread = (size + np.maximum(size.mean(axis=0), 1e-12)) ** 2
        rate = ((error**2 / spread[self.audited]).sum(axis=0) + 1) / (len(error) - 1)
        of_audited = self.stands_for**2 @ error**2, rate * (self.stands_for**2 @ spread[self.audited])
        return np.asarray(np.maximum(*of_audited) + rate * (self.rest**2 @ spread))


def _supported_share(squared: Floats, variance: Floats) -> Floats:
    """Return the share of a correction to apply: none within chance, and nearly all of one that is twice as large."""
    by_chance = BEYOND_CHANCE * variance
    return np.where(squared > by_chance, 1 - (by_chance / squared.clip(min=1e-12)) ** 2, 0)


def extra_days_needed(margin: float, wanted: float, audited: int, days: int) -> int:
    """Estimate how many more audited days would bring a margin down to the wanted one."""
    if not margin > wanted:
        return 0
    needed = 1 / ((wanted / margin) ** 2 * (1 / audited - 1 / days) + 1 / days)
    return int(np.clip(np.ceil(needed), audited, days)) - audited
