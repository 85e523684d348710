"""Ask for a file's encoding when an ID or a mode in it cannot be decoded. Other text never refuses a file."""

import re
from collections.abc import Iterable, Iterator

import pandas as pd

from modedetect.formats.contents import LabelFile, Question, StopFile, TraceFile
from modedetect.formats.sources.decoding import UNDECODED, undecodable_lines
from modedetect.formats.sources.finding import Source

_KEY_COLUMNS = ("participant", "device", "wave", "wording")
_MOST_SAMPLES, _LONGEST_CELL = 6, 200
_CELL = re.compile(rb'[^,;\t"\r\n]+')
_HINT = "Give its encoding with --encoding, such as cp1252 (Western Europe) or cp1258 (Vietnamese)."


def check_decoded(source: Source, contents: object, names: Iterable[str], layout: str) -> None:
    """Raise a Question if an ID or a mode was garbled. Warn if a stop's name or one of the columns' `names` was."""
    keys = (
        value for table in _tables(contents) for key in _KEY_COLUMNS if key in table for value in table[key].unique()
    )
    if question := encoding_question(source, keys, layout):
        raise question
    if isinstance(contents, StopFile):
        names = [*names, *contents.stops["name"].unique(), *contents.lines["name"].unique()]
    if isinstance(contents, TraceFile | LabelFile | StopFile) and (garbled := _garbled(names)):
        contents.warnings.append(
            f"Some names, such as '{garbled[0]}', are not in UTF-8, and have lost letters. "
            "To keep those, save the file as UTF-8 or give its encoding."
        )


def encoding_question(source: Source, texts: Iterable[object], layout: str) -> Question | None:
    """Return the Question on a file's encoding if some of these texts from it were garbled."""
    if not (garbled := _garbled(texts)) or not (samples := undecoded_cells(source, garbled)):
        return None
    encoding = f"in the encoding {source.encoding}" if source.encoding else "in UTF-8, and its encoding is not known"
    question = Question(f"Its text, such as '{garbled[0]}', is not {encoding}.", "encoding", layout=layout, hint=_HINT)
    question.undecoded = samples
    return question


def _tables(contents: object) -> Iterator[pd.DataFrame]:
    tables = (contents, *(getattr(contents, name, None) for name in ("fixes", "labels", "owners")))
    return (table for table in tables if isinstance(table, pd.DataFrame))


def _garbled(texts: Iterable[object]) -> list[str]:
    return [text for text in texts if isinstance(text, str) and UNDECODED in text]


def undecoded_cells(source: Source, texts: Iterable[object]) -> list[bytes]:
    """Return the bytes of a few cells that are not ASCII, from the lines in which some of these texts were garbled."""
    if not (wanted := set([*dict.fromkeys(_garbled(texts))][:_MOST_SAMPLES])):
        return []
    cells: dict[bytes, None] = {}
    for raw, line in undecodable_lines(source):
        found = {text for text in wanted if text in line}
        if found or not cells:
            cells |= dict.fromkeys(
                cell for cell in _CELL.findall(raw) if not cell.isascii() and len(cell) <= _LONGEST_CELL
            )
        if not (wanted := wanted - found):
            break
    return list(cells)[-_MOST_SAMPLES:]
