"""Read stops from a table or from a layer of points."""

import numpy as np
import pandas as pd

from modedetect.formats.contents import Answers, StopFile
from modedetect.formats.gis.features import Layer
from modedetect.formats.tables import cells
from modedetect.formats.tables.positions import parse_positions, position_roles, positions_in_degrees
from modedetect.formats.tables.table import Table
from modedetect.formats.transit.network import build_network, kind_named
from modedetect.formats.transit.osm_tags import TRANSIT_KEYS, stop_kind


def _name_column(table: Table) -> int | None:
    """Return the column of stop names: the one named so, or else the one with the most distinct words."""
    if (named := table.find("name")) is not None or "name" in table.chosen:
        return named
    variety = [
        len(set(cells.texts(column.filter(cells.matches(column, r"\pL{3}.* |^\pL+$"))))) for column in table.head
    ]
    return int(np.argmax(variety)) if max(variety) > len(table.head[0]) / 2 else None


def read_stop_layer(layer: Layer, answers: Answers) -> StopFile:
    table, lines = layer.points, layer.lines
    if lines and not table.has_rows:
        return build_network(table.format, pd.DataFrame(columns=["name", "lat", "lon", "kind"]), lines, table.report)
    with table.asking(answers):
        roles = position_roles(table, trust_xy=True) | {"name": _name_column(table), "kind": table.find("kind")}
        tags = {key: table.names.index(key) for key in ("location_type", *TRANSIT_KEYS) if key in table.names}
        columns = table.columns(roles | tags)
        lat, lon = positions_in_degrees(table, roles, *parse_positions(columns))
    kinds = np.full(len(lat), "", dtype=object)
    if "kind" in columns:
        words = cells.texts(columns["kind"])
        numbered = table.keys[roles["kind"] or 0] in ("routetype", "vehicletype") or "kind" in table.chosen
        meanings = {word: (numbered or not word[:1].isdigit()) and kind_named(word) for word in set(words)}
        kinds[:] = [meanings[word] or "" for word in words]
        if unknown := sorted(word[:30] for word, kind in meanings.items() if word and not kind):
            table.report.warn(f"Stops of a kind that is not known count as bus stops: {', '.join(unknown[:8])}.")
    if keys := [key for key in TRANSIT_KEYS if key in columns]:
        rows = zip(*(cells.texts(columns[key]) for key in keys), strict=True)
        kinds[:] = [kind or stop_kind(dict(zip(keys, row, strict=True))) for kind, row in zip(kinds, rows, strict=True)]
    names = cells.texts(columns["name"]) if "name" in columns else ""
    stops = pd.DataFrame({"name": names, "lat": lat, "lon": lon, "kind": [kind or "bus" for kind in kinds]})
    if "location_type" in columns:
        boarded = ~(cells.numbers(columns["location_type"]) > 0)
        table.report.drop("a station's or entrance's location type", int((~boarded).sum()))
        stops = stops[boarded]
    return build_network(table.format, stops, lines, table.report)
