"""Read zones: the named polygons of a GeoJSON file, a GeoPackage or a shapefile."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
import shapely
import shapely.geometry

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, ReadReport
from modedetect.formats.gis import geojson, layers
from modedetect.formats.gis.features import to_degrees
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.limits import PastLimit
from modedetect.formats.tables import cells
from modedetect.formats.tables.columns import roles_of

FORMATS = ("GeoJSON", "GeoPackage", "shapefile")
MOST_ZONES, MOST_CORNERS = 20_000, 10_000_000
_LONGEST_NAME = 120
_NAME_LIKE = r"(?i)name|naam|(?<![a-z])(nom|nombre|nome|ten|nm|label)(?![a-z])"


@dataclass
class ZoneFile:
    """The zones of one file."""

    format: str
    zones: pd.DataFrame
    """A distinct `name`, and the `shape` as WKB in degrees of WGS84."""
    report: ReadReport


@dataclass
class _Features:
    name: str
    shapes: np.ndarray
    properties: pd.DataFrame
    system: str | None


def read_polygons(source: Source, format: str, answers: Answers, report: ReadReport) -> ZoneFile | None:
    """Return the zones of all of a file's layers, or None if it has no polygons. Those of one name are one zone."""
    found = [_geojson(source, report)] if format == "GeoJSON" else _layers(source, format, answers.encoding)
    tables = [table for layer in found if len(table := _named_polygons(layer, answers.columns.get("name"), report))]
    if not tables:
        return None
    polygons = pd.concat(tables)
    if len(repeated := polygons.loc[polygons["name"].duplicated(), "name"].unique()):
        report.warn(
            f"Polygons of the same name became one zone: {', '.join(repeated[:5])}{', …' * (len(repeated) > 5)}."
        )
    if any("\ufffd" in name for name in polygons["name"]):
        report.warn("Some names are not in UTF-8, and have lost letters. Save the file as UTF-8 or give its encoding.")
    zones = polygons.groupby("name", sort=False)["shape"].agg(lambda parts: shapely.union_all(parts).wkb)
    return ZoneFile(format, zones.reset_index(), report)


def _check_size(count: int, most: int, what: str) -> None:
    if count > most:
        raise PastLimit(f"It has more than the limit of {most:,} {what}. Save only the study's area, or simplify it.")


def _geojson(source: Source, report: ReadReport) -> _Features:
    features, system = geojson.read_features(source, report)
    shapes, properties = [], []
    for feature in features:
        shapes.append(_shape(feature.get("geometry")))
        named = {"id": feature["id"]} if "id" in feature else {}
        given = (named | (feature.get("properties") or {})).items()
        properties.append({key: value for key, value in given if not isinstance(value, dict | list)})
        _check_size(len(shapes), MOST_ZONES, "shapes")
    table = pd.DataFrame(properties, range(len(shapes)), dtype=object)
    return _Features(PurePosixPath(source.name).stem, np.array(shapes, object), table, system)


def _shape(geometry: Any) -> shapely.Geometry | None:
    try:
        return shapely.geometry.shape(geometry)
    except (ValueError, TypeError, AttributeError, LookupError, shapely.errors.ShapelyError):
        return None


def _layers(source: Source, format: str, encoding: str | None) -> Iterator[_Features]:
    with layers.opened(source, format) as path:
        for name, kind, count in layers.list_layers(path):
            if "Point" not in kind and "Line" not in kind:
                _check_size(count, MOST_ZONES, "shapes")
                shapes, table, system = layers.read_layer(path, name, encoding if format == "shapefile" else None)
                properties = pd.DataFrame(table.to_pydict(), range(len(shapes)), dtype=object)
                yield _Features(
                    name if format == "GeoPackage" else PurePosixPath(source.name).stem, shapes, properties, system
                )


def _named_polygons(layer: _Features, column: str | None, report: ReadReport) -> pd.DataFrame:
    """Return `name` and `shape` of a layer's polygons, in degrees. An outline that crosses itself is mended."""
    _check_size(shapely.get_num_coordinates(layer.shapes).sum(), MOST_CORNERS, "corners")
    shapes = np.array([_polygons_in(shape) for shape in layer.shapes], object)
    has_area = shapely.area(shapes) > 0
    report.drop("no valid polygon", int((~has_area).sum()))
    if not has_area.any():
        return pd.DataFrame()
    shapes = shapely.transform(shapes[has_area], lambda x, y: to_degrees(x, y, layer.system)[::-1], interleaved=False)
    if not (np.abs(shapely.total_bounds(shapes)) <= [360, 90, 360, 90]).all():
        raise Refusal(
            "Its coordinates are no longitudes and latitudes, in that order, and it names no coordinate system that "
            "fits them. Save it in WGS84, or give a shapefile with its .prj."
        )
    names = _names(layer.properties[has_area].map(_text), column, report)
    numbered = [f"{layer.name} {row + 1}" for row in np.flatnonzero(has_area)]
    if unnamed := names.count(""):
        report.warn(f"Polygons without a name ({unnamed:,}) are numbered, as in '{numbered[names.index('')]}'.")
    names = [name or number for name, number in zip(names, numbered, strict=True)]
    return pd.DataFrame({"name": names, "shape": [_polygons_in(shape) for shape in shapes]})


def _polygons_in(shape: shapely.Geometry | None) -> shapely.Geometry:
    mended = shapely.make_valid(shapely.force_2d(shape), method="structure", keep_collapsed=False)
    return shapely.union_all([part for part in shapely.get_parts(mended) if part.area > 0])


def _text(value: object) -> str:
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    return "" if pd.isna(value) else " ".join(cells.plain_text(str(whole)).split())[:_LONGEST_NAME]


def _names(properties: pd.DataFrame, column: str | None, report: ReadReport) -> list[str]:
    """Return the names in the column asked for, or `name`, or else the likeliest one with the most distinct values."""
    filled = properties.loc[:, (properties != "").any()]
    named = [key for key in filled if key.casefold() == (column or "name").casefold()]
    if column and not named:
        raise Refusal(f"It has no column {column}. Its columns are: {', '.join(filled.columns) or 'none'}.")
    if not named:
        distinct = filled.where(filled != "").nunique()
        alike = [key for key in filled if "name" in roles_of(key) or re.search(_NAME_LIKE, key)]
        codes = [key for key in filled if distinct[key] == len(filled) and not _is_measure(filled[key])]
        codes.sort(key=lambda key: filled[key].str.isdigit().all())
        named = sorted(alike, key=lambda key: -distinct[key]) or codes
        if named:
            report.warn(f"It has no column called name, so the zones are named by {named[0]}.")
    return list(filled[named[0]]) if named else [""] * len(properties)


def _is_measure(values: pd.Series) -> bool:
    return bool(values.str.fullmatch(r"-?\d*\.\d+(e.\d+)?").any())
