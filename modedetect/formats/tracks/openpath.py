"""Read the timelines of OpenPATH (e-mission): one list of entries, each marked by its `metadata.key`."""

import base64
import uuid
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from modedetect.formats.contents import ReadReport
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.json_stream import items, lists_in
from modedetect.formats.tables import cells
from modedetect.formats.tracks.fixes import Records, parse_records

_RAW, _FILTERED = "background/location", "background/filtered_location"
_FIELDS = ("ts", "latitude", "longitude", "sensed_speed", "accuracy")


def _number(value: Any) -> Any:
    """Return a number that MongoDB may have exported as {"$numberLong": "1"} or the like."""
    return next(iter(value.values()), None) if isinstance(value, dict) else value


def _user(value: Any) -> str | None:
    """Return a user's UUID as text, from any of the ways in which MongoDB exports one."""
    if not isinstance(value, dict):
        return None if value is None else str(value)
    if binary := value.get("$binary"):
        return str(uuid.UUID(bytes=base64.b64decode(binary["base64"] if isinstance(binary, dict) else binary)))
    return str(uuid.UUID(value["$uuid"]))


def _locations(source: Source, report: ReadReport) -> Iterator[tuple[Any, ...]]:
    for path in lists_in(source):
        for entry in items(source, path, report):
            key, data = (entry.get("metadata") or {}).get("key"), entry.get("data")
            if key in (_RAW, _FILTERED) and isinstance(data, dict):
                yield (
                    *(_number(data.get(field)) for field in _FIELDS),
                    data.get("provider"),
                    _user(entry.get("user_id")),
                    key,
                )


def read_openpath(source: Source, report: ReadReport) -> Records:
    """Read the phone's locations. The server's smoothed and resampled points are not fixes."""
    *columns, provider, users, keys = cells.columns_of(_locations(source, report), 8)
    records = parse_records(columns, provider=provider)
    records.name_owner("participant", users)
    # The app writes each location that passes its own filter a second time. That is no fault of the file.
    filtered = cells.matches(keys, _FILTERED)
    moments = pd.MultiIndex.from_arrays([cells.distinct(users)[1], records.t])
    records.keep(~(filtered & np.asarray(moments.isin(moments[~filtered]))))
    return records
