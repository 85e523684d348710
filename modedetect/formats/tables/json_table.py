"""Read JSON as a table: a list of objects, at the top level or under a key, or one object to a line."""

from itertools import islice

from modedetect.errors import Refusal
from modedetect.formats.contents import ReadReport
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.json_stream import columns_by_key, items, lists_in
from modedetect.formats.tables.columns import roles_of
from modedetect.formats.tables.table import Table, table_of


def read_json_table(source: Source, report: ReadReport) -> Table:
    def has_positions(path: str) -> bool:
        first = columns_by_key(islice(items(source, path, ReadReport()), 1))
        return any("lat" in roles_of(key) for key in first)

    paths = lists_in(source)
    columns = columns_by_key(items(source, next(filter(has_positions, paths), paths[0]), report))
    if not columns:
        raise Refusal("It is JSON, but holds no list of records that can be read.")
    return table_of("JSON", columns, report)
