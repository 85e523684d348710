"""A participant's detections, as their own labels change them. This depends on nobody else, and stores nothing."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.intervals import Spans, containing_span, overlap_s, spans_of
from modedetect.methods.mode_hierarchy import STARTER_MODES, families, top_speeds
from modedetect.methods.personal.likeness import Likeness
from modedetect.methods.personal.shifts import Shifts
from modedetect.modes import Modes
from modedetect.timeline.cells import SLIVER_S
from modedetect.traces.runs import runs

HABIT, ROUTE, TIME = 9.0, 9.0, 6.0
"""The variance of the shift in log odds that legs share: all of a person's, on one route, and at about one time."""
WALK_PLIANCY = 0.25
"""Everybody walks, and a walk shows in the trace, so labels shift its odds less."""
PARKED_LOG_ODDS = 1.5
"""For the car or bike, on a ride that starts where it was left, or ends where it was taken."""
PRIOR_LABELS, ROUTE_LABELS = 0.15, 4
"""Within a family, as for car and motorcycle, labels are counted. One on the same route counts for several more."""
LABELLED_SHARE = 0.75
"""A detected leg teaches if so much of it has labels of modes."""
MOST_TEACHERS, BLOCK = 1000, 1000
"""The legs that were labelled last teach, and the others are worked out a block at a time."""
LEAST_SHIFT = 1.3
"""A leg keeps its mode unless labels changed the odds of another by this factor. The model also weighs neighbours."""
SAME_ROUTE = 0.4
_OWNED = np.isin(STARTER_MODES, ("bike", "car"))
_IS_WALK = np.array(STARTER_MODES) == "walk"


class Lesson(IntEnum):
    """What speaks most for a leg's mode."""

    NONE = 0
    HABIT = 1
    PARKED = 2
    ROUTE = 3


class _Learnt(NamedTuple):
    legs: Ints
    probabilities: Floats
    mode: Ints
    lesson: Ints
    teacher: Ints


