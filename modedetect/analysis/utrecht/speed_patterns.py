"""The results of the Utrecht analysis: tables for the cache, and the four variants that are read from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from modedetect.analysis.utrecht import paper, summaries, validation
from modedetect.modes import Modes
from modedetect.progress import Progress, progress_part, silent
from modedetect.traces.sequences import validate_metrics


def variant_tables(
    sequences: pd.DataFrame, modes: Modes, k: int, merged: bool, progress: Progress
) -> dict[str, pd.DataFrame]:
    """Return the analysis's tables by name: for all modes, or with the motorised ones `merged`."""
    if not merged:
        return _tables(sequences, modes.names, k, progress)
    order = [*(mode.name for mode in modes.modes if mode.group != validation.MOTORISED), validation.MOTORISED]
    fewer = validation.merge_motorised(sequences, modes.groups)
    tables = _tables(fewer, order, k, lambda share, text: progress(share, f"Motorised merged. {text}"))
    return {f"merged {name}": table for name, table in tables.items()}


def has_variant(tables: Mapping[str, pd.DataFrame], merged: bool) -> bool:
    return ("merged sweep" if merged else "sweep") in tables


def _tables(sequences: pd.DataFrame, order: Sequence[str], k: int, progress: Progress) -> dict[str, pd.DataFrame]:
    plan, table_one = validation.make_design(sequences, order), summaries.table_one(sequences, order)
    counts = {"k": k, "people": len(plan.held_out), "tried": plan.tried}
    counts |= {"development": len(plan.both_sides), "both_sides": int(plan.both_sides.sum())}
    return {
        "counts": pd.DataFrame([counts]),
        "table 1": table_one,
        "boxes": summaries.metric_boxes(sequences, list(table_one["mode"])),
        "sweep": validation.score_combinations(plan, k, progress_part(progress, 0, 0.9)),
        "durations": validation.by_duration(plan, paper.FIGURE_2_METRICS, k, progress_part(progress, 0.9, 1)),
    }


@dataclass(frozen=True)
class SpeedPatterns:
    """The results of one variant of the analysis. `dataclasses.replace` gives the others without computing again."""

    tables: Mapping[str, pd.DataFrame]
    merged: bool = False
    """Whether the motorised modes count as one."""
    both_sides: bool = True
    """Whether a split must hold every mode on both sides, or only on the development side."""

    def _table(self, name: str) -> pd.DataFrame:
        return self.tables[f"merged {name}" if self.merged else name]

    def _count(self, name: str) -> int:
        return int(self._table("counts")[name].item())

    def _counting(self, scores: pd.DataFrame) -> pd.DataFrame:
        return scores[scores["both_sides"]] if self.both_sides else scores

    @property
    def inputs(self) -> str:
        """A key for the labels, traces and settings that were analysed."""
        return str(self.tables["inputs"]["inputs"].item())

    @property
    def sequences(self) -> pd.DataFrame:
        table = self.tables["sequences"]
        return (table.assign(mode=table["merged_mode"]) if self.merged else table).drop(columns="merged_mode")

    @property
    def time(self) -> pd.DataFrame:
        """The labelled time, divided into time in sequences and the kinds of time that are left out."""
        return self.tables["time"]

    @property
    def profiles(self) -> pd.DataFrame:
        """A few legs of each mode: `mode`, `example`, `participant`, `minutes`, `speed_kmh`."""
        return self.tables["profiles"]

    @property
    def table_one(self) -> pd.DataFrame:
        return self._table("table 1")

    @property
    def metric_boxes(self) -> pd.DataFrame:
        return self._table("boxes")

    @property
    def modes(self) -> list[str]:
        """The modes that are validated: those that two people or more used."""
        return list(self.table_one["mode"][self.table_one["people"] > 1])

    @property
    def left_out(self) -> list[str]:
        """The modes that only one person used."""
        return list(self.table_one["mode"][self.table_one["people"] == 1])

    @property
    def scores(self) -> pd.DataFrame:
        """Kappa and agreement over a minute, for each combination in each split that counts."""
        return self._counting(self._table("sweep"))

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """The combinations, best first, with the paper's kappa where it gives one."""
        table = summaries.ranking(self.scores)
        reported = [paper.KAPPAS.get((self.merged, validation.COMBINATIONS[n])) for n in table["combination"]]
        columns = [f"paper_kappa_{which}" for which in summaries.QUARTILES]
        return table.join(pd.DataFrame([row or (None,) * 3 for row in reported], columns=columns, dtype=float))

    @property
    def best_metrics(self) -> tuple[str, ...]:
        """The combination with the highest median kappa, or an empty tuple if there are no scores."""
        return next((validation.COMBINATIONS[number] for number in self.ranking["combination"]), ())

    def by_duration(self, metrics: Sequence[str] = paper.FIGURE_2_METRICS, progress: Progress = silent) -> pd.DataFrame:
        """Return kappa and agreement for each duration band and split. Only the paper's metrics are precomputed."""
        if set(metrics) == set(paper.FIGURE_2_METRICS):
            return self._counting(self._table("durations"))
        plan = validation.make_design(self.sequences, self.modes)
        return self._counting(validation.by_duration(plan, validate_metrics(metrics), self._count("k"), progress))

    @property
    def validation(self) -> str:
        """A description of the modes, people and splits behind the scores."""
        people, counted = self._count("people"), self._count("both_sides" if self.both_sides else "development")
        return (
            f"{len(self.modes)} modes and {people} people, a third of them held out each time."
            f" Of {self._count('tried')} splits, {counted} hold every mode on"
            f" {'both sides' if self.both_sides else 'the development side'}. {self._count('k')} neighbours vote."
        )

    @property
    def why_no_scores(self) -> str:
        """The reason why there are no scores, or an empty string if there are some."""
        if len(self.modes) < 2:
            return (
                "Scores are taken on people held out, so they need at least two modes that were each used by two"
                " people or more. Label the travel of more participants."
            )
        if not self._count("development"):
            return (
                "However the people are split, some mode is missing among those left for training. Label the travel "
                "of more participants."
            )
        if self.both_sides and not self._count("both_sides"):
            return (
                "No split of the people has every mode on both sides. Ask for every mode on the development side"
                " only, as the paper also did, or label the travel of more participants."
            )
        if self.ranking.empty:
            return "Too few sequences last over a minute to give a kappa. Label more travel."
        return ""
