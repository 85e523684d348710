"""Read GeoJSON points and lines. A line with a time for each point is a track."""

import re
from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np

from modedetect.arrays import Floats
from modedetect.formats.contents import ReadReport
from modedetect.formats.gis.features import Layer, line_of, point_table, to_degrees
from modedetect.formats.recognise import head_text
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.json_stream import columns_by_key, items
from modedetect.formats.tables.columns import roles_of
from modedetect.formats.tables.times import EARLIEST

Feature = dict[str, Any]
# GeoJSON has no place of its own for the time of each point, so these have come into use.
_TIMES = ("coordTimes", "times", "timestamps", "time", "timestamp", "datetimes")
_PER_POINT = {"speed": ("speeds", "speed"), "accuracy": ("accuracies", "accuracy", "hAccs"), "hdop": ("hdops", "hdop")}


def _xy(position: Any) -> tuple[float, float]:
    try:
        return float(position[0]), float(position[1])
    except (TypeError, ValueError, LookupError):
        return np.nan, np.nan


def _parts(geometry: Any) -> Iterator[tuple[str, Any]]:
    """Yield the type and coordinates of each single point, line or other shape in a geometry."""
    kind, coordinates = (geometry.get("type"), geometry.get("coordinates")) if geometry else ("Point", None)
    if kind == "GeometryCollection":
        for part in geometry.get("geometries") or ():
            yield from _parts(part)
    elif kind in ("MultiPoint", "MultiLineString"):
        yield from ((kind.removeprefix("Multi"), part) for part in coordinates or ())
    else:
        yield kind, coordinates


def _per_point_property(properties: Feature, names: tuple[str, ...], count: int) -> list[Any] | None:
    """Return the first of the named properties that has a value for each of a line's points, or None."""
    for holder in (properties.get("coordinateProperties") or {}, properties):
        for values in map(holder.get, names):
            if isinstance(values, list):
                flat = [value for part in values for value in (part if isinstance(part, list) else [part])]
                if len(flat) == count:
                    return flat
    return None


def _times(properties: Feature, positions: list[Any]) -> list[Any] | None:
    """Return the time of each of a line's points, from a property or a fourth coordinate, or None."""
    if times := _per_point_property(properties, _TIMES, len(positions)):
        return times
    if positions and len(positions[0]) > 3 and (isinstance(fourth := positions[0][3], str) or (fourth or 0) > EARLIEST):
        return [position[3] if len(position) > 3 else None for position in positions]
    return None


def read_features(source: Source, report: ReadReport) -> tuple[Iterator[Feature], str | None]:
    """Return a stream of the features, and the coordinate system if the file names one."""
    head = head_text(source)
    path = "item" if head.startswith("[") else "features.item" if '"features"' in head else ""
    path = "locations.item" if not path and re.search(r'"locations"\s*:\s*\[', head) else path
    declared = re.search(r'"crs"\s*:\s*\{.{0,100}?"((?:urn:ogc|EPSG:)[\w:.]+)"', head, re.S)
    return items(source, path, report), declared[1] if declared else None


def read_geojson(source: Source, report: ReadReport) -> Layer:
    features, system = read_features(source, report)

    def degrees(xy: Any) -> tuple[Floats, Floats]:
        x, y = np.array(xy, dtype=float).reshape(-1, 2).T
        return to_degrees(x, y, system)

    point_xy, track_xy, line_xy = array("d"), array("d"), array("d")
    tracks: list[tuple[Feature, dict[str, list[Any]]]] = []
    lines: list[tuple[Feature, int, int]] = []

    def points() -> Iterator[Feature]:
        for feature in features:
            properties, parts = feature.get("properties") or {}, list(_parts(feature.get("geometry")))
            positions = [p for kind, part in parts for p in (part or () if kind == "LineString" else [part])]
            if len(positions) > 1 and (times := _times(properties, positions)):
                found = {role: _per_point_property(properties, names, len(times)) for role, names in _PER_POINT.items()}
                lists = {"time": times} | {role: values for role, values in found.items() if values}
                track_xy.extend(value for position in positions for value in _xy(position))
                tracks.append(({k: v for k, v in properties.items() if _applies_to_each_point(k, v)}, lists))
                continue
            for kind, part in parts:
                if kind == "Point":
                    point_xy.extend(_xy(part))
                    yield properties
                elif kind == "LineString":
                    first = len(line_xy) // 2
                    line_xy.extend(value for position in part or () for value in _xy(position))
                    lines.append((properties, first, len(line_xy) // 2))
                else:
                    report.drop("a shape that is no point or line")

    attributes = columns_by_key(points())
    lat, lon = degrees(line_xy)
    layer = Layer(
        point_table("GeoJSON", *degrees(point_xy), attributes, report),
        [line_of(properties, lat[first:end], lon[first:end]) for properties, first, end in lines],
    )
    if tracks:
        rows = (
            dict(zip(lists, values, strict=True)) | shared
            for shared, lists in tracks
            for values in zip(*lists.values(), strict=True)
        )
        layer.tracks = point_table("GeoJSON", *degrees(track_xy), columns_by_key(rows), report)
    return layer


def _applies_to_each_point(key: str, value: Any) -> bool:
    """Return whether a track's property applies to each of its points, as its participant does."""
    return isinstance(value, str | int) and bool(roles_of(key).keys() & {"participant", "device", "mode", "source"})
