"""The line and the stops of each ride as tables give them, and all that Review shows of a candidate."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from modedetect.transit.calls import index_calls
from modedetect.transit.matching import find_candidates, find_halts_at
from modedetect.transit.network import Network
from modedetect.transit.rides import Rides

ENDS = ("board", "alight")
MOST_CANDIDATES = 30
SHAPE_DEGREES = 3e-5
"""How exactly a line is drawn: to about 3 m."""


def name_rides(network: Network, kinds: Collection[str], rides: Rides, chosen: Sequence[str | None]) -> pd.DataFrame:
    """Return each ride's `line`, `board_stop` and `alight_stop`, empty where unsure, and `board_lat` and so on.

    `chosen` has the line that a person chose for each ride: its name, an empty text for none, or None.
    """
    found, calls = find_candidates(network, kinds, rides), index_calls(network, kinds)
    ride, name, choice = found["ride"].to_numpy(), found["name"].to_numpy(object), np.array(chosen, object)
    is_chosen = name == choice[ride]
    is_open = pd.isna(choice)[ride] & (np.diff(ride, prepend=-1) > 0)
    line = np.where(pd.isna(choice), "", choice)
    sure = is_open & found["line_is_sure"].to_numpy()
    line[ride[sure]] = name[sure]
    columns: dict[str, Any] = {"line": pd.array(line, dtype=str)}
    for end in ENDS:
        sure = (is_open & found[f"{end}_is_sure"].to_numpy()) | (is_chosen & found[f"{end}_is_near"].to_numpy())
        stop = np.full(len(choice), -1)
        stop[ride[sure]] = calls.stop[found[end].to_numpy()[sure]]
        columns[f"{end}_stop"] = network.stops["name"].array.take(stop, allow_fill=True).fillna("")
        columns |= {f"{end}_{axis}": network.stops[axis].array.take(stop, allow_fill=True) for axis in ("lat", "lon")}
    return pd.DataFrame(columns)


def describe_candidates(network: Network, kinds: Collection[str], ride: Rides) -> list[dict[str, Any]]:
    """Return the candidates of a single ride, the likeliest first, each with its `shape` and the ride's `calls`."""
    import shapely

    found, calls = find_candidates(network, kinds, ride).head(MOST_CANDIDATES), index_calls(network, kinds)
    board, alight, backwards = (found[name].to_numpy() for name in (*ENDS, "backwards"))
    between, owner = calls.between(board, alight, backwards)
    halted = find_halts_at(network, kinds, ride, np.zeros_like(between), between)
    lines = network.lines[network.lines["line"].isin(found["line"])]
    stops, described = network.stops[["name", "lat", "lon"]].fillna({"name": ""}), []
    for number, one in enumerate(found.to_dict("records")):
        line, own = one["line"], owner == number
        called = stops.iloc[calls.stop[[one["board"], *between[own], one["alight"]]]]
        terminus = calls.first[line] + (0 if one["backwards"] else calls.count[line] - 1)
        shape = shapely.linestrings(lines.loc[lines["line"] == line, ["lat", "lon"]].to_numpy())
        described.append(
            {
                **{name: one[name] for name in ("name", "share", "stops", "halts", "fits")},
                "sure": one["line_is_sure"],
                "kind": calls.kind[line],
                "towards": "" if calls.ring_m[line] else stops["name"].iloc[calls.stop[terminus]],
                "calls": called.assign(halted=[True, *halted[own], True]).to_dict("records"),
                "shape": shapely.get_coordinates(shapely.simplify(shape, SHAPE_DEGREES, preserve_topology=False))
                .round(6)
                .tolist(),
            }
        )
    return described
