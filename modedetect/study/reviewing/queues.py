"""The review queues: days or legs across the study, in one of several orders."""

import numpy as np
import pandas as pd

from modedetect.intervals import spans_from
from modedetect.modes import Modes
from modedetect.study.access import Study, require_team, visible_participants
from modedetect.study.audit import audit_days
from modedetect.study.caching import compute_cached
from modedetect.study.overview import review_progress
from modedetect.study.participants import recorded_days, timezones
from modedetect.study.reviewing.disagreements import disagreements
from modedetect.study.reviewing.leg_predictions import method_disagreements
from modedetect.study.reviewing.legs_to_review import legs_to_review, most_useful_first
from modedetect.study.settings import read_settings
from modedetect.study.timelines import read_log, read_model_detections
from modedetect.timeline.blind import blind_timeline
from modedetect.timeline.days import Calendar, date_at
from modedetect.timeline.review_orders import Order
from modedetect.timeline.review_status import review_status

COLUMNS = ["participant", "date", "at", "start", "end", "mode", "other_mode", "seconds", "mended_s", "legs", "done"]
COLUMNS += ["implausible"]
MIN_BLIND_DAYS = 5
_PARTICIPANTS_TRIED_FIRST = 5


def review_queue(study: Study, order: str, participant: str | None = None, mode: str | None = None) -> pd.DataFrame:
    """Return COLUMNS of the days or legs to review, those that are `done` too. Only legs have `at` and `mode`."""
    require_team(study)
    only = None if participant is None else [participant]
    items = _items(study, Order(order), only).reindex(columns=COLUMNS)
    if participant is not None:
        items = items[items["participant"] == participant]
    if mode is not None and order in (Order.DAY_BY_DAY, Order.AUDIT):
        legs = legs_to_review(study, only)
        with_mode = legs.loc[legs["mode"] == mode, ["participant", "date"]].drop_duplicates()
        items = items.astype({"date": str}).merge(with_mode.astype(str))
    elif mode is not None and order != Order.BLIND:  # There, it would give the detection away.
        items = items[(items["mode"] == mode) | (items["other_mode"] == mode)]
    return items.astype({"done": bool}).reset_index(drop=True)


def _items(study: Study, order: Order, only: list[str] | None) -> pd.DataFrame:
    """Return the items of an order. Those of other participants than `only` may be left out."""
    match order:
        case Order.DAY_BY_DAY:
            return _as_items(review_progress(study, only=only))
        case Order.MOST_DOUBTFUL:
            return most_useful_first(legs_to_review(study, only))
        case Order.METHODS_DISAGREE:
            return _methods_disagree(study, only)
        case Order.IMPLAUSIBLE:
            legs = legs_to_review(study, only)
            return legs[legs["implausible"] != ""].sort_values("seconds", ascending=False, kind="stable")
        case Order.AUDIT:
            return _audit(study)
        case Order.PEOPLE_DISAGREE:
            return _people_disagree(study)
        case Order.BLIND:
            return _blind(study)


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
        found = list(days.sort_values(["checked", "idle"], kind="stable").head(1).itertuples())
        if found and not found[0].checked:
            break
    return (found[0].participant, found[0].date) if found else None


def participant_days(study: Study, participant: str, blind: bool = False) -> pd.DataFrame:
    """Return `date`, `legs` and `done` of each of a participant's days."""
    require_team(study)
    days = _blind_days(study, participant, study.actor.author) if blind else review_progress(study, only=[participant])
    return _as_items(days)[["date", "legs", "done"]]


def _as_items(days: pd.DataFrame) -> pd.DataFrame:
    return days.rename(columns={"travel_s": "seconds", "checked": "done"})


def _audit(study: Study) -> pd.DataFrame:
    days = audit_days(study)
    return _as_items(days[days["in_sample"]])


def _blind_days(study: Study, participant: str, author: str) -> pd.DataFrame:
    rows = blind_timeline(
        read_model_detections(study, participant), read_log(study, participant), author, read_settings(study, Modes)
    )
    days = recorded_days(study, participant)
    return days.join(review_status(days, rows, spans_from([])))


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


def _methods_disagree(study: Study, only: list[str] | None) -> pd.DataFrame:
    legs = legs_to_review(study, only)
    if legs.empty:
        return legs
    detected = method_disagreements(study, only=only).rename(columns={"start": "at", "end": "detected_end"})
    legs = pd.merge_asof(legs.sort_values("at"), detected.sort_values("at"), on="at", by="participant")
    legs = legs[(legs["at"] < legs["detected_end"]) & (legs["disagreeing"] > 0)]
    return legs.iloc[np.argsort(-(legs["seconds"] * legs["disagreeing"]).to_numpy(), kind="stable")]


def _people_disagree(study: Study) -> pd.DataFrame:
    found = disagreements(study).drop_duplicates(["participant", "start"])
    zone, hour = timezones(study), read_settings(study, Calendar).day_start_hour
    found = found.assign(at=(found["start"] + found["end"]) // 2, seconds=found["end"] - found["start"], done=False)
    dates = [date_at(at, zone[id], hour).isoformat() for id, at in zip(found["participant"], found["at"], strict=True)]
    return found.assign(date=dates).sort_values("seconds", ascending=False, kind="stable")
