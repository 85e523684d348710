"""The sequences in a study's labelled travel. Detections and bulk labels are not used."""

import numpy as np
import pandas as pd

from modedetect.intervals import clip_to_windows
from modedetect.modes import Modes
from modedetect.progress import Progress, silent
from modedetect.study.access import Study, require_owner
from modedetect.study.caching import compute_cached
from modedetect.study.fixes import read_trace, traces_in_pieces
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_true_labels
from modedetect.traces import sequences as cutting
from modedetect.traces.limits import TraceLimits
from modedetect.traces.runs import runs
from modedetect.traces.sequences import METRICS, SequenceLimits

COLUMNS = ["participant", "start", "end", "mode", "duration_s", *METRICS]


def sequences(study: Study, progress: Progress = silent, singles: bool = False) -> pd.DataFrame:
    """Return COLUMNS for each sequence. Those of a single fix have no metrics, and are left out unless `singles`."""
    require_owner(study)
    limits = read_settings(study, SequenceLimits)
    table = compute_cached(
        study,
        "sequences",
        _sequences,
        limits,
        depends="labels",
        progress=progress,
        reads_fixes=True,
        text="Cutting traces into sequences",
    ).reindex(columns=COLUMNS)
    return table if singles else table.dropna(subset="mean_kmh", ignore_index=True)


def sequences_within(study: Study, participant: str, windows: pd.DataFrame) -> pd.DataFrame:
    """Return the `sequences` of one participant, cut from only those parts of their labels that lie in the windows."""
    labels = clip_to_windows(_labels(study, participant), windows)
    table = _cut_labels(study, participant, labels, read_settings(study, SequenceLimits))
    return table.reindex(columns=COLUMNS[1:]).dropna(subset="mean_kmh", ignore_index=True)


def observed_labels(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """Return each label that may be scored, with its number of `fixes` and the time that they cover (`observed_s`)."""
    require_owner(study)
    limits = read_settings(study, SequenceLimits)
    return compute_cached(
        study,
        "observed labels",
        _observed,
        limits,
        depends="labels",
        progress=progress,
        reads_fixes=True,
        text="Adding up the labelled time",
    ).reindex(columns=["participant", "start", "end", "mode", "fixes", "observed_s"])


def speed_profile(study: Study, participant: str, start: int, end: int) -> pd.DataFrame:
    """Return the `speed_kmh` of each fix in an interval, with the `minutes` since `start`."""
    trace = read_trace(study, participant, start, end)
    speed = cutting.speeds_kmh(trace, read_settings(study, SequenceLimits))
    profile = pd.DataFrame({"minutes": (trace["t"] - start) / 60, "speed_kmh": speed})
    return profile[trace["t"].between(start, end, inclusive="left") & ~trace["inferred"]]


def _labels(study: Study, participant: str) -> pd.DataFrame:
    """Return a participant's labels, with touching ones of one mode merged so that they do not cut a sequence."""
    labels = read_true_labels(study, participant)
    start, end, mode = (labels[name].to_numpy() for name in ("start", "end", "mode"))
    first, after = runs(mode, np.cumsum(start != np.roll(end, 1)))
    return pd.DataFrame({"start": start[first], "end": end[after - 1], "mode": pd.array(mode[first], "str")})


def _sequences(study: Study, participant: str, limits: SequenceLimits) -> pd.DataFrame:
    return _cut_labels(study, participant, _labels(study, participant), limits)


def _cut_labels(study: Study, participant: str, labels: pd.DataFrame, limits: SequenceLimits) -> pd.DataFrame:
    legs, parts = labels[labels["mode"].isin(read_settings(study, Modes).names)], []
    for group, trace in traces_in_pieces(study, participant, legs):
        found = cutting.find_sequences(trace, group, limits, read_settings(study, TraceLimits))
        modes = group["mode"].array[found["interval"]]
        parts.append(found.assign(mode=modes, duration_s=found["end"] - found["start"]))
    return pd.concat(parts, ignore_index=True) if parts else legs


def _observed(study: Study, participant: str, limits: SequenceLimits) -> pd.DataFrame:
    labels, parts = _labels(study, participant), []
    for group, trace in traces_in_pieces(study, participant, labels):
        t = trace["t"][~trace["inferred"]]
        fixes = t.searchsorted(group["end"]) - t.searchsorted(group["start"])
        seconds = cutting.observed_seconds(trace, group, limits, read_settings(study, TraceLimits))
        parts.append(group.assign(fixes=fixes, observed_s=seconds))
    return pd.concat(parts, ignore_index=True) if parts else labels
