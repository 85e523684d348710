"""Tables as CSV, written piece by piece."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from modedetect.exports.time_formats import iso_8601, time_columns
from modedetect.formats.tables.formula_escaping import escape_formula


def write_csv(pieces: Iterable[pd.DataFrame], path: Path) -> None:
    with path.open("wb") as file:
        for number, piece in enumerate(pieces):
            if number == 0:
                file.write(",".join(piece.columns).encode() + b"\n")
            cells, needs_quotes = _cells(piece)
            options = csv.WriteOptions(include_header=False, quoting_style="needed" if needs_quotes else "none")
            csv.write_csv(cells, file, options)


def _cells(piece: pd.DataFrame) -> tuple[pa.Table, bool]:
    """Return the piece as the Arrow table to write, and whether any text in it needs quotes."""
    cells, times, needs_quotes = {}, time_columns(piece), False
    for name, column in piece.items():
        if name in times:
            cells[name] = iso_8601(column, piece["timezone"])
        elif pd.api.types.is_numeric_dtype(column):
            cells[name] = pa.array(column.astype("Int8") if pd.api.types.is_bool_dtype(column) else column)
        else:
            codes, texts = pd.factorize(column)
            needs_quotes |= any(mark in text for text in texts for mark in ',"\r\n')
            cells[name] = pa.array([escape_formula(text) for text in texts], pa.string()).take(
                pa.array(codes, mask=codes < 0)
            )
    return pa.table(cells), needs_quotes
