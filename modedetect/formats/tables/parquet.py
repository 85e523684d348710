"""Read Parquet tables and GeoParquet points. Only the columns in use are loaded."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from modedetect.formats.contents import ReadReport
from modedetect.formats.gis.features import is_plain, point_table, to_degrees
from modedetect.formats.sources import limits
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.table import HEAD_ROWS, LINE, Table

_BLOCK_ROWS = 200_000


def _simple(column: Column) -> Column:
    """Return numbers and timestamps unchanged, and any other column as text."""
    kind = column.type
    keeps = pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_timestamp(kind)
    return column if keeps else column.cast(pa.string())


def read_parquet(source: Source, report: ReadReport) -> Table:
    with source.place.open_seekable() as stream:
        file = pq.ParquetFile(stream)
        count = file.metadata.num_rows
        limits.check_records(count)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.check_unpacked(sum(group.total_byte_size for group in groups), source.size)
        names = [field.name for field in file.schema_arrow if is_plain(field.type)]
        if geo := (file.metadata.metadata or {}).get(b"geo"):
            return _points(file.read(), names, json.loads(geo), report)
        head = [
            pa.chunked_array([column])
            for batch in islice(file.iter_batches(HEAD_ROWS, columns=names), 1)
            for column in batch
        ]

    def load(numbers: list[int]) -> Iterator[list[Column]]:
        wanted, line = [names[n] for n in numbers if n != LINE], 1
        with source.place.open_seekable() as stream:
            for batch in pq.ParquetFile(stream, pre_buffer=False).iter_batches(_BLOCK_ROWS, columns=wanted):
                table, lines = pa.table(batch), range(line, line + len(batch))
                yield [cells.column_of(lines) if n == LINE else _simple(table[names[n]]) for n in numbers]
                line += len(batch)

    return Table("Parquet", names, [_simple(column) for column in head], load, report)


def _points(table: pa.Table, names: list[str], geo: dict[str, Any], report: ReadReport) -> Table:
    import shapely

    geometry = geo["primary_column"]
    shapes = shapely.from_wkb(table[geometry].to_numpy(), on_invalid="ignore")
    system = geo["columns"][geometry].get("crs")
    lat, lon = to_degrees(shapely.get_x(shapes), shapely.get_y(shapes), system and json.dumps(system))
    return point_table("Parquet", lat, lon, {name: _simple(table[name]) for name in names}, report)
