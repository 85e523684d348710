"""Rides underground: gaps that begin at one station and end at another."""

import numpy as np
import pandas as pd

from modedetect.traces.geometry import distance_m
from modedetect.transit.network import RAIL_KINDS, Network

STATION_M = 400
"""Stations are long, and a receiver takes a while to find itself above ground."""
SHORTEST_M = 800
SLOWEST, FASTEST = 2.5, 40.0
"""In m/s, as the crow flies and with the wait on the platform."""
LONGEST_S = 3600


def find_rail_rides(trace: pd.DataFrame, gaps: pd.DataFrame, network: Network) -> pd.DataFrame:
    """Those gaps that are rides, with their `speed`, the `kind` of station, and its name at `boards` and `leaves`."""
    gaps = gaps[gaps["end"] - gaps["start"] < LONGEST_S]
    t, lat, lon = (trace[name].to_numpy(float) for name in ("t", "lat", "lon"))
    # An edge is a fix's time cut to the second.
    before, after = np.searchsorted(t, gaps["start"] + 1) - 1, np.searchsorted(t, gaps["end"]).clip(max=len(t) - 1)
    length = distance_m(lat[before], lon[before], lat[after], lon[after])
    speed = length / (gaps["end"] - gaps["start"]).to_numpy()
    (to_first, first), (to_last, last) = (network.nearest(lat[f], lon[f], RAIL_KINDS) for f in (before, after))
    ridden = (np.maximum(to_first, to_last) <= STATION_M) & (first != last) & (length >= SHORTEST_M)
    ridden &= (speed >= SLOWEST) & (speed <= FASTEST)
    boards, leaves = network.stops.iloc[first[ridden]], network.stops.iloc[last[ridden]]
    return gaps.loc[ridden, ["start", "end"]].assign(
        speed=speed[ridden], kind=boards["kind"].array, boards=boards["name"].array, leaves=leaves["name"].array
    )
