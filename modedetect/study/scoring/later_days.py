"""How right a participant's later days are, once their first days are labelled."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from modedetect.analysis.scoring.boundaries import align_with_labels
from modedetect.analysis.scoring.comparison import Comparison
from modedetect.intervals import FOREVER, containing_span, spans_from, spans_of
from modedetect.methods import registry
from modedetect.progress import Progress, progress_part, silent
from modedetect.study.access import Study
from modedetect.study.fixes import traces_in_pieces
from modedetect.study.participants import recorded_days
from modedetect.study.scoring.comparison import cached_comparison, compare
from modedetect.study.scoring.cross_validation import (
    FoldModels,
    TooFewLabels,
    cross_validation_models,
    held_out_detections,
    scoring_inputs,
)
from modedetect.study.scoring.predicting import ModelsByColumn, map_participants
from modedetect.study.timelines import learner_of, read_log

KIND = "later days"
FIRST_DAYS = 2
METHOD = next(name for name, info in registry.METHODS.items() if info.personal)


def score_later_days(study: Study, progress: Progress = silent) -> Comparison:
    """Score the labelled time after each participant's first two labelled days, `before` and `after` learning those.

    The model was fitted to other people, and no label of a later day teaches.
    """
    return cached_comparison(study, KIND, _score, (), progress)


def later_days_table(later: Comparison) -> pd.DataFrame:
    """Return the scores by time, without the participant's own `labels` and with those of their first days."""
    table = later.scores(minutes=True).table().rename(columns={"method": "labels"})
    return table.replace({"labels": {"before": "none of their own", "after": "their first two days"}})


def _score(study: Study, methods: Sequence[str], progress: Progress) -> Comparison:
    base = compare(study, [METHOD], progress_part(progress, 0, 0.1))
    legs = base.rows.drop(columns=list(registry.METHODS), errors="ignore")
    since = {id: _later_days_start(study, str(id), own) for id, own in legs.groupby("participant")}
    legs = legs.assign(since=legs["participant"].map(since)).query("start >= since")
    if legs.empty:
        raise TooFewLabels(f"This needs a participant with labelled legs on more than {FIRST_DAYS} days.")
    if base.folds.by == "day":  # Those folds' models have seen the person. The starter model has not.
        starter = registry.get_method(METHOD).untrained(scoring_inputs(study))
        assert starter is not None
        models = FoldModels(base.folds, dict.fromkeys(range(base.folds.count), starter))
    else:
        models = cross_validation_models(study, METHOD, progress_part(progress, 0.1, 0.15), base.folds)
    step = progress_part(progress, 0.15, 1)
    rows = map_participants(study, _score_participant, legs, {METHOD: models}, step, "Learning each participant")
    return replace(base, rows=rows, methods=("before", "after"), missing={}, details=pd.DataFrame())


def _later_days_start(study: Study, participant: str, legs: pd.DataFrame) -> int:
    """Return the end of the participant's second day with labelled legs."""
    days = recorded_days(study, participant)
    labelled = np.setdiff1d(containing_span(spans_of(days), legs["start"].to_numpy()), [-1])
    return int(days["end"].iloc[labelled[FIRST_DAYS - 1]]) if len(labelled) > FIRST_DAYS else FOREVER


def _score_participant(study: Study, participant: str, legs: pd.DataFrame, runs: ModelsByColumn) -> pd.DataFrame:
    before = held_out_detections(study, participant, runs[METHOD])
    learner = learner_of(study, participant, before, read_log(study, participant))
    after = learner.detections(without=spans_from([(legs["since"].iloc[0], FOREVER)]))
    t = np.unique(np.concatenate([trace["t"] for _, trace in traces_in_pieces(study, participant, legs)]))
    return align_with_labels(legs, {"before": before, "after": after}, t, scoring_inputs(study).limits.gap_s)
