"""Recognise the tables of the study apps Beiwe, AWARE and mindLAMP, and say what their columns mean."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from modedetect.errors import Refusal
from modedetect.formats.contents import NotData
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.table import NONE, Table

_PACKED_FIELDS = ("latitude", "longitude", "speed", "accuracy", "provider")


def other_sensor(app: str, source: Source) -> Refusal:
    """Return the refusal of an app's file without positions. In a folder or an archive, such a file is skipped."""
    return (Refusal if source.given_directly else NotData)(f"It is a file of {app} that holds no positions.")


def app_of(table: Table) -> str | None:
    keys = set(table.keys)
    if table.keys[:2] == ["timestamp", "utctime"]:
        return "Beiwe"
    if {"timestamp", "deviceid"} <= keys:
        is_locations = any(key.endswith("doublelatitude") for key in keys)
        return "AWARE" if is_locations or ("_id" in table.names and table.find("lat") is None) else None
    if {"timestamp", "sensor"} <= keys and table.has_rows:
        return "mindLAMP" if cells.matches(table.head[table.keys.index("sensor")], r"^lamp\.").any() else None
    return None


def _field(packed: Column, name: str) -> Column:
    pattern = rf"""["'](?:double_)?{name}["']\s*:\s*["']?(?P<value>[^"',}}\s]*)"""
    return pc.struct_field(pc.extract_regex(pc.cast(packed, pa.string()), pattern), "value")


def _unpack_data(table: Table) -> Table:
    """Return the table with a column for each field of a location, if its `data` column holds those as JSON."""
    if "data" not in table.keys or table.find("lat") is not None:
        return table
    data, width = table.keys.index("data"), len(table.names)
    if not any(cells.matches(block["data"], "latitude").any() for block in table.blocks({"data": data})):
        return table

    def load(numbers: list[int]) -> Iterator[list[Column]]:
        for block in table.blocks({n: n for n in (*numbers, data) if n < width}):
            yield [block[n] if n < width else _field(block[data], _PACKED_FIELDS[n - width]) for n in numbers]

    head = [*table.head, *(_field(table.head[data], name) for name in _PACKED_FIELDS)]
    return replace(table, names=[*table.names, *_PACKED_FIELDS], head=head, load=load)


def as_app_table(table: Table, source: Source, chosen: dict[str, str]) -> tuple[Table, dict[str, str]]:
    """Return a study app's table, and its columns by role with the user's choices on top. Other tables pass as is."""
    if (app := app_of(table)) is None:
        return table, chosen
    table = replace(_unpack_data(table) if table.has_rows else table, format=app)
    if not table.has_rows or (table.find("lat") is None and "lat" not in chosen):
        raise other_sensor(app, source)
    if app != "AWARE":
        return table, chosen
    # One table holds a whole study's phones, and its `label` is a note of the app, not a mode.
    device = table.names[table.keys.index("deviceid")]
    columns = {"device": device} | ({"participant": device} if table.find("participant") is None else {})
    if (mode := table.find("mode")) is not None and table.keys[mode] == "label":
        columns["mode"] = NONE
    return table, columns | chosen
