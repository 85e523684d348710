"""Find the time that a participant spent inside an area."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modedetect.modes import GAP, INDOOR, STAYING
from modedetect.timeline.days import clip_to_windows
from modedetect.timeline.edits import TRUTH
from modedetect.traces.geometry import Bools, wrap_degrees
from modedetect.traces.runs import runs, true_runs

MIN_VISIT_S = 60
"""A shorter time inside is someone passing by."""
MAX_OUTSIDE_S = 30
"""A visit continues if the position leaves the area for no longer than this, as it often does indoors."""


def _inside(path: pd.DataFrame, corners: Sequence[tuple[float, float]]) -> Bools:
    """Return whether each point of the path lies inside the polygon."""
    import shapely

    lat, lon = np.array(corners).T
    area = shapely.make_valid(shapely.Polygon(np.column_stack([wrap_degrees(lon - lon[0]), lat])))
    shapely.prepare(area)
    east = wrap_degrees(path["lon"].to_numpy(float) - lon[0])
    return np.asarray(shapely.contains_xy(area, east, path["lat"].to_numpy(float)))


def _visits(t: np.ndarray, inside: Bools) -> pd.DataFrame:
    """Return `start` and `end` of each visit: a run of points inside, with short excursions bridged."""
    first, after = true_runs(inside)
    apart = np.append(True, t[first[1:]] - t[after[:-1] - 1] > MAX_OUTSIDE_S)[: len(first)]
    opening, closing = runs(np.cumsum(apart))
    start, end = np.floor(t[first[opening]]), np.floor(t[after[closing - 1] - 1]) + 1
    return pd.DataFrame({"start": start, "end": end}, dtype=np.int64)[end - start >= MIN_VISIT_S]


def time_inside(timeline: pd.DataFrame, path: pd.DataFrame, corners: Sequence[tuple[float, float]]) -> pd.DataFrame:
    """`start`, `end` and present `mode` of the time inside an area (latitudes and longitudes) that is not yet indoor.

    A stay counts whole if most of its fixes are inside. Of other rows, the visits count. What a person `checked`
    is marked so, since a bulk label cannot change it.
    """
    t, inside = path["t"].to_numpy(float), _inside(path, corners)
    rows = timeline[~timeline["mode"].isin([GAP, INDOOR])]
    rows = rows[["start", "end", "mode"]].assign(checked=rows["source"].isin(TRUTH))
    first, after = np.searchsorted(t, rows["start"]), np.searchsorted(t, rows["end"], "right")
    count = np.append(0, np.cumsum(inside))
    staying = rows["mode"].isin(STAYING).to_numpy()
    stays = rows[staying & (2 * (count[after] - count[first]) > after - first)]
    passing = clip_to_windows(rows[~staying], _visits(t, inside)).drop(columns="window")
    return pd.concat([stays, passing]).sort_values("start", ignore_index=True)
