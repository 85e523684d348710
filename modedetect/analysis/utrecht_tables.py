"""The Utrecht paper's tables, from sequences and from the scores of each split."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.analysis.utrecht import BANDS, COMBINATIONS, band
from modedetect.traces.sequences import METRICS

MINUTE_S = 60
QUARTILES = ("median", "q1", "q3")


def quartiles(values: pd.Series, name: str) -> dict[str, float]:
    """`<name>_median`, `<name>_q1` and `<name>_q3` as Stata has them; NaN without values."""
    known = values.dropna().to_numpy(float)
    found = np.percentile(known, [50, 25, 75], method="averaged_inverted_cdf") if len(known) else [np.nan] * 3
    return {f"{name}_{which}": float(value) for which, value in zip(QUARTILES, found, strict=True)}


def metric_names(metrics: Sequence[str]) -> str:
    return " + ".join(METRICS[metric] for metric in metrics)


def table_one(sequences: pd.DataFrame, order: Sequence[str]) -> pd.DataFrame:
    """A row for each mode that has sequences. The `long_` columns are of those of at least a minute."""
    rows = []
    for mode in order:
        every = sequences[sequences["mode"] == mode]
        if len(every):
            long = every[every["duration_s"] >= MINUTE_S]
            rows.append(
                {
                    "mode": mode,
                    "people": every["participant"].nunique(),
                    **_sizes(every, ""),
                    **_sizes(long, "long_"),
                }
            )
    return pd.DataFrame(rows)


def _sizes(sequences: pd.DataFrame, prefix: str) -> dict[str, float]:
    return {
        f"{prefix}sequences": len(sequences),
        **quartiles(sequences["duration_s"], f"{prefix}duration_s"),
        **quartiles(sequences["mean_kmh"], f"{prefix}speed_kmh"),
    }


def ranking(scores: pd.DataFrame) -> pd.DataFrame:
    """The combinations of a sweep by median kappa, best first. Of equals, the one with fewer metrics leads.

    A split in which kappa is undefined is not among a combination's `splits`.
    """
    rows = [
        {
            "combination": number,
            "metrics": metric_names(COMBINATIONS[number]),
            "size": len(COMBINATIONS[number]),
            **_summary(of_combination),
        }
        for number, of_combination in scores.groupby("combination")
    ]
    return pd.DataFrame(rows).sort_values("kappa_median", ascending=False, kind="stable", ignore_index=True)


def duration_table(sequences: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """For each band: its sequences, its share of the time in sequences, and its scores."""
    bands = band(sequences["duration_s"])
    seconds = np.bincount(bands, sequences["duration_s"], len(BANDS))
    table = pd.DataFrame(
        {
            "band": BANDS,
            "sequences": np.bincount(bands, minlength=len(BANDS)),
            "time_share": seconds / max(seconds.sum(), 1),
        }
    )
    return table.join(pd.DataFrame([_summary(scores[scores["band"] == name]) for name in BANDS]))


def _summary(scores: pd.DataFrame) -> dict[str, float]:
    return {
        "splits": scores["kappa"].count(),
        **quartiles(scores["kappa"], "kappa"),
        **quartiles(scores["agreement"], "agreement"),
    }


def typical_first(legs: pd.DataFrame) -> pd.DataFrame:
    """Labelled legs (`mode`, `observed_s`, `fixes`), those that best serve as examples first.

    A good example is densely recorded for about a quarter of an hour.
    """
    spacing_s = (legs["end"] - legs["start"]) / legs["fixes"]
    unfitness = np.abs(np.log((legs["end"] - legs["start"]) / 900)) + 0.5 * np.log(np.maximum(spacing_s, 1))
    return legs.iloc[np.argsort(unfitness.to_numpy(), kind="stable")]
