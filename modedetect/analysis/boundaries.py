"""Scoring detections from raw traces, where a method has to find the legs as well as name them."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from modedetect.modes import GAP, NOT_TRAVEL, STAYING
from modedetect.timeline.overlay import topmost
from modedetect.traces.geometry import Floats
from modedetect.traces.runs import runs

SHORTEST_LEG_S = 30
NEAR_S = 60
"""A change of mode is found when one is detected this near it. Labels further apart are not neighbours."""


def recorded_s(t: Floats, start: np.ndarray, end: np.ndarray, gap_s: float) -> Floats:
    """The seconds of each interval that lie between fixes, and not in a gap."""
    if not len(t):
        return np.zeros(len(start))
    step = np.diff(t, prepend=t[0])
    clock = np.cumsum(step * (step <= gap_s))
    return np.asarray(np.interp(end, t, clock) - np.interp(start, t, clock))


def pieces(labels: pd.DataFrame, detections: Mapping[str, pd.DataFrame], t: Floats, gap_s: float) -> pd.DataFrame:
    """One person's recorded and labelled time, cut wherever a label or any method's detection ends.

    Each piece has its label's columns, its `seconds`, each method's answer, and the number of its
    `stretch` of neighbouring labels.
    """
    tables = [labels, *detections.values()]
    edges = np.unique(np.concatenate([table[edge].to_numpy(np.int64) for table in tables for edge in ("start", "end")]))
    label = topmost(edges, labels["start"], labels["end"])
    seconds = recorded_s(t, edges[:-1], edges[1:], gap_s)
    scored = (label >= 0) & (seconds > 0)
    answers = {
        method: np.append(rows["mode"].to_numpy(object), GAP)[topmost(edges, rows["start"], rows["end"])[scored]]
        for method, rows in detections.items()
    }
    labels = labels.assign(stretch=(labels["start"] - labels["end"].shift() > NEAR_S).cumsum())
    return labels.iloc[label[scored]].assign(
        start=edges[:-1][scored], end=edges[1:][scored], seconds=seconds[scored], **answers
    )


def leg_scores(rows: pd.DataFrame, method: str) -> dict[str, float]:
    """How well a method cut everyone's `pieces` into legs.

    A leg is a run of one mode. A labelled leg is found when a detected leg of its mode shares more than
    half of the time that the two cover together.
    """
    person, stretch = pd.factorize(rows["participant"])[0], rows["stretch"].to_numpy()
    seconds, true, named = rows["seconds"].to_numpy(), rows["mode"].to_numpy(object), rows[method].to_numpy(object)
    clock = np.append(0, np.cumsum(seconds))
    stays, travels = rows["mode"].isin(STAYING).to_numpy(), ~rows[method].isin(NOT_TRAVEL).to_numpy()

    def run_s(*columns: np.ndarray) -> tuple[np.ndarray, Floats]:
        """The first piece of each run, and for each piece the length of its run."""
        first, after = runs(person, stretch, *columns)
        return first, np.repeat(clock[after] - clock[first], after - first)

    (true_first, true_s), (named_first, named_s), (both_first, both_s) = run_s(true), run_s(named), run_s(true, named)
    is_true, is_named = ~stays & (true_s >= SHORTEST_LEG_S), travels & (named_s >= SHORTEST_LEG_S)
    found = (is_true & is_named & (true == named) & (2 * both_s > true_s + named_s - both_s))[both_first].sum()
    labelled, detected = is_true[true_first].sum(), is_named[named_first].sum()

    stretch_first = runs(person, stretch)[0]
    # Stretches are set apart on the clock, so that a change in one is never near a change in the next.
    apart = clock[:-1] + 2 * NEAR_S * np.searchsorted(stretch_first, np.arange(len(rows)), "right")
    changes, seen = (apart[np.setdiff1d(first, stretch_first)] for first in (true_first, named_first))
    near = np.searchsorted(seen, changes + NEAR_S, "right") > np.searchsorted(seen, changes - NEAR_S)
    return {
        "labelled_legs": int(labelled),
        "detected_legs": int(detected),
        "leg_f1": 2 * found / (labelled + detected) if labelled + detected else np.nan,
        "changes_found": near.mean() if len(near) else np.nan,
        "stay_called_travel": seconds[stays & travels].sum() / seconds[stays].sum() if stays.any() else np.nan,
    }
