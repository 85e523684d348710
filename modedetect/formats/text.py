"""Bytes to text."""

import io
from collections.abc import Iterator

from modedetect.formats import limits
from modedetect.formats.sources import Source

_SAMPLE_BYTES = 1 << 20
_ENCODINGS = [
    "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "gb18030", "cp932", "cp949",
]  # fmt: skip


def head_bytes(source: Source, count: int) -> bytes:
    with source.open() as stream:
        return stream.read(count)


def encoding_of(sample: bytes) -> str:
    if sample.isascii():
        return "utf-8"
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1.0).best()
    return best.encoding if best else "utf-8"


def open_text(source: Source) -> io.TextIOWrapper:
    """With every kind of line end as a newline. A byte-order mark may remain."""
    sample = head_bytes(source, _SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:  # Not in the middle of a character.
        sample = sample[: (sample.rfind(b"\n") + 2) // 2 * 2 if b"\0" in sample[:4] else sample.rfind(b"\n")]
    return io.TextIOWrapper(source.open(), encoding_of(sample), errors="replace")


def text_lines(source: Source) -> Iterator[str]:
    """A line past the limit comes in pieces, which no reader takes for a record."""
    with open_text(source) as text:
        while line := text.readline(limits.LINE_CHARACTERS):
            yield line.removeprefix("\ufeff")
