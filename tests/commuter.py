"""A participant whose two days are known to the minute, since imported labels cover them."""

from datetime import datetime

import numpy as np
import pandas as pd

from modedetect.study.edits import save_edits
from modedetect.study.importing.imports import store_fixes
from modedetect.study.labels.imported import imported_edits
from modedetect.study.modelling.detection import detect

METRES_A_DEGREE = 111_195
# Start, end, mode, and metres northwards. Monday the 2nd has no trips.
LEGS = [
    ("08:12", "08:41", "bus", 6200),
    ("10:00", "10:10", "walk", 800),
    ("10:10", "10:30", "train", 20_000),
    ("13:00", "13:20", "car", -10_000),
    ("15:00", "15:10", "walk", -800),
    ("18:00", "18:20", "bike", -5000),
]


def at(clock, day=3):
    """A time in Utrecht, in June 2025."""
    return int(datetime.fromisoformat(f"2025-06-{day:02}T{clock}+02:00").timestamp())


def add_commuter(study, participant="P1"):
    edges = [at("07:00", 2), *(at(clock) for leg in LEGS for clock in leg[:2]), at("22:00")]
    north = np.cumsum([0, *(metres for leg in LEGS for metres in (0, leg[3])), 0])
    t = np.arange(edges[0], edges[-1] + 1, 20.0)
    lat = 52 + np.interp(t, edges, north) / METRES_A_DEGREE
    fixes = pd.DataFrame({"t": t, "lat": lat, "lon": 5.1, "logged_speed": np.nan, "accuracy": np.nan})
    store_fixes(study, participant, "logger", fixes)
    modes = [*(mode for leg in LEGS for mode in ("stationary", leg[2])), "stationary"]
    labels = pd.DataFrame({"start": edges[:-1], "end": edges[1:], "wording": modes}).query("end > start")
    save_edits(study, participant, list(imported_edits(labels)))
    detect(study, "rules")
    return study


def gpx(day, zone="Z"):
    """Ten minutes at rest, a quarter of an hour on a bike, and ten minutes at rest, from 09:00."""
    points = "".join(
        f'<trkpt lat="{52 + 4.5 * min(max(s - 600, 0), 900) / METRES_A_DEGREE:.6f}" lon="5.1">'
        f"<time>2025-06-{day:02}T09:{s // 60:02}:{s % 60:02}{zone}</time></trkpt>"
        for s in range(0, 2100, 5)
    )
    return f'<?xml version="1.0"?><gpx version="1.1"><trk><trkseg>{points}</trkseg></trk></gpx>'.encode()
