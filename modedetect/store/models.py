"""The study's models, and the participants whose labels each was fitted to."""

import hashlib
import json
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from modedetect.store.folder import Folder


@dataclass(frozen=True)
class ModelRecord:
    key: int
    method: str
    digest: str
    at: float
    origin: str
    """`trained` in this study, or `imported` from a file."""
    summary: dict[str, Any]
    retired: bool
    """Whether it was erased, because someone whom it was fitted to withdrew."""


def add(folder: Folder, method: str, data: bytes, origin: str, summary: dict[str, Any], people: Iterable[int]) -> int:
    """Store a model and return its key. A model that is stored already keeps its key."""
    digest = hashlib.sha256(data).hexdigest()
    with folder.writing() as db:
        same = db.execute("SELECT key FROM models WHERE digest = ? AND data IS NOT NULL", (digest,)).fetchone()
        if same:
            return int(same["key"])
        key = db.execute(
            "INSERT INTO models (method, digest, at, origin, summary, data) VALUES (?, ?, ?, ?, ?, ?) RETURNING key",
            (method, digest, time.time(), origin, json.dumps(summary), data),
        ).fetchone()["key"]
        db.executemany("INSERT INTO fitted_to VALUES (?, ?)", [(key, person) for person in people])
    return int(key)


def records(folder: Folder) -> list[ModelRecord]:
    """Return every model's record, oldest first."""
    rows = folder.rows(
        """SELECT key, method, digest, at, origin, summary, length(data) AS size FROM models
           WHERE at <= :as_of ORDER BY key"""
    )
    return [
        ModelRecord(key, method, digest, at, origin, json.loads(summary), size is None)
        for key, method, digest, at, origin, summary, size in rows
    ]


def read(folder: Folder, key: int) -> bytes:
    """Return the bytes of a model's file."""
    return bytes(folder.rows("SELECT data FROM models WHERE key = :key", key=key)[0]["data"])


def fitted_to(folder: Folder, key: int) -> set[int]:
    """Return the keys of the participants whose labels a model was fitted to."""
    return {row[0] for row in folder.rows("SELECT participant FROM fitted_to WHERE model = :key", key=key)}


def read_scores(folder: Folder) -> dict[int, dict[str, float]]:
    """Return each scored model's latest scores, by the model's key and the score's name."""
    scores: dict[int, dict[str, float]] = {}
    for model, name, value in folder.rows(
        "SELECT model, name, value FROM model_scores WHERE at <= :as_of ORDER BY key"
    ):
        scores.setdefault(model, {})[name] = value
    return scores


def add_scores(folder: Folder, scores: Mapping[int, Mapping[str, float]]) -> None:
    """Record scores by the model's key and the score's name."""
    with folder.writing() as db:
        db.executemany(
            "INSERT INTO model_scores (model, name, value, at) VALUES (?, ?, ?, ?)",
            [(model, name, value, time.time()) for model, own in scores.items() for name, value in own.items()],
        )
