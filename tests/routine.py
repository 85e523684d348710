"""A participant with a plain routine and no labels, detected by the rules, for the tests of Review.

On 2, 3 and 4 June they walk, ride and walk to work, and back the same way. In the night after the 4th they cycle
across the start of the day. On the 5th they come home underground, without fixes, and on the 6th they stay there.
"""

import shutil

import numpy as np
import pandas as pd
import pytest

from modedetect.study.access import open_study
from modedetect.study.importing.imports import store_fixes
from modedetect.study.modelling.detection import detect
from tests.commuter import METRES_A_DEGREE, at

HOME, STOP, OTHER_STOP, WORK, AWAY = (0, 0), (800, 0), (800, 9000), (1600, 9000), (-5400, 0)
"""Metres north and east."""
_COMMUTE = {"08:00": HOME, "08:10": STOP, "08:25": OTHER_STOP, "08:35": WORK}
_COMMUTE |= {"17:00": WORK, "17:10": OTHER_STOP, "17:25": STOP, "17:35": HOME}
_PLACES = {
    at("07:00", 2): HOME,
    **{at(clock, day): where for day in (2, 3, 4) for clock, where in _COMMUTE.items()},
    at("02:45", 5): HOME,
    at("03:15", 5): AWAY,
    at("12:00", 5): AWAY,
    at("12:20", 5): HOME,
    at("22:00", 6): HOME,
}


def degrees(north, east):
    return 52 + north / METRES_A_DEGREE, 5 + east / (METRES_A_DEGREE * np.cos(np.radians(52)))


def square(place, metres=50):
    return [degrees(place[0] + a * metres, place[1] + b * metres) for a, b in ((-1, -1), (-1, 1), (1, 1), (1, -1))]


def add_routine(study, participant):
    times, (north, east) = list(_PLACES), np.array(list(_PLACES.values())).T
    t = np.arange(times[0], times[-1] + 1, 10.0)
    t = t[(t <= at("12:00", 5)) | (t >= at("12:20", 5))]
    lat, lon = degrees(np.interp(t, times, north), np.interp(t, times, east))
    fixes = pd.DataFrame({"t": t, "lat": lat, "lon": lon, "logged_speed": np.nan, "accuracy": 7.0})
    store_fixes(study, participant, f"logger of {participant}", fixes)
    detect(study, "rules")


@pytest.fixture(scope="session")
def built_routine(tmp_path_factory):
    study = open_study(tmp_path_factory.mktemp("routine") / "study")
    for participant in ("P1", "P2"):
        add_routine(study, participant)
    return study


@pytest.fixture
def routine(built_routine, tmp_path):
    """A study in which P1 and P2 have this routine."""
    return open_study(shutil.copytree(built_routine.folder.path, tmp_path / "routine"))
