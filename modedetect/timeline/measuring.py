"""A timeline together with its path, as every page and table measures it."""

from collections.abc import Sequence

import pandas as pd

from modedetect.modes import Modes
from modedetect.timeline.edits import Entry
from modedetect.timeline.implausible import find_implausible
from modedetect.timeline.other_marks import not_carried_spans
from modedetect.timeline.overlay import overlay
from modedetect.timeline.silent_steps import fit_path, silent_steps


def overlay_on_path(
    detections: pd.DataFrame, path: pd.DataFrame, entries: Sequence[Entry], modes: Modes
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the rows of `overlay` with what is `implausible` about each, and the path fitted to them."""
    rows = overlay(detections, entries, modes)
    path = fit_path(path, silent_steps(path, detections, not_carried_spans(entries)), rows, modes)
    return rows.assign(implausible=pd.array(find_implausible(rows, path, entries, modes), dtype=str)), path
