"""Read Excel workbooks: the sheet that looks most like data, and any others that have the same columns."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from modedetect.errors import Refusal
from modedetect.formats.contents import ReadReport
from modedetect.formats.sources import archives, limits
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.columns import header_score, roles_of
from modedetect.formats.tables.table import HEAD_ROWS, SHEET, Table, find_header, head_of, is_blank, pick_cells

Sheets = dict[str, Iterator[list[str]]]
_LAST_ROW = 1_048_576
# Styles, validation and the like are of no use here, so it is no news that openpyxl drops some.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def _text(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ")
    if isinstance(value, timedelta):
        return str(value).replace("1 day, 0:", "24:")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _rows(values: Iterable[Sequence[Any]]) -> Iterator[list[str]]:
    return ([_text(value) for value in row[: limits.COLUMNS + 1]] for row in islice(values, _LAST_ROW))


def read_excel(source: Source, report: ReadReport) -> Table:
    """Read an .xlsx workbook as a table."""
    import openpyxl

    for _, member in archives.zip_members(source.place):
        if isinstance(member, Refusal):
            raise member

    @contextmanager
    def sheets() -> Iterator[Sheets]:
        with source.place.open_seekable() as stream:
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in shown:
                sheet.reset_dimensions()  # Some programs state them wrongly.
            yield {sheet.title: _rows(sheet.iter_rows(values_only=True)) for sheet in shown}

    return _table(sheets, report)


def read_old_excel(source: Source, report: ReadReport) -> Table:
    """Read an .xls workbook as a table."""
    import xlrd

    with source.open() as stream:
        data = stream.read(limits.RECORD_BYTES + 1)
    limits.check_record_size(len(data))
    try:
        book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True)
    except xlrd.XLRDError as error:
        raise Refusal("It is locked with a password, damaged, or no workbook. Save it as .xlsx or CSV.") from error

    def value(cell: Any) -> Any:
        if cell.ctype != xlrd.XL_CELL_DATE:
            return None if cell.ctype == xlrd.XL_CELL_ERROR else cell.value
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return moment.time() if cell.value < 1 else moment

    def values(sheet: Any) -> Iterator[list[Any]]:
        return ([value(cell) for cell in row] for row in sheet.get_rows())

    shown = [sheet for sheet in book.sheets() if not sheet.visibility]
    return _table(lambda: nullcontext({sheet.name: _rows(values(sheet)) for sheet in shown}), report)


def _table(open_sheets: Callable[[], AbstractContextManager[Sheets]], report: ReadReport) -> Table:
    """Return the best sheet as a table. Sheets with the same columns are appended, with a column of sheet names."""
    with open_sheets() as sheets:
        heads = {title: list(islice(rows, 100 + HEAD_ROWS)) for title, rows in sheets.items()}
    headers = {title: find_header(rows) for title, rows in heads.items() if not all(map(is_blank, rows))}
    if not headers:
        raise Refusal("It is empty.")

    def data_likeness(title: str) -> tuple[bool, bool, int]:
        names, first = headers[title]
        return len(heads[title]) > first, any("lat" in roles_of(name) for name in names), header_score(names)

    best = max(headers, key=data_likeness)
    names, first = headers[best]
    same_columns = [title for title in headers if headers[title][0] == names and data_likeness(title)[0]]
    for title in headers:
        if headers[title][0] != names and header_score(headers[title][0]) >= header_score(names) - 1:
            report.warn(f"The sheet '{title}' has other columns than '{best}', and was not read.")

    def with_title(row: list[str], title: str) -> list[str]:
        return [title, *row] if len(same_columns) > 1 else row

    def load(numbers: list[int]) -> Iterator[list[Column]]:
        with open_sheets() as sheets:
            records = (
                pick_cells(with_title(row, title), line, numbers)
                for title in same_columns
                for line, row in enumerate(sheets[title], 1)
                if line > headers[title][1] and not is_blank(row)
            )
            yield cells.columns_of(records, len(numbers))

    head = [with_title(row, best) for row in heads[best][first:] if not is_blank(row)]
    return Table("Excel", with_title(names, SHEET), head_of(head, len(with_title(names, SHEET))), load, report)
