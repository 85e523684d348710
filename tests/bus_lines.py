"""Lines along the journeys' road, and a study with a ride on them."""

import numpy as np
import pandas as pd

from modedetect.formats.contents import StopFile
from modedetect.study.edits import save_edits
from modedetect.study.importing.imports import store_fixes
from modedetect.study.importing.stops import store_stops
from modedetect.study.labels.imported import imported_edits
from modedetect.study.modelling.detection import detect
from tests.journeys import T0, degrees, journey

HOP = [(50, 10), (30, 0)]
"""To the next stop, 500 m on, and a halt there."""
ODD_NAME = "=<b>32</b>"
RIDE = (T0 + 9200, T0 + 9570)


def lines_of(*lines, kind="bus", origin=(0, 0)):
    """A line is a name and its stops: metres east, or (east, north). A stop is named for its position."""
    lines = [(name, [stop if isinstance(stop, tuple) else (stop, 0) for stop in stops]) for name, stops in lines]
    places = list(dict.fromkeys(stop for _, stops in lines for stop in stops))
    lat, lon = degrees(*np.array(places, float).T, origin)
    names = [f"{east} m" + (f" at {north}" if north else "") for east, north in places]
    stops = pd.DataFrame({"name": names, "lat": lat, "lon": lon, "kind": kind})
    calls = pd.DataFrame(
        [(number, places.index(stop)) for number, (_, own) in enumerate(lines) for stop in own],
        columns=["line", "stop"],
    )
    shapes = stops.iloc[calls["stop"]].assign(line=calls["line"].to_numpy(), name=[lines[n][0] for n in calls["line"]])
    return StopFile("test", stops, shapes.reset_index(drop=True), calls)


def add_rider(study, participant="P1"):
    """Two hours at home, a walk of 2 km, the RIDE of five stops, the same walk, and two hours at work.

    Line ODD_NAME calls at each of those stops. Line 7 runs along it, and calls at only one on the way.
    """
    walk = (2000, 1)
    fixes = journey((7200, 0), walk, *HOP * 4, HOP[0], walk, (7200, 0), origin=(52, 5))
    store_fixes(study, participant, "logger", fixes)
    lines = lines_of((ODD_NAME, range(0, 7000, 500)), ("7", [1000, 2000, 3000, 4500, 6000]), origin=(52, 5))
    store_stops(study, "lines", lines)
    edges = [T0, T0 + 7200, *RIDE, RIDE[1] + 2000, RIDE[1] + 9200]
    modes = ["stationary", "walk", "bus", "walk", "stationary"]
    labels = pd.DataFrame({"start": edges[:-1], "end": edges[1:], "wording": modes})
    save_edits(study, participant, list(imported_edits(labels)))
    detect(study, "rules")
    return study
