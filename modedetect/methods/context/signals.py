"""What is measured in each tick of travel. Every signal lies between 0 and about 1."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints, Singles
from modedetect.traces.geometry import Points, to_plane, wrap_degrees
from modedetect.traces.legs import WALKING_PACE, above_walking_pace, displacements
from modedetect.traces.ticks import Ticks
from modedetect.transit.following import STOP_REACH_M, match_transit
from modedetect.transit.network import BUS_KINDS, RAIL_KINDS, Network

OUTING_BREAK_S = 1200
"""Trips closer together than this are one outing, and inform each other."""
LONGEST_MEASURED_BREAK_S = 3000
SPEED_STEPS = (0.2, 0.6, 1.2, 2, 3, 4.5, 6.5, 9, 13, 18, 25, 33, 45)
LONGEST_FOLLOWED_M = 20_000

_WHEN_SLOW = ("change", "turn", "wobble", "acceleration")
"""These tell a walk from a vehicle that crawls."""
MOTION = (
    "speed",
    *(f"over_{speed:g}" for speed in SPEED_STEPS[:-1]),
    *("unevenness", "turn", "wobble", "acceleration", "silence", "change", "halting"),
    *("jerk", "surge", "corner", "swerve", "dead_straight", "fix_speed"),
    *(f"slow_{name}" for name in _WHEN_SLOW),
    *("long_silence", "coarse"),
)
OF_STOPS = ("served", "stop", "stop_halting")
OF_LINES = ("lines_known", "followed", "call", "call_halting", "call_passing")
SIGNALS = (*MOTION, *(f"{kind}_{name}" for kind in ("bus", "rail") for name in OF_STOPS + OF_LINES))


@dataclass(frozen=True)
class TickSignals:
    """The signals of some intervals of a trace, with a value for each tick."""

    ticks: Ticks
    outing: Ints
    move: Points
    riding: Bools
    fast: Bools
    """Whether the tick and one beside it are above walking pace. `riding` takes in the halts between such ticks."""
    break_speeds: Floats
    """For each interval, the straight-line speed across the stay or gap before it, and after it."""
    signals: dict[str, Singles]


def number_outings(start: Ints, end: Ints) -> Ints:
    """Return the number of each interval's outing: a run of trips less than OUTING_BREAK_S apart."""
    return np.cumsum(np.abs(start - np.append(start[:1], end[:-1])) >= OUTING_BREAK_S)


def measure_ticks(trace: pd.DataFrame, travel: pd.DataFrame, network: Network) -> TickSignals:
    """Measure the signals in each tick of `travel`. The trace needs two fixes, and `travel` an interval."""
    t, lat, lon, speed = (trace[name].to_numpy(float) for name in ("t", "lat", "lon", "speed"))
    ticks, points = Ticks.of(travel), to_plane(lat, lon)
    outing = number_outings(ticks.start, ticks.end)
    move = displacements(ticks, t, points)
    signals = _motion(ticks, move) | _between_fixes(ticks, t, points, speed)

    signals |= {f"slow_{name}": signals[name] * (signals["over_0.2"] - signals["over_2"]) for name in _WHEN_SLOW}

    middle = (ticks.start + ticks.end) / 2
    fix = (np.searchsorted(t, middle) - 1).clip(0, len(t) - 2)
    share = ((middle - t[fix]) / (t[fix + 1] - t[fix])).clip(0, 1)
    signals["silence"] = _ramp(t[fix + 1] - t[fix], 15, 60)
    signals["long_silence"] = np.sqrt(_ramp(t[fix + 1] - t[fix], 60, 900))
    accuracy = trace["accuracy"].to_numpy(float)
    signals["coarse"] = _ramp(np.nan_to_num(np.fmax(accuracy[fix], accuracy[fix + 1])), 100, 500)
    lat = lat[fix] + share * (lat[fix + 1] - lat[fix])
    lon = wrap_degrees(lon[fix] + share * wrap_degrees(lon[fix + 1] - lon[fix]))
    along = np.cumsum(np.rint(np.abs(move))) + outing * 1e6
    for kind, kinds, reach_m in (("bus", BUS_KINDS, 90), ("rail", RAIL_KINDS, STOP_REACH_M)):
        near = match_transit(network, kinds, lat, lon, along)
        at_stop, at_call = (1 - _ramp(distance, 30, reach_m) for distance in (near.stop_m, near.call_m))
        signals |= {
            f"{kind}_served": _single(near.served),
            f"{kind}_stop": at_stop,
            f"{kind}_stop_halting": at_stop * signals["halting"],
            f"{kind}_lines_known": _single(near.lines_known),
            f"{kind}_followed": _ramp(near.followed_m, 0, LONGEST_FOLLOWED_M),
            f"{kind}_call": at_call,
            f"{kind}_call_halting": at_call * signals["halting"],
            f"{kind}_call_passing": at_call * signals["over_4.5"],
        }
    fast, (before, after) = np.abs(move) > WALKING_PACE * (ticks.end - ticks.start), ticks.neighbours()
    fast &= fast[before] | fast[after]
    riding = above_walking_pace(ticks, move)
    return TickSignals(ticks, outing, move, riding, fast, _break_speeds(travel, t, points), signals)


