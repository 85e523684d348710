"""What the town's street map and its aerial picture show, in metres."""

from typing import NamedTuple

import numpy as np

from modedetect.arrays import Floats
from modedetect.demo.streets import COLUMNS, Streets, lake_shore, river_row, warp

_NAMESAKES = "Hoa Sữa,Bằng Lăng,Hàng Tre,Bến Đò,Lò Gốm,Cây Đa,Hàng Nón,Cầu Ván,Giếng Nước,Đồng Lúa,Ao Cá,Hàng Chiếu"
_QUARTERS = {"Xóm Tây": (8, 21), "Xóm Đông": (40, 21), "Gò Cao": (21, 32), "Bến Nam": (27, 3)}


class Feature(NamedTuple):
    kind: str
    """One of `formats.transit.streets.STREET_KINDS`."""
    name: str
    points: Floats


def town_features(graph: Streets, railway: Floats) -> list[Feature]:
    """Return the town's water, paths, streets, railway and names."""
    columns = np.arange(-8, 4 * COLUMNS + 5) / 4
    south, north, path = (warp(columns, river_row(columns) + side) for side in (-0.3, 0.3, 0.38))
    lake = lake_shore()
    return [
        Feature("water", "Sông Xanh", np.vstack([south, north[::-1], south[:1]])),
        Feature("water", "Hồ Sen", lake),
        Feature("cycleway", "", path),
        Feature("footway", "", lake + 0.06 * (lake - lake.mean(axis=0))),
        *(_street(graph, *block) for block in graph.blocks.tolist()),
        Feature("rail", "", railway),
        *(Feature("village", name, warp(*np.array(place, float)[:, None])) for name, place in _QUARTERS.items()),
    ]


def _street(graph: Streets, first: int, halfway: int, last: int) -> Feature:
    row, column = divmod(first, COLUMNS)
    namesakes = _NAMESAKES.split(",")
    word, number = ("Đường", row) if last == first + 1 else ("Phố", column)
    points = graph.points[[first, halfway, last]]
    if graph.is_main[halfway]:
        return Feature("main", f"{word} {namesakes[number // 6]}", points)
    return Feature("street", f"{word} số {number}", points)
