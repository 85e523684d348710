"""The labelled legs of a study, with what their fixes say of them whatever the method."""

import numpy as np
import pandas as pd

from modedetect.analysis.scoring.boundaries import recorded_s
from modedetect.methods.hanoi_features import leg_features
from modedetect.methods.settings import RuleLimits, with_paper_speeds
from modedetect.modes import STAYING, UNSURE, Modes
from modedetect.progress import Progress, silent
from modedetect.study.access import Study, require_owner
from modedetect.study.caching import compute_cached
from modedetect.study.importing.recordings import devices
from modedetect.study.modelling.method_inputs import read_method_inputs
from modedetect.study.modelling.training import seen_legs_in_pieces, true_legs
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_true_labels

_LABEL = ["start", "end", "mode", "source", "order"]
_SPEEDS = ["p95_speed", "median_speed", "near_stops"]
_COLUMNS = [*_LABEL, *_SPEEDS, "seconds", "spacing_s", "device"]


def _all_labels(study: Study) -> pd.DataFrame:
    require_owner(study)
    labels = compute_cached(study, "true labels", read_true_labels, depends="labels")
    return labels.reindex(columns=["participant", *_LABEL])


def all_true_legs(study: Study) -> pd.DataFrame:
    """Return every participant's legs that may train and score, with a column `participant`. This reads no fixes."""
    labels = _all_labels(study)
    return labels[labels["mode"].isin(read_settings(study, Modes).names)].reset_index(drop=True)


def count_left_out(study: Study, scored_legs: int) -> dict[str, int]:
    """Return how many labels are not among the `legs_with_fixes`, by the reasons of `findings.LEFT_OUT`."""
    modes = _all_labels(study)["mode"]
    stays, unsure = int(modes.isin(STAYING).sum()), int(modes.eq(UNSURE).sum())
    legs = int(modes.isin(read_settings(study, Modes).names).sum())
    return {
        "stay": stays,
        "unsure": unsure,
        "other": len(modes) - stays - unsure - legs,
        "no fixes": legs - scored_legs,
    }


def legs_with_fixes(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """Return those of `all_true_legs` that hold two fixes or more.

    Each has its recorded `seconds`, median fix `spacing_s` and `device`, and the features that thresholds are tuned on.
    """
    require_owner(study)
    return compute_cached(
        study,
        "legs with fixes",
        _measure_legs,
        with_paper_speeds(read_settings(study, RuleLimits)),
        depends="labels",
        progress=progress,
        reads_fixes=True,
        text="Finding the fixes of the labelled legs",
    ).reindex(columns=["participant", *_COLUMNS])


def _measure_legs(study: Study, participant: str, limits: RuleLimits) -> pd.DataFrame:
    inputs, parts = read_method_inputs(study).with_setting(limits), []
    for group, trace in seen_legs_in_pieces(study, participant, true_legs(study, participant)[_LABEL]):
        legs = group.join(leg_features(trace, group, inputs)[_SPEEDS]).dropna(subset=_SPEEDS)
        t, start, end = trace["t"].to_numpy(float), legs["start"].to_numpy(), legs["end"].to_numpy()
        spans = zip(np.searchsorted(t, start), np.searchsorted(t, end), strict=True)
        spacing_s = [np.median(np.diff(t[first:after])) for first, after in spans]
        if len(legs):
            parts.append(legs.assign(seconds=recorded_s(t, start, end, inputs.limits.gap_s), spacing_s=spacing_s))
    if not parts:
        return pd.DataFrame(columns=_COLUMNS)
    legs = pd.concat(parts, ignore_index=True)
    return legs.assign(device=_devices(study, participant, legs))


def _devices(study: Study, participant: str, legs: pd.DataFrame) -> list[str]:
    """Return the device that recorded most of each leg, or the file's format where it names no device."""
    spans = devices(study, participant)
    first, last = spans["start"].to_numpy(), spans["end"].to_numpy()
    shared = (np.minimum(last, end) - np.maximum(first, start) for start, end in legs[["start", "end"]].to_numpy())
    return list(spans["device"].iloc[[seconds.argmax() for seconds in shared]])
