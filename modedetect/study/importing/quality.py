"""How well each participant's days were recorded."""

import pandas as pd

from modedetect.progress import Progress, silent
from modedetect.study.access import Study
from modedetect.study.caching import compute_cached, is_cached
from modedetect.study.fixes import fixes_in_pieces
from modedetect.study.participants import recorded_days
from modedetect.study.settings import read_settings
from modedetect.traces.limits import TraceLimits
from modedetect.traces.quality import MEASURES, quality_of_days
from modedetect.traces.recording_styles import FEW_FIXES

_NAME = "quality"


def _days(study: Study, participant: str) -> pd.DataFrame:
    days, limits = recorded_days(study, participant), read_settings(study, TraceLimits)
    measured = [quality_of_days(fixes, group, limits) for group, fixes in fixes_in_pieces(study, participant, days)]
    days = days.join(pd.concat(measured) if measured else pd.DataFrame(columns=MEASURES, dtype=float))
    return days[days["fixes"] > 0]


def quality(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """A row for each `participant` and local day (`date`, `start`, `end`) that has fixes.

    Its `style`, `fixes`, `recorded_s`, median `spacing_s`, `gaps` and `longest_gap_s`, and the fixes that cleaning
    leaves out as `outliers` or as `doubles`. See `traces.quality`.
    """
    table = compute_cached(
        study, _NAME, _days, depends="fixes", progress=progress, reads_fixes=True, text="Measuring quality"
    )
    return table.reindex(columns=["participant", "date", "start", "end", *MEASURES])


def measure_quality(study: Study, progress: Progress = silent) -> None:
    """Compute `quality` and cache it. Jobs call this."""
    quality(study, progress)


def is_measured(study: Study) -> bool:
    """Return whether `quality` is cached, so that it reads no fixes."""
    return is_cached(study, _NAME, depends="fixes")


def by_participant(days: pd.DataFrame) -> pd.DataFrame:
    """Sum up `quality` by participant: `days`, the `first` and `last`, the usual `style`, and figures over the days."""
    how = {"days": ("date", "size"), "first": ("date", "min"), "last": ("date", "max"), "fixes": ("fixes", "sum")}
    how |= {name: (name, "median") for name in ("recorded_s", "spacing_s")}
    how |= {name: (name, "sum") for name in ("gaps", "outliers", "doubles")} | {
        "longest_gap_s": ("longest_gap_s", "max")
    }
    # A day of few fixes says little about the device.
    votes = (days["style"] != FEW_FIXES).groupby([days["participant"], days["style"]]).sum().sort_values(kind="stable")
    people = days.groupby("participant", as_index=False).agg(**how)
    return people.assign(style=people["participant"].map(dict(votes.index.tolist())))
