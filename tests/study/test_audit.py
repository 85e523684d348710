import sqlite3
from contextlib import closing

import numpy as np
import pytest

from modedetect.analysis.travel.counting import Counting
from modedetect.store.migrations.version_2 import audit as upgrade
from modedetect.study.audit import Audit, _random_numbers, audit_days
from modedetect.study.edits import act
from modedetect.study.importing.imports import store_fixes
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.people.links import assign
from modedetect.study.reporting.exports import table
from modedetect.study.settings import change_settings
from modedetect.timeline.actions import Action, Span
from tests.measured_timelines import HOUR, at, trace_at
from tests.people import study_as


def record(study, participant, days, hours=10):
    t = at("2025-03-01T08:00Z") + np.add.outer(np.array(days) * 24 * HOUR, np.arange(0.0, hours * HOUR, 100)).ravel()
    fixes = trace_at(t, 0 * t).assign(logged_speed=0.0, accuracy=5.0)
    store_fixes(study, participant, f"{participant} {days}", fixes)
    refresh_detections(study)


def review(study, days, order=""):
    for day in days.itertuples():
        span = Span(start=day.start + 7 * HOUR, end=day.start + 8 * HOUR, mode="stationary")
        action = Action(id=day.date, action="label", spans=[span], order=order)
        act(study, day.participant, [action])


def names(days):
    return set(days["participant"] + days["date"])


@pytest.fixture
def uneven(empty_study):
    for participant, days, hours in (("A", range(30), 10), ("B", range(3), 10), ("C", [0], 10), ("D", [0], 2)):
        record(empty_study, participant, days, hours)
    return empty_study


def test_the_sample_is_even_over_people_and_holds_only_days_that_count(uneven):
    days = audit_days(uneven)
    assert days[days["in_sample"]]["participant"].value_counts().to_dict() == {"A": 6, "B": 3, "C": 1}
    assert names(days[days["counted"]]) == names(table(uneven, "days").query("counted"))
    assign(uneven, "Lan", ["A"])
    own = audit_days(study_as(uneven, "reviewer", "Lan"))
    assert names(own[own["in_sample"]]) == names(days.query("in_sample and participant == 'A'"))
    for rule, people in (({"valid_day_h": 1}, "ABCD"), ({"valid_days": 2}, "AB")):
        change_settings(uneven, Counting, **rule)
        assert set(audit_days(uneven).query("in_sample")["participant"]) == set(people)


def test_days_that_were_drawn_and_reviewed_stay_in_the_sample_after_more_imports(uneven):
    drawn = audit_days(uneven).query("in_sample")
    review(uneven, drawn, "audit")
    assert names(audit_days(uneven).query("audited")) == names(drawn)
    record(uneven, "E", range(9))
    sample = audit_days(uneven).query("in_sample")
    assert names(drawn) < names(sample)
    review(uneven, sample[~sample["checked"]], "audit")
    assert names(audit_days(uneven).query("audited")) == names(sample)


def test_an_upgraded_study_keeps_its_audit_and_gains_no_day_by_reviewing_it_later(uneven):
    change_settings(uneven, Audit, share=0.5, seed=4)
    days = audit_days(uneven).query("counted")
    keys = days["participant"].map({"A": 1, "B": 2, "C": 3})
    old = days.assign(draw=_random_numbers(4, keys, days["date"])).query("draw < 0.5").sort_values("draw")
    review(uneven, old[:12])
    with closing(sqlite3.connect(uneven.folder.path / "study.sqlite")) as db:
        db.executescript(upgrade.CHANGES[0])
    change_settings(uneven, Audit, share=0.1)
    review(uneven, old[12:])
    assert len(old) > 12
    assert names(audit_days(uneven).query("in_sample")) == names(audit_days(uneven).query("audited")) == names(old[:12])
