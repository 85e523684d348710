"""The index of the fixes: the recordings, the files that hold their blocks, and whom they belong to.

A recording that has a `series` holds readings in place of fixes. Unless it says otherwise, a query leaves those out.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from modedetect.intervals import DAY_S, FOREVER
from modedetect.store.fix_files import Slice
from modedetect.store.folder import Folder
from modedetect.store.participants import find_or_add

LIVE = "h.at <= :as_of AND (h.removed_at IS NULL OR h.removed_at > :as_of)"
_SERIES = "(SELECT series FROM recordings WHERE key = h.recording)"
OF_FIXES = f"{_SERIES} IS NULL"
_ALL_OWNED_BLOCKS = f"""ownerships h JOIN blocks b ON b.recording = h.recording
                       AND b.last >= h.start AND b.first < h.end AND {LIVE}"""
OWNED_BLOCKS = f"{_ALL_OWNED_BLOCKS} AND {OF_FIXES}"


class Block(NamedTuple):
    fix_file: str
    row_group: int
    first: float
    last: float
    fixes: int
    zone: str


class Ownership(NamedTuple):
    """An interval of a recording, in its stored times, with the participant whom it belongs to and its time shift."""

    participant: str | None
    fixes: int
    start: int = -FOREVER
    end: int = FOREVER
    shift_s: int = 0
    wave: str | None = None
    """None unless a deployment gave it."""
    zone: str | None = None
    """The zone that its clock was corrected to."""
    offset_s: int = 0
    """The part of `shift_s` that was given as an amount of time."""


@dataclass
class Recording:
    """The fixes, or the readings of one series, that one file holds of one device and person."""

    name: str
    digest: str
    filed_as: str | None
    """None once they have withdrawn."""
    device: str | None
    format: str
    assumed_zone: str | None
    report: dict[str, Any]
    series: int | None = None
    blocks: list[Block] = field(default_factory=list)
    ownerships: list[Ownership] = field(default_factory=list)
    history: list[Ownership] = field(default_factory=list)
    """All that it ever had, oldest first."""


def participants_by_digest(folder: Folder) -> dict[str, set[str]]:
    """Return, for the digest of each imported file, the participants whom it was filed under or belongs to."""
    rows = folder.rows(
        f"""SELECT DISTINCT r.digest, json_extract(r.report, '$.bytes'), p.id FROM recordings r
            JOIN ownerships h ON h.recording = r.key AND {LIVE}
            JOIN participants p ON p.key IN (r.filed_as, h.participant)"""
    )
    holders = defaultdict(set)
    for *digests, participant in rows:
        for digest in filter(None, digests):
            holders[digest].add(participant)
    return holders


def add(db: sqlite3.Connection, new: Recording, now: float) -> int:
    """Store a recording with its blocks and ownerships, and return its key."""
    filed_as, report = new.filed_as and find_or_add(db, new.filed_as), json.dumps(new.report)
    key = db.execute(
        """INSERT INTO recordings (name, digest, filed_as, device, format, assumed_zone, report, series, at)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING key""",
        (new.name, new.digest, filed_as, new.device, new.format, new.assumed_zone, report, new.series, now),
    ).fetchone()["key"]
    db.executemany(
        "INSERT INTO blocks (recording, fix_file, row_group, first, last, count, zone) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(key, *block) for block in new.blocks],
    )
    set_ownerships(db, key, new.ownerships, now)
    return int(key)


def set_ownerships(db: sqlite3.Connection, recording: int, ownerships: Sequence[Ownership], now: float) -> None:
    """Replace the record of whom a recording belongs to. An empty list removes the recording from the study."""
    db.execute("UPDATE ownerships SET removed_at = ? WHERE recording = ? AND removed_at IS NULL", (now, recording))
    db.executemany(
        """INSERT INTO ownerships (recording, participant, fixes, start, end, shift_s, wave, zone, offset_s, at)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        [(recording, h.participant and find_or_add(db, h.participant), *h[1:], now) for h in ownerships],
    )


