"""Read GTFS feeds: the stops, the kinds of vehicle that serve each, and each route's distinct paths."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from modedetect.arrays import Floats, Ints
from modedetect.errors import Refusal
from modedetect.formats.contents import ReadReport, StopFile
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.columns import key_of
from modedetect.formats.tables.delimited import read_delimited
from modedetect.formats.transit.network import KINDS, Line, build_network, kind_named


def _read(file: Source | None, required: str, optional: str, report: ReadReport) -> list[Column]:
    """Return the named columns of one file. An absent optional column is null, and an absent file has no rows."""
    names = f"{required} {optional}".split()
    nothing = [pa.chunked_array([], pa.string())] * len(names)
    if file is None or file.size < 4:
        return nothing
    try:
        table = read_delimited(file, report)
        if not table.head:
            return nothing
        found = {name: table.keys.index(key_of(name)) for name in names if key_of(name) in table.keys}
        if missing := [name for name in required.split() if name not in found]:
            raise Refusal(f"It has no column {missing[0]}.")
        columns = table.columns(dict(found))
    except Refusal as refusal:
        raise Refusal(f"In {file.file_name}: {refusal}") from refusal
    blank = pa.chunked_array([pa.nulls(len(columns[names[0]]), pa.string())])
    return [columns.get(name, blank) for name in names]


def _rows_in(ids: Column, wanted: Column) -> Ints:
    """Return the row of `ids` that holds each wanted ID, or -1."""
    found = pc.index_in(pc.utf8_trim_whitespace(wanted), pc.utf8_trim_whitespace(ids), skip_nulls=True)
    return np.asarray(pc.fill_null(found, -1).to_numpy(), dtype=np.int64)


def _in_sequence(group: Ints, sequence: Column, count: int) -> tuple[Ints, Ints]:
    """Return the rows sorted by group (a trip or shape) and sequence, and where each group's rows begin."""
    order = np.lexsort([cells.numbers(sequence), group])
    order = order[group[order] >= 0]
    return order, np.searchsorted(group[order], np.arange(count + 1))


def _shapes(source: Source, wanted: Column, report: ReadReport) -> tuple[Ints, list[tuple[Floats, Floats]]]:
    """Return the index of each trip's shape (-1 for none), and the points of each shape."""
    required = "shape_id shape_pt_lat shape_pt_lon shape_pt_sequence"
    ids, lat, lon, sequence = _read(source.part("shapes.txt"), required, "", report)
    names = pa.chunked_array([pc.unique(ids)])
    order, begins = _in_sequence(_rows_in(names, ids), sequence, len(names))
    lats, lons = (np.split(cells.numbers(column)[order], begins[1:-1]) for column in (lat, lon))
    return _rows_in(names, wanted), list(zip(lats, lons, strict=True))


def _lines(
    source: Source, stop_ids: Column, boarding: Ints, lat: Floats, lon: Floats, report: ReadReport
) -> tuple[list[Line], Ints]:
    """Return a line for each shape and order of stops of a route, and the stops that only left-out routes call at."""
    route_ids, types, short, long = _read(
        source.part("routes.txt"), "route_id route_type", "route_short_name route_long_name", report
    )
    trip_ids, trip_routes, trip_shapes = _read(source.part("trips.txt"), "trip_id route_id", "shape_id", report)
    call_trips, sequence, call_stops = _read(source.part("stop_times.txt"), "trip_id stop_sequence", "stop_id", report)
    shape_of, shapes = _shapes(source, trip_shapes, report)
    kinds = [kind_named(text) for text in cells.texts(types)]
    names = [a or b for a, b in zip(cells.texts(short), cells.texts(long), strict=True)]
    if None in kinds:
        report.warn(f"{kinds.count(None):,} routes are not bus, tram, subway, train or ferry, and were left out.")

    stop = np.r_[boarding, -1][_rows_in(stop_ids, call_stops)]
    order, begins = _in_sequence(np.where(stop >= 0, _rows_in(trip_ids, call_trips), -1), sequence, len(trip_ids))
    stop = stop[order]
    routes = _rows_in(route_ids, trip_routes)
    left_out = np.array([*(kind is None for kind in kinds), False])[routes]
    lines: dict[tuple[int, int, bytes], Line] = {}
    for trip, (route, shape) in enumerate(zip(routes.tolist(), shape_of.tolist(), strict=True)):
        calls = stop[begins[trip] : begins[trip + 1]]
        if route >= 0 and (kind := kinds[route]) and (key := (route, shape, calls.tobytes())) not in lines:
            path = shapes[shape] if shape >= 0 and len(shapes[shape][0]) > 1 else (lat[calls], lon[calls])
            lines[key] = Line(names[route], kind, path[0], path[1], calls)
    served = np.concatenate([stop[:0], *(np.asarray(line.stops) for line in lines.values())])
    return list(lines.values()), np.setdiff1d(stop[np.repeat(left_out, np.diff(begins))], served)


def _served(lines: list[Line], parent: Ints, stated: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """Return a mask of stops by KINDS that says which kinds serve each stop.

    A stop that no trip calls at takes its stated kind, or else its station's, or else the feed's most common one.
    """
    served = np.zeros((len(parent), len(KINDS)), dtype=bool)
    for line in lines:
        served[line.stops, KINDS.index(line.kind)] = True
    stations = np.zeros_like(served)
    np.logical_or.at(stations, parent[parent >= 0], served[parent >= 0])
    usual = Counter(line.kind for line in lines).most_common(1)[0][0] if lines else "bus"
    for row in np.flatnonzero(~served.any(axis=1)):
        beside = KINDS[stations[parent[row]].argmax()] if parent[row] >= 0 and stations[parent[row]].any() else None
        served[row, KINDS.index(stated[row] or beside or usual)] = True
    return served


def read_gtfs(source: Source, report: ReadReport) -> StopFile:
    optional = "stop_name location_type parent_station vehicle_type"
    ids, lats, lons, names, types, parents, vehicles = _read(source, "stop_id stop_lat stop_lon", optional, report)
    lat, lon, name, parent = (cells.numbers(lats), cells.numbers(lons), cells.texts(names), _rows_in(ids, parents))
    for values, absent in ((lat, np.isnan(lat)), (lon, np.isnan(lon)), (name, name == "")):
        values[absent & (parent >= 0)] = values[parent[absent & (parent >= 0)]]
    is_platform = ~(cells.numbers(types) > 0)
    report.drop("a station's or entrance's location type", int((~is_platform).sum()))
    # Some feeds call at a station, which then stands for one of its platforms.
    boarding = np.where(is_platform, np.arange(len(lat)), -1)
    platforms = np.flatnonzero(is_platform & (parent >= 0))
    platforms = platforms[~is_platform[parent[platforms]]]
    boarding[parent[platforms]] = platforms

    lines, only_other_routes = _lines(source, ids, boarding, lat, lon, report)
    report.drop("only routes that were left out", len(only_other_routes))
    served = _served(lines, parent, cells.texts(vehicles, lambda text: kind_named(text) or ""))
    served[~is_platform] = served[only_other_routes] = False
    return build_network("GTFS", pd.DataFrame({"name": name, "lat": lat, "lon": lon}), served, lines, report)
