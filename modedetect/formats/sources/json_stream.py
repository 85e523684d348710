"""JSON as a stream of records, so that a history of gigabytes is never in memory."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import ijson
import numpy as np
import pyarrow as pa

from modedetect.formats.contents import ReadReport
from modedetect.formats.recognise import head_text
from modedetect.formats.sources import limits
from modedetect.formats.sources.decoding import open_text
from modedetect.formats.sources.finding import Source
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column

_CHUNK_CHARACTERS = 1 << 16
_NOT_MARKS = bytes(set(range(256)) - set(b'[]{}"'))
_STRING_OR_NOT_A_NUMBER = re.compile(rb'("(?:[^"\\]|\\.)*+"?)|NaN|-?Infinity', re.S)
_NESTS = np.zeros(256, np.int8)
_NESTS[list(b"[{")], _NESTS[list(b"]}")] = 1, -1


def _chunks(source: Source, level: int) -> Iterator[bytes]:
    """Yield the text as UTF-8 chunks, refusing too deep a nesting or too large a record before it is parsed."""
    depth, quoted, record_bytes = 0, 0, 0
    with open_text(source) as text:
        while chunk := text.read(_CHUNK_CHARACTERS).removeprefix("\ufeff").encode():
            # An escape, or the NaN that Python writes against JSON's rules, must not be cut in two.
            for _ in range(1000):
                if not (chunk[-1:].isalpha() or chunk[-1:] in b"\\-") or not (more := text.read(1)):
                    break
                chunk += more.encode()
            if b"NaN" in chunk or b"Infinity" in chunk:
                chunk = _with_nulls(chunk, bool(quoted))
            bare = chunk.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in chunk else chunk
            marks = np.frombuffer(bare.translate(None, _NOT_MARKS), np.uint8)
            if len(marks):
                inside = (np.cumsum(marks == ord('"')) + quoted) % 2
                depths = depth + np.cumsum(_NESTS[marks] * (1 - inside))
                if depths.max() > limits.JSON_DEPTH:
                    raise limits.PastLimit(f"It is nested deeper than the limit of {limits.JSON_DEPTH} levels.")
                depth, quoted, record_bytes = depths[-1], inside[-1], record_bytes * (depths.min() > level)
            record_bytes += len(chunk)
            limits.check_record_size(record_bytes)
            yield chunk


def _with_nulls(chunk: bytes, starts_in_string: bool) -> bytes:
    """Return a chunk with null for each NaN and Infinity outside its strings."""
    opening = b'"' * starts_in_string
    return _STRING_OR_NOT_A_NUMBER.sub(lambda match: match[1] or b"null", opening + chunk)[len(opening) :]


def items(source: Source, path: str, report: ReadReport) -> Iterator[dict[str, Any]]:
    """Yield the objects at a path such as "locations.item". The empty path yields each line of JSON Lines."""
    found = ijson.sendable_list()
    parser = ijson.items_coro(found, path, use_float=True, multiple_values=True)
    try:
        for chunk in _chunks(source, len(path.split(".")) if path else 0):
            parser.send(chunk)
            yield from (item for item in found if isinstance(item, dict))
            found.clear()
        parser.close()
    except ijson.JSONError:
        report.cut_short()
    yield from (item for item in found if isinstance(item, dict))


def lists_in(source: Source) -> list[str]:
    """Return the paths of the outermost lists of objects, or the empty path for objects that stand alone."""
    head = head_text(source)
    if head.startswith("[") or re.match(r"\{.*\}\s*\n\s*\{", head):
        return ["item" if head.startswith("[") else ""]
    events = ijson.sendable_list()
    parser, paths = ijson.parse_coro(events), set[str]()
    with suppress(ijson.JSONError):  # Reading the records will report it.
        for chunk in _chunks(source, limits.JSON_DEPTH):
            events.clear()
            try:
                parser.send(chunk)
            finally:
                paths.update(path for path, event, _ in events if event == "start_map" and path.endswith(".item"))
            if len(paths) > limits.JSON_KEYS:
                raise limits.PastLimit(f"It has more than the limit of {limits.JSON_KEYS} lists of records.")
    return sorted(path for path in paths if ".item." not in path) or [""]


def _flat(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and not prefix:
            yield from _flat(value, f"{key}.")
        elif not isinstance(value, dict | list):
            yield prefix + key, value


def columns_by_key(records: Iterable[dict[str, Any]]) -> dict[str, Column]:
    """Return the records as columns of text, by key. A key need not be in every record."""
    chunks: dict[str, list[pa.Array]] = {}
    records, count = iter(records), 0
    while batch := [dict(_flat(record)) for record in islice(records, 20_000)]:
        for key in dict.fromkeys(key for record in batch for key in record):
            if key not in chunks and len(chunks) < limits.JSON_KEYS:
                chunks[key] = [pa.nulls(count, pa.string())]
        for key, packed in chunks.items():
            packed += cells.column_of(record.get(key) for record in batch).chunks
        count += len(batch)
        limits.check_records(count)
    return {key: pa.chunked_array(packed, pa.string()) for key, packed in chunks.items()}
