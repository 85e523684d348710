"""The likely mode of an unseen trip, from how far apart its ends are and how long the silence was."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints
from modedetect.methods.interface import MethodInputs
from modedetect.methods.mode_hierarchy import STARTER_MODES, families, starter_shares, top_speeds
from modedetect.methods.predictions import allowed_modes, prediction_table
from modedetect.modes import NOT_TRAVEL, OTHER
from modedetect.traces.rhythm import Silences
from modedetect.transit.network import RAIL_KINDS, Network


class _Usual(NamedTuple):
    """Trips by one mode, in round figures. Distances and speeds are as the crow flies."""

    share: float
    median_km: float
    log_spread: float
    speed_at_1_km: float
    speed_power: float
    """Speed grows as this power of the distance, up to `cruise`."""
    cruise: float
    waiting_s: float


_USUAL = {
    "walk": _Usual(0.33, 0.45, 0.8, 1.05, 0, 1.05, 30),
    "bike": _Usual(0.14, 1.8, 0.85, 3.2, 0.1, 4.5, 60),
    "car": _Usual(0.33, 5, 1.3, 4.2, 0.36, 24, 60),
    "bus": _Usual(0.1, 4, 1.0, 3, 0.33, 18, 180),
    "train": _Usual(0.1, 14, 1.3, 4.5, 0.4, 40, 120),
    "flight": _Usual(0.004, 1000, 0.8, 200, 0, 200, 1800),
}
_WALK, _TRAIN = STARTER_MODES.index("walk"), STARTER_MODES.index("train")
FASTEST = 340
"""A silence whose ends are further apart than this many m/s allow stays a gap."""
TIME_SPREAD = 0.4
"""Of the logarithm of a trip's duration."""
FILLED_SHARE = (0.15, 0.6)
"""How often a trip takes its whole silence: in general, and when there is travel on both sides."""
STATION_M = 400
"""Stations are long, and a receiver takes a while to find itself above ground."""
STATION_ODDS, UNDERGROUND_ODDS, SAME_VEHICLE_ODDS = 8, 4, 4
DOUBT = 0.2
"""The share of probability that is spread evenly over the possible modes."""


def predict_unseen(silences: Silences, path: pd.DataFrame, inputs: MethodInputs) -> tuple[pd.DataFrame, Floats]:
    """Return the predictions for the trips in some silences, and the seconds that each usually takes by its mode."""
    modes, metres, seconds = inputs.modes, silences.metres.clip(min=1), (silences.end - silences.start).astype(float)
    sides, family = np.array([silences.before, silences.after], str), families(modes)
    odds, usual_s = _odds_of_families(metres, seconds, amid_travel=np.asarray(~np.isin(sides, NOT_TRAVEL).any(axis=0)))
    stations = _stations_at_ends(silences, path, inputs.network)
    odds[list(stations), _TRAIN] *= STATION_ODDS
    # Little but a railway takes the signal away between two walks.
    odds[np.isin(sides, np.array(modes.names)[family == _WALK]).all(axis=0), _TRAIN] *= UNDERGROUND_ODDS

    of_modes = odds[:, :-1] @ starter_shares(modes, inputs.never)
    for side in sides:
        of_modes *= np.where((side[:, None] == np.array(modes.names)) & (family != _WALK), SAME_VEHICLE_ODDS, 1)
    reasons = [f"No fixes for {s / 60:.0f} min and {m / 1000:.1f} km" for s, m in zip(seconds, metres, strict=True)]
    for row, (boards, alights, kind) in stations.items():
        reasons[row] += f", from {boards or 'one station'} to {alights or 'another'}"
        if (name := modes.standing_for(kind)) in modes.names:
            _prefer_in_family(of_modes[row], modes.names.index(name), family)

    possible = ((metres / seconds)[:, None] <= top_speeds(modes)) & allowed_modes(modes, inputs.never)
    weights = np.column_stack([of_modes * possible, odds[:, -1] + 1e-300])
    even = np.column_stack([possible, np.ones(len(possible))])
    probabilities = (1 - DOUBT) * _normalise(weights) + DOUBT * _normalise(even)
    table = prediction_table(probabilities, (*modes.names, OTHER))
    table["reason"] = [f"Not seen. {words}. {chances}" for words, chances in zip(reasons, table["reason"], strict=True)]
    return table, usual_s[np.arange(len(table)), np.append(family, -1)[probabilities.argmax(axis=1)]]


def _stations_at_ends(silences: Silences, path: pd.DataFrame, network: Network) -> dict[int, tuple[str, str, str]]:
    """Return the names of both stations and the kind of the first, for each silence from one station to another."""
    ends = np.append(silences.row - 1, silences.row)
    nearest = network.nearest(path["lat"].to_numpy()[ends], path["lon"].to_numpy()[ends], RAIL_KINDS)
    metres, (first, last) = (values.reshape(2, -1) for values in nearest)
    name, kind = network.stops["name"].array, network.stops["kind"].array
    rows = np.flatnonzero((metres.max(axis=0) <= STATION_M) & (first != last)).tolist()
    return {row: (name[first[row]], name[last[row]], kind[first[row]]) for row in rows}


def _odds_of_families(metres: Floats, seconds: Floats, amid_travel: Bools) -> tuple[Floats, Floats]:
    """Return how well each of _USUAL (columns) explains each silence (rows), and how long it would take."""
    share, median_km, spread, speed, power, cruise, waiting_s = np.array(list(_USUAL.values())).T
    km = metres[:, None] / 1000
    usual_s = waiting_s + metres[:, None] / np.minimum(speed * km**power, cruise)
    of_distance = np.exp(-0.5 * (np.log(km / median_km) / spread) ** 2) / spread
    # The logistic curve stands in for the normal one, with more room for the unusual.
    in_time = 1 / (1 + (usual_s / seconds[:, None]) ** (1.7 / TIME_SPREAD))
    filled = np.array(FILLED_SHARE)[amid_travel.astype(int)][:, None]
    of_time = filled * in_time * (1 - in_time) * 1.7 / TIME_SPREAD + (1 - filled) * in_time / 4
    return share * of_distance * of_time, usual_s


def _prefer_in_family(odds: Floats, mode: int, family: Ints) -> None:
    """Swap a possible mode's odds with the highest of its family: a ride between subway stations is by subway."""
    best = (odds * (family == family[mode])).argmax() if odds[mode] else mode
    odds[[mode, best]] = odds[[best, mode]]


def _normalise(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
