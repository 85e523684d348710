"""Excel workbooks: the sheet that looks most like data, and any others that have its columns."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

import openpyxl

from modedetect.errors import Refusal
from modedetect.formats import archives, cells, limits
from modedetect.formats.cells import Column
from modedetect.formats.columns import header_score
from modedetect.formats.contents import Account
from modedetect.formats.sources import Source
from modedetect.formats.table import HEAD_ROWS, SHEET, Table, head_of, header_in, is_blank, picked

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


@contextmanager
def _workbook(source: Source) -> Iterator[Any]:
    with source.place.open_seekable() as stream:
        yield openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    for row in islice(sheet.iter_rows(values_only=True), _LAST_ROW):
        yield [_text(value) for value in row[: limits.COLUMNS + 1]]


def read_excel(source: Source, account: Account) -> Table:
    for _, member in archives.zip_members(source.place):
        if isinstance(member, Refusal):
            raise member
    with _workbook(source) as book:
        shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        heads = {sheet.title: list(islice(_rows(sheet), 100 + HEAD_ROWS)) for sheet in shown}
    headers = {title: header_in(rows) for title, rows in heads.items() if not all(map(is_blank, rows))}
    if not headers:
        raise Refusal("It is empty.")
    best = max(headers, key=lambda t: (len(heads[t]) > headers[t][1], header_score(headers[t][0])))
    names, first = headers[best]
    alike = [title for title, (other, _) in headers.items() if other == names]
    for title in headers:
        if title not in alike and header_score(headers[title][0]) > 2:
            account.warn(f"The sheet '{title}' has other columns than '{best}', and was not read.")

    def titled(row: list[str], title: str) -> list[str]:
        return [title, *row] if len(alike) > 1 else row

    def load(numbers: list[int]) -> list[Column]:
        with _workbook(source) as book:
            records = (
                picked(titled(row, title), line, numbers)
                for title in alike
                for line, row in enumerate(_rows(book[title]), 1)
                if line > headers[title][1] and not is_blank(row)
            )
            return cells.columns_of(records, len(numbers))

    names = titled(names, SHEET)
    head = [titled(row, best) for row in heads[best][first:] if not is_blank(row)]
    return Table("Excel", names, head_of(head, len(names)), load, account)
