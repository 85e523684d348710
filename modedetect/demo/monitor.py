"""A simulated personal monitor, which reads fine particles and counts steps. Its levels are made up."""

import numpy as np
import pandas as pd

from modedetect.demo.movement import drift
from modedetect.demo.travellers import Traveller
from modedetect.intervals import DAY_S, containing_span, spans_of
from modedetect.modes import STATIONARY

SPACING_S = 20
_TOWN_PM25 = 32
_BY_MODE = {
    "walk": (1.3, 108),
    "bike": (1.6, 55),
    "motorcycle": (2.2, 2),
    "car": (0.9, 0),
    "bus": (1.5, 3),
    "train": (0.8, 1),
    STATIONARY: (1.4, 6),
}
"""The level as a multiple of the town's, and steps a minute. Within a trip, stationary is a wait by the road."""
_INSIDE = {"home": 0.65, "work": 0.5}
_INSIDE_ELSEWHERE, _STEPS_INSIDE = 0.8, 2
_CHARGING_S = 2400


def record_on_monitor(rng: np.random.Generator, traveller: Traveller) -> pd.DataFrame:
    """Return `t`, `pm25` and `steps` for the traveller's time. The monitor is off to charge once a day."""
    trips, legs = traveller.trips, traveller.legs
    t = np.arange(traveller.truth["start"].iloc[0], traveller.truth["end"].iloc[-1], SPACING_S)
    places = [trips["origin"].iloc[0], *trips["destination"]]
    inside = np.array([_INSIDE.get(kind, _INSIDE_ELSEWHERE) for kind in places])[np.searchsorted(trips["end"], t)]
    leg = containing_span(spans_of(legs), t + SPACING_S // 2)
    factor, cadence = np.array([_BY_MODE[mode] for mode in legs["mode"]])[leg].T
    weather, eddies = (drift(rng, len(t), memory_s / SPACING_S) for memory_s in (DAY_S / 4, 90))
    pm25 = (
        _TOWN_PM25
        * np.where(leg >= 0, factor, inside)
        * np.exp(0.3 * weather + np.where(leg >= 0, 0.25, 0.06) * eddies)
    )
    steps = rng.poisson(np.where(leg >= 0, cadence, _STEPS_INSIDE) * SPACING_S / 60)
    is_on = (t - rng.integers(DAY_S)) % DAY_S >= _CHARGING_S
    return pd.DataFrame({"t": t, "pm25": pm25.round(1), "steps": steps}, dtype=float)[is_on]
