"""Limits on what a participant's link may write. A full day of answers takes under a hundred marks."""

import math
import time
from collections.abc import Sequence

from modedetect.errors import Forbidden, Refusal, Unavailable
from modedetect.intervals import DAY_S
from modedetect.store import edits, recordings
from modedetect.store.folder import Folder, Transaction
from modedetect.timeline.edits import Circumstances, Edit

MARKS_A_DAY = 5000
"""Labelled legs, cuts, notes and undos together, in any 24 hours."""
LONGEST_DAYS = 7
"""The longest answer, and the furthest it may lie from the fixes. Results have a row for every day between."""


def check_edit_quota(folder: Folder, db: Transaction, participant: int, new: Sequence[Edit]) -> None:
    """Raise Refusal for edits that My trips would not send, and Unavailable once the daily quota is used."""
    marks = sum(max(len(edit.marks), 1) for edit in new)
    if marks > MARKS_A_DAY:
        raise Refusal(f"An answer holds at most {MARKS_A_DAY} legs.")
    if any(edit.circumstances != Circumstances() for edit in new):
        raise Forbidden("Only the study's researchers can label in a review order.")
    if any(edit.action == "line" for edit in new):
        raise Forbidden("Only the study's researchers can choose a line.")
    if marks_sent := [mark for edit in new for mark in edit.marks]:
        longest_s, slices = LONGEST_DAYS * DAY_S, recordings.slices(folder, participant)
        first = min((one.first for one in slices), default=math.inf) - longest_s
        last = max((one.last for one in slices), default=-math.inf) + longest_s
        if any(mark.end - mark.start > longest_s or mark.start < first or mark.end > last for mark in marks_sent):
            raise Refusal(f"An answer covers at most {LONGEST_DAYS} days, and lies within as many of your recordings.")
    if edits.count_own_marks(db, participant, time.time() - DAY_S) + marks > MARKS_A_DAY:
        raise Unavailable(f"A link takes {MARKS_A_DAY} answers a day. The rest are saved tomorrow.")
