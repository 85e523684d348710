"""Caching results until their inputs change. Nothing is invalidated by hand.

Every key is a `cache_key` of values, and is only ever compared whole. Each builds on the one before:
`settings_key` (the code, stops and common settings), `input_keys` (one participant's data), `study_key` (everyone's).
"""

import hashlib
from collections.abc import Callable, Collection, Mapping
from typing import Any, Literal

import pandas as pd
from pydantic_core import to_json

from modedetect.modes import Modes
from modedetect.progress import Progress, silent
from modedetect.store import cached_tables, edits, recordings
from modedetect.store.maps import stops
from modedetect.study.access import Study, require_owner, visible_participants
from modedetect.study.code_version import code_hash
from modedetect.study.participants import Habits
from modedetect.study.running.parallel import run_tasks
from modedetect.study.settings import read_settings, read_settings_of_each
from modedetect.timeline.days import Calendar
from modedetect.traces.limits import TraceLimits

Depends = Literal["fixes", "labels", "timeline", "readings"]
"""Each includes the one before. `fixes` also covers stops, modes, trace limits, the calendar and habits."""

DETECTIONS = "detections"


def cache_key(*inputs: object) -> str:
    """Return a cache key for any values that JSON can hold, settings too."""
    return hashlib.sha256(to_json(inputs, inf_nan_mode="strings")).hexdigest()[:32]


def settings_key(study: Study) -> str:
    """Return a cache key for the code, the stops and the settings that all work on traces depends on."""
    modes = read_settings(study, Modes).model_dump(exclude={"modes": {"__all__": {"colour"}}})
    return cache_key(
        code_hash(study.folder.path), modes, read_settings(study, TraceLimits), stops.fingerprint(study.folder)
    )


def input_keys(study: Study, depends: Depends) -> dict[str, str]:
    """Return, for each participant whom the actor may see, a cache key for the data named by `depends`."""
    parts: list[Mapping[int, object]] = [recordings.trace_versions(study.folder)]
    if depends != "fixes":
        parts.append(edits.last_edits(study.folder))
    if depends in ("timeline", "readings"):
        parts.append(cached_tables.read_keys(study.folder, DETECTIONS))
    if depends == "readings":
        parts.append(recordings.trace_versions(study.folder, readings=True))
    common = cache_key(settings_key(study), read_settings(study, Calendar))
    habits = read_settings_of_each(study, Habits)
    return {
        id: cache_key(common, key, habits.get(id), [p.get(key) for p in parts])
        for id, key in visible_participants(study).items()
    }


def study_key(study: Study, depends: Depends, *inputs: object) -> str:
    """Return the cache key of a result about the whole study, from everyone's data and any further `inputs`."""
    return cache_key(input_keys(study, depends), *inputs)


def compute_cached(
    study: Study,
    name: str,
    compute: Callable[..., pd.DataFrame],
    *arguments: Any,
    depends: Depends,
    only: Collection[str] | None = None,
    progress: Progress = silent,
    reads_fixes: bool = False,
    text: str = "Reading traces",
) -> pd.DataFrame:
    """Return `compute(study, participant, *arguments)` of each participant, as one table with a `participant` column.

    Only those whose inputs changed are computed again: on every core, if that `reads_fixes`. The arguments
    are part of the key, so pass any further settings among them.
    """
    keys, wanted = _current_keys(study, arguments, depends, only)
    found = cached_tables.read_current(study.folder, name, {keys[id]: inputs for id, inputs in wanted.items()})
    tasks = {id: (study, id, *arguments) for id in wanted if keys[id] not in found}
    sizes = recordings.count_fixes(study.folder) if reads_fixes and tasks else {}
    for id, table in run_tasks(compute, tasks, {id: sizes.get(keys[id], 0) for id in tasks}, progress, text):
        cached_tables.write(study.folder, name, keys[id], wanted[id], {"table": table})
        found[keys[id]] = table
    return _concat_participants({id: found[keys[id]] for id in wanted})


def is_cached(study: Study, name: str, *arguments: Any, depends: Depends, only: Collection[str] | None = None) -> bool:
    """Return whether every participant's result is cached and up to date."""
    (keys, wanted), stored = _current_keys(study, arguments, depends, only), cached_tables.read_keys(study.folder, name)
    return all(stored.get(keys[id]) == inputs for id, inputs in wanted.items())


def _current_keys(
    study: Study, arguments: tuple[Any, ...], depends: Depends, only: Collection[str] | None
) -> tuple[dict[str, int], dict[str, str]]:
    keys, given = visible_participants(study), cache_key(*arguments)
    chosen = set(keys) if only is None else set(keys) & set(only)
    return keys, {id: cache_key(given, key) for id, key in input_keys(study, depends).items() if id in chosen}


def _concat_participants(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    filled = {id: table for id, table in tables.items() if len(table)} or dict(list(tables.items())[:1])
    whole = pd.concat(filled.values(), ignore_index=True) if filled else pd.DataFrame()
    ids = pd.Index(list(filled), dtype=str).repeat([len(table) for table in filled.values()])
    whole.insert(0, "participant", ids)
    return whole


def cache_put(study: Study, name: str, key: str, tables: Mapping[str, pd.DataFrame]) -> None:
    """Keep a result about the whole study, in place of the last one of that name.

    IDs belong in columns named `participant`: a result that names someone who withdrew meanwhile is dropped.
    """
    require_owner(study)
    cached_tables.write(study.folder, name, cached_tables.WHOLE_STUDY, key, tables)


def cache_get(study: Study, name: str, key: str) -> tuple[dict[str, pd.DataFrame], bool]:
    """Return the last result of that name (empty if there is none), and whether it has this cache key."""
    require_owner(study)
    stored, tables = cached_tables.read(study.folder, name, cached_tables.WHOLE_STUDY)
    return tables, stored == key
