"""Unseen trips in a real study: what trains, what is asked, and what a shared table may hold."""

import numpy as np
import pytest

from modedetect.exports.masking.circles import HiddenAreas
from modedetect.exports.masking.hidden_travel import find_hidden_travel
from modedetect.study.edits import act
from modedetect.study.modelling.training import examples
from modedetect.study.reporting.timeline_loader import TimelineLoader
from modedetect.study.scoring.measured_legs import legs_with_fixes
from modedetect.timeline.actions import Action
from tests.silent_days import BACK, RIDE, SILENT, add_silent_day


@pytest.fixture
def silent_day(empty_study, tmp_path):
    return add_silent_day(empty_study, tmp_path)


def label(study, *spans):
    spans = [{"start": start, "end": end, "mode": mode} for start, end, mode in spans]
    act(study, "P1", [Action(id="labels", action="label", spans=spans)])


def test_a_confirmed_unseen_trip_neither_trains_nor_scores_though_it_holds_some_fixes(silent_day):
    label(silent_day, (BACK - 1800, BACK + 120, "bus"), (*RIDE, "car"))
    assert legs_with_fixes(silent_day)["mode"].tolist() == ["car"]
    for method in ("context", "forest"):
        assert set(examples(silent_day, method)["mode"]) == {"car"}


def test_a_change_of_mode_on_the_straight_line_from_a_hidden_place_is_hidden_too(silent_day):
    class AroundHome(HiddenAreas):
        def hides(self, lat, lon):
            return np.asarray(lon) < 4.905

        def centres_for(self, positions):
            return positions

    label(silent_day, (SILENT + 600, SILENT + 1200, "bus"), (SILENT + 1200, SILENT + 1800, "car"))
    timeline = TimelineLoader(silent_day).of("P1")
    shown = timeline.path[~find_hidden_travel(timeline, AroundHome([], 500)).points]
    assert shown["t"].min() == SILENT + 1800
