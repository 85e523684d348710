"""The likely mode of an unseen trip, from how far apart its ends are and how long the silence was."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Floats
from modedetect.methods.interface import MethodInputs
from modedetect.methods.mode_hierarchy import STARTER_MODES, families, starter_shares, top_speeds
from modedetect.methods.predictions import allowed_modes, match_modes, prediction_table
from modedetect.modes import NOT_TRAVEL, OTHER
from modedetect.transit.network import RAIL_KINDS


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


def predict_unseen(silences: pd.DataFrame, path: pd.DataFrame, inputs: MethodInputs) -> tuple[pd.DataFrame, Floats]:
    """Return the predictions for the trips in some silences, and the seconds that each usually takes by its mode."""
    modes, metres = inputs.modes, silences["metres"].to_numpy(float).clip(min=1)
    seconds = (silences["end"] - silences["start"]).to_numpy(float)
    amid_travel = (~silences[["before", "after"]].isin(NOT_TRAVEL)).all(axis=1).to_numpy()
    odds, usual_s = _odds_of_families(metres, seconds, amid_travel)
    ends = [path.iloc[silences["row"].to_numpy() + shift] for shift in (-1, 0)]
    (from_m, boards), (to_m, alights) = (inputs.network.nearest(end["lat"], end["lon"], RAIL_KINDS) for end in ends)
    by_rail = (np.maximum(from_m, to_m) <= STATION_M) & (boards != alights)
    # Little but a railway takes the signal away between two walks.
    on_foot = silences[["before", "after"]].isin([mode.name for mode in modes.modes if mode.group == "walk"])
    odds[by_rail, STARTER_MODES.index("train")] *= STATION_ODDS
    odds[on_foot.all(axis=1), STARTER_MODES.index("train")] *= UNDERGROUND_ODDS

    family, possible = families(modes), (metres / seconds)[:, None] <= top_speeds(modes)
    of_modes = odds[:, :-1] @ starter_shares(modes, inputs.never)
    for side in ("before", "after"):
        same = silences[side].to_numpy(object)[:, None] == np.array(modes.names, object)
        of_modes *= np.where(same & (family > 0), SAME_VEHICLE_ODDS, 1)
    reasons = [
        f"Not seen: no fixes for {s / 60:.0f} min and {m / 1000:.1f} km" for s, m in zip(seconds, metres, strict=True)
    ]
    for row in np.flatnonzero(by_rail):
        first, last = (inputs.network.stops.iloc[stops[row]] for stops in (boards, alights))
        reasons[row] += f", from {first['name'] or 'one station'} to {last['name'] or 'another'}"
        _give_family_to(of_modes[row], modes.standing_for(first["kind"]), inputs)

    possible &= allowed_modes(modes, inputs.never)
    weights = np.column_stack([of_modes * possible, odds[:, -1] + 1e-300])
    even = np.column_stack([possible, np.ones(len(possible))])
    probabilities = (1 - DOUBT) * _normalise(weights) + DOUBT * _normalise(even)
    table = prediction_table(probabilities, (*modes.names, OTHER)).drop(columns=f"p_{OTHER}").set_axis(silences.index)
    table["reason"] = pd.array([f"{words}. " for words in reasons], "str") + table["reason"]
    return table, usual_s[np.arange(len(table)), np.append(family, -1)[probabilities.argmax(axis=1)]]


def _odds_of_families(metres: Floats, seconds: Floats, amid_travel: np.ndarray) -> tuple[Floats, Floats]:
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


def _give_family_to(odds: Floats, name: str | None, inputs: MethodInputs) -> None:
    """Swap the odds of a mode with the highest of its family: a ride between subway stations is by subway."""
    for mode in np.flatnonzero(match_modes([name or ""], inputs.modes)[0] & (odds > 0)):
        family = families(inputs.modes)
        best = (odds * (family == family[mode])).argmax()
        odds[[mode, best]] = odds[[best, mode]]


def _normalise(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
