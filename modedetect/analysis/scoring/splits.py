"""Cross-validation folds, by participant, by day or by leg."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Ints

FOLDS = 4
"""Each model is fitted to about 75% and scored on the rest, as in the Hanoi study."""
FEWEST_PEOPLE = 3

Split = Literal["participant", "day", "leg"]


@dataclass(frozen=True)
class Folds:
    """The fold of each unit (a person, a day or a leg). The methods take rows of `participant`, `start` and `end`."""

    by: Split
    groups: Mapping[str, int]
    """A number for each participant. People who share a recording have the same."""
    units: pd.DataFrame
    """`group`, `start` and `fold`, in that order. A unit lasts until the next of its group starts."""

    @property
    def count(self) -> int:
        return int(self.units["fold"].max()) + 1

    def unit_of(self, rows: pd.DataFrame, edge: str = "start") -> Ints:
        """Return the number of the unit in which each row starts, or ends."""
        group = rows["participant"].map(self.groups).to_numpy(np.int64) * (self.by != "day")
        at = _sort_key(group, rows[edge].to_numpy(np.int64) - (edge == "end"))
        units = _sort_key(self.units["group"].to_numpy(), self.units["start"].to_numpy())
        return np.asarray(np.searchsorted(units, at, "right") - 1)

    def fold_of(self, rows: pd.DataFrame) -> Ints:
        """Return the fold in which each row is held out."""
        return np.asarray(self.units["fold"].to_numpy()[self.unit_of(rows)])

    def training_rows(self, rows: pd.DataFrame, fold: int) -> Bools:
        """Return which rows are training data for a fold: those that overlap none of its units."""
        held = np.append(0, np.cumsum(self.units["fold"].to_numpy() == fold))
        return np.asarray(held[self.unit_of(rows, "end") + 1] == held[self.unit_of(rows)])


def _sort_key(group: Ints, t: Ints) -> Ints:
    return np.asarray((group << 36) + np.maximum(t, 0))


def by_participant(legs: pd.DataFrame, groups: Mapping[str, int]) -> Folds:
    """Return folds of participants, with the modes spread evenly over them."""
    units = pd.DataFrame({"group": sorted(set(groups.values())), "start": 0})
    return _stratify(Folds("participant", groups, units), legs)


def by_day(legs: pd.DataFrame, groups: Mapping[str, int], day_starts: Ints) -> Folds:
    """Return folds of days. A day is held out for everyone at once, and is extended to the end of its last leg."""
    edges = day_starts[1:].copy()
    for start, end in sorted(zip(legs["start"], legs["end"], strict=True)):
        edges[(start < edges) & (edges < end)] = end
    units = pd.DataFrame({"group": 0, "start": np.unique(np.append(0, edges))})
    return _stratify(Folds("day", groups, units), legs)


def by_leg(legs: pd.DataFrame, groups: Mapping[str, int]) -> Folds:
    """Return random folds of legs, as in the Hanoi study. Legs that overlap in a shared recording stay together."""
    spans = legs.assign(group=legs["participant"].map(groups)).sort_values(["group", "start"])
    reach = spans.groupby("group")["end"].cummax().groupby(spans["group"]).shift()
    units = spans.assign(start=spans["start"].where(reach.notna(), 0))[~(spans["start"] < reach)]
    fold = np.random.default_rng(0).permutation(len(units)) % FOLDS
    return Folds("leg", groups, units[["group", "start"]].assign(fold=fold).reset_index(drop=True))


def _stratify(folds: Folds, legs: pd.DataFrame) -> Folds:
    """Stratify the folds: give each unit, the largest first, to the fold that has least of its modes so far."""
    codes, modes = pd.factorize(legs["mode"], sort=True)
    shares = np.zeros((len(folds.units), len(modes)))
    np.add.at(shares, (folds.unit_of(legs), codes), 1 / np.bincount(codes)[codes])
    count = int(np.clip(shares.any(axis=1).sum(), 1, FOLDS))
    held, sizes, fold = np.zeros((count, len(modes))), np.zeros(count), np.zeros(len(shares), int)
    for unit in np.argsort(-shares.sum(axis=1), kind="stable"):
        fold[unit] = np.lexsort((sizes, held @ shares[unit]))[0]
        held[fold[unit]] += shares[unit]
        sizes[fold[unit]] += 1
    return Folds(folds.by, folds.groups, folds.units.assign(fold=fold))
