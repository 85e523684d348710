"""What a street map plainly says of travel: along rails and off the roads it is a train, and along a path no car."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.arrays import Bools, Floats, Ints, Singles
from modedetect.formats.transit.streets import PATHS, RAILS, ROADS
from modedetect.methods.interface import MethodInputs
from modedetect.methods.mode_hierarchy import STARTER_MODES, families
from modedetect.modes import TOP_KMH
from modedetect.traces.geometry import distance_m
from modedetect.traces.runs import mask_ranges, runs
from modedetect.traces.ticks import Ticks

SAMPLE_M = 50
SLOWEST = 2.0
"""Slower travel is not looked up, in m/s."""
LONGEST_PAUSE_S = 150
"""Samples further apart are not of one stretch. The traveller may have changed vehicle between them."""
ON_RAILS_M, ON_PATH_M, OFF_ROAD_M = 30, 15, 30
LEAST_RAILS_M, LEAST_RAILS_SHARE, LEAST_PATH_M = 300, 0.2, 200
"""How much of a stretch must lie off the roads. A level crossing or a stray fix is much less."""
DOUBT = 0.02
"""A mode that the map rules out keeps this much of its probability, since a map may lack a road."""


class _Samples(NamedTuple):
    tick: Ints
    lat: Floats
    lon: Floats
    step_m: Floats
    """From the sample before, and 0 at the start of a stretch."""
    speed: Floats
    stretch: Ints


def adjust_by_ways(probabilities: Singles, trace: pd.DataFrame, ticks: Ticks, inputs: MethodInputs) -> Singles:
    """Return the ticks' probabilities (modes by ticks) without what the ways rule out. Without ways they stay."""
    ways = inputs.network.ways
    if not ways:
        return probabilities
    samples = _sample_ticks(trace, ticks)
    lat, lon = samples.lat, samples.lon
    path_m = ways.distance_m(lat, lon, PATHS)
    on_rails, on_path = ways.distance_m(lat, lon, RAILS) <= ON_RAILS_M, path_m <= ON_PATH_M
    off_road, asked = np.zeros(len(lat), bool), np.flatnonzero(on_rails | on_path)
    off_road[asked] = ways.covers(lat[asked], lon[asked]) & (
        ways.distance_m(lat[asked], lon[asked], ROADS) > OFF_ROAD_M
    )

    def ticks_along(on_way: Bools, off_others: Bools, least_m: float, least_share: float = 0) -> Bools:
        """Return the ticks of the unbroken runs along a way, of which enough is off the other ways."""
        first, after = runs(on_way, samples.stretch)
        run, step_m = np.repeat(np.arange(len(first)), after - first), samples.step_m.copy()
        step_m[first] = 0
        off_m = np.bincount(run, step_m * (off_others & np.roll(off_others, 1)))
        plain = on_way[first] & (off_m >= np.maximum(least_m, least_share * np.bincount(run, step_m)))
        return mask_ranges(samples.tick[first[plain]], samples.tick[after[plain] - 1] + 1, len(ticks.start))

    is_of = dict(zip(STARTER_MODES, families(inputs.modes) == np.arange(len(STARTER_MODES))[:, None], strict=True))
    adjusted = probabilities.copy()
    for ruled_out, off_theirs in (
        (is_of["car"] | is_of["bus"], off_road),
        (is_of["bike"], off_road & (path_m > OFF_ROAD_M)),
    ):
        by_rail = ticks_along(on_rails, off_theirs, LEAST_RAILS_M, LEAST_RAILS_SHARE)
        _move_to(adjusted, ruled_out, is_of["train"], by_rail)
    # Mopeds ride on cycle paths, and motorcycles in alleys.
    is_car = np.isin(inputs.modes.names, [inputs.modes.standing_for(name) or "" for name in ("car", "taxi")])
    too_wide = is_car | is_of["bus"] | is_of["train"]
    by_path = on_path & off_road & ~on_rails & (samples.speed <= TOP_KMH["bike"] / 3.6)
    _move_to(adjusted, too_wide, ~too_wide, ticks_along(by_path, off_road, LEAST_PATH_M))
    return adjusted


def _sample_ticks(trace: pd.DataFrame, ticks: Ticks) -> _Samples:
    """Return a tick for about every SAMPLE_M of travel, at a fix: a line between two fixes leaves the way."""
    t, lat, lon, speed = (trace[name].to_numpy(float) for name in ("t", "lat", "lon", "speed"))
    fix = np.searchsorted(t, ticks.start).clip(max=len(t) - 1)
    tick = np.flatnonzero((t[fix] >= ticks.start) & (t[fix] < ticks.end) & (speed[fix] >= SLOWEST))

    def steps_m(tick: Ints) -> Floats:
        at, before = fix[tick], np.roll(fix[tick], 1)
        return distance_m(lat[before], lon[before], lat[at], lon[at])

    odometer, owner = np.cumsum(np.rint(steps_m(tick))), ticks.owner[tick]
    tick = tick[runs(owner, (odometer - odometer[np.searchsorted(owner, owner)]) // SAMPLE_M)[0]]
    step_m, at = steps_m(tick), fix[tick]
    begins = (np.diff(ticks.owner[tick], prepend=-1) != 0) | (np.diff(t[at], prepend=0) > LONGEST_PAUSE_S)
    return _Samples(tick, lat[at], lon[at], step_m * ~begins, speed[at], np.cumsum(begins))


def _move_to(probabilities: Singles, ruled_out: Bools, others: Bools, ticks: Bools) -> None:
    """In some ticks, share the probability of some modes among others, as far as any of those is possible."""
    some = probabilities[:, ticks]
    theirs = some[others].sum(axis=0)
    moved = some[ruled_out] * (1 - DOUBT) * (theirs > 0)
    some[others] *= 1 + moved.sum(axis=0) / np.maximum(theirs, 1e-30)
    some[ruled_out] -= moved
    probabilities[:, ticks] = some
