"""Convert columns of text to numbers, degrees and names."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from modedetect.arrays import Bools, Floats, Ints
from modedetect.formats.sources import limits
from modedetect.formats.tables.formula_escaping import unescape_formula

Column: TypeAlias = pa.ChunkedArray

_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_NUMBER_SPELLINGS = (
    (r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2"),
    # A lone comma is the decimal mark. Thousands are set apart only where the cell itself shows it.
    (r"^(-?\d{1,3})(?:,(\d{3}\.\d+)|\.(\d{3},\d+)|[ '’](\d{3}(?:[.,]\d+)?))$", r"\1\2\3\4"),
    (r"^(\d{1,3})[,. ](\d{3})[,. ](\d{3})[,. ](\d{3})(?:[,. ](\d{3}))?$", r"\1\2\3\4\5"),
)
_ANGLE = (
    r"(?i)^(?P<before>[NSEW]?)\s*(?P<sign>[+-]?)(?P<degrees>\d+(?:\.\d*)?)\s*(?:[°\x{fffd}o:d]|deg)?"
    r"(?:\s*(?P<minutes>\d+(?:\.\d*)?)\s*['′’:]?(?:\s*(?P<seconds>\d+(?:\.\d*)?)\s*[\"”'′]*)?)?"
    r"\s*(?P<after>[NSEW]?)$"
)
_NOTHING = {"", "na", "n/a", "nan", "null", "none", "-", "#n/a"}
_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff]")


def column_of(values: Iterable[Any]) -> Column:
    """Return any values as a column of text."""
    values = list(values)
    try:
        return pa.chunked_array([pa.array(values, pa.string())])
    except (pa.ArrowTypeError, pa.ArrowInvalid):
        return pa.chunked_array([pa.array([None if v is None else str(v) for v in values], pa.string())])


def columns_of(records: Iterable[Sequence[Any]], width: int) -> list[Column]:
    """Return rows of `width` values as columns of text. They are converted in batches, to save memory."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    records, count = iter(records), 0
    while batch := list(islice(records, 20_000)):
        count += len(batch)
        limits.check_records(count)
        for packed, values in zip(chunks, zip(*batch, strict=True), strict=True):
            packed += column_of(values).chunks
    return [pa.chunked_array(packed, pa.string()) for packed in chunks]


def tidy_cells(column: Column) -> Column:
    """Return the column with plain digits, signs and spaces, and without a spreadsheet's quotes around a value."""
    text = pc.fill_null(pc.cast(column, pa.string()), "")
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKC"), "[−–‐]", "-")
        text = pc.replace_substring_regex(text, r"\p{Cf}", "")
    return pc.utf8_rtrim(pc.utf8_ltrim(text, " \t\r\n'=\""), ' \t\r\n"')


def _floats(column: Column) -> Floats:
    """Cast a column to floats, with NaN for infinity. Raise ArrowInvalid if a cell is not a number."""
    values = np.asarray(pc.cast(column, pa.float64(), safe=False).to_numpy(), dtype=np.float64)
    return np.where(np.isfinite(values), values, np.nan)


def field_numbers(fields: Column, name: str) -> Floats:
    """Return one named group of an `extract_regex` result as numbers, with NaN where it is empty."""
    text = pc.struct_field(fields, name)
    return _floats(pc.if_else(pc.equal(text, ""), None, text))


def _normalise_numbers(column: Column) -> Column:
    """Return the column with a decimal point, a leading minus sign and no thousands separators."""
    text = tidy_cells(column)
    for pattern, plain in _NUMBER_SPELLINGS:
        if matches(text, pattern).any():
            text = pc.replace_substring_regex(text, pattern, plain)
    return pc.replace_substring(text, ",", ".")


def numbers(column: Column) -> Floats:
    """Return the column as floats, with NaN for other text. A decimal comma and a trailing unit are allowed."""
    if len(column) and column.null_count < len(column):
        try:
            _floats(column[:20])  # A failing cast is slow, so it is tried on a little first.
            return _floats(column)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            found = pc.extract_regex(
                _normalise_numbers(column), rf"^(?P<number>{_NUMBER})\s*(?:[a-zA-Z/]{{1,6}}|[°\x{{fffd}}])?$"
            )
            return field_numbers(found, "number")
    return np.full(len(column), np.nan)


def degrees(column: Column, hemispheres: Column | None = None) -> Floats:
    """Return decimal degrees, from decimals or degrees, minutes and seconds, with a sign or a hemisphere's letter."""
    values = numbers(column)
    if pa.types.is_string(column.type) and len(column):
        unparsed = np.flatnonzero(np.isnan(values) | matches(column, r"(?i)[a-z]\W*$"))
        if len(unparsed):
            values[unparsed] = _angles(column.take(unparsed))
    if hemispheres is not None:
        values = np.where(matches(hemispheres, r"(?i)^\W*[SW]"), -np.abs(values), values)
    return values


def _angles(column: Column) -> Floats:
    """Return decimal degrees from text such as 33°30'00"S."""
    found = pc.extract_regex(_normalise_numbers(column), _ANGLE)
    minutes, seconds = (np.nan_to_num(field_numbers(found, name)) for name in ("minutes", "seconds"))
    size = field_numbers(found, "degrees") + minutes / 60 + seconds / 3600
    marks = pc.binary_join_element_wise(*(pc.struct_field(found, n) for n in ("before", "sign", "after")), "")
    return np.where((minutes < 60) & (seconds < 60), np.where(matches(marks, "(?i)[-SW]"), -size, size), np.nan)


def matches(column: Column, pattern: str) -> Bools:
    """Return a mask of the cells in which the regular expression is found."""
    found = pc.match_substring_regex(pc.cast(column, pa.string()), pattern)
    return np.asarray(pc.fill_null(found, False).to_numpy(), dtype=bool)


def distinct(column: Column) -> tuple[list[str], Ints]:
    """Return the column's distinct texts, and for each cell the index of its text."""
    text = pc.fill_null(pc.cast(column, pa.string()), "")
    values = pc.unique(text)
    return values.to_pylist(), np.asarray(pc.index_in(text, values).to_numpy(), dtype=np.int64)


def plain_text(cell: str) -> str:
    """Return the text in Unicode's NFC form, without control characters or surrounding spaces."""
    return unescape_formula(unicodedata.normalize("NFC", _CONTROLS.sub("", cell)).replace("\xa0", " ").strip())


def texts(column: Column, tidy: Callable[[str], str] = plain_text) -> np.ndarray[Any, np.dtype[np.object_]]:
    """Return the column as an array of strings, with `tidy` applied to each."""
    values, which = distinct(column)
    return np.array([tidy(value) for value in values], dtype=object)[which]


def categories(column: Column) -> pd.Categorical:
    """Return the column's plain text as a Categorical, which takes about a byte a cell."""
    values, which = distinct(column)
    codes, names = pd.factorize(pd.Index([plain_text(value) for value in values], dtype="str"))
    return pd.Categorical.from_codes(codes[which], names, validate=False)


def mode_names(column: Column) -> np.ndarray[Any, np.dtype[np.object_]]:
    """Return a column of mode names. "Walk", "walk." and "walk" all get the spelling that the file uses most."""
    values, which = distinct(column)
    spellings = [unicodedata.normalize("NFKC", plain_text(value)) for value in values]
    keys = [text.casefold().strip(" .") for text in spellings]
    usual = {keys[n]: spellings[n] for n in np.argsort(np.bincount(which), kind="stable")}
    return np.array(["" if key in _NOTHING else usual[key] for key in keys], dtype=object)[which]
