"""Tables as Parquet, Excel and Stata files, which keep the type of each column."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from modedetect.errors import Refusal
from modedetect.formats.tables.formula_escaping import escape_formula

EXCEL_ROWS = 1_048_575
STATA_ROWS = 2_000_000
"""The limit is ours, since a Stata file is put together in memory."""


def as_arrow(pieces: Iterable[pd.DataFrame]) -> tuple[pa.Schema, Iterator[pa.Table]]:
    """Convert the pieces to Arrow tables with one schema, in which all text is plain strings."""
    tables = (pa.Table.from_pandas(piece, preserve_index=False) for piece in pieces)
    first = next(tables)
    is_text = (pa.types.is_dictionary, pa.types.is_large_string)
    schema = pa.schema(f.with_type(pa.string()) if any(test(f.type) for test in is_text) else f for f in first.schema)
    return schema, (table.cast(schema) for table in chain([first], tables))


def write_parquet(pieces: Iterable[pd.DataFrame], path: Path) -> None:
    import pyarrow.parquet as pq

    schema, tables = as_arrow(pieces)
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for table in tables:
            writer.write_table(table)


def _concat_within_limit(rows: int, pieces: Iterable[pd.DataFrame], limit: str) -> pd.DataFrame:
    """Join the pieces into one table, or refuse as soon as they have more than `rows` rows."""
    held = []
    for piece in pieces:
        held.append(piece)
        if sum(map(len, held)) > rows:
            raise Refusal(f"{limit} {rows:,} rows, and this table has more. End the name with .csv or .parquet.")
    return pd.concat(held, ignore_index=True)


def write_excel(pieces: Iterable[pd.DataFrame], path: Path, book: pd.DataFrame) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.utils import get_column_letter

    def cell(sheet: Any, value: object) -> object:
        if isinstance(value, str) and value:
            value = escape_formula(value) if value[0] == "'" else value  # Reading takes a guarding apostrophe off.
            text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
            text.data_type = "s"  # Or it would be a formula, if it starts like one.
            return text
        return None if pd.isna(value) or value == "" else int(value) if isinstance(value, bool) else value

    table, workbook = _concat_within_limit(EXCEL_ROWS, pieces, "An Excel sheet holds"), Workbook(write_only=True)
    for title, rows in {"data": table, "codebook": book}.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        for number, (name, column) in enumerate(rows.head(50).items(), 1):
            lengths = [] if pd.api.types.is_numeric_dtype(column) else [len(str(value)) for value in column]
            sheet.column_dimensions[get_column_letter(number)].width = max(len(name), 8, *lengths) + 2
        for row in chain([rows.columns], rows.itertuples(index=False, name=None)):
            sheet.append([cell(sheet, value) for value in row])
    workbook.save(path)


def stata_name(column: str) -> str:
    return re.sub(r"\W", "_", column)


def write_stata(pieces: Iterable[pd.DataFrame], path: Path, book: pd.DataFrame) -> None:
    table = _concat_within_limit(STATA_ROWS, pieces, "modedetect writes a Stata file of up to")
    table = table.astype(dict.fromkeys(table.select_dtypes("category"), str)).rename(columns=stata_name)
    rows = book[["column", "unit", "meaning"]].to_numpy()
    labels = {name: f"{meaning} ({unit})" if unit else meaning for name, unit, meaning in rows}
    table.to_stata(
        path,
        write_index=False,
        version=118,
        convert_dates=dict.fromkeys(table.select_dtypes("datetime"), "tc"),
        variable_labels={name: label if len(label) <= 80 else f"{label[:79]}…" for name, label in labels.items()},
    )
