"""How phones spoil a record: they sleep, wake late, lose the signal, and give a mast's position for their own."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats
from modedetect.traces.geometry import METRES_PER_DEGREE, Points, to_plane

_MAST_SPACING_M = 1700
_STILL_M, _STILL_S = 100, 360
"""A phone that logs only on the move falls asleep after this long within this distance."""
_INDOORS_S = 3 * 3600
"""In a stay of this length, a phone that gives masts at home has nothing else after the first quarter of an hour."""


@dataclass(frozen=True)
class Phone:
    spacing_s: float
    logs_accuracy: bool = True
    duty_s: tuple[float, float] = (1, 1)
    """It is on for the first of these times in each period of the second."""
    wakes_after_m: float = 0
    """If not 0, it sleeps in stays, and wakes this far from where it slept."""
    stray_share: float = 0
    masts_on_trains: bool = False
    masts_at_home: bool = False
    tunnel: bool = False
    """Whether it has no signal for a third of each train ride."""


PHONES = {
    "masts": Phone(30, masts_on_trains=True, masts_at_home=True),
    "unmarked masts": Phone(30, logs_accuracy=False, masts_on_trains=True, masts_at_home=True),
    "strays": Phone(60, logs_accuracy=False, stray_share=0.03),
    "sparse": Phone(300),
    "very sparse": Phone(900),
    "duty-cycled": Phone(10, duty_s=(60, 600)),
    "on the move": Phone(15, wakes_after_m=300),
    "tunnel": Phone(10, tunnel=True),
}


def record_on_phone(rng: np.random.Generator, fixes: pd.DataFrame, truth: pd.DataFrame, phone: Phone) -> pd.DataFrame:
    """Return what the phone logs in place of these fixes, which have its spacing. `truth` has the legs and stays."""
    t, draws = fixes["t"].to_numpy(), rng.random((len(fixes), 4))
    start, end, mode = (truth[name].to_numpy() for name in ("start", "end", "mode"))
    row = (np.searchsorted(start, t, "right") - 1).clip(0)
    since, until, on_train = t - start[row], end[row] - t, mode[row] == "train"
    indoors = phone.masts_at_home & (since + until > _INDOORS_S) & (since > 900) & ~on_train

    kept = t % phone.duty_s[1] < phone.duty_s[0]
    kept &= ~(phone.tunnel & on_train & (since < 2 * until) & (until < 2 * since))
    kept &= ~indoors | (draws[:, 0] < phone.spacing_s / 1200)
    if phone.wakes_after_m:
        kept &= _awake(t, to_plane(fixes["lat"].to_numpy(), fixes["lon"].to_numpy()), phone.wakes_after_m)

    at_mast = indoors | (phone.masts_on_trains & on_train) | (draws[:, 0] < phone.stray_share)
    lat, lon = (_mast(fixes[name].to_numpy(), draws[:, axis]) for axis, name in enumerate(("lat", "lon"), 1))
    logged = fixes.copy()
    logged.loc[at_mast, ["lat", "lon", "logged_speed", "accuracy"]] = np.column_stack(
        [lat, lon, np.full(len(t), np.nan), (700 + 1200 * draws[:, 3]).round()]
    )[at_mast]
    if not phone.logs_accuracy:
        logged["accuracy"] = np.nan
    return logged[kept].reset_index(drop=True)


def _mast(degrees: Floats, draws: Floats) -> Floats:
    """Return one coordinate of a mast in reach, which is not always the nearest."""
    spacing = _MAST_SPACING_M / METRES_PER_DEGREE
    return np.asarray((np.round(degrees / spacing + 0.7 * (draws - 0.5)) * spacing).round(6))


def _awake(t: Floats, points: Points, wakes_after_m: float) -> Bools:
    awake, anchor = np.ones(len(t), bool), 0
    for fix in range(len(t)):
        if abs(points[fix] - points[anchor]) > (wakes_after_m if t[fix] - t[anchor] > _STILL_S else _STILL_M):
            anchor = fix
        awake[fix] = t[fix] - t[anchor] <= _STILL_S
    return awake