class Learner:
    """Learns from one participant's `labels` (`start`, `end`, `mode`, `at`; in order and without overlap).

    The `detections` are a model's, with its probabilities. Only legs of the study's modes change, and never to a
    mode that the model ruled out or that cannot go so fast.
    """

    def __init__(self, detections: pd.DataFrame, path: pd.DataFrame, labels: pd.DataFrame, modes: Modes) -> None:
        self._detections, self._path, self._labels, self._modes = detections, path, labels, modes
        self._columns = [f"p_{name}" for name in modes.names]
        model = detections.reindex(columns=self._columns).to_numpy(float)
        mode = pd.Index(modes.names).get_indexer(detections["mode"])
        self._rows = np.flatnonzero((mode >= 0) & (np.nansum(model, axis=1) > 0))
        self._model, self._mode = np.nan_to_num(model[self._rows]), mode[self._rows]
        self._start, self._end = (times[self._rows] for times in spans_of(detections))
        self._in_family = (families(modes)[:, None] == np.arange(len(STARTER_MODES))).astype(float)

    def detections(self, without: Spans | None = None) -> pd.DataFrame:
        """Return the detections after learning from all labels, or from all but those that touch the sorted spans.

        Legs that lie wholly under those labels stay as the model gave them. If any leg teaches, `lesson` (a `Lesson`)
        and `teacher` (the start of the labelled leg behind it) are added.
        """
        return self._table(list(self._learn(without)))

    @cached_property
    def _likeness(self) -> Likeness:
        return Likeness(self._detections.iloc[self._rows], self._path)

    @cached_property
    def _possible(self) -> Bools:
        possible = (self._likeness.least_speed[:, None] <= top_speeds(self._modes)) & (self._model > 0)
        return np.asarray(possible | (np.arange(len(self._columns)) == self._mode[:, None]))

    def _learn(self, without: Spans | None) -> Iterator[_Learnt]:
        labels = self._labels
        if without is not None:
            labels = labels[overlap_s(without, *spans_of(labels)) == 0]
        if labels.empty or self._path.empty:
            return
        unlabelled_s = self._end - self._start - overlap_s(spans_of(labels), self._start, self._end)
        legs = np.flatnonzero(unlabelled_s >= np.minimum(SLIVER_S, self._end - self._start))
        if not len(legs):
            return
        teachers, shares = self._find_teachers(labels)
        if not len(teachers):
            return
        covariance = self._covariance(teachers, teachers, self._likeness.route(teachers, teachers))
        pliancy = np.where(_IS_WALK, WALK_PLIANCY, 1)
        shifts = Shifts(covariance, self._model[teachers] @ self._in_family, shares @ self._in_family, pliancy)
        for block in np.split(legs, range(BLOCK, len(legs), BLOCK)):
            yield self._predict(block, teachers, shares, shifts)

    def _find_teachers(self, labels: pd.DataFrame) -> tuple[Ints, Floats]:
        """Return the legs that teach, and each mode's share of their labels. A label that cannot be true is ignored."""
        (start, end), mode = spans_of(labels), labels["mode"].to_numpy(object)
        by_mode = [overlap_s((start[mode == m], end[mode == m]), self._start, self._end) for m in self._modes.names]
        seconds = np.column_stack(by_mode) * self._possible
        teachers = np.flatnonzero(seconds.sum(axis=1) >= LABELLED_SHARE * (self._end - self._start))
        label = containing_span((start, end), (self._start + self._end)[teachers] // 2)
        teachers = np.sort(teachers[np.argsort(labels["at"].to_numpy()[label], kind="stable")[-MOST_TEACHERS:]])
        return teachers, seconds[teachers] / seconds[teachers].sum(axis=1, keepdims=True)

    def _covariance(self, teachers: Ints, legs: Ints, route: Floats) -> Floats:
        return HABIT + ROUTE * route + TIME * self._likeness.time(teachers, legs)

    def _predict(self, legs: Ints, teachers: Ints, shares: Floats, shifts: Shifts) -> _Learnt:
        model, route = self._model[legs], self._likeness.route(teachers, legs)
        by_family = shifts.apply(self._covariance(teachers, legs, route), model @ self._in_family)
        parked = self._likeness.parked(teachers, legs) & (model @ self._in_family @ _IS_WALK < 0.5)
        by_family *= np.exp(PARKED_LOG_ODDS * _OWNED * (parked.T @ shares @ self._in_family).clip(max=1))

        # Within a family: the labels of each mode, over the number that the model expected of it.
        weights = 1 + ROUTE_LABELS * route.T
        expected = self._within_family(self._model[teachers]) * self._family_total(shares)
        odds = model * self._possible[legs] * (weights @ shares + PRIOR_LABELS) / (weights @ expected + PRIOR_LABELS)
        probabilities = self._within_family(odds) * (by_family @ self._in_family.T)
        probabilities /= probabilities.sum(axis=1, keepdims=True)

        row, old, best = np.arange(len(legs)), self._mode[legs], probabilities.argmax(axis=1)
        shifted = probabilities[row, best] * model[row, old] > LEAST_SHIFT * probabilities[row, old] * model[row, best]
        mode = np.where(shifted, best, old)

        agrees = shares[:, mode] > 0.5
        on_route, left_there = route * agrees, parked & agrees & (self._in_family @ _OWNED > 0)[mode]
        reasons = [on_route.max(axis=0) >= SAME_ROUTE, left_there.any(axis=0), mode != old]
        lesson = np.select(reasons, [Lesson.ROUTE, Lesson.PARKED, Lesson.HABIT], Lesson.NONE)
        teacher = teachers[np.where(lesson == Lesson.ROUTE, on_route.argmax(axis=0), left_there.argmax(axis=0))]
        return _Learnt(legs, probabilities, mode, lesson, np.where(lesson > Lesson.HABIT, self._start[teacher], 0))

    def _family_total(self, values: Floats) -> Floats:
        return np.asarray(values @ self._in_family @ self._in_family.T)

    def _within_family(self, values: Floats) -> Floats:
        return np.asarray(values / self._family_total(values).clip(min=1e-300))

    def _table(self, blocks: list[_Learnt]) -> pd.DataFrame:
        table = self._detections
        if not blocks:
            return table
        learnt = _Learnt(*map(np.concatenate, zip(*blocks, strict=True)))
        new = {
            "mode": np.array(self._modes.names, object)[learnt.mode],
            "confidence": learnt.probabilities[np.arange(len(learnt.legs)), learnt.mode],
            **dict(zip(self._columns, learnt.probabilities.T, strict=True)),
            "lesson": learnt.lesson,
            "teacher": learnt.teacher,
        }
        columns = {}
        for name, values in new.items():
            columns[name] = table[name].to_numpy(copy=True) if name in table else np.zeros(len(table), values.dtype)
            columns[name][self._rows[learnt.legs]] = values
        changed = columns["mode"] != table["mode"].to_numpy()
        table = pd.DataFrame({**table, **columns, "mode": pd.array(columns["mode"], "str")}, table.index, copy=False)
        return _join_changed(table, changed)


def _join_changed(rows: pd.DataFrame, changed: Bools) -> pd.DataFrame:
    """Join a leg that was given another mode to a neighbour of that mode. The longest part describes the whole."""
    (start, end), mode, seen = spans_of(rows), rows["mode"].to_numpy(object), rows["seen"].to_numpy()
    joins = (mode[1:] == mode[:-1]) & (changed[1:] | changed[:-1]) & seen[1:] & seen[:-1] & (start[1:] == end[:-1])
    if not joins.any():
        return rows
    number = np.cumsum(np.append(False, ~joins))
    first, after = runs(number)
    longest = np.lexsort((start - end, number))[first]
    return rows.iloc[longest].assign(start=start[first], end=end[after - 1]).reset_index(drop=True)
