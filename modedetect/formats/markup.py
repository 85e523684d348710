"""XML as a stream of elements, in constant memory. Entities are refused, and nothing is fetched."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from modedetect.errors import Refusal
from modedetect.formats import limits
from modedetect.formats.contents import Account
from modedetect.formats.sources import Source
from modedetect.formats.text import open_text

_CHUNK_CHARACTERS = 1 << 16
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)")


class LocalNames(dict[Any, str]):
    """Tags without their namespace or prefix, in lower case. Each is worked out once."""

    def __missing__(self, tag: Any) -> str:
        self[tag] = name = re.sub(r".*[}:]", "", tag).lower() if isinstance(tag, str) else ""
        return name


def _chunks(source: Source) -> Iterator[str]:
    """Devices write bare ampersands, and editors save in an encoding other than the one declared."""
    with open_text(source) as text:
        chunk = text.read(_CHUNK_CHARACTERS).lstrip("\ufeff \t\n\0")
        while chunk:
            chunk += text.readline(200)
            yield (_BARE_AMPERSAND.sub("&amp;", chunk) if "&" in chunk else chunk).replace("\0", "")
            chunk = text.read(_CHUNK_CHARACTERS)


def elements(source: Source, root: str, tags: tuple[str, ...], account: Account) -> Iterator[Any]:
    """Each complete element of these names. It does not outlast the loop's turn."""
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
    top, unfinished, closed, held = None, [], False, 0
    for chunk in _chunks(source):
        if top is None and "<!ENTITY" in chunk:
            raise Refusal("It declares XML entities, which no device writes and which are not read.")
        parser.feed(chunk.encode())
        held += len(chunk)
        for event, element in parser.read_events():
            if top is None:
                top = element
            elif element is top:
                closed = True
            elif event == "start":
                unfinished.append(element)
            else:
                unfinished.pop()
                held = 0
                yield element
        if top is not None:
            _let_go(top, unfinished[0] if unfinished else None)
            held = 0 if "<" in chunk and not unfinished else held
        limits.check_record_size(held)
    if not closed:
        account.cut_short()
    elif any(error.level_name == "FATAL" for error in parser.feed_error_log):
        account.warn("The XML has faults. What could be made out was read.")


def _let_go(element: Any, unfinished: Any) -> None:
    """Everything but the last child, at each level, is complete."""
    while element is not unfinished and len(element):
        del element[:-1]
        element = element[-1]
