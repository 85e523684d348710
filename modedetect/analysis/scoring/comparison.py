"""The methods' predictions for held-out labelled legs, with the filters and tables that are made from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from modedetect.analysis.scoring.scores import Scores, f1
from modedetect.analysis.scoring.splits import Folds
from modedetect.errors import Refusal
from modedetect.modes import GROUPS, Modes
from modedetect.timeline.review_orders import Order

SUBSETS = {
    "all": "All labelled legs",
    "audit": "The random audit sample",
    "hard": "From the queue of hard cases",
    "confirmed": "Confirmed as shown",
    "corrected": "Corrected",
    "imported": "Imported",
}
ONE_MODEL = "model"
"""The kind, and the only method, of a comparison that scores one model as it is."""
HARD_ORDERS = (Order.MOST_DOUBTFUL, Order.METHODS_DISAGREE, Order.IMPLAUSIBLE)
SPACINGS = {"up to 2 s": 2.5, "3 to 5 s": 5.5, "6 to 15 s": 15.5, "16 to 60 s": 60.5, "over 60 s": np.inf}


@dataclass(frozen=True)
class Comparison:
    rows: pd.DataFrame
    """`participant`, `start`, `end`, the labelled `mode`, recorded `seconds`, and a column for each method.

    Also the `unit` that is resampled, the label's `source` and review `order`, whether it is in the `audit`,
    its `device` and `spacing_s`, and the features that the rules read.
    """
    methods: tuple[str, ...]
    modes: Modes
    folds: Folds
    """By participant or by day. They give the units, also where legs were split at random."""
    at: float
    kind: str = "unseen"
    missing: dict[str, str] = field(default_factory=dict)
    """For each method that could not be scored, the reason."""
    pending: tuple[str, ...] = ()
    """The methods that are yet to be scored."""
    left_out: dict[str, int] = field(default_factory=dict)
    """How many of the study's labels are not among the rows, by the reasons of `findings.LEFT_OUT`."""
    notes: dict[str, str] = field(default_factory=dict)
    """Caveats about the scores, by method."""
    details: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A further table, which depends on the kind: feature importances, leg scores or the points of a curve."""

    def only(self, subset: str) -> "Comparison":
        """Return the comparison with only the rows of one of the SUBSETS of labels."""
        if subset not in SUBSETS:
            raise Refusal(f"There are no labels called {subset}. Choose from {', '.join(SUBSETS)}.")
        return replace(self, rows=self.rows[self._subsets()[subset]])

    def with_methods(self, methods: Sequence[str]) -> "Comparison":
        return replace(
            self,
            methods=tuple(name for name in self.methods if name in methods),
            pending=tuple(name for name in self.pending if name in methods),
            missing={name: why for name, why in self.missing.items() if name in methods},
            notes={name: note for name, note in self.notes.items() if name in methods},
        )

    def _rows_by(self, groups: bool = False) -> pd.DataFrame:
        """Return the rows. With `groups`, each mode is replaced by walk, bike or motorised."""
        if not groups:
            return self.rows
        columns = [self.rows[name] for name in ("mode", *self.methods)]
        return self.rows.assign(**{column.name: column.map(self.modes.groups).fillna(column) for column in columns})

    def scores(self, minutes: bool = False, groups: bool = False) -> Scores:
        """Return the confusion matrices, in legs or minutes. A comparison on raw traces is always in minutes."""
        modes = GROUPS if groups else self.modes.names
        return Scores.of(self._rows_by(groups), self.methods, modes, minutes or self.kind == "traces")

    def breakdown(self, by: str, minutes: bool = False, groups: bool = False) -> pd.DataFrame:
        """Return `Scores.table` for each `device`, or for each band of fix `spacing`."""
        bands = pd.cut(self.rows["spacing_s"], [0, *SPACINGS.values()], labels=list(SPACINGS))
        tables = []
        for name, rows in self.rows.groupby(bands if by == "spacing" else by, observed=True):
            sizes = {by: name, "participants": rows["participant"].nunique(), "legs": _count_legs(rows)}
            tables.append(pd.DataFrame(sizes | dict(replace(self, rows=rows).scores(minutes, groups).table())))
        return pd.concat(tables, ignore_index=True)

    def subset_sizes(self) -> dict[str, int]:
        """Return the number of legs in each of the SUBSETS."""
        return {name: _count_legs(self.rows[chosen]) for name, chosen in self._subsets().items()}

    def cell(self, method: str, true: str, predicted: str, groups: bool = False) -> pd.DataFrame:
        """Return the legs in one cell of a confusion matrix, the longest first."""
        rows = self._rows_by(groups)
        return self.rows[(rows["mode"] == true) & (rows[method] == predicted)].sort_values("seconds", ascending=False)

    def needs(self, method: str) -> pd.DataFrame:
        """Return each `mode` with its `legs`, `participants`, `f1` and `need`, sorted by need.

        The need is (1 - F1) / sqrt(legs), because a further label adds little to a mode that has many. It is NaN for
        a mode without labels, which perhaps nobody used.
        """
        names = list(self.modes.names)
        table = self.rows.groupby("mode")["participant"].agg(legs="size", participants="nunique")
        table = table.reindex(pd.Index(names, name="mode"), fill_value=0).reset_index()
        table["f1"] = f1(self.scores().confusion(method))[: len(names)]
        return table.assign(need=(1 - table["f1"]) / np.sqrt(table["legs"])).sort_values("need", ascending=False)

    def _subsets(self) -> dict[str, Any]:
        rows = self.rows
        sources = {name: rows["source"] == name for name in ("confirmed", "corrected", "imported")}
        return {
            "all": np.ones(len(rows), bool),
            "audit": rows["audit"],
            "hard": rows["order"].isin(HARD_ORDERS),
            **sources,
        }


def _count_legs(rows: pd.DataFrame) -> int:
    """Count the labelled legs. In a comparison on raw traces, one leg has several rows."""
    return int(rows["leg"].nunique())
