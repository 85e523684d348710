"""The timeline: a participant's labels laid over their detections."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.modes import GAP, NOT_TRAVEL, OTHER, UNSURE, Modes
from modedetect.timeline.edits import DETECTED, REVIEWED, TRUTH, Entry, marks_of

SLIVER_S = 20
"""What a label leaves over of a detection is no leg of its own when it is shorter than this."""

NO_DETECTIONS = pd.DataFrame(
    {
        "start": np.empty(0, np.int64),
        "end": np.empty(0, np.int64),
        "mode": pd.Series(dtype=str),
        "confidence": np.empty(0),
    }
)


def last_covering(
    edges: np.ndarray, starts: Sequence[int] | np.ndarray, ends: Sequence[int] | np.ndarray
) -> np.ndarray:
    """Return, for each cell between two edges, the position of the last interval that covers it, or -1."""
    top = np.full(max(len(edges) - 1, 0), -1)
    spans = zip(np.searchsorted(edges, starts).tolist(), np.searchsorted(edges, ends).tolist(), strict=True)
    for number, (first, last) in enumerate(spans):
        top[first:last] = number
    return top


def overlay(detections: pd.DataFrame, entries: Sequence[Entry], modes: Modes) -> pd.DataFrame:
    """Lay the edits in force over the detections. The rows fill the time, in order and without overlap.

    Columns: `start`, `end`, `mode`, `source`, `confidence`; `detection` (the row of `detections` that
    shows, or -1); `cut` (whether a person split the trace at `start`); and of a label its `wording`,
    `shown`, `author`, `role`, `order`, `present`, `rank` and `at`.
    """
    labels = sorted(marks_of(entries, "label"), key=lambda pair: (pair[0].rank, pair[0].seq))
    joins = [mark for _, mark in marks_of(entries, "join")]
    cuts = _cuts_in_force(entries)
    starts, ends = detections["start"].to_numpy(), detections["end"].to_numpy()
    label_spans = np.array([mark[1:3] for _, mark in labels], np.int64).reshape(-1, 2)
    join_spans = np.array([mark[1:3] for mark in joins], np.int64).reshape(-1, 2)
    edges = np.unique(np.concatenate([starts, ends, label_spans.ravel(), join_spans.ravel(), cuts]))

    label = last_covering(edges, *label_spans.T)
    detection = last_covering(edges, starts, ends)
    detected_mode = np.append(detections["mode"].to_numpy(dtype=object), GAP)
    travel = np.array([mode not in NOT_TRAVEL for mode in detected_mode])
    joined = _apply_joins(edges, detection, join_spans, travel)
    detection[label >= 0] = -1

    cut = np.isin(edges[:-1], cuts)
    first = _run_starts(cut, label, detection)
    stranded = _absorb_slivers(edges, first, label, detection, cut, joined, np.append(ends - starts, 0))
    first = _run_starts(cut, label, detection)
    label, detection = label[first], detection[first]

    def of_label(values: list[object], otherwise: object, dtype: type = object) -> np.ndarray:
        return np.asarray(np.array([*values, otherwise], dtype=dtype)[label])

    wordings = {mark.value for _, mark in labels}
    meaning = {wording: modes.meaning(wording) or OTHER for wording in wordings}
    mode = np.where(label >= 0, of_label([meaning[m.value] for _, m in labels], ""), detected_mode[detection])
    mode[stranded[first]] = UNSURE
    source = of_label([e.edit.source for e, _ in labels], DETECTED)
    confidence = np.append(detections["confidence"].to_numpy(dtype=float), np.nan)[detection]
    confidence[stranded[first]] = np.nan
    texts = {
        "mode": mode,
        "source": source,
        "wording": of_label([m.value for _, m in labels], ""),
        "shown": of_label([m.shown for _, m in labels], ""),
        "author": of_label([e.author for e, _ in labels], ""),
        "role": of_label([e.role for e, _ in labels], ""),
        "order": of_label([e.edit.circumstances.order for e, _ in labels], ""),
    }
    return pd.DataFrame(
        {
            "start": edges[first],
            "end": edges[_run_ends(first, len(cut))],
            **{name: pd.array(values, dtype=str) for name, values in texts.items()},
            "confidence": np.where(np.isin(source, TRUTH), 1.0, confidence),
            "detection": detection,
            "cut": cut[first],
            "present": of_label([e.edit.circumstances.present for e, _ in labels], False, bool),
            "rank": of_label([e.rank for e, _ in labels], -1, int),
            "at": of_label([e.at for e, _ in labels], np.nan, float),
        }
    )


def _cuts_in_force(entries: Sequence[Entry]) -> np.ndarray:
    """Return the times of the cuts that nobody has since joined or labelled across."""
    cuts = np.empty(0, np.int64)
    for entry in entries:
        for mark in entry.edit.marks:
            if mark.kind == "cut":
                cuts = np.append(cuts, mark.start)
            elif len(cuts) and mark.kind in ("join", "label") and entry.edit.source in REVIEWED:
                cuts = cuts[(cuts <= mark.start) | (cuts >= mark.end)]
    return cuts


def _apply_joins(edges: np.ndarray, detection: np.ndarray, spans: np.ndarray, travel: np.ndarray) -> np.ndarray:
    """Give each joined span to the leg that fills most of it, and return which cells are joined."""
    joined = np.zeros(len(detection), bool)
    for first, last in np.searchsorted(edges, spans):
        rows, place = np.unique(detection[first:last], return_inverse=True)
        seconds = np.bincount(place, np.diff(edges[first : last + 1]))
        detection[first:last] = rows[np.lexsort((seconds, travel[rows]))[-1]]
        joined[first:last] = True
    return joined


def _run_starts(cut: np.ndarray, label: np.ndarray, detection: np.ndarray) -> np.ndarray:
    return np.flatnonzero(cut | (np.diff(label, prepend=-2) != 0) | (np.diff(detection, prepend=-2) != 0))


def _run_ends(first: np.ndarray, cells: int) -> np.ndarray:
    return np.append(first[1:], cells)[: len(first)]


def _absorb_slivers(
    edges: np.ndarray,
    first: np.ndarray,
    label: np.ndarray,
    detection: np.ndarray,
    cut: np.ndarray,
    joined: np.ndarray,
    detected_s: np.ndarray,
) -> np.ndarray:
    """Give each sliver to the detection beside it, and return the cells of those that have none."""
    cells = len(cut)
    last = _run_ends(first, cells)
    seconds = edges[last] - edges[first]
    left_over = (detection[first] >= 0) & (seconds < np.minimum(SLIVER_S, detected_s[detection[first]]))
    stranded = np.zeros(cells, bool)
    for a, b in zip(first[left_over & ~joined[first]], last[left_over & ~joined[first]], strict=True):
        sides = [(side, cut[edge]) for side, edge in ((a - 1, a), (b, b)) if 0 <= side < cells]
        free = [(side, is_cut) for side, is_cut in sides if label[side] < 0]
        if len(free) == len(sides) or all(is_cut for _, is_cut in free or sides):
            continue  # A person made it so.
        if free:
            detection[a:b] = detection[free[0][0]]
        else:
            stranded[a:b] = True
    return stranded
