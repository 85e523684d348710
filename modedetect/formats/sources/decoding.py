"""Open a source as text: UTF-8 or UTF-16, unless the user has given its encoding."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace

from modedetect.errors import Refusal
from modedetect.formats.sources import limits
from modedetect.formats.sources.finding import Source

UNDECODED = "\ufffd"
"""What stands in the text for bytes that could not be decoded."""
UTF16_START = re.compile(rb"\xff\xfe|\xfe\xff|([ -~]\0){4}|(\0[ -~]){4}")


def head_bytes(source: Source, count: int) -> bytes:
    with source.open() as stream:
        return stream.read(count)


def encoding_named(name: str) -> str:
    """Return Python's name for an encoding of text, or refuse it."""
    try:
        b"text".decode(name.strip(), "replace")
    except (LookupError, ValueError) as error:
        raise Refusal(f"There is no encoding named '{name}'. Use a name such as cp1252 or gb18030.") from error
    return codecs.lookup(name.strip()).name


def _unicode_form(source: Source) -> str:
    start = head_bytes(source, 8)
    return json.detect_encoding(start) if UTF16_START.match(start) else "utf-8"


def with_encoding(source: Source, encoding: str | None) -> Source:
    """Return the source set to an encoding. One that is Unicode stays so, since one answer serves many files."""
    if not encoding:
        return source
    parts = tuple(with_encoding(part, encoding) for part in source.parts)
    is_unicode = next(undecodable_lines(source), None) is None
    return replace(source, parts=parts, encoding=None if is_unicode else encoding_named(encoding))


def undecodable_lines(source: Source) -> Iterator[tuple[bytes, str]]:
    """Yield the bytes of each line that cannot be decoded, and its text as `open_text` gives it."""
    if _unicode_form(source) != "utf-8":
        return
    encoding = source.encoding or "utf-8"
    with io.TextIOWrapper(source.open(), encoding, errors="surrogateescape") as text:
        while line := text.readline(limits.LINE_CHARACTERS):
            if not line.isascii() and re.search("[\udc80-\udcff]", line):
                raw = line.encode(encoding, "surrogateescape")
                yield raw, raw.decode(encoding, "replace")


def open_text(source: Source) -> io.TextIOWrapper:
    """Open a source as text, with every kind of line end as a newline. A byte-order mark may remain."""
    return io.TextIOWrapper(source.open(), source.encoding or _unicode_form(source), errors="replace")


def text_lines(source: Source) -> Iterator[str]:
    """Yield the lines of a source. One past the length limit is yielded in pieces, which readers drop."""
    with open_text(source) as text:
        while line := text.readline(limits.LINE_CHARACTERS):
            yield line.removeprefix("\ufeff")
