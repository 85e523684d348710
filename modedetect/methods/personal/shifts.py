"""How far labels shift the odds of a person's other legs: Gaussian process classification on top of the model."""

import numpy as np

from modedetect.arrays import Floats

ROUNDS = 40
CURVATURE = 2
"""The inverse of Böhning's bound on the softmax's curvature. With it, one matrix inverse serves every round."""
FLOOR = 0.002
"""Added to each probability, so that labels can overrule a model that is sure."""
DOUBT = 0.04
"""How much a unit of variance flattens the odds."""


class Shifts:
    """The most probable shifts of the log odds, given some labelled legs.

    `covariance` is that of the labelled legs' shifts, and has a constant diagonal. `probabilities` are the model's
    and `labels` the true shares, with a column for each class. `pliancy` scales each class's shift.
    """

    def __init__(self, covariance: Floats, probabilities: Floats, labels: Floats, pliancy: Floats) -> None:
        self._variance, self._pliancy = covariance[0, 0], pliancy
        self._inverse = np.linalg.inv(covariance + CURVATURE * np.eye(len(labels)))
        prior, shifts = self._log_odds(probabilities), np.zeros_like(labels)
        for _ in range(ROUNDS):
            errors = labels - _softmax(prior + shifts * pliancy)
            self._weights = self._inverse @ (shifts + CURVATURE * pliancy * errors)
            shifts = covariance @ self._weights

    def apply(self, covariance: Floats, probabilities: Floats) -> Floats:
        """Return the probabilities of other legs (columns of `covariance`). With no likeness they stay the model's."""
        log_odds = self._log_odds(probabilities) + covariance.T @ self._weights * self._pliancy
        variance = self._variance - (self._inverse @ covariance * covariance).sum(axis=0)
        return _softmax(log_odds / np.sqrt(1 + DOUBT * variance.clip(min=0))[:, None])

    def _log_odds(self, probabilities: Floats) -> Floats:
        """Return the log odds that give the model's probabilities while the shifts are unknown."""
        return np.asarray(np.log(probabilities + FLOOR) * np.sqrt(1 + DOUBT * self._variance))


def _softmax(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
