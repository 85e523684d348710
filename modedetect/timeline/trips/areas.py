"""The indoor areas of a participant's places, and the labels that follow from them.

Only the outlines are stored. Their labels are computed whenever the timeline is read, so they cover later days too.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Ints
from modedetect.intervals import Spans, clip_to_windows, spans_from, spans_of
from modedetect.modes import GAP, INDOOR, STAYING
from modedetect.timeline.edits import TRUTH, Entry, Mark, Position, marks_of
from modedetect.timeline.trips.places import is_inside
from modedetect.traces.runs import true_runs

MIN_VISIT_S = 60
"""A shorter time inside is someone passing by."""
MAX_OUTSIDE_S = 30
"""A visit continues if the position leaves the area for no longer than this, as it often does indoors."""
SNAP_S = 30
"""A visit that starts or ends this close to a boundary is moved onto it, so that it leaves no sliver."""


def current_areas(entries: Sequence[Entry]) -> list[tuple[Entry, tuple[Position, ...]]]:
    """Return the newest outline of each area that was not removed, with the edit that drew it."""
    newest = {p.id: (entry, p.corners) for entry in entries for p in entry.edit.places if p.corners is not None}
    return [(entry, corners) for entry, corners in newest.values() if corners]


def with_area_labels(entries: Sequence[Entry], detections: pd.DataFrame, path: pd.DataFrame) -> list[Entry]:
    """Return the edits in force, with a label for each visit to an indoor area as the marks of the area's edit."""
    areas = current_areas(entries)
    if not areas or detections.empty:
        return list(entries)
    t, lat, lon = (path[name].to_numpy(float) for name in ("t", "lat", "lon"))
    inside = np.array([is_inside(corners, lat, lon) for _, corners in areas])
    spans = _time_inside(detections, t, np.logical_or.reduce(inside))
    checked = marks_of([entry for entry in entries if entry.edit.source in TRUTH], "label")
    for boundaries in (spans_of(detections), spans_from(mark[1:3] for _, mark in checked)):
        spans = _snap(spans[0], np.unique(boundaries)), _snap(spans[1], np.unique(boundaries))
    starts, ends = _bridge(spans[0][spans[1] > spans[0]], spans[1][spans[1] > spans[0]])
    # Where areas overlap or touch, a visit is one label, of the area that holds most of it.
    holder = np.array([_count_between(t, one, (starts, ends)) for one in inside]).argmax(axis=0)
    visits = np.column_stack([starts, ends])
    labels = {
        entry.seq: tuple(Mark("label", start, end, INDOOR) for start, end in visits[holder == n].tolist())
        for n, (entry, _) in enumerate(areas)
    }
    return [e._replace(edit=e.edit._replace(marks=labels[e.seq])) if e.seq in labels else e for e in entries]


def _time_inside(detections: pd.DataFrame, t: np.ndarray, inside: Bools) -> Spans:
    """Return the stays that have most of their points inside, and the visits within other rows, in order."""
    stays = detections[detections["mode"].isin(STAYING)]
    mostly_inside = _count_between(t, inside, spans_of(stays)) > _count_between(t, ~inside, spans_of(stays))
    first, after = true_runs(inside)
    starts, ends = _bridge(t[first].astype(np.int64), t[after - 1].astype(np.int64) + 1)
    visits = pd.DataFrame({"start": starts, "end": ends})[ends - starts >= MIN_VISIT_S]
    passing = clip_to_windows(detections[~detections["mode"].isin([*STAYING, GAP])], visits)
    return spans_of(pd.concat([stays[mostly_inside], passing]).sort_values("start"))


def _count_between(t: np.ndarray, chosen: Bools, spans: Spans) -> Ints:
    """Return how many of the chosen points lie in each span, its end included."""
    return np.asarray(np.searchsorted(t[chosen], spans[1], "right") - np.searchsorted(t[chosen], spans[0]))


def _bridge(starts: Ints, ends: Ints) -> Spans:
    """Return sorted intervals with those joined that are at most MAX_OUTSIDE_S apart."""
    apart = starts[1:] - ends[:-1] > MAX_OUTSIDE_S
    return starts[np.append(True, apart)[: len(starts)]], ends[np.append(apart, True)[: len(ends)]]


def _snap(times: Ints, boundaries: Ints) -> Ints:
    """Return the times, each moved onto the nearest of the sorted boundaries if that is within SNAP_S."""
    if not len(boundaries):
        return times
    nearest = boundaries[np.searchsorted((boundaries[:-1] + boundaries[1:]) / 2, times)]
    return np.where(np.abs(nearest - times) <= SNAP_S, nearest, times)
