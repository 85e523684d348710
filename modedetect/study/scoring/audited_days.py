"""The days of the audit sample whose labels can be scored as a random sample."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from modedetect.arrays import Bools
from modedetect.intervals import clip_to_windows, overlap_s, spans_of
from modedetect.progress import Progress
from modedetect.study.access import Study
from modedetect.study.audit import audit_days
from modedetect.study.caching import compute_cached
from modedetect.study.fixes import traces_in_pieces
from modedetect.study.participants import recorded_days
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_true_labels
from modedetect.traces.limits import TraceLimits
from modedetect.traces.stays import TRAVEL, segment_trace

LABELLED_SHARE = 0.95
"""Of a day's travel time. The labels of a day with less may be only its hard cases."""


def on_audited_days(study: Study, legs: pd.DataFrame, progress: Progress) -> Bools:
    """Return which legs start on a day of the audit sample whose travel is labelled.

    Travel is here the time outside stays and gaps, and not a model's legs, so no model chooses what it is scored on.
    """
    sample = audit_days(study).query("in_sample").sort_values("date")
    days = compute_cached(
        study,
        "audited days",
        _audited_days,
        {id: list(dates) for id, dates in sample.groupby("participant")["date"]},
        depends="labels",
        progress=progress,
        reads_fixes=True,
        text="Checking the audit sample",
    )
    within = legs[["participant", "start"]].reset_index().merge(days, on="participant", suffixes=("", "_of_day"))
    within = within[(within["start"] >= within["start_of_day"]) & (within["start"] < within["end"])]
    return np.asarray(legs.index.isin(within["index"]))


def _audited_days(study: Study, participant: str, sample: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    days, labels = recorded_days(study, participant), spans_of(read_true_labels(study, participant))
    drawn = days["date"].isin(sample.get(participant, []))
    days = days.loc[drawn & (overlap_s(labels, *spans_of(days)) > 0), ["start", "end"]]
    audited = [days[:0]]
    for group, trace in traces_in_pieces(study, participant, days):
        travel = clip_to_windows(segment_trace(trace, read_settings(study, TraceLimits)), group)
        travel = travel[travel["mode"] == TRAVEL]
        travel_s = np.bincount(travel["window"], travel["end"] - travel["start"], len(group))
        labelled_s = np.bincount(travel["window"], overlap_s(labels, *spans_of(travel)), len(group))
        audited.append(group[labelled_s >= LABELLED_SHARE * travel_s])
    return pd.concat(audited, ignore_index=True)
