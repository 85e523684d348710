"""Checksums of labelled traces, by which a model's training data is recognised in any study."""

import hashlib

import numpy as np
import pandas as pd

from modedetect.progress import Progress, silent
from modedetect.study.access import Study
from modedetect.study.caching import compute_cached
from modedetect.study.fixes import fixes_in_pieces
from modedetect.study.timelines import read_true_labels

_HOUR_S = 3600
_FEWEST_POSITIONS = 5
"""The checksum of fewer could be reversed by trying positions."""


def labelled_checksums(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """Return `participant` and a `checksum` of the positions in each clock hour in which a label starts or ends.

    Only someone who has those very fixes can compute it. Times are left out, so a corrected time zone changes none.
    """
    text = "Taking checksums of the labelled traces"
    table = compute_cached(study, "checksums", _checksums, depends="labels", progress=progress, text=text)
    return table.reindex(columns=["participant", "checksum"])


def _checksums(study: Study, participant: str) -> pd.DataFrame:
    labels = read_true_labels(study, participant)
    starts = np.unique(labels[["start", "end"]].to_numpy(np.int64) // _HOUR_S) * _HOUR_S
    digests = []
    for hours, fixes in fixes_in_pieces(study, participant, pd.DataFrame({"start": starts, "end": starts + _HOUR_S})):
        lat, lon = np.rint(fixes[["lat", "lon"]].to_numpy(float).T * 1e5).astype(np.int64)
        positions = (lat << 32) + lon
        for first, after in np.searchsorted(fixes["t"].to_numpy(), hours[["start", "end"]].to_numpy()):
            if len(distinct := np.unique(positions[first:after])) >= _FEWEST_POSITIONS:
                digests.append(hashlib.sha256(distinct.astype("<i8").tobytes()).digest()[:8])
    return pd.DataFrame({"checksum": np.frombuffer(b"".join(digests), "<u8")})
