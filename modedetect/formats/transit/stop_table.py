"""Read stops from a table or from a layer of points."""

import re

import numpy as np
import pandas as pd

from modedetect.formats.contents import Answers, StopFile
from modedetect.formats.gis.features import Layer
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.positions import parse_positions, position_roles, positions_in_degrees
from modedetect.formats.tables.table import Table
from modedetect.formats.transit.network import build_network, kind_named, kinds_mask
from modedetect.formats.transit.osm_tags import TRANSIT_KEYS, stop_kinds


def _name_column(table: Table) -> int | None:
    """Return the column of stop names: the one named so, or else the one with the most distinct words."""
    if (named := table.find("name")) is not None or "name" in table.chosen:
        return named
    variety = [
        len(set(cells.texts(column.filter(cells.matches(column, r"\pL{3}.* |^\pL+$"))))) for column in table.head
    ]
    return int(np.argmax(variety)) if max(variety) > len(table.head[0]) / 2 else None


def _kinds_in_column(table: Table, number: int | None, column: Column) -> list[set[str]]:
    """Return each stop's kinds. A cell may list several. A number counts only in a column of GTFS route types."""
    cell_texts = cells.texts(column)
    numbered = table.keys[number or 0] in ("routetype", "vehicletype") or "kind" in table.chosen
    words = {text: re.split(r"\s*[;,/+&|]\s*", text) for text in set(cell_texts)}
    kinds = {
        text: {kind for word in listed if (numbered or not word[:1].isdigit()) and (kind := kind_named(word))}
        for text, listed in words.items()
    }
    if unknown := sorted(text[:30] for text, own in kinds.items() if text and not own):
        table.report.warn(f"Stops of a kind that is not known count as bus stops: {', '.join(unknown[:8])}.")
    return [kinds[text] for text in cell_texts]


def read_stop_layer(layer: Layer, answers: Answers) -> StopFile:
    table, lines = layer.points, layer.lines
    if lines and not table.has_rows:
        return build_network(
            table.format, pd.DataFrame(columns=["name", "lat", "lon"]), kinds_mask([]), lines, table.report
        )
    with table.asking(answers):
        roles = position_roles(table, trust_xy=True) | {"name": _name_column(table), "kind": table.find("kind")}
        tags = {key: table.names.index(key) for key in ("location_type", *TRANSIT_KEYS) if key in table.names}
        columns = table.columns(roles | tags)
        lat, lon = positions_in_degrees(table, roles, *parse_positions(columns))
    kinds = _kinds_in_column(table, roles["kind"], columns["kind"]) if "kind" in columns else [set()] * len(lat)
    if keys := [key for key in TRANSIT_KEYS if key in columns]:
        rows = zip(*(cells.texts(columns[key]) for key in keys), strict=True)
        kinds = [own or stop_kinds(dict(zip(keys, row, strict=True))) for own, row in zip(kinds, rows, strict=True)]
    served = kinds_mask(kinds)
    if "location_type" in columns:
        is_platform = ~(cells.numbers(columns["location_type"]) > 0)
        table.report.drop("a station's or entrance's location type", int((~is_platform).sum()))
        served[~is_platform] = False
    stops = pd.DataFrame({"name": cells.texts(columns["name"]) if "name" in columns else "", "lat": lat, "lon": lon})
    return build_network(table.format, stops, served, lines, table.report)
