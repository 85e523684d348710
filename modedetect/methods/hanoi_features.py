"""The seven features of a leg in the Hanoi study, which its rules and its forest share."""

import numpy as np
import pandas as pd

from modedetect.arrays import Floats, Ints
from modedetect.methods.interface import MethodInputs
from modedetect.methods.settings import RuleLimits
from modedetect.traces.geometry import to_plane
from modedetect.traces.runs import expand_ranges, group_means
from modedetect.transit.network import BUS_KINDS

FEATURES = (
    "p95_speed",
    "median_speed",
    "near_stops",
    "heading_change_rate",
    "low_speed_rate",
    "p95_acceleration",
    "mean_acceleration",
)


def leg_features(trace: pd.DataFrame, legs: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    """Return FEATURES in metres and seconds, with the index of `legs`. All are NaN for a leg of under two fixes."""
    limits = inputs.setting(RuleLimits)
    t, lat, lon, speed = (trace[name].to_numpy(float) for name in ("t", "lat", "lon", "speed"))
    first, after = np.searchsorted(t, legs["start"]), np.searchsorted(t, legs["end"])
    known = after - first >= 2
    first, after, count = first[known], after[known], int(known.sum())

    fix, fix_leg = expand_ranges(first, after)
    step, step_leg = expand_ranges(first, after - 1)
    move = np.diff(to_plane(lat, lon))[step]
    acceleration = np.abs(speed[step + 1] - speed[step]) / (t[step + 1] - t[step])
    # A step of no length has no heading.
    heading, heading_leg = move[move != 0], step_leg[move != 0]
    turned = np.abs(np.angle(heading[1:] * heading[:-1].conj(), deg=True)) > limits.turn_degrees
    turns = np.bincount(heading_leg[1:][turned & (heading_leg[1:] == heading_leg[:-1])], minlength=count)
    ends = np.append(first, after - 1)
    near = inputs.network.nearest(lat[ends], lon[ends], BUS_KINDS)[0] <= limits.stop_m

    table = np.full((len(legs), len(FEATURES)), np.nan)
    table[known] = np.column_stack(
        [
            *_quantiles(speed[fix], after - first, 0.95, 0.5),
            near[:count] & near[count:],
            turns / np.maximum(np.bincount(step_leg, np.abs(move), count), 1),
            group_means((speed[fix] < limits.low_speed).astype(float), fix_leg, count),
            *_quantiles(acceleration, after - first - 1, 0.95),
            group_means(acceleration, step_leg, count),
        ]
    )
    return pd.DataFrame(table, columns=list(FEATURES), index=legs.index)


def examples(trace: pd.DataFrame, legs: pd.DataFrame, inputs: MethodInputs) -> pd.DataFrame:
    """Return `start`, `end`, `mode` and FEATURES of each labelled leg of two fixes or more."""
    legs = legs[["start", "end", "mode"]].reset_index(drop=True)
    return legs.join(leg_features(trace, legs, inputs)).dropna().reset_index(drop=True)


def _quantiles(values: Floats, sizes: Ints, *shares: float) -> list[Floats]:
    """Return interpolated quantiles of consecutive groups of values. The groups are sorted in place."""
    first = np.cumsum(sizes) - sizes
    for begin, size in zip(first.tolist(), sizes.tolist(), strict=True):
        values[begin : begin + size].sort()
    found = []
    for share in shares:
        rank = (sizes - 1) * share
        low, high = values[first + np.floor(rank).astype(int)], values[first + np.ceil(rank).astype(int)]
        found.append(low + (high - low) * (rank % 1))
    return found
