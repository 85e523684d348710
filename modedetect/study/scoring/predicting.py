"""Predicting held-out legs, or detecting in held-out traces, with each fold's model."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from modedetect.analysis.scoring.boundaries import align_with_labels
from modedetect.methods import registry
from modedetect.modes import STATIONARY, STAYING, UNSURE
from modedetect.progress import Progress
from modedetect.store import recordings
from modedetect.study.access import Study, visible_participants
from modedetect.study.fixes import traces_in_pieces
from modedetect.study.running.parallel import run_tasks
from modedetect.study.scoring.cross_validation import FoldModels, held_out_detections, scoring_inputs
from modedetect.study.timelines import read_true_labels

ModelsByColumn = Mapping[str, FoldModels]
"""For each column of predictions, the fold models that fill it."""
_ParticipantWork = Callable[[Study, str, pd.DataFrame, ModelsByColumn], pd.DataFrame]
_BATCH_FIXES = 300_000


def predict_legs(study: Study, legs: pd.DataFrame, runs: ModelsByColumn, progress: Progress) -> pd.DataFrame:
    """Return the legs with a column of predicted modes for each run."""
    return map_participants(study, _predict_participant, legs, runs, progress, "Classifying the held-out legs")


def detect_and_align(study: Study, legs: pd.DataFrame, runs: ModelsByColumn, progress: Progress) -> pd.DataFrame:
    """Return the labelled legs and stays, aligned with each run's detections in the raw traces."""
    return map_participants(study, _detect_participant, legs, runs, progress, "Detecting in unseen traces")


def map_participants(
    study: Study, work: _ParticipantWork, legs: pd.DataFrame, runs: ModelsByColumn, progress: Progress, text: str
) -> pd.DataFrame:
    """Run `work` for each participant in parallel batches. Models are large, so a batch gets only those it needs."""
    keys, sizes = visible_participants(study), recordings.count_fixes(study.folder)
    people = legs.drop_duplicates("participant")[["participant", "start", "end"]]
    people["fixes"] = [sizes.get(keys.get(id, 0), 0) for id in people["participant"]]
    people["fold"] = next((run.folds.fold_of(people) for run in runs.values()), 0)
    batches = people.groupby(["fold", people.groupby("fold")["fixes"].cumsum() // _BATCH_FIXES])
    tasks = {}
    for name, ids in batches["participant"]:
        needed = {column: run.for_people(ids) for column, run in runs.items()}
        tasks[name] = study, work, legs[legs["participant"].isin(ids)], needed
    found = [rows for _, rows in run_tasks(_run_batch, tasks, batches["fixes"].sum().to_dict(), progress, text)]
    return pd.concat(found).sort_values(["participant", "start"], ignore_index=True)


def _run_batch(study: Study, work: _ParticipantWork, legs: pd.DataFrame, runs: ModelsByColumn) -> pd.DataFrame:
    return pd.concat(work(study, participant, rows, runs) for participant, rows in legs.groupby("participant"))


def _predict_participant(study: Study, participant: str, legs: pd.DataFrame, runs: ModelsByColumn) -> pd.DataFrame:
    inputs, parts = scoring_inputs(study, participant), []
    for group, trace in traces_in_pieces(study, participant, legs):
        # A method is never handed the label.
        given, predictions = group[["start", "end"]].reset_index(drop=True), {}
        for column, run in runs.items():
            folds, predictions[column] = run.folds.fold_of(group), np.full(len(group), UNSURE, object)
            for fold in np.unique(folds):
                model = run.models[fold]
                predicted = registry.get_method(model.method).classify(model, trace, given, inputs)["mode"]
                predictions[column][folds == fold] = predicted.to_numpy(object)[folds == fold]
        parts.append(group.assign(**predictions))
    return pd.concat(parts)


def _detect_participant(study: Study, participant: str, legs: pd.DataFrame, runs: ModelsByColumn) -> pd.DataFrame:
    stays = read_true_labels(study, participant).loc[lambda rows: rows["mode"].isin(STAYING), ["start", "end"]]
    labels = pd.concat([legs, stays.assign(participant=participant, mode=STATIONARY)]).sort_values("start")
    t = np.concatenate([trace["t"] for _, trace in traces_in_pieces(study, participant, labels)])
    detections = {column: held_out_detections(study, participant, run) for column, run in runs.items()}
    return align_with_labels(labels, detections, np.unique(t), scoring_inputs(study).limits.gap_s)
