"""Read Android's GnssLogger files, which mix fixes with raw measurements, each kind under its own header."""

from modedetect.formats.contents import ReadReport
from modedetect.formats.sources.decoding import text_lines
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables import cells
from modedetect.formats.tables.table import Table, pick_cells, table_of


def read_gnss_logger(source: Source, report: ReadReport) -> Table:
    rows = (line.strip().split(",") for line in text_lines(source) if line.startswith(("# Fix,", "Fix,")))
    names = next(rows)
    numbers = list(range(len(names)))
    columns = cells.columns_of((pick_cells(row, 0, numbers) for row in rows), len(names))
    return table_of("GnssLogger", dict(zip(names, columns, strict=True)), report)
