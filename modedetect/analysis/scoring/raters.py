"""Agreement between raters: blind labels, paired with other people's labels of the same time."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.intervals import clip_to_windows
from modedetect.modes import STATIONARY, STAYING, UNSURE, Modes
from modedetect.timeline.edits import TRUTH, Entry, in_force
from modedetect.timeline.legs import labels_from_sources

IMPORTS = "imported labels"
COLUMNS = ["rater", "other", "start", "end", "seconds", "blind", "mode"]


def _labels_by_rater(entries: Sequence[Entry], modes: Modes) -> dict[str, pd.DataFrame]:
    """Return each rater's labelled legs, those that others overruled too. Bulk and unsure labels are left out."""
    own = defaultdict(list)
    for entry in entries:
        if entry.edit.source in TRUTH:
            own[IMPORTS if entry.edit.source == "imported" else entry.author].append(entry)
    tables = {rater: labels_from_sources(edits, modes, TRUTH) for rater, edits in own.items()}
    return {
        rater: rows[rows["mode"] != UNSURE].replace({"mode": dict.fromkeys(STAYING, STATIONARY)})
        for rater, rows in tables.items()
    }


def pair_ratings(log: Sequence[Entry], modes: Modes) -> pd.DataFrame:
    """Return a row for each leg that a `rater` labelled `blind`, and the `mode` that each `other` gave most of it."""
    blind = _labels_by_rater(in_force(log, blind=True), modes)
    sighted = _labels_by_rater(in_force(log), modes) if blind else {}
    found = []
    for rater, legs in blind.items():
        # Two blind raters are one pair, not two.
        others = [*sighted.items(), *((name, rows) for name, rows in blind.items() if name > rater)]
        pairs = [_pair_legs(legs, rows).assign(rater=rater, other=name) for name, rows in others if name != rater]
        if pairs:
            found.append(pd.concat(pairs).drop_duplicates(["other", "start"], keep="last"))
    return pd.concat(found, ignore_index=True)[COLUMNS] if found else pd.DataFrame(columns=COLUMNS)


def _pair_legs(legs: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    parts = clip_to_windows(other, legs)
    seconds = (parts["end"] - parts["start"]).groupby([parts["window"], parts["mode"]]).sum().rename("seconds")
    most = seconds.reset_index().sort_values("seconds", kind="stable").drop_duplicates("window", keep="last")
    covered = np.bincount(parts["window"], parts["end"] - parts["start"], len(legs))[most["window"]]
    rows = legs.iloc[most["window"]][["start", "end", "mode"]].rename(columns={"mode": "blind"})
    rows = rows.assign(mode=most["mode"].to_numpy(), seconds=most["seconds"].to_numpy())
    # Agreeing that someone was at home says nothing about telling modes apart.
    travel = (rows["blind"] != STATIONARY) | (rows["mode"] != STATIONARY)
    return rows[travel & (2 * covered > rows["end"] - rows["start"])].sort_values("start")
