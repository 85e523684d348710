"""How well the study's raters agree."""

import pandas as pd

from modedetect.analysis.scoring.raters import COLUMNS, pair_ratings
from modedetect.analysis.scoring.scores import Scores
from modedetect.modes import Modes
from modedetect.study.access import Study, require_owner
from modedetect.study.caching import compute_cached
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_log


def _pair_ratings(study: Study, participant: str) -> pd.DataFrame:
    return pair_ratings(read_log(study, participant), read_settings(study, Modes))


def rated_legs(study: Study) -> pd.DataFrame:
    """Return everyone's legs that were labelled blind and also by someone else, with both modes."""
    require_owner(study)
    return compute_cached(study, "rated twice", _pair_ratings, depends="labels").reindex(
        columns=["participant", *COLUMNS]
    )


def agreement(scores: Scores) -> pd.DataFrame:
    """Return one row: the raters' `agreement` and `kappa` with their intervals, and the number of `legs`."""
    table = scores.table().filter(regex="accuracy|kappa").assign(legs=int(scores.cells.sum()))
    return table.rename(columns=lambda name: name.replace("accuracy", "agreement"))


def rater_scores(study: Study, legs: pd.DataFrame) -> Scores:
    """Return the confusion matrix of some `rated_legs`: the other rater's modes in rows, the blind one's in columns."""
    return Scores.of(legs.assign(unit=legs["participant"]), ["blind"], read_settings(study, Modes).names)
