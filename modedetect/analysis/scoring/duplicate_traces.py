"""Finding participants whose traces share fixes, because one recording was imported twice, whole or in part."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd

from modedetect.traces.geometry import to_plane
from modedetect.traces.runs import runs

WINDOW_S = 120
TRAVELS_M = 60
FEWEST_MATCHES = 3
"""Fewer shared fingerprints can arise by chance between people who travel together."""


def fingerprints(fixes: pd.DataFrame) -> pd.DataFrame:
    """Return a `fingerprint` for each two minutes of travel: the smallest hash of its fixes' times and positions.

    A copy has the same fingerprints wherever it was cut, and a thinned copy has some of them (MinHash: Broder, 1997).
    """
    if fixes.empty:
        return pd.DataFrame({"fingerprint": np.empty(0, np.uint64)})
    t, lat, lon = (fixes[name].to_numpy(float) for name in ("t", "lat", "lon"))
    rounded = pd.DataFrame(np.column_stack([np.floor(t), np.rint(lat * 1e5), np.rint(lon * 1e5)]).astype(np.int64))
    hashes = pd.util.hash_pandas_object(rounded, index=False).to_numpy()
    first, after = runs(t // WINDOW_S)
    place = to_plane(lat, lon)
    travels = np.abs(place[after - 1] - place[first]) > TRAVELS_M
    return pd.DataFrame({"fingerprint": np.minimum.reduceat(hashes, first)[travels]})


def find_shared_fixes(hashes: pd.DataFrame) -> list[set[str]]:
    """Return pairs of participants with fixes in common, from a table of `participant` and `fingerprint`."""
    hashes = hashes.drop_duplicates()
    shared = hashes[hashes["fingerprint"].duplicated(keep=False)]
    # Pairing each holder with the next joins them all, without a pair for every two of them.
    pairs = shared.assign(other=shared.groupby("fingerprint")["participant"].shift()).dropna()
    matches = pairs.groupby(["participant", "other"]).size()
    return [set(pair) for pair in matches.index[matches >= FEWEST_MATCHES]]


def group_people(people: Sequence[str], sharing: Iterable[Collection[str]]) -> dict[str, int]:
    """Return a group number for each person. People linked by shared recordings, directly or not, get the same."""
    group = {person: number for number, person in enumerate(people)}
    for linked in sharing:
        numbers = {group[person] for person in linked if person in group}
        if len(numbers) > 1:
            group = {person: min(numbers) if number in numbers else number for person, number in group.items()}
    return group
