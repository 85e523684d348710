"""The timeline: a participant's edits laid over their detections. Every page and export shows these rows.

assets/timeline/overlay.js does the same in the browser, for edits that are not saved yet.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.intervals import containing_span, spans_of
from modedetect.modes import GAP, NOT_TRAVEL, OTHER, UNSURE, Modes
from modedetect.timeline.cells import NONE, Cells
from modedetect.timeline.edits import DETECTED, REVIEWED, TRUTH, Entry
from modedetect.timeline.other_marks import not_carried_spans
from modedetect.timeline.unseen import revise_inferences, seen_and_timed

NO_DETECTIONS = pd.DataFrame(
    {
        "start": np.empty(0, np.int64),
        "end": np.empty(0, np.int64),
        "mode": pd.Series(dtype=str),
        "confidence": np.empty(0),
    }
)


def overlay(detections: pd.DataFrame, entries: Sequence[Entry], modes: Modes) -> pd.DataFrame:
    """Return the timeline that some edits in force make of the detections.

    The rows fill the time, in order and without overlap. Reviewed neighbours of one mode are one row unless someone
    split them or only one was seen, and time in which the logger was not carried is a gap.

    Columns: `start`, `end`, `mode`, `source`, `confidence`; `detection` (the row of `detections` that shows, or -1);
    `cut` (whether a person split the trace at `start`); `seen` (false for a leg that mostly has no route);
    `time_known` (false for such a leg if neither its silence nor a person says when it was); and of a label its
    `wording`, `shown`, `author`, `role`, `order`, `present`, `rank` and `at`.
    """
    return _merge_reviewed(unmerged_rows(detections, entries, modes))


def unmerged_rows(detections: pd.DataFrame, entries: Sequence[Entry], modes: Modes) -> pd.DataFrame:
    """Return the rows of `overlay` before neighbours are merged, so that each label keeps its own author and time."""
    not_carried = not_carried_spans(entries)
    cells = Cells(detections, entries, np.concatenate(not_carried))
    revise_inferences(cells, detections, not_carried, modes)
    hidden = np.flatnonzero(containing_span(not_carried, cells.edges[:-1]) >= 0)
    cells.label[hidden] = cells.detection[hidden] = cells.cut[hidden] = NONE
    first, after = cells.runs()
    labels, label = cells.labels, cells.label[first]
    detection = np.where(label == NONE, cells.detection[first], NONE)

    def of_label(values: list[object], otherwise: object, dtype: type = object) -> np.ndarray:
        return np.asarray(np.array([*values, otherwise], dtype=dtype)[label])

    meaning = {wording: modes.meaning(wording) or OTHER for wording in {mark.value for _, mark in labels}}
    # The two values that are appended are those of the positions STRANDED and NONE.
    detected_mode = np.append(detections["mode"].to_numpy(dtype=object), [UNSURE, GAP])[detection]
    confidence = np.append(detections["confidence"].to_numpy(dtype=float), [np.nan, np.nan])[detection]
    source = of_label([e.edit.source for e, _ in labels], DETECTED)
    texts = {
        "mode": np.where(label == NONE, detected_mode, of_label([meaning[m.value] for _, m in labels], "")),
        "source": source,
        "wording": of_label([m.wording or m.value for _, m in labels], ""),
        "shown": of_label([m.shown for _, m in labels], ""),
        "author": of_label([e.author for e, _ in labels], ""),
        "role": of_label([e.role for e, _ in labels], ""),
        "order": of_label([e.edit.circumstances.order for e, _ in labels], ""),
    }
    seen, timed = seen_and_timed(detections, cells.edges[first], cells.edges[after])
    is_pause = np.isin(texts["mode"], NOT_TRAVEL)
    return pd.DataFrame(
        {
            "start": cells.edges[first],
            "end": cells.edges[after],
            **{name: pd.array(values, dtype=str) for name, values in texts.items()},
            "confidence": np.where(np.isin(source, TRUTH), 1.0, confidence),
            "detection": detection.clip(min=NONE),
            "cut": cells.cut[first] != NONE,
            "seen": seen | is_pause,
            "time_known": timed | is_pause | np.isin(source, TRUTH),
            "present": of_label([e.edit.circumstances.present for e, _ in labels], False, bool),
            "rank": of_label([e.rank for e, _ in labels], NONE, int),
            "at": of_label([e.at for e, _ in labels], np.nan, float),
        }
    )


def _merge_reviewed(rows: pd.DataFrame) -> pd.DataFrame:
    """Join neighbours that people reviewed and gave one mode, unless someone split them there.

    Correcting the false walk in bus, walk, bus thus gives one ride, once the rest is confirmed. The joined row has the
    columns of its first part of the highest rank. It is `corrected` if any part is, and `shown` only if all agree.
    """
    mode, reviewed = rows["mode"].to_numpy(dtype=object), rows["source"].isin(REVIEWED).to_numpy()
    continues = np.zeros(len(rows), bool)
    continues[1:] = (mode[1:] == mode[:-1]) & reviewed[1:] & reviewed[:-1] & ~rows["cut"].to_numpy()[1:]
    continues[1:] &= ~np.diff(rows["seen"].to_numpy())
    if not continues.any():
        return rows
    first, shown = np.flatnonzero(~continues), rows["shown"].to_numpy(dtype=object)
    starts, ends = spans_of(rows)
    leading = np.lexsort((-rows["rank"].to_numpy(), np.cumsum(~continues)))[first]
    merged = rows.iloc[leading].reset_index(drop=True)
    merged = merged.assign(start=starts[first], end=np.maximum.reduceat(ends, first), cut=rows["cut"].to_numpy()[first])
    merged.loc[np.logical_or.reduceat((rows["source"] == "corrected").to_numpy(), first), "source"] = "corrected"
    merged.loc[np.logical_or.reduceat(continues & (shown != np.roll(shown, 1)), first), "shown"] = ""
    return merged
