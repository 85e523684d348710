"""Read OwnTracks' .rec files and JSON. `tst` is the time of the fix, and `vel` is km/h."""

import json
from collections.abc import Iterator
from typing import Any

from modedetect.formats.contents import ReadReport
from modedetect.formats.recognise import head_text
from modedetect.formats.sources.decoding import text_lines
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.json_stream import items, lists_in
from modedetect.formats.tables import cells
from modedetect.formats.tracks.fixes import Records, parse_records


def _recorded(source: Source, report: ReadReport) -> Iterator[dict[str, Any]]:
    """Yield the messages of a .rec file, which has one on each line."""
    for line in text_lines(source):
        if line.strip():
            try:
                yield json.loads(line[line.index("{") :])
            except (ValueError, RecursionError):
                report.drop("a line that is damaged or cut short")


def _exported(source: Source, report: ReadReport) -> Iterator[dict[str, Any]]:
    """Yield the messages of a JSON export. The web interface nests them under user and device."""
    for path in lists_in(source):
        steps = path.split(".")
        owner = {"username": steps[0], "device": steps[1]} if len(steps) == 3 else {}
        yield from (owner | message for message in items(source, path, report))


def read_owntracks(source: Source, report: ReadReport) -> Records:
    keys = ("tst", "lat", "lon", "vel", "acc", "username", "device")
    messages = (_exported if head_text(source).startswith(("[", "{")) else _recorded)(source, report)
    rows = (tuple(map(message.get, keys)) for message in messages if message.get("_type") == "location")
    *columns, users, devices = cells.columns_of(rows, len(keys))
    records = parse_records(columns, "km/h")
    for owner, column in (("participant", users), ("device", devices)):
        if len(set(cells.distinct(column)[0]) - {""}) > 1:
            records.owners[owner] = cells.texts(column)
    return records
