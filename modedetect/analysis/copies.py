"""Finds people whose traces share fixes: one recording filed twice, in whole or in part, in any format."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd

from modedetect.traces.geometry import unrolled
from modedetect.traces.runs import runs

WINDOW_S = 120
TRAVELS_M = 60
FEWEST_MATCHES = 3
"""People who ride together are now and then on the same square metre in the same second."""


def fingerprints(fixes: pd.DataFrame) -> pd.DataFrame:
    """The least hash of a time and position in each window of travel.

    A copy has the same ones wherever it was cut, and a thinned copy has some of them (Broder, 1997).
    """
    if fixes.empty:
        return pd.DataFrame({"fingerprint": np.empty(0, np.uint64)})
    t, lat, lon = (fixes[name].to_numpy(float) for name in ("t", "lat", "lon"))
    rounded = pd.DataFrame(np.column_stack([np.floor(t), np.rint(lat * 1e5), np.rint(lon * 1e5)]).astype(np.int64))
    hashes = pd.util.hash_pandas_object(rounded, index=False).to_numpy()
    first, after = runs(t // WINDOW_S)
    place = unrolled(lat, lon)
    travels = np.abs(place[after - 1] - place[first]) > TRAVELS_M
    return pd.DataFrame({"fingerprint": np.minimum.reduceat(hashes, first)[travels]})


def sharing_fixes(prints: pd.DataFrame) -> list[set[str]]:
    """Sets of people with fixes in common, from a table of `participant` and `fingerprint`."""
    prints = prints.drop_duplicates()
    shared = prints[prints["fingerprint"].duplicated(keep=False)]
    # Pairing each holder with the next joins them all, without a pair for every two of them.
    pairs = shared.assign(other=shared.groupby("fingerprint")["participant"].shift()).dropna()
    matches = pairs.groupby(["participant", "other"]).size()
    return [set(pair) for pair in matches.index[matches >= FEWEST_MATCHES]]


def joined(people: Sequence[str], sharing: Iterable[Collection[str]]) -> dict[str, int]:
    """A number for each person, the same for all whom a chain of shared recordings links."""
    group = {person: number for number, person in enumerate(people)}
    for linked in sharing:
        numbers = {group[person] for person in linked if person in group}
        if len(numbers) > 1:
            group = {person: min(numbers) if number in numbers else number for person, number in group.items()}
    return group
