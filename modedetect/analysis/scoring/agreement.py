"""Accuracy and kappa from confusion matrices.

The last two axes are the true and the predicted class, in the same order; any axes before them are kept.
Cells may be counts or weights.
"""

import numpy as np
from numpy.typing import ArrayLike

from modedetect.arrays import Floats


def observed_agreement(confusion: ArrayLike) -> Floats:
    """Return the share on the diagonal (accuracy), or NaN for an empty matrix."""
    cells = np.asarray(confusion, dtype=float)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.trace(cells, axis1=-2, axis2=-1) / cells.sum(axis=(-2, -1)))


def kappa(confusion: ArrayLike) -> Floats:
    """Return Cohen's kappa (1960), or NaN for an empty matrix and for one with a single class on both axes."""
    cells = np.asarray(confusion, dtype=float)
    with np.errstate(invalid="ignore"):
        by_chance = (cells.sum(axis=-1) * cells.sum(axis=-2)).sum(axis=-1) / cells.sum(axis=(-2, -1)) ** 2
        return np.asarray((observed_agreement(cells) - by_chance) / (1 - by_chance))
