"""The review queues: days or legs across the study, in one of several orders."""

from collections.abc import Callable
from typing import Literal

import numpy as np
import pandas as pd

from modedetect.intervals import clip_to_windows
from modedetect.modes import NOT_TRAVEL, Modes
from modedetect.study.access import Study, require_team, visible_participants
from modedetect.study.audit import audit_days
from modedetect.study.caching import compute_cached
from modedetect.study.overview import count_reviewed, review_progress
from modedetect.study.participants import recorded_days, timezones
from modedetect.study.reviewing.disagreements import disagreements
from modedetect.study.reviewing.leg_predictions import method_disagreements
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_detections, read_log, read_timeline
from modedetect.timeline.blind import blind_timeline
from modedetect.timeline.days import Calendar, date_at
from modedetect.timeline.edits import TRUTH, in_force
from modedetect.timeline.other_marks import not_carried_intervals

Order = Literal["days", "queue", "disagree", "audit", "disputes", "blind"]
COLUMNS = ["participant", "date", "at", "mode", "other_mode", "seconds", "legs", "done"]
DEFAULT_CONFIDENCE = 0.5
"""Used where a method gives no confidence, so that its longest legs come first."""
MIN_BLIND_DAYS = 5
_PARTICIPANTS_TRIED_FIRST = 5


def review_queue(study: Study, order: Order, participant: str | None = None, mode: str | None = None) -> pd.DataFrame:
    """Return COLUMNS of the days or legs to review, those that are `done` too. Only legs have `at` and `mode`."""
    require_team(study)
    items = _ORDERS[order](study).reindex(columns=COLUMNS)
    if participant is not None:
        items = items[items["participant"] == participant]
    if mode is not None and order in ("days", "audit"):
        legs = _legs(study)
        items = items.merge(legs.loc[legs["mode"] == mode, ["participant", "date"]].drop_duplicates())
    elif mode is not None and order != "blind":  # There, it would give the detection away.
        items = items[(items["mode"] == mode) | (items["other_mode"] == mode)]
    return items.astype({"done": bool}).reset_index(drop=True)


def first_day(study: Study, participant: str | None = None) -> tuple[str, str] | None:
    """Return the participant and date to open first: an unreviewed day, with travel if there is one."""
    require_team(study)
    found = []
    for only in (
        [[participant]]
        if participant is not None
        else [list(visible_participants(study))[:_PARTICIPANTS_TRIED_FIRST], None]
    ):
        days = review_progress(study, only=only).assign(idle=lambda days: days["legs"] == 0)
        found = list(days.sort_values(["reviewed", "idle"], kind="stable").head(1).itertuples())
        if found and not found[0].reviewed:
            break
    return (found[0].participant, found[0].date) if found else None


def participant_days(study: Study, participant: str, blind: bool = False) -> pd.DataFrame:
    """Return `date`, `legs` and `done` of each of a participant's days."""
    require_team(study)
    days = _blind_days(study, participant, study.actor.author) if blind else review_progress(study, only=[participant])
    return _as_items(days)[["date", "legs", "done"]]


def _as_items(days: pd.DataFrame) -> pd.DataFrame:
    return days.rename(columns={"travel_s": "seconds", "reviewed": "done"})


def _audit(study: Study) -> pd.DataFrame:
    days = audit_days(study)
    return _as_items(days[days["in_sample"]])


def _blind_days(study: Study, participant: str, author: str) -> pd.DataFrame:
    rows = blind_timeline(
        read_detections(study, participant), read_log(study, participant), author, read_settings(study, Modes)
    )
    return count_reviewed(recorded_days(study, participant), rows)


def _blind(study: Study) -> pd.DataFrame:
    """Return the audit's days, so that all raters label the same ones, and at least a few in a small study."""
    days = audit_days(study).query("legs > 0")
    sample = days.head(max(int(days["in_sample"].sum()), MIN_BLIND_DAYS))[["participant", "date"]]
    if sample.empty:
        return sample
    own = compute_cached(
        study, "blind progress", _blind_days, study.actor.author, depends="timeline", only=set(sample["participant"])
    )
    return _as_items(sample.merge(own))


def _participant_legs(study: Study, participant: str) -> pd.DataFrame:
    rows, days = read_timeline(study, participant), recorded_days(study, participant)
    legs = rows.loc[~rows["mode"].isin(NOT_TRAVEL), ["start", "end", "mode", "confidence", "source"]]
    legs = legs.assign(at=(legs["start"] + legs["end"]) // 2, seconds=legs["end"] - legs["start"])
    legs = clip_to_windows(legs.assign(start=legs["at"], end=legs["at"] + 1), days)
    uncarried = clip_to_windows(legs, not_carried_intervals(in_force(read_log(study, participant))))
    legs = legs.assign(date=days["date"].to_numpy()[legs["window"]], done=legs["source"].isin(TRUTH))
    return legs.loc[~legs["at"].isin(uncarried["at"]), ["date", "at", "mode", "seconds", "confidence", "done"]]


def _legs(study: Study) -> pd.DataFrame:
    legs = compute_cached(study, "legs to review", _participant_legs, depends="timeline")
    return legs.reindex(columns=["participant", "date", "at", "mode", "seconds", "confidence", "done"])


def _most_doubtful(study: Study) -> pd.DataFrame:
    legs = _legs(study)
    wrong_s = legs["seconds"] * (1 - legs["confidence"].fillna(DEFAULT_CONFIDENCE))
    return legs.iloc[np.argsort(-wrong_s.to_numpy(), kind="stable")]


def _methods_disagree(study: Study) -> pd.DataFrame:
    legs = _legs(study)
    if legs.empty:
        return legs
    detected = method_disagreements(study).sort_values("start")
    legs = pd.merge_asof(legs.sort_values("at"), detected, left_on="at", right_on="start", by="participant")
    legs = legs[(legs["at"] < legs["end"]) & (legs["dissent"] > 0)]
    return legs.iloc[np.argsort(-(legs["seconds"] * legs["dissent"]).to_numpy(), kind="stable")]


def _people_disagree(study: Study) -> pd.DataFrame:
    found = disagreements(study).drop_duplicates(["participant", "start"])
    zone, hour = timezones(study), read_settings(study, Calendar).day_start_hour
    found = found.assign(at=(found["start"] + found["end"]) // 2, seconds=found["end"] - found["start"], done=False)
    dates = [date_at(at, zone[id], hour).isoformat() for id, at in zip(found["participant"], found["at"], strict=True)]
    return found.assign(date=dates).sort_values("seconds", ascending=False, kind="stable")


_ORDERS: dict[Order, Callable[[Study], pd.DataFrame]] = {
    "days": lambda study: _as_items(review_progress(study)),
    "queue": _most_doubtful,
    "disagree": _methods_disagree,
    "audit": _audit,
    "disputes": _people_disagree,
    "blind": _blind,
}
