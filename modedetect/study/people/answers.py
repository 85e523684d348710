"""Which participants have answered which days, and how long after the trips."""

import pandas as pd

from modedetect.store import links
from modedetect.study.access import Study, require_team, visible_participants
from modedetect.study.caching import compute_cached
from modedetect.study.people.my_trips import load_questions
from modedetect.timeline.trip_questions import answered_days

_COLUMNS = ["date", "trips", "open", "answered", "delay_s"]


def invited_participants(study: Study) -> list[str]:
    """Return the participants whom the actor may see and who were ever given a link."""
    require_team(study)
    keys = {link.participant for link in links.list_all(study.folder)}
    return [id for id, key in visible_participants(study).items() if key in keys]


def _days(study: Study, participant: str) -> pd.DataFrame:
    days, asked, *_ = load_questions(study, participant)
    return days.join(answered_days(asked), how="inner")[_COLUMNS].reset_index(drop=True)


def answers_by_day(study: Study) -> pd.DataFrame:
    """Return a row for each day that an invited participant is asked about, with its count of open trips."""
    table = compute_cached(study, "answers", _days, depends="timeline", only=set(invited_participants(study)))
    return table.reindex(columns=["participant", *_COLUMNS])
