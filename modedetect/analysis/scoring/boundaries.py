"""Scoring detections from raw traces, where a method must find the legs' boundaries as well as their modes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from modedetect.arrays import Floats
from modedetect.intervals import partition, spans_of
from modedetect.modes import GAP, NOT_TRAVEL, STAYING
from modedetect.traces.runs import runs

SHORTEST_LEG_S = 30
NEAR_S = 60
"""A change of mode is found when one is detected this near it. Labels further apart are not neighbours."""


def recorded_s(t: Floats, start: np.ndarray, end: np.ndarray, gap_s: float) -> Floats:
    """Return the seconds of each interval that fixes at times `t` cover, leaving out steps longer than `gap_s`."""
    if not len(t):
        return np.zeros(len(start))
    step = np.diff(t, prepend=t[0])
    clock = np.cumsum(step * (step <= gap_s))
    return np.asarray(np.interp(end, t, clock) - np.interp(start, t, clock))


def align_with_labels(
    labels: pd.DataFrame, detections: Mapping[str, pd.DataFrame], t: Floats, gap_s: float
) -> pd.DataFrame:
    """Cut one person's recorded and labelled time wherever a label or any method's detection starts or ends.

    Each row has its label's columns, its recorded `seconds`, a column with each method's detected mode, and a
    `stretch` number that is shared by labels which follow each other within NEAR_S.
    """
    edges, (label, *detected) = partition(spans_of(labels), *map(spans_of, detections.values()))
    seconds = recorded_s(t, edges[:-1], edges[1:], gap_s)
    scored = (label >= 0) & (seconds > 0)
    detected_modes = {
        method: np.append(rows["mode"].to_numpy(object), GAP)[row[scored]]
        for (method, rows), row in zip(detections.items(), detected, strict=True)
    }
    labels = labels.assign(stretch=(labels["start"] - labels["end"].shift() > NEAR_S).cumsum())
    return labels.iloc[label[scored]].assign(
        start=edges[:-1][scored], end=edges[1:][scored], seconds=seconds[scored], **detected_modes
    )


def leg_scores(rows: pd.DataFrame, method: str) -> dict[str, float]:
    """Return the leg counts, leg F1 and boundary scores of a method, from everyone's aligned labels and detections.

    A leg is a run of one mode. A labelled leg is found when a detected leg of its mode shares more than
    half of the time that the two cover together.
    """
    person, stretch = pd.factorize(rows["participant"])[0], rows["stretch"].to_numpy()
    seconds, true, predicted = rows["seconds"].to_numpy(), rows["mode"].to_numpy(object), rows[method].to_numpy(object)
    clock = np.append(0, np.cumsum(seconds))
    stays, travels = rows["mode"].isin(STAYING).to_numpy(), ~rows[method].isin(NOT_TRAVEL).to_numpy()

    def run_s(*columns: np.ndarray) -> tuple[np.ndarray, Floats]:
        """The first piece of each run, and for each piece the length of its run."""
        first, after = runs(person, stretch, *columns)
        return first, np.repeat(clock[after] - clock[first], after - first)

    (true_first, true_s), (predicted_first, predicted_s), (both_first, both_s) = (
        run_s(true),
        run_s(predicted),
        run_s(true, predicted),
    )
    is_true, is_predicted = ~stays & (true_s >= SHORTEST_LEG_S), travels & (predicted_s >= SHORTEST_LEG_S)
    found = (is_true & is_predicted & (true == predicted) & (2 * both_s > true_s + predicted_s - both_s))[
        both_first
    ].sum()
    labelled, detected = is_true[true_first].sum(), is_predicted[predicted_first].sum()

    stretch_first = runs(person, stretch)[0]
    # Stretches are set apart on the clock, so that a change in one is never near a change in the next.
    apart = clock[:-1] + 2 * NEAR_S * np.searchsorted(stretch_first, np.arange(len(rows)), "right")
    changes, seen = (apart[np.setdiff1d(first, stretch_first)] for first in (true_first, predicted_first))
    near = np.searchsorted(seen, changes + NEAR_S, "right") > np.searchsorted(seen, changes - NEAR_S)
    return {
        "labelled_legs": int(labelled),
        "detected_legs": int(detected),
        "leg_f1": 2 * found / (labelled + detected) if labelled + detected else np.nan,
        "changes_found": near.mean() if len(near) else np.nan,
        "stay_called_travel": seconds[stays & travels].sum() / seconds[stays].sum() if stays.any() else np.nan,
    }
