"""The Utrecht paper's tables, from sequences and from the scores of each split."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.analysis.utrecht.validation import BANDS, COMBINATIONS, duration_band
from modedetect.modes import INDOOR, STATIONARY, UNSURE
from modedetect.traces.sequences import METRICS

MINUTE_S = 60
QUARTILES = ("median", "q1", "q3")
INDOORS, NOT_SURE = "Labelled indoor", "Labelled unsure"


def quartiles(values: pd.Series, name: str) -> dict[str, float]:
    """Return `<name>_median`, `<name>_q1` and `<name>_q3` by Stata's definition, or NaN without values."""
    known = values.dropna().to_numpy(float)
    found = np.percentile(known, [50, 25, 75], method="averaged_inverted_cdf") if len(known) else [np.nan] * 3
    return {f"{name}_{which}": float(value) for which, value in zip(QUARTILES, found, strict=True)}


def metric_names(metrics: Sequence[str]) -> str:
    return " + ".join(METRICS[metric] for metric in metrics)


def table_one(sequences: pd.DataFrame, order: Sequence[str]) -> pd.DataFrame:
    """Return Table 1: a row for each mode. The `long_` columns are of sequences of at least a minute."""
    rows = []
    for mode in order:
        every = sequences[sequences["mode"] == mode]
        if len(every):
            long = every[every["duration_s"] >= MINUTE_S]
            rows.append(
                {"mode": mode, "people": every["participant"].nunique(), **_sizes(every, ""), **_sizes(long, "long_")}
            )
    return pd.DataFrame(rows)


def _sizes(sequences: pd.DataFrame, prefix: str) -> dict[str, float]:
    return {
        f"{prefix}sequences": len(sequences),
        **quartiles(sequences["duration_s"], f"{prefix}duration_s"),
        **quartiles(sequences["mean_kmh"], f"{prefix}speed_kmh"),
    }


def time_table(labels: pd.DataFrame, sequences: pd.DataFrame, modes: Sequence[str]) -> pd.DataFrame:
    """Return the labelled time with fixes, divided into sequences and the kinds of time that are left out.

    `sequences` must include those of a single fix.
    """
    seconds = labels.groupby("mode")["observed_s"].sum()
    single = sequences["mean_kmh"].isna()
    parts = {
        "In sequences": sequences["duration_s"][~single].sum(),
        f"In sequences of one fix ({single.sum():,})": sequences["duration_s"][single].sum(),
        "At zero speed during travel": max(seconds.reindex(modes).sum() - sequences["duration_s"].sum(), 0),
        INDOORS: seconds.get(INDOOR, 0),
        NOT_SURE: seconds.get(UNSURE, 0),
        "Labelled stationary": seconds.get(STATIONARY, 0),
        "Labelled as other travel": seconds.drop([*modes, INDOOR, UNSURE, STATIONARY], errors="ignore").sum(),
    }
    table = pd.DataFrame({"time": list(parts), "seconds": np.round(list(parts.values())).astype(np.int64)})
    return table.assign(share=table["seconds"] / table["seconds"].sum())


def box(values: pd.Series) -> dict[str, float]:
    """Return a box plot's `median`, `q1` and `q3`, and whiskers (`low`, `high`) to the last values within 1.5 IQR."""
    median, q1, q3 = quartiles(values, "").values()
    within = values[values.between(q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1))]
    return {"count": values.count(), "median": median, "q1": q1, "q3": q3, "low": within.min(), "high": within.max()}


def metric_boxes(sequences: pd.DataFrame, order: Sequence[str]) -> pd.DataFrame:
    """Return the data of Figure 1: a box for each `mode` and `metric`, of the sequences of at least a minute."""
    long = sequences[sequences["duration_s"] >= MINUTE_S]
    of_mode = {mode: long[long["mode"] == mode] for mode in order}
    return pd.DataFrame(
        {"mode": mode, "metric": metric, **box(rows[metric])} for mode, rows in of_mode.items() for metric in METRICS
    )


def ranking(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the combinations of metrics by median kappa, best first. In a tie, the one with fewer metrics is first.

    `splits` counts only the splits in which kappa is defined.
    """
    rows = [
        {
            "combination": number,
            "metrics": metric_names(COMBINATIONS[number]),
            "size": len(COMBINATIONS[number]),
            **_summary(of_combination),
        }
        for number, of_combination in scores.groupby("combination")
        if of_combination["kappa"].count()
    ]
    table = pd.DataFrame(rows, columns=["combination", "metrics", "size", *_summary(scores[:0])])
    return table.sort_values("kappa_median", ascending=False, kind="stable", ignore_index=True)


def band_sizes(sequences: pd.DataFrame) -> pd.DataFrame:
    """Return for each duration band its number of sequences, and its share of the time in sequences."""
    bands = duration_band(sequences["duration_s"])
    counts, seconds = np.bincount(bands, minlength=len(BANDS)), np.bincount(bands, sequences["duration_s"], len(BANDS))
    return pd.DataFrame({"band": BANDS, "sequences": counts, "time_share": seconds / seconds.sum()})


def duration_table(sequences: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Return the size of each duration band, and the quartiles of its scores over the splits."""
    return band_sizes(sequences).join(pd.DataFrame([_summary(scores[scores["band"] == name]) for name in BANDS]))


def _summary(scores: pd.DataFrame) -> dict[str, float]:
    return {
        "splits": scores["kappa"].count(),
        **quartiles(scores["kappa"], "kappa"),
        **quartiles(scores["agreement"], "agreement"),
    }


def sort_by_typicality(legs: pd.DataFrame) -> pd.DataFrame:
    """Sort labelled legs (`start`, `end`, `fixes`) so that densely recorded ones of about 15 minutes come first."""
    spacing_s = (legs["end"] - legs["start"]) / legs["fixes"]
    unfitness = np.abs(np.log((legs["end"] - legs["start"]) / 900)) + 0.5 * np.log(np.maximum(spacing_s, 1))
    return legs.iloc[np.argsort(unfitness.to_numpy(), kind="stable")]
