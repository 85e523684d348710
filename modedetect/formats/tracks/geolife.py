"""Read GeoLife's .plt files, which are OziExplorer tracks: six lines of header, and times in GMT."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from modedetect.formats.contents import ReadReport
from modedetect.formats.sources.decoding import text_lines
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables import cells
from modedetect.formats.tables.dates import EXCEL_DAYS_TO_1970
from modedetect.formats.tracks.fixes import Records
from modedetect.intervals import DAY_S

_HEADER_LINES = 6
_TYPES = {"lat": pa.float64(), "lon": pa.float64(), "date": pa.date32(), "time": pa.time32("s")}
_NAMES = ["lat", "lon", "break", "altitude", "days", "date", "time"]
_READ = arrow_csv.ReadOptions(use_threads=False, skip_rows=_HEADER_LINES, column_names=_NAMES)
_PARSE = arrow_csv.ParseOptions(quote_char=False)
_CONVERT = arrow_csv.ConvertOptions(column_types=_TYPES, include_columns=list(_TYPES), null_values=[])
_WHOLE_BYTES = 200_000_000


def read_plt(source: Source, report: ReadReport) -> Records:
    with source.open() as stream:
        data = stream.read(_WHOLE_BYTES if source.place.packing == "gzip" else min(source.size + 1, _WHOLE_BYTES))
    if len(data) < _WHOLE_BYTES and (data.endswith(b"\n") or data[-3:-2] == data[-6:-5] == b":"):
        try:
            table = arrow_csv.read_csv(pa.BufferReader(data), _READ, _PARSE, _CONVERT)
        except pa.ArrowInvalid:
            pass
        else:
            lat, lon, date, time = table.columns
            days, seconds = date.cast(pa.int32()).to_numpy(), time.cast(pa.int32()).to_numpy()
            return Records(days * float(DAY_S) + seconds, lat.to_numpy(), lon.to_numpy())
    # Damaged files come here, and OziExplorer's own, whose date and time are only for show.
    lat, lon, days = (cells.numbers(column) for column in cells.columns_of(_rows(source, report), 3))
    return Records(np.round((days - EXCEL_DAYS_TO_1970) * DAY_S), lat, lon)


def _rows(source: Source, report: ReadReport) -> Iterator[tuple[str, str, str]]:
    """Yield latitude, longitude and days since 1899 from each complete line."""
    for line in islice(text_lines(source), _HEADER_LINES, None):
        row = line.split(",")
        if len(row) > 5 or (len(row) == 5 and line.endswith("\n")):
            yield row[0], row[1], row[4]
        elif line.strip():
            report.drop("a line that is cut short")
            report.cut_short()
