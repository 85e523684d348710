"""Confusion matrices and classification scores, with intervals from a bootstrap of people (or days)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.analysis.bootstrap import interval, resample_counts
from modedetect.analysis.scoring.agreement import kappa, observed_agreement
from modedetect.arrays import Floats

FEWEST_FOR_INTERVAL = 3
FEWEST_FOR_SIGNIFICANCE = 6
"""With fewer people, even one method winning for every one of them happens by chance more than 5% of the time."""


def _share(part: Floats, whole: Floats) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def recall(confusion: Floats) -> Floats:
    """Return the recall of each mode, or NaN for a mode without labels."""
    return _share(np.diagonal(confusion, axis1=-2, axis2=-1), confusion.sum(axis=-1))


def precision(confusion: Floats) -> Floats:
    """Return the precision of each mode, or NaN for a mode without labels or without predictions."""
    return np.where(confusion.sum(axis=-1) > 0, recall(confusion.swapaxes(-2, -1)), np.nan)


def f1(confusion: Floats) -> Floats:
    true, predicted = confusion.sum(axis=-1), confusion.sum(axis=-2)
    return _share(2 * np.diagonal(confusion, axis1=-2, axis2=-1), (true + predicted) * (true > 0))


def macro_f1(confusion: Floats) -> Floats:
    """Return the mean F1 of the modes that have labels."""
    each = f1(confusion)
    return _share(np.nansum(each, axis=-1), np.isfinite(each).sum(axis=-1))


Measure = Callable[[Floats], Floats]
OVERALL: dict[str, Measure] = {"accuracy": observed_agreement, "kappa": kappa, "macro_f1": macro_f1}
PER_MODE: dict[str, Measure] = {"precision": precision, "recall": recall, "f1": f1}


class Difference(NamedTuple):
    """A difference between two scores, with its 95% interval, which is NaN for too few people."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Scores:
    """Confusion matrices of several methods on the same legs. Rows are true modes."""

    methods: tuple[str, ...]
    modes: tuple[str, ...]
    cells: Floats
    """By method, unit (a person or a day), true mode and predicted mode."""
    minutes: bool
    """Whether cells hold minutes, not legs."""
    listed: int
    """How many of `modes` are the study's. The rest are other predictions, such as `unsure`."""

    @classmethod
    def of(cls, rows: pd.DataFrame, methods: Sequence[str], modes: Sequence[str], minutes: bool = False) -> "Scores":
        """Count rows of `unit`, `mode`, `seconds` and a column for each method. Values not in `modes` go last."""
        seen = {name for column in ("mode", *methods) for name in rows[column].unique()}
        order = pd.Index([*modes, *sorted(seen - set(modes))])
        unit, units = pd.factorize(rows["unit"], sort=True)
        cells = np.zeros((len(methods), len(units), len(order), len(order)))
        true, weights = order.get_indexer(rows["mode"]), rows["seconds"].to_numpy() / 60 if minutes else 1
        for matrices, method in zip(cells, methods, strict=True):
            np.add.at(matrices, (unit, true, order.get_indexer(rows[method])), weights)
        return cls(tuple(methods), tuple(order), cells, minutes, len(modes))

    @property
    def units(self) -> int:
        return int(self.cells.shape[1])

    def confusion(self, method: str) -> Floats:
        return np.asarray(self.cells[self.methods.index(method)].sum(axis=0))

    def table(self) -> pd.DataFrame:
        """Return for each `method` its `accuracy`, `kappa` and `macro_f1`, each with `_low` and `_high`."""
        return pd.DataFrame({"method": self.methods, **self._with_intervals(OVERALL)})

    def by_mode(self) -> pd.DataFrame:
        """Return for each `method` and `mode` the `support`, and `precision`, `recall` and `f1` with intervals."""
        keys = pd.MultiIndex.from_product([self.methods, self.modes], names=["method", "mode"]).to_frame(index=False)
        support = self._counted(self.cells.sum(axis=(1, 3)).ravel())
        table = keys.assign(support=support, **self._with_intervals(PER_MODE))
        # Every resample of a mode that one person used gives that person's score, which would look certain.
        users = np.count_nonzero(self.cells.sum(axis=3), axis=1).ravel()
        table.loc[users < FEWEST_FOR_INTERVAL, table.columns.str.endswith(("_low", "_high"))] = np.nan
        return table

    def confusion_table(self) -> pd.DataFrame:
        """Return a row for each cell: `method`, `labelled`, `named`, `legs` or `minutes`, and `share` of its row."""
        whole = self.cells.sum(axis=1)
        keys = pd.MultiIndex.from_product([self.methods, self.modes, self.modes], names=["method", "labelled", "named"])
        counts = {"minutes" if self.minutes else "legs": self._counted(whole.ravel())}
        return keys.to_frame(index=False).assign(**counts, share=_share(whole, whole.sum(-1, keepdims=True)).ravel())

    def difference(self, method: str, other: str, measure: str = "kappa") -> Difference:
        """Return one method's score minus another's, with an interval from a paired bootstrap."""
        pair = [self.methods.index(method), self.methods.index(other)]
        value = np.subtract(*OVERALL[measure](self.cells[pair].sum(axis=1)))
        resampled = np.subtract(*OVERALL[measure](self._resampled[:, pair]).T)
        low, high = interval(np.atleast_1d(value), resampled[:, None], self.units)
        return Difference(float(value), low.item(), high.item())

    def _counted(self, values: Floats) -> np.ndarray:
        return values if self.minutes else values.astype(np.int64)

    @cached_property
    def _resampled(self) -> Floats:
        """The bootstrapped confusion matrices, by resample, method, true mode and predicted mode."""
        if self.units < FEWEST_FOR_INTERVAL:
            return np.full((1, *self.cells.sum(axis=1).shape), np.nan)
        return np.tensordot(resample_counts(self.units), self.cells, (1, 1))

    def _with_intervals(self, measures: dict[str, Measure]) -> dict[str, Floats]:
        columns: dict[str, Floats] = {}
        for name, measure in measures.items():
            value, resampled = measure(self.cells.sum(axis=1)).ravel(), measure(self._resampled)
            ends = interval(value, resampled.reshape(len(resampled), -1), self.units)
            low, high = np.clip(ends, -1 if measure is kappa else 0, 1)
            columns |= {name: value, f"{name}_low": low, f"{name}_high": high}
        return columns
