"""Fitting the Hanoi rules' speed thresholds to labelled legs."""

import numpy as np
import pandas as pd

from modedetect.analysis.scoring.agreement import kappa
from modedetect.methods.rules import MODES, mode_by_rules
from modedetect.methods.settings import SPEED_LIMITS, RuleLimits, with_paper_speeds

_CANDIDATES_KMH = np.concatenate([np.arange(2, 30), np.arange(30, 122, 3)])
_ROUNDS = 3
_MOST_LEGS = 5000


def fit_limits(legs: pd.DataFrame, limits: RuleLimits) -> RuleLimits:
    """Return the speed thresholds that maximise kappa on the legs, by coordinate search from the paper's.

    `mode` holds IDs. Legs of a mode that the rules never predict, such as train, are left out. Of equally good values
    the nearest wins.
    """
    legs = legs[legs["mode"].isin(MODES)]
    legs = legs.sample(min(len(legs), _MOST_LEGS), random_state=0)
    modes = np.sort(MODES)
    true = np.searchsorted(modes, legs["mode"].to_numpy(str))

    def score(tried: RuleLimits) -> float:
        cells = true * len(modes) + np.searchsorted(modes, mode_by_rules(legs, tried))
        return float(np.nan_to_num(kappa(np.bincount(cells, minlength=len(modes) ** 2).reshape(len(modes), -1))))

    best = with_paper_speeds(limits)
    for name in SPEED_LIMITS * _ROUNDS:
        now = getattr(best, name)
        values = np.append(now, (_CANDIDATES_KMH / 3.6).round(4))
        values = values[np.argsort(np.abs(values - now))]
        best = max((best.model_copy(update={name: value}) for value in values.tolist()), key=score)
    return best
