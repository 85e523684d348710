"""Read the marks that are not about modes: purposes, and time in which the logger was not carried."""

import re
from collections.abc import Sequence

import numpy as np

from modedetect.arrays import Bools, Ints
from modedetect.intervals import FOREVER, Spans, containing_span, overlapping_spans, partition, spans_from
from modedetect.timeline.edits import REVIEWED, Entry, Kind, marks_of

PURPOSES = ("home", "work", "education", "shopping", "leisure", "visit", "escort", "errand", "business")
"""Those that the pages offer. A person may type any other."""
PLACE_KINDS = (*PURPOSES, "other")
_EDGE_S = 120
"""A diary's times may be this far from the detected ones."""
_CHANGING = re.compile(r"transfer|wait(ing)?|change( of)?( \w+)? (mode|vehicle)s?|mode change|overstap(pen)?|umsteigen")


def imported_purpose(text: str) -> str:
    """Return the purpose that a diary's text gives. A change of vehicle is none: the trip goes on."""
    word = text.casefold()
    return "" if _CHANGING.fullmatch(word) else word if word in PLACE_KINDS else text


def _newest_values(entries: Sequence[Entry], kind: Kind) -> tuple[Spans, list[str]]:
    """Return the intervals of the marks of one kind, and their values. Where marks overlap, the newest counts.

    An import counts only where no person has said anything.
    """
    marks = [mark for _, mark in sorted(marks_of(entries, kind), key=lambda one: one[0].edit.source in REVIEWED)]
    edges, (newest,) = partition(spans_from(mark[1:3] for mark in marks))
    covered = newest >= 0
    return (edges[:-1][covered], edges[1:][covered]), [marks[number].value for number in newest[covered]]


def not_carried_spans(entries: Sequence[Entry]) -> Spans:
    """Return the time in which the logger was not carried."""
    (starts, ends), values = _newest_values(entries, "not_carried")
    left_behind = np.array([value != "no" for value in values], bool)
    return starts[left_behind], ends[left_behind]


def purpose_changes(entries: Sequence[Entry], start: Ints, end: Ints) -> Bools:
    """Return whether the travel before each pause was given one purpose, and the travel after it another."""
    if not marks_of(entries, "purpose"):
        return np.zeros(len(start), bool)
    spans, values = _newest_values(entries, "purpose")
    before, after = (np.array([*values, ""])[containing_span(spans, t)] for t in (start - _EDGE_S, end + _EDGE_S))
    return np.asarray((before != after) & (before != "") & (after != ""))


def trip_purposes(entries: Sequence[Entry], trips: Spans) -> list[str]:
    """Return for each trip the purpose given to most of its time, or else to the stay after it, or an empty text."""
    if not marks_of(entries, "purpose"):
        return [""] * len(trips[0])
    (starts, ends), values = _newest_values(entries, "purpose")
    stay = containing_span((starts, ends), trips[1] + _EDGE_S)
    stay[ends[stay] > np.append(trips[0][1:], FOREVER) + _EDGE_S] = -1
    purposes = []
    for start, end, first, after, other in zip(*trips, *overlapping_spans((starts, ends), *trips), stay, strict=True):
        shared = np.minimum(ends[first:after], end) - np.maximum(starts[first:after], start)
        chosen = first + shared.argmax() if shared.max(initial=0) >= min(_EDGE_S, (end - start) / 2) else other
        purposes.append(values[chosen] if chosen >= 0 else "")
    return purposes
