"""The line that a person chose for a ride. assets/review/lines.js reads the same marks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.intervals import spans_of
from modedetect.timeline.edits import Entry, marks_of


def chosen_lines(entries: Sequence[Entry], legs: pd.DataFrame) -> list[str | None]:
    """Return for each leg the name of the chosen line, an empty text for none, or None if nobody chose.

    The newest choice counts that covers most of the leg, and was made for the mode that the leg has now.
    """
    (start, end), mode = spans_of(legs), legs["mode"].to_numpy(object)
    chosen = np.full(len(legs), None)
    for _, mark in marks_of(entries, "line"):
        covered_s = np.minimum(end, mark.end) - np.maximum(start, mark.start)
        chosen[(2 * covered_s > end - start) & (mode == mark.shown)] = mark.value
    return list(chosen)
