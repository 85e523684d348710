"""Read CSV and other delimited text in blocks: with pyarrow where a block is regular, and otherwise row by row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from modedetect.errors import Refusal
from modedetect.formats.contents import ReadReport
from modedetect.formats.recognise import UNKNOWN_FORMAT
from modedetect.formats.sources import limits
from modedetect.formats.sources.decoding import open_text
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.columns import header_score
from modedetect.formats.tables.table import HEAD_ROWS, LINE, Table, find_header, head_of, is_blank, pick_cells

_BLOCK_CHARACTERS = 4_000_000
_DELIMITERS = ",;\t| "


@dataclass(frozen=True)
class _Shape:
    delimiter: str
    skipped_lines: int
    named: int
    """Columns in the header."""
    usual: int
    """Cells in most rows."""


def _blocks(source: Source) -> Iterator[str]:
    """Yield blocks of whole lines that never end inside quotes, without the NULs that pad some loggers' fields."""
    with open_text(source) as text:
        while block := text.read(_BLOCK_CHARACTERS):
            lines, quotes = [block], block.count('"')
            while line := text.readline(limits.LINE_CHARACTERS):
                if len(line) == limits.LINE_CHARACTERS:
                    raise limits.PastLimit(f"A line is longer than the limit of {len(line):,} characters.")
                lines.append(line)
                quotes += line.count('"')
                if quotes % 2 == 0 or len(lines) > 100:
                    break
            yield "".join(lines).replace("\0", "").removeprefix("\ufeff")


def _rows(text: str, delimiter: str, before: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the number of its first line."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = before + 1
    try:
        for row in reader:
            yield line, row
            line = before + reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"Line {line} has a cell that never ends. Look for a stray quotation mark.") from error


def _delimiter(sample: str) -> str:
    """Return the delimiter that gives the most plausible header, or else the most rows of equal width."""
    lines = [line[:20_000] for line in sample.split("\n", 100)[:100] if line.strip()]

    def fit(delimiter: str) -> tuple[int, bool, int]:
        if delimiter != "," and delimiter not in sample:
            return -1, False, 0
        rows = [line.replace('"', "").split(delimiter.strip(" ") or None) for line in lines]
        width, alike = Counter(map(len, rows)).most_common(1)[0]
        # Words in a title must not pass for columns that are set apart by spaces.
        if delimiter == " " and (alike < 0.8 * len(rows) or not re.search(r"\d\.\d", lines[-1])):
            return -1, False, 0
        score = max(header_score(row) for row in rows if delimiter != " " or len(row) == width)
        return (score if score > 1 else 0), width > 1, alike * (width > 1)

    return max(_DELIMITERS, key=fit) if lines else ","


def read_delimited(source: Source, report: ReadReport) -> Table:
    sample = next(_blocks(source), "")
    sample = sample[: max(sample.rfind("\n", 0, 500_000), 0)] if len(sample) > 500_000 else sample
    delimiter = _delimiter(sample)
    numbered = list(islice(_rows(sample, delimiter), 100 + HEAD_ROWS))
    rows = [row for _, row in numbered]
    names, first = find_header(rows)
    if len(names) == 1 and not header_score(names):
        raise Refusal(UNKNOWN_FORMAT)
    body = rows[first:]
    widths = Counter(len(row) for row in body if not is_blank(row))
    if not widths:
        return Table("CSV", names, [], lambda _: [], report)
    # R writes the names of rows without a heading.
    if set(widths) == {len(names) + 1} and [row[0] for row in body[:2]] == ["1", "2"] and all(r[-1] for r in body if r):
        names = ["row", *names]
    shape = _Shape(delimiter, numbered[first][0] - 1, len(names), widths.most_common(1)[0][0])
    return Table("CSV", names, head_of(body, len(names)), partial(_load, source, shape, report), report)


def _load(source: Source, shape: _Shape, report: ReadReport, numbers: list[int]) -> Iterator[list[Column]]:
    before = 0
    for block in _blocks(source):
        if not before:
            block, before = block.split("\n", shape.skipped_lines)[-1], shape.skipped_lines
        yield _read_regular_block(block, shape, before, numbers) or cells.columns_of(
            (pick_cells(row, line, numbers) for line, row in _usable_rows(block, shape, before, report)), len(numbers)
        )
        before += block.count("\n")
        limits.check_records(before)


def _read_regular_block(block: str, shape: _Shape, before: int, numbers: list[int]) -> list[Column] | None:
    """Return a block's columns as read by pyarrow, or None unless each line is one row of the usual width."""
    d = shape.delimiter
    padded = d == " " or f'{d} "' in block or f"\n{d * (shape.usual - 1)}\n" in f"\n{block}\n"
    if padded or shape.usual > shape.named or max(numbers) >= shape.usual:
        return None
    wanted = [str(n) for n in numbers if n != LINE]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(block.encode()),
            arrow_csv.ReadOptions(use_threads=False, column_names=[str(n) for n in range(shape.usual)]),
            arrow_csv.ParseOptions(delimiter=d),
            arrow_csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != block.count("\n") + (not block.endswith("\n")):
        return None
    lines = pa.chunked_array([np.arange(len(table)) + before + 1])
    return [lines.cast(pa.string()) if n == LINE else table[str(n)] for n in numbers]


def _usable_rows(block: str, shape: _Shape, before: int, report: ReadReport) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows that can be used, and report those that are cut short or have too many cells."""
    unended = 0 if block.endswith("\n") else before + block.count("\n") + 1
    swallowed = re.compile(rf"\n(?:[^\n{shape.delimiter}]*[{shape.delimiter}]){{{max(shape.usual - 1, 1)}}}")
    quoted = '"' in block
    for line, row in _rows(block, shape.delimiter, before):
        if is_blank(row) or row[0].startswith("```"):
            continue
        if quoted and any("\n" in cell and swallowed.search(cell) for cell in row):
            raise Refusal(f"Line {line} opens a quotation mark and does not close it.")
        if line == unended and len(row) < min(shape.usual, shape.named):
            report.cut_short()
            report.drop("a line that is cut short")
        elif len(row) > shape.named and not is_blank(row[shape.named :]) and _is_shifted(row, shape):
            if not report.dropped.get("more cells than the header"):
                report.warn(f"Line {line} has more cells than the header, so its columns cannot be told apart.")
            report.drop("more cells than the header")
        else:
            yield line, row


def _is_shifted(row: list[str], shape: _Shape) -> bool:
    """Return whether extra cells may have moved values into the wrong columns, as decimal commas do."""
    return len(row) != shape.usual or not any(re.fullmatch(r"\s*-?\d+\.\d+\s*", cell) for cell in row)
