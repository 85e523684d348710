"""Trips gathered into flows between the cells of a grid."""

import numpy as np
import pandas as pd

from modedetect.traces.geometry import METRES_PER_DEGREE

MOST_FLOWS = 400
CELLS_M = (250, 500, 1000, 2000, 5000, 20_000)


def default_cell_m(trips: pd.DataFrame) -> int:
    """Return the size in CELLS_M that is nearest to a third of the median trip's length."""
    wanted = np.nan_to_num(trips["km"].median()) * 1000 / 3
    return min(CELLS_M, key=lambda size: abs(size - wanted))


def aggregate_flows(trips: pd.DataFrame, cell_m: int) -> pd.DataFrame:
    """Return `mode`, `trips`, `people`, `weight` and the ends (`lat_a` to `lon_b`) of the largest two-way flows.

    A flow ends at the mean of all trips' ends in its cell. One within a cell has the same point twice.
    """
    trips = trips.dropna(subset=["start_lat", "end_lat"])
    lat, lon = (np.concatenate([trips[f"start_{axis}"], trips[f"end_{axis}"]]) for axis in ("lat", "lon"))
    size = cell_m / METRES_PER_DEGREE
    row = np.floor(lat / size)
    cell, _ = pd.factorize(row + 1j * np.floor(lon * np.cos(np.radians((row + 0.5) * size)) / size))
    centre = {name: np.bincount(cell, axis) / np.bincount(cell) for name, axis in (("lat", lat), ("lon", lon))}
    a, b = np.sort(cell.reshape(2, -1), axis=0)
    sums = {"trips": ("weight", "size"), "people": ("participant", "nunique"), "weight": ("weight", "sum")}
    table = trips.assign(a=a, b=b).groupby(["mode", "a", "b"], as_index=False).agg(**sums)
    table = table.nlargest(MOST_FLOWS, "weight").reset_index(drop=True)
    ends = {f"{name}_{end}": centre[name][table[end].to_numpy()] for end in "ab" for name in centre}
    return table.drop(columns=["a", "b"]).assign(**ends)
