"""Which legs are worth a person's time: those that may be wrong, and the more so if other legs repeat them."""

import numpy as np
import pandas as pd

from modedetect.arrays import Floats
from modedetect.methods.personal.learner import BLOCK
from modedetect.methods.personal.likeness import Likeness

PASSED_ON = 0.15
"""The share of a repeat's wrong time that is credited to a leg. On real traces a larger one mends less."""


def seconds_mended(legs: pd.DataFrame, path: pd.DataFrame, wrong_s: Floats) -> Floats:
    """Return what a label of each detected leg is expected to mend: its own `wrong_s`, and some of its repeats'.

    A repeat counts only for a leg that comes before it, so that one trip of a route leads and the others wait.
    """
    order = np.argsort(-wrong_s, kind="stable")
    likeness, mended = Likeness(legs, path), wrong_s.copy()
    for first in range(0, len(order), BLOCK):
        block, later = order[first : first + BLOCK], order[first:]
        mended[block] += PASSED_ON * np.triu(likeness.route(block, later) ** 2, 1) @ wrong_s[later]
    return mended
