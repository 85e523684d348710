"""A study with one day of a logger that is off for six hours, and comes back 9 km further east."""

from modedetect.study.importing.imports import import_traces
from modedetect.study.modelling.detection import refresh_detections
from tests.journeys import journey
from tests.study.walks import HOUR, at, write

START = at("05:00")
SILENT, BACK = START + HOUR, START + 7 * HOUR
RIDE = BACK + HOUR, BACK + HOUR + 900
"""A ride at 72 km/h, which was recorded."""


def add_silent_day(study, folder):
    """The day is 4 June 2024 in Amsterdam, where the silence lasts from 08:00 to 14:00."""
    parts = (HOUR, 0), (6 * HOUR, 9000 / (6 * HOUR), "silent"), (HOUR, 0), (900, 20), (HOUR, 0)
    fixes = journey(*parts, spacing_s=10, origin=(52.3, 4.9), start=START)
    import_traces(study, [write(folder / "silent.csv", fixes[["t", "lat", "lon"]])], "P1")
    refresh_detections(study)
    return study
