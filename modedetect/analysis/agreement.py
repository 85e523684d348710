"""Agreement from confusion matrices.

The last two axes are the true and the named class, in the same order; any axes before them are kept.
Cells may be counts or weights.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def observed_agreement(confusion: ArrayLike) -> NDArray[np.float64]:
    """The share on the diagonal, also called accuracy. NaN for an empty matrix."""
    cells = np.asarray(confusion, dtype=float)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.trace(cells, axis1=-2, axis2=-1) / cells.sum(axis=(-2, -1)))


def kappa(confusion: ArrayLike) -> NDArray[np.float64]:
    """Cohen's kappa (1960). NaN where it is undefined: an empty matrix, or only one class on both sides."""
    cells = np.asarray(confusion, dtype=float)
    with np.errstate(invalid="ignore"):
        by_chance = (cells.sum(axis=-1) * cells.sum(axis=-2)).sum(axis=-1) / cells.sum(axis=(-2, -1)) ** 2
        return np.asarray((observed_agreement(cells) - by_chance) / (1 - by_chance))
