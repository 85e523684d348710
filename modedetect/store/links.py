"""Reviewers, personal links, and the browser sessions that links open. No token is stored whole."""

import hashlib
import secrets
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from modedetect.store.folder import Folder

_LINKS = """SELECT l.key, l.role, coalesce(r.name, p.id, l.role), l.reviewer, l.participant, l.at, l.expires_at,
                   l.revoked_at, (SELECT max(at) FROM sessions WHERE link = l.key), l.ending
            FROM links l LEFT JOIN reviewers r ON r.key = l.reviewer
            LEFT JOIN participants p ON p.key = l.participant"""
_SESSIONS_A_LINK = 50
_TOKEN_BYTES = 24
"""Tokens are in hex, since mail and chat programs leave a last dash or underscore out of a link."""
_ENDING = 4


class Link(NamedTuple):
    key: int
    role: str
    name: str
    reviewer: int | None
    participant: int | None
    at: float
    expires_at: float | None
    revoked_at: float | None
    opened_at: float | None
    """When its newest session that is still open began."""
    ending: str | None
    """The last characters of its token, to recognise it by. A link of format version 1 has none."""

    @property
    def state(self) -> str:
        if self.revoked_at is not None:
            return "revoked"
        return "expired" if self.expires_at is not None and self.expires_at <= time.time() else "valid"


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _find(folder: Folder, where: str, value: object) -> Link | None:
    rows = folder.rows(f"{_LINKS} WHERE {where}", value=value)
    return Link(*rows[0]) if rows else None


def add(folder: Folder, role: str, holders: Sequence[int | None], expires_at: float | None) -> list[str]:
    """Make a link for each reviewer's or participant's key (None for the owner), and return their tokens."""
    tokens = [secrets.token_hex(_TOKEN_BYTES) for _ in holders]
    column = "reviewer" if role == "reviewer" else "participant"
    with folder.writing() as db:
        db.executemany(
            f"INSERT INTO links (token_hash, role, {column}, at, expires_at, ending) VALUES (?, ?, ?, ?, ?, ?)",
            [
                (_hash(token), role, key, time.time(), expires_at, token[-_ENDING:])
                for token, key in zip(tokens, holders, strict=True)
            ],
        )
    return tokens


def list_all(folder: Folder) -> list[Link]:
    return [Link(*row) for row in folder.rows(f"{_LINKS} ORDER BY l.key")]


def by_key(folder: Folder, key: int) -> Link | None:
    return _find(folder, "l.key = :value", key)


def by_token(folder: Folder, token: str) -> Link | None:
    return _find(folder, "l.token_hash = :value", _hash(token))


def by_session(folder: Folder, token: str) -> Link | None:
    return _find(folder, "l.key = (SELECT link FROM sessions WHERE token_hash = :value)", _hash(token))


def open_session(folder: Folder, link: int) -> str:
    token = secrets.token_hex(_TOKEN_BYTES)
    with folder.writing() as db:
        db.execute("INSERT INTO sessions VALUES (?, ?, ?)", (_hash(token), link, time.time()))
        db.execute(
            """DELETE FROM sessions WHERE rowid IN
               (SELECT rowid FROM sessions WHERE link = ? ORDER BY at DESC LIMIT -1 OFFSET ?)""",
            (link, _SESSIONS_A_LINK),
        )
    return token


def close_session(folder: Folder, token: str) -> None:
    with folder.writing() as db:
        db.execute("DELETE FROM sessions WHERE token_hash = ?", (_hash(token),))


def set_expiry(folder: Folder, keys: Iterable[int], expires_at: float | None) -> None:
    with folder.writing() as db:
        db.executemany("UPDATE links SET expires_at = ? WHERE key = ?", [(expires_at, key) for key in keys])


def revoke(folder: Folder, keys: Iterable[int]) -> None:
    with folder.writing() as db:
        db.executemany(
            "UPDATE links SET revoked_at = coalesce(revoked_at, ?) WHERE key = ?", [(time.time(), key) for key in keys]
        )


def reviewers(folder: Folder) -> dict[str, int]:
    return {row["name"]: row["key"] for row in folder.rows("SELECT name, key FROM reviewers ORDER BY name")}


def assign(folder: Folder, name: str, participants: Iterable[int]) -> None:
    """Set the participants whom a reviewer may see and label. A new name makes a new reviewer."""
    with folder.writing() as db:
        db.execute("INSERT INTO reviewers (name) VALUES (?) ON CONFLICT DO NOTHING", (name,))
        key = db.execute("SELECT key FROM reviewers WHERE name = ?", (name,)).fetchone()["key"]
        db.execute("DELETE FROM assignments WHERE reviewer = ?", (key,))
        db.executemany("INSERT INTO assignments VALUES (?, ?)", [(key, person) for person in set(participants)])


def assigned(folder: Folder, reviewer: int) -> set[int]:
    return {row[0] for row in folder.rows("SELECT participant FROM assignments WHERE reviewer = :key", key=reviewer)}