def _break_speeds(travel: pd.DataFrame, t: Floats, points: Points) -> Floats:
    since, until = travel["end"].to_numpy()[:-1], travel["start"].to_numpy()[1:]
    brief = (until > since) & (until - since < LONGEST_MEASURED_BREAK_S)
    speed = np.abs(np.interp(until, t, points) - np.interp(since, t, points)) / np.maximum(until - since, 1) * brief
    return np.column_stack([np.append(0, speed), np.append(speed, 0)])


def _motion(ticks: Ticks, move: Points) -> dict[str, Singles]:
    before, after = ticks.neighbours()
    velocity = (move / (ticks.end - ticks.start)).astype(np.complex64)
    speed = np.abs(velocity).clip(max=SPEED_STEPS[-1] * 2)
    signals = {"speed": np.sqrt(speed / 30)}
    for low, high in pairwise(SPEED_STEPS):
        signals[f"over_{low:g}"] = _ramp(speed, low, high)
    change = speed - speed[before]
    turn = np.abs(np.angle(velocity * velocity[before].conj()))
    least = np.minimum(speed, speed[before])
    nearby = np.maximum(speed[before][before], speed[after][after])
    return signals | {
        "change": np.sqrt(_ramp(np.abs(change), 0, 10)),
        "surge": _ramp(np.abs(change), 3, 8),
        "unevenness": np.abs(change) / (speed + speed[before] + 0.5),
        "jerk": np.sqrt(_ramp(np.abs(speed[after] - speed - change), 0, 10)),
        "turn": np.sqrt(turn / np.float32(np.pi)) * _ramp(least, 0.2, 0.6),
        "corner": _ramp(turn, 0.3, 0.9) * _ramp(least, 1.5, 3),
        "swerve": np.sqrt(_ramp(turn * least, 0, 8)),
        "dead_straight": (1 - _ramp(turn, 0.003, 0.03)) * _ramp(least, 4, 8),
        "halting": (1 - _ramp(speed, 1.5, 4)) * _ramp(nearby, 3, 6),
    }


def _between_fixes(ticks: Ticks, t: Floats, points: Points, speed: Floats) -> dict[str, Singles]:
    """Return the signals of motion within a tick, which show only where fixes are closer than a tick."""
    first = (np.searchsorted(t, ticks.start, "right") - 1).clip(0, len(t) - 2)
    last = np.maximum(np.searchsorted(t, ticks.end).clip(max=len(t) - 1), first + 1)
    seconds = t[last] - t[first]

    def total(steps: Floats) -> Floats:
        running = np.append(0, np.cumsum(np.rint(steps * 256)))
        return np.asarray((running[last] - running[first]) / 256)

    length = total(np.abs(np.diff(points)))
    detour = (length - np.abs(points[last] - points[first])).clip(0)
    return {
        "acceleration": np.sqrt(_ramp(total(np.abs(np.diff(speed))) / seconds, 0, 2)),
        "wobble": np.sqrt(np.sqrt(_ramp(detour / seconds, 0, 2))),
        "fix_speed": np.sqrt(_ramp(total((speed[1:] + speed[:-1]) / 2) / (last - first), 0, 60) * 2),
    }


def _single(values: Floats | Bools) -> Singles:
    return values.astype(np.float32)


def _ramp(values: Floats | Singles, low: float, high: float) -> Singles:
    """0 up to `low`, 1 from `high` on, and a straight line between."""
    return np.asarray(((values.astype(np.float32) - low) / (high - low)).clip(0, 1))
