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


def logged_messages(source: Source, report: ReadReport) -> Iterator[dict[str, Any]]:
    """Yield the JSON object that follows the time on each line of a log, such as a .rec file."""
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
    keys = ("tst", "lat", "lon", "vel", "acc", "source", "username", "device")
    messages = (_exported if head_text(source).startswith(("[", "{")) else logged_messages)(source, report)
    rows = (tuple(map(message.get, keys)) for message in messages if message.get("_type") == "location")
    *columns, provider, users, devices = cells.columns_of(rows, len(keys))
    records = parse_records(columns, "km/h", provider=provider)
    for owner, column in (("participant", users), ("device", devices)):
        if len(set(cells.distinct(column)[0]) - {""}) > 1:
            records.name_owner(owner, column)
    return records
