"""Legs that cannot be true. The trace goes at each detected mode's speed: a bus at 36 km/h, a train at 72."""

import pytest

from modedetect.analysis.travel.daily_totals import day_table
from modedetect.modes import Modes
from modedetect.timeline.actions import Action, action_to_edit
from modedetect.timeline.edits import Entry
from tests.measured_timelines import HOUR, at, log_entry, measured_timeline

START = "2024-03-04T06:00Z"
T0 = at(START)
RIDE = [("train", 600), ("stationary", 12 * HOUR)]


def faults(parts, *entries):
    return [fault for fault in measured_timeline(START, parts, entries, spacing_s=30).rows["implausible"] if fault]


def accepting(mode, labelled=True):
    span = {"start": T0, "end": T0 + 600, "mode": mode, "shown": mode, "labelled": labelled}
    return Entry(action_to_edit(Action(id="k", action="accept", spans=[span]), Modes()), 1, "owner", "owner", 0)


@pytest.mark.parametrize(
    ("parts", "label", "expected"),
    [
        (RIDE, (600, "bike"), ["too fast"]),
        (RIDE, (600, "car"), []),
        (RIDE, (600, "other"), []),
        ([("bus", 600)], (600, "bike"), []),
        ([("stationary", HOUR)], (HOUR, "car"), ["too slow"]),
        ([("stationary", HOUR)], (600, "car"), []),
        ([("walk", 60), ("gap", HOUR), ("walk", 60)], (HOUR, "walk"), []),
        ([("walk", 11 * HOUR)], (11 * HOUR, "walk"), ["too long"]),
    ],
)
def test_a_label_is_implausible_if_too_fast_slow_or_long_for_its_mode(parts, label, expected):
    assert faults(parts, log_entry("label", T0, T0 + label[0], label[1])) == expected


def test_an_implausible_label_earns_no_tick_and_no_active_minutes_until_it_is_accepted():
    bike, columns = log_entry("label", T0, T0 + 600, "bike"), ["bike_min", "active_min", "reviewed", "implausible_legs"]
    doubted, accepted = (measured_timeline(START, RIDE, edits) for edits in ([bike], [bike, accepting("bike")]))
    assert day_table(doubted)[columns].to_numpy().tolist() == [[10, 0, False, 1]]
    assert day_table(accepted)[columns].to_numpy().tolist() == [[10, 10, True, 0]]


def test_accepting_holds_only_for_the_mode_that_was_accepted():
    assert faults(RIDE, accepting("bike", labelled=False)) == []
    assert faults(RIDE, accepting("bike", labelled=False), log_entry("label", T0, T0 + 600, "walk")) == ["too fast"]
