"""Review, My trips, Results and the exports show one timeline, whatever people did to it."""

import datetime as dt
from random import Random

import pandas as pd
import pytest

from modedetect.api import table
from modedetect.modes import NOT_TRAVEL
from modedetect.study.people.links import assign
from modedetect.study.reviewing.day_view import day_view
from modedetect.study.reviewing.queues import review_queue
from tests.commuter import at
from tests.people import action, apply_actions, study_as
from tests.routine import WORK, square
from tests.timeline.random_edits import AUTHORS, random_action

DATE = "2025-06-03"


def review_rows(study):
    """Return the rows of P1's day in Review."""
    return pd.DataFrame(day_view(study, "P1", dt.date.fromisoformat(DATE))["rows"])


def edit_at_random(study, seed):
    """Let the owner, a reviewer and the participant edit P1's day between its first stay and its last.

    Return the study as the participant sees it.
    """
    random, made = Random(seed), {author: [] for author in AUTHORS}
    assign(study, "Lan", ["P1"])
    people = {
        "owner": study,
        "Lan": study_as(study, "reviewer", "Lan"),
        "participant": study_as(study, "participant", "P1"),
    }
    apply_actions(study, "P1", action("area", area={"id": "work", "corners": square(WORK)}))
    for _ in range(25):
        author = random.choice(AUTHORS)
        rows = review_rows(study).query(f"start > {at('05:00')} and end < {at('22:00')}")
        fields = action("label") | random_action(random, rows, author, made[author])
        apply_actions(people[author], "P1", fields)
        made[author] += [] if "target" in fields else [fields["id"]]
    return people["participant"]


def as_tuples(rows):
    return list(rows[["start", "end", "mode", "source"]].itertuples(index=False, name=None))


def exported(study, what):
    rows = table(study, what).query(f"participant == 'P1' and date == '{DATE}'")
    return rows.assign(**{name: rows[name].map(pd.Timestamp.timestamp) for name in ("start", "end") if name in rows})


@pytest.mark.parametrize("seed", range(3))
def test_after_random_edits_review_the_queue_and_the_tables_have_the_same_legs(routine, seed):
    edit_at_random(routine, seed)
    rows = review_rows(routine)
    legs = rows[~rows["mode"].isin(NOT_TRAVEL)]
    assert len(legs) > 0
    assert as_tuples(exported(routine, "legs")) == as_tuples(legs)
    queued = review_queue(routine, "queue", "P1").query(f"date == '{DATE}'")
    assert sorted(queued["start"]) == list(legs["start"])
    trips = day_view(routine, "P1", dt.date.fromisoformat(DATE))["trips"]
    assert exported(routine, "trips")[["start", "end"]].values.tolist() == [[t["start"], t["end"]] for t in trips]
    minutes = (legs["end"] - legs["start"]).groupby(legs["mode"]).sum() / 60
    day = exported(routine, "days").iloc[0]
    assert {mode: day[f"{mode}_min"] for mode in minutes.index} == pytest.approx(minutes.to_dict(), abs=0.01)