def read(folder: Folder, keys: Collection[int] | None = None, readings: bool = False) -> dict[int, Recording]:
    """Return the recordings that are in the study now, or those among `keys`, by key. `readings` adds those."""
    values = {"keys": None if keys is None else json.dumps([int(key) for key in keys])}
    wanted = f"""(SELECT recording FROM ownerships h WHERE removed_at IS NULL AND ({int(readings)} OR {OF_FIXES})
                 AND (:keys IS NULL OR recording IN (SELECT value FROM json_each(:keys))))"""
    with folder.reading() as db:
        found = {
            key: Recording(name, digest, filed_as, device, format, zone, json.loads(report), series)
            for key, name, digest, filed_as, device, format, zone, report, series in db.execute(
                f"""SELECT r.key, name, digest, p.id, device, format, assumed_zone, report, series FROM recordings r
                    LEFT JOIN participants p ON p.key = r.filed_as WHERE r.key IN {wanted} ORDER BY r.key""",
                values,
            )
        }
        for key, *block in db.execute(
            f"""SELECT recording, fix_file, row_group, first, last, count, zone FROM blocks
                WHERE recording IN {wanted} ORDER BY recording, first""",
            values,
        ):
            found[key].blocks.append(Block(*block))
        for key, removed_at, *ownership in db.execute(
            f"""SELECT recording, removed_at, p.id, fixes, start, end, shift_s, wave, zone, offset_s FROM ownerships h
                LEFT JOIN participants p ON p.key = h.participant WHERE recording IN {wanted} ORDER BY h.key""",
            values,
        ):
            found[key].history.append(Ownership(*ownership))
            if removed_at is None:
                found[key].ownerships.append(Ownership(*ownership))
    return found


def list_rows(folder: Folder, readings: bool = False) -> list[sqlite3.Row]:
    """Return a row for each recording of fixes, or of `readings`, and each participant who has a part of it."""
    owned = f"{_ALL_OWNED_BLOCKS} AND NOT {OF_FIXES}" if readings else OWNED_BLOCKS
    return folder.rows(
        f"""SELECT r.key AS recording, r.name, p.id AS participant, r.device, r.format, r.report, r.at,
                   coalesce(zone, r.assumed_zone) AS zone, offset_s,
                   sum(fixes) AS fixes, min(first) AS first, max(last) AS last, r.series
            FROM (SELECT h.recording, h.participant, h.zone, h.offset_s, h.fixes,
                         max(min(b.first), h.start) + h.shift_s AS first,
                         min(max(b.last), h.end) + h.shift_s AS last FROM {owned} GROUP BY h.key) held
            JOIN recordings r ON r.key = held.recording LEFT JOIN participants p ON p.key = held.participant
            GROUP BY r.key, held.participant ORDER BY r.at DESC, r.key, first"""
    )


def names(folder: Folder, participant: int) -> dict[int, str]:
    """Return the file name of each recording that was ever in a participant's trace."""
    rows = folder.rows(
        """SELECT key, name FROM recordings
           WHERE series IS NULL AND key IN (SELECT recording FROM ownerships WHERE participant = :participant)""",
        participant=participant,
    )
    return {row[0]: row[1] for row in rows}


def change_times(folder: Folder, participant: int) -> list[float]:
    """Return, in order, the times at which a participant's fixes changed, or a setting that may affect them."""
    rows = folder.rows(
        f"""WITH own AS (SELECT * FROM ownerships h WHERE participant = :participant AND {OF_FIXES})
           SELECT at FROM own UNION SELECT removed_at FROM own WHERE removed_at IS NOT NULL
           UNION SELECT at FROM settings WHERE participant IS NULL OR participant = :participant ORDER BY 1""",
        participant=participant,
    )
    return [row[0] for row in rows]


def removal_time(folder: Folder, recording: int) -> float | None:
    """Return when a recording was removed from the study, or None if it is still there."""
    query = "SELECT max(removed_at), count(*) = count(removed_at) FROM ownerships WHERE recording = :recording"
    [(removed_at, is_removed)] = folder.rows(query, recording=recording)
    return removed_at if is_removed else None


