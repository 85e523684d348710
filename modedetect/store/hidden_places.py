"""The circles that hide frequent places in shared tables. Only withdrawal deletes them; `as_of` hides none."""

import json
from collections import defaultdict
from collections.abc import Iterable

from modedetect.exports.masking.circles import HiddenPlace
from modedetect.store.folder import Folder, Transaction

_WAS_MISFILED = """EXISTS (
    SELECT 1 FROM ownerships misfiled
    JOIN ownerships own ON own.recording = misfiled.recording AND own.participant = :key
    JOIN recordings r ON r.key = own.recording AND r.series IS NULL
    JOIN blocks ON blocks.recording = own.recording
    WHERE misfiled.participant = place.participant AND misfiled.removed_at < coalesce(own.removed_at, 1e18)
    AND place.visited_at - misfiled.shift_s BETWEEN max(own.start, misfiled.start, blocks.first) - 1
                                                AND min(own.end, misfiled.end, blocks.last))"""
"""SQL for whether the visit to a `place` is in fixes that turned out to be those of the participant `:key`."""


def read_all(folder: Folder) -> dict[int, list[HiddenPlace]]:
    """Return each participant's places, in the order in which they were added."""
    places = defaultdict(list)
    for row in folder.rows("SELECT * FROM hidden_places ORDER BY key"):
        centres = tuple((lat, lon) for lat, lon in json.loads(row["centres"]))
        places[row["participant"]].append(HiddenPlace((row["lat"], row["lon"]), row["visited_at"], centres))
    return dict(places)


def add(folder: Folder, participant: int, places: Iterable[HiddenPlace]) -> None:
    rows = [(participant, *place.position, place.visited_at, json.dumps(place.centres)) for place in places]
    with folder.writing() as db:
        db.executemany(
            "INSERT INTO hidden_places (participant, lat, lon, visited_at, centres) VALUES (?, ?, ?, ?, ?)", rows
        )


def erase(db: Transaction, participant: int) -> None:
    """Delete a participant's circles, and the circles and places of anyone under whom their trace was misfiled."""
    db.execute(f"DELETE FROM hidden_places AS place WHERE participant = :key OR {_WAS_MISFILED}", {"key": participant})
    db.execute(
        f"""UPDATE edits SET places = NULL WHERE seq IN (
                SELECT seq FROM (SELECT seq, participant, json_extract(value, '$.visited_at') AS visited_at
                                 FROM edits, json_each(places) WHERE places IS NOT NULL) place
                WHERE {_WAS_MISFILED})""",
        {"key": participant},
    )
