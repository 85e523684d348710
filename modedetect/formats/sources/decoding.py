"""Open a source as text."""

import io
from collections.abc import Iterator

from modedetect.formats.sources import limits
from modedetect.formats.sources.finding import Source

_SAMPLE_BYTES = 1 << 20
# What Excel and loggers write, here and there. Among all encodings, a few accents are too little to go on.
_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp1251",
    "gb18030",
    "cp932",
    "cp949",
)


def head_bytes(source: Source, count: int) -> bytes:
    with source.open() as stream:
        return stream.read(count)


def _encoding(sample: bytes) -> str:
    import chardet

    return chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS)["encoding"] or "utf-8"


def open_text(source: Source) -> io.TextIOWrapper:
    """Open a source as text, with every kind of line end as a newline. A byte-order mark may remain."""
    sample = head_bytes(source, _SAMPLE_BYTES)
    return io.TextIOWrapper(source.open(), "utf-8" if sample.isascii() else _encoding(sample), errors="replace")


def text_lines(source: Source) -> Iterator[str]:
    """Yield the lines of a source. One past the length limit is yielded in pieces, which readers drop."""
    with open_text(source) as text:
        while line := text.readline(limits.LINE_CHARACTERS):
            yield line.removeprefix("\ufeff")
