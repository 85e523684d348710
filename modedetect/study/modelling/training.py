"""Fitting a method to the study's labels."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from modedetect.errors import Refusal
from modedetect.intervals import FOREVER, overlap_s, spans_of
from modedetect.methods import registry
from modedetect.methods.model import Origin
from modedetect.modes import Modes
from modedetect.progress import Progress, progress_part, silent
from modedetect.store import models
from modedetect.study.access import Study, require_owner, visible_participants
from modedetect.study.caching import compute_cached, study_key
from modedetect.study.fixes import traces_in_pieces
from modedetect.study.modelling.checksums import labelled_checksums
from modedetect.study.modelling.method_inputs import method_settings, read_method_inputs
from modedetect.study.modelling.models import ModelChoice, use_model
from modedetect.study.running.locking import data_lock
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_true_labels
from modedetect.timeline.edits import REVIEWED
from modedetect.traces.silences import Step


def true_legs(study: Study, participant: str, until: float | None = None) -> pd.DataFrame:
    """Return a participant's labelled legs that have one of the study's modes, now or at time `until`."""
    labels = read_true_labels(study, participant, until)
    return labels[labels["mode"].isin(read_settings(study, Modes).names)].reset_index(drop=True)


def seen_legs_in_pieces(
    study: Study, participant: str, legs: pd.DataFrame
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Yield the groups of `traces_in_pieces`, without the unseen trips that people confirmed or corrected.

    The few fixes at the ends of such a trip are no example of its mode.
    """
    for group, trace in traces_in_pieces(study, participant, legs):
        # A silence may reach beyond the piece.
        t = np.concatenate([[-FOREVER], trace["t"], [FOREVER]]).astype(np.int64)
        silent = np.append(trace["step"] >= Step.ELSEWHERE, True)
        silent[0] = True
        start, end = spans_of(group)
        unseen = 2 * overlap_s((t[:-1][silent], t[1:][silent]), start, end) > end - start
        if len(seen := group[~(unseen & group["source"].isin(REVIEWED))]):
            yield seen, trace


def _examples(study: Study, participant: str, method: str, until: float | None, *settings: object) -> pd.DataFrame:
    inputs, legs, columns = (
        read_method_inputs(study, participant),
        true_legs(study, participant, until),
        ["start", "end", "mode"],
    )
    parts = [
        registry.get_method(method).examples(trace, group[columns].reset_index(drop=True), inputs)
        for group, trace in seen_legs_in_pieces(study, participant, legs)
    ]
    return pd.concat(parts, ignore_index=True) if parts else legs[columns][:0]


def examples(study: Study, method: str, progress: Progress = silent, until: float | None = None) -> pd.DataFrame:
    """Return a method's training examples of all labelled legs, with `participant` and a number for each `person`.

    With `until`, they are of the labels as they were at that time, on today's fixes and settings.
    """
    require_owner(study)
    table = compute_cached(
        study,
        f"examples of {method}" if until is None else f"earlier examples of {method}",
        _examples,
        method,
        until,
        *method_settings(study, method),
        depends="labels",
        progress=progress,
        reads_fixes=True,
        text="Measuring the labelled legs",
    )
    return table.assign(person=pd.factorize(table["participant"])[0])


def training_key(study: Study, method: str) -> str:
    """Return a cache key for the labels, traces and settings on which a method's model depends."""
    return study_key(study, "labels", method_settings(study, method))


def train(
    study: Study, method: str = registry.DEFAULT, progress: Progress = silent, as_own: bool = True
) -> ModelChoice:
    """Fit a method to the labels, and unless told otherwise make that the study's model."""
    require_owner(study)
    method = registry.method_name(method)
    learns = registry.method_info(method).learns
    with data_lock(study, progress):
        choice = _fit_and_store(study, method, progress) if learns else ModelChoice(method=method)
        if as_own:
            use_model(study, choice)
    return choice


def _fit_and_store(study: Study, method: str, progress: Progress) -> ModelChoice:
    labels = {"labels_at": time.time(), "inputs": training_key(study, method)}
    inputs, table = read_method_inputs(study), examples(study, method, progress_part(progress, 0, 0.6))
    if table.empty:
        raise Refusal("There are no labelled legs with fixes to train on. Review some days, or import labels.")
    progress(0.6, f"Fitting the {method} model")
    model = registry.get_method(method).fit(table.drop(columns="participant"), inputs)
    legs = table.drop_duplicates(["person", "start"])
    ids, people = legs["participant"].unique(), visible_participants(study)
    summary = {"people": len(ids), "legs": legs["mode"].value_counts().to_dict(), **labels}
    checksums = labelled_checksums(study, progress_part(progress, 0.9, 1))
    model = replace(
        model,
        origin=Origin.today(len(ids), summary["legs"]),
        checksums=np.unique(checksums["checksum"][checksums["participant"].isin(ids)].to_numpy(np.uint64)),
    )
    keys = [people[id] for id in ids]
    return ModelChoice(
        method=method, model=models.add(study.folder, method, model.to_bytes(), "trained", summary, keys)
    )
