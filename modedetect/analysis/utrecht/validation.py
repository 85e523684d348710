"""The Utrecht paper's validation: which speed metrics tell the modes apart, on people held out.

A table of sequences has `participant`, `mode`, `duration_s` and the metrics.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd

from modedetect.analysis.scoring.agreement import kappa, observed_agreement
from modedetect.arrays import Bools, Ints
from modedetect.progress import Progress, silent
from modedetect.traces.runs import runs
from modedetect.traces.sequences import METRICS
from modedetect.workers import thread_pool

COMBINATIONS = tuple(each for size in (1, 2, 3) for each in combinations(METRICS, size))
MOST_SPLITS = 495
"""All the ways to hold 4 of 12 people out. With more people, this many are drawn."""
BANDS = ("Up to 15 s", "16 to 30 s", "31 to 60 s", "Over a minute")
_BAND_ENDS_S = (15, 30, 60)
MOTORISED = "motorised"
_MOST_THREADS = 4
"""Limits memory: each thread holds its own KD-tree of all the sequences."""


@dataclass(frozen=True)
class Design:
    """The sequences to validate, and the splits of people to validate them on."""

    sequences: pd.DataFrame
    """The sequences of the validated modes. `person` numbers the people from 0, and `class` the modes."""
    modes: tuple[str, ...]
    left_out: tuple[str, ...]
    """Modes that only one person used."""
    tried: int
    held_out: Bools
    """A person a row, and a column for each split whose development side holds every mode."""
    both_sides: Bools
    """Whether each of those splits holds every mode on its validation side too."""


def duration_band(duration_s: pd.Series) -> Ints:
    """Return the index in BANDS of each duration."""
    return np.asarray(np.searchsorted(_BAND_ENDS_S, duration_s))


def merge_motorised(sequences: pd.DataFrame, groups: Mapping[str, str]) -> pd.DataFrame:
    return sequences.assign(mode=sequences["mode"].mask(sequences["mode"].map(groups) == MOTORISED, MOTORISED))


def splits(people: int, seed: int = 0) -> Bools:
    """Return whether each person (rows) is in the third that each split (columns) holds out."""
    held = max(round(people / 3), 1)
    chosen: Iterable[tuple[int, ...]] = combinations(range(people), held)
    if comb(people, held) > MOST_SPLITS:
        rng, drawn = np.random.default_rng(seed), set[tuple[int, ...]]()
        while len(drawn) < MOST_SPLITS:
            drawn.add(tuple(sorted(rng.choice(people, held, replace=False))))
        chosen = sorted(drawn)
    members = np.array(list(chosen), dtype=int).reshape(-1, held)
    held_out = np.zeros((people, len(members)), dtype=bool)
    held_out[members.T, np.arange(len(members))] = True
    return held_out


def make_design(sequences: pd.DataFrame, order: Sequence[str]) -> Design:
    """Leave out the modes that only one person used, and split the people. Modes keep the given order."""
    users = sequences.groupby("mode")["participant"].nunique()
    modes = tuple(mode for mode in order if users.get(mode, 0) > 1)
    kept = sequences[sequences["mode"].isin(modes)]
    person, people = pd.factorize(kept["participant"], sort=True)
    uses = np.zeros((len(modes), len(people)), dtype=bool)
    classes = pd.Index(modes).get_indexer(kept["mode"])
    uses[classes, person] = True
    tried = splits(len(people) if len(modes) > 1 else 0)
    held_out = tried[:, (uses @ ~tried).all(axis=0)] if tried.size else np.zeros((len(people), 0), dtype=bool)
    return Design(
        kept.assign(**{"person": person, "class": classes}),
        modes,
        tuple(mode for mode in order if users.get(mode, 0) == 1),
        tried.shape[1],
        held_out,
        np.asarray((uses @ held_out).all(axis=0)),
    )


def confusions(plan: Design, metrics: Sequence[str], k: int, from_band: int = 0, progress: Progress = silent) -> Ints:
    """Return confusion matrices by split, duration band, true mode and predicted mode.

    Training uses sequences of every duration. A sequence that lacks one of the metrics is left out, as in Stata.
    """
    from modedetect.methods.neighbours import Neighbours

    table = plan.sequences
    points = table[list(metrics)].to_numpy(float)
    usable = np.isfinite(points).all(axis=1)
    points, person, bands = (
        points[usable],
        table["person"].to_numpy()[usable],
        duration_band(table["duration_s"])[usable],
    )
    classes = table["class"].to_numpy()[usable]
    count = len(plan.modes)
    counts = np.zeros((plan.held_out.shape[1], len(BANDS), count, count), dtype=np.int64)
    if not len(points):
        return counts
    neighbours = Neighbours(points, classes, person)
    for one, held_out in enumerate(plan.held_out):
        progress(one / len(plan.held_out), "Naming each person's sequences")
        rows, among = np.flatnonzero((person == one) & (bands >= from_band)), np.flatnonzero(held_out)
        if not len(rows) or not len(among):
            continue
        rows = rows[np.lexsort((points[rows, 0], classes[rows], bands[rows]))]
        predicted = neighbours.predict(points[rows], ~plan.held_out[:, among], k)
        for first, after in zip(*runs(bands[rows], classes[rows]), strict=True):
            tally = [(predicted[first:after] == mode).sum(axis=0, dtype=np.int32) for mode in range(count)]
            counts[among, bands[rows[first]], classes[rows[first]]] += np.transpose(tally)
    return counts


def by_duration(plan: Design, metrics: Sequence[str], k: int, progress: Progress = silent) -> pd.DataFrame:
    """Return the data of Figure 2: `kappa` and `agreement` for each `band` and `split`."""
    counts = confusions(plan, metrics, k, progress=progress)
    bands = [_scores(plan, counts[:, number]).assign(band=name) for number, name in enumerate(BANDS)]
    return pd.concat(bands, ignore_index=True)


def score_combinations(plan: Design, k: int, progress: Progress = silent) -> pd.DataFrame:
    """Return the data of Figure 3: `kappa` and `agreement` over a minute, for each `combination` and `split`."""
    scores = []
    with thread_pool(_MOST_THREADS) as pool:
        counted = pool.map(confusions, ((plan, metrics, k, len(BANDS) - 1) for metrics in COMBINATIONS))
        for number, counts in enumerate(counted, 1):
            scores.append(_scores(plan, counts[:, -1]).assign(combination=number - 1))
            progress(number / len(COMBINATIONS), f"Trying combinations of metrics ({number} of {len(COMBINATIONS)})")
    return pd.concat(scores, ignore_index=True)


def _scores(plan: Design, counts: Ints) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "split": np.arange(len(counts)),
            "both_sides": plan.both_sides,
            "kappa": kappa(counts),
            "agreement": observed_agreement(counts),
        }
    )
