"""Join separate columns of year, month, day, hour, minute and second into one time."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow.compute as pc

from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.table import Table

_PARTS = (("year", "yyyy"), ("month",), ("day",), ("hour", "hours"), ("minute", "min"), ("second", "sec"))


def _joined(parts: list[Column]) -> Column:
    text = [cells.tidy_cells(part) for part in parts]
    date, clock = pc.binary_join_element_wise(*text[:3], "-"), pc.binary_join_element_wise(*text[3:], ":")
    return pc.binary_join_element_wise(date, clock, " ")


def with_whole_time(table: Table) -> Table:
    """Return the table with a `time` column added, if it has the parts of a time but no time column."""
    keys = table.keys
    parts = [next((keys.index(name) for name in names if name in keys), None) for names in _PARTS]
    if None in parts[:5] or not table.has_rows or table.find("time") is not None:
        return table
    found, added = [n for n in parts if n is not None], len(table.names)

    def load(numbers: list[int]) -> Iterator[list[Column]]:
        for block in table.blocks({n: n for n in {*numbers, *found} - {added}}):
            yield [_joined([block[part] for part in found]) if n == added else block[n] for n in numbers]

    head = [*table.head, _joined([table.head[n] for n in found])]
    return replace(table, names=[*table.names, "time"], head=head, load=load)
