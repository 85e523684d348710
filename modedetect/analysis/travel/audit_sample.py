"""The order in which days are drawn for the audit, and how far their review can be taken as a random sample."""

import math

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints

FEWEST_DAYS = 10
"""The audited days that a correction needs. No sample is smaller, if the study has as many."""
COMPLETE = 0.9


def even_order(people: pd.Series, day_numbers: Floats, person_numbers: Floats) -> Ints:
    """Return the rows of days in rounds: a day of each person, then a second of each, and so on.

    Results count each person once, and so does this draw. Random numbers choose a person's days, and their turn.
    """
    rounds = pd.Series(day_numbers).groupby(people.to_numpy()).rank(method="first")
    return np.lexsort((person_numbers, rounds))


def sample_size(share: float, days: int) -> int:
    """Return how many of the days that count are drawn."""
    return min(max(math.ceil(round(share * days, 6)), FEWEST_DAYS), days)


def audited_in_order(checked: Bools) -> Bools:
    """Return which days of a sample, given in the order of the draw, can be treated as a random sample.

    Days that were checked out of turn may have been picked for being hard, or easy. So days count only as far down
    the order as the share COMPLETE of them is checked.
    """
    number = np.arange(1, len(checked) + 1)
    complete = checked & (np.cumsum(checked) >= COMPLETE * number)
    return np.asarray(checked & (number <= number[complete].max(initial=0)))
