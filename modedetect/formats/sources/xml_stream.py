"""XML as a stream of elements, in constant memory. Entities are refused, and nothing is fetched."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from modedetect.errors import Refusal
from modedetect.formats.contents import ReadReport
from modedetect.formats.sources import limits
from modedetect.formats.sources.decoding import open_text
from modedetect.formats.sources.finding import Source

_CHUNK_CHARACTERS = 1 << 16
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)")


class LocalNames(dict[Any, str]):
    """A cache from XML tags to their lower-case names without namespace or prefix."""

    def __missing__(self, tag: Any) -> str:
        self[tag] = name = re.sub(r".*[}:]", "", tag).lower() if isinstance(tag, str) else ""
        return name


def _chunks(source: Source) -> Iterator[str]:
    """Yield the text in chunks, with the bare ampersands that devices write escaped.

    The declared encoding is ignored, since editors often save in another.
    """
    with open_text(source) as text:
        chunk = text.read(_CHUNK_CHARACTERS).lstrip("\ufeff \t\n\0")
        while chunk:
            chunk += text.readline(200)
            yield (_BARE_AMPERSAND.sub("&amp;", chunk) if "&" in chunk else chunk).replace("\0", "")
            chunk = text.read(_CHUNK_CHARACTERS)


def elements(source: Source, root: str, tags: tuple[str, ...], report: ReadReport) -> Iterator[Any]:
    """Yield each complete element with one of these tags. It is freed once the next is asked for."""
    parser = etree.XMLPullParser(
        events=("start", "end"),
        tag=[f"{{*}}{tag}" for tag in (root, *tags)],
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        huge_tree=True,  # A KML line is one long text. The size of a record is checked below.
        remove_comments=True,
        recover=True,  # Devices write prefixes that they never declare.
    )
    top, unfinished, closed, record_bytes = None, [], False, 0
    for chunk in _chunks(source):
        if top is None and "<!ENTITY" in chunk:
            raise Refusal("It declares XML entities, which no device writes and which are not read.")
        parser.feed(chunk.encode())
        record_bytes += len(chunk)
        for event, element in parser.read_events():
            if top is None:
                top = element
            elif element is top:
                closed = True
            elif event == "start":
                unfinished.append(element)
            else:
                unfinished.pop()
                record_bytes = 0
                yield element
        if top is not None:
            _free_complete(top, unfinished[0] if unfinished else None)
            record_bytes = 0 if "<" in chunk and not unfinished else record_bytes
        limits.check_record_size(record_bytes)
    if not closed:
        report.cut_short()
    elif any(error.level_name == "FATAL" for error in parser.feed_error_log):
        report.warn("The XML has faults. What could be made out was read.")


def _free_complete(element: Any, unfinished: Any) -> None:
    """Free the elements that are complete: at each level, all but the last child."""
    while element is not unfinished and len(element):
        del element[:-1]
        element = element[-1]