def find_same_file(folder: Folder, removed: int) -> tuple[int, str | None] | None:
    """Return the key of a recording in the study with a removed one's fixes, and the zone that one was read in."""
    rows = folder.rows(
        f"""SELECT new.key, old.assumed_zone FROM recordings old
            JOIN recordings new ON new.digest = old.digest JOIN ownerships h ON h.recording = new.key AND {LIVE}
            WHERE old.key = :removed ORDER BY new.filed_as = old.filed_as DESC, new.key DESC LIMIT 1""",
        removed=removed,
    )
    return (rows[0][0], rows[0][1]) if rows else None


def find_fixes_beside(folder: Folder, readings: Recording) -> list[int]:
    """Return the keys of the recordings of fixes that have the file, participant and device of some readings."""
    rows = folder.rows(
        f"""SELECT DISTINCT r.key FROM {OWNED_BLOCKS} JOIN recordings r ON r.key = h.recording
            JOIN participants p ON p.key = r.filed_as
            WHERE (r.name = :name OR substr(r.name, -length(:name) - 1) = '/' || :name) AND p.id = :id
            AND r.device IS :device AND b.first <= :last AND b.last >= :first ORDER BY 1""",
        name=readings.name,
        id=readings.filed_as,
        device=readings.device,
        first=readings.blocks[0].first,
        last=readings.blocks[-1].last,
    )
    return [row[0] for row in rows]


def slices(
    folder: Folder, participant: int, start: float = -FOREVER, end: float = FOREVER, series: int | None = None
) -> list[Slice]:
    """Return the parts of blocks that make up a participant's trace, or series, within an interval, in time order."""
    rows = folder.rows(
        f"""SELECT b.key, b.recording, b.fix_file, b.row_group, max(b.first, h.start) + h.shift_s AS since,
                   min(b.last, h.end - 0.0005) + h.shift_s AS until, h.shift_s, b.count
            FROM {_ALL_OWNED_BLOCKS} AND {_SERIES} IS :series
            WHERE h.participant = :participant AND until >= :start AND since < :end ORDER BY since, b.key""",
        series=series,
        participant=participant,
        start=float(start),
        end=float(end),
    )
    return [Slice(*row) for row in rows]


def trace_versions(folder: Folder, readings: bool = False) -> dict[int, str]:
    """Return, for each participant with fixes, or with `readings`, a text that changes whenever those do."""
    rows = folder.rows(
        f"""SELECT participant, count(*) || ':' || max(key) || ':' || sum(key) FROM ownerships h
            WHERE {LIVE} AND participant IS NOT NULL AND ({OF_FIXES}) != {int(readings)} GROUP BY participant"""
    )
    return {row[0]: row[1] for row in rows}


def count_fixes(folder: Folder) -> dict[int, int]:
    """Return about how many fixes each participant has. A block that a deployment divides counts whole."""
    rows = folder.rows(
        f"SELECT h.participant, sum(b.count) FROM {OWNED_BLOCKS} WHERE h.participant IS NOT NULL GROUP BY 1"
    )
    return {row[0]: row[1] for row in rows}


def zones(folder: Folder, participant: int | None = None) -> dict[int, str]:
    """Return the time zone in which each participant, or the one given, recorded on the most days."""
    whose = "h.participant IS NOT NULL" if participant is None else "h.participant = :participant"
    rows = folder.rows(
        f"""SELECT h.participant, b.zone FROM {OWNED_BLOCKS} WHERE {whose} GROUP BY 1, 2
            ORDER BY count(DISTINCT CAST(b.first / {DAY_S} AS INTEGER)), sum(b.count), b.zone""",
        participant=participant,
    )
    return {row[0]: row[1] for row in rows}


def participants_sharing_files(folder: Folder) -> list[set[int]]:
    """Return the sets of participants under whom the same file was imported."""
    rows = folder.rows(
        f"""SELECT DISTINCT r.digest, h.start, h.end, h.participant FROM recordings r
            JOIN ownerships h ON h.recording = r.key WHERE {LIVE} AND h.participant IS NOT NULL AND series IS NULL"""
    )
    holders = defaultdict(set)
    for *stretch, participant in rows:
        holders[tuple(stretch)].add(participant)
    return [people for people in holders.values() if len(people) > 1]
