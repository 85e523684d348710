"""The area that is kept of OpenStreetMap, and who may see which part of it.

Whether a square was kept tells that somebody went there. So all but the owner see only the squares near the traces
that they may see, and of those only the ones that were kept for these traces, or that several others come near too.
Otherwise a participant could upload a made-up trace to find out where the others go.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

import pandas as pd

from modedetect.formats.transit.map_grid import Selection
from modedetect.progress import Progress, silent
from modedetect.store import cached_tables, participants, recordings
from modedetect.store.fix_files import read_slices
from modedetect.store.folder import Folder
from modedetect.store.maps import kept_squares, stops
from modedetect.study.access import Study, require_owner, visible_participants
from modedetect.study.caching import cache_key
from modedetect.study.code_version import code_hash
from modedetect.study.importing.outcomes import counted
from modedetect.study.modelling.method_inputs import read_network
from modedetect.transit.network import Network
from modedetect.transit.squares import squares_near

COMMON_FROM = 4
"""A square that this many participants come near points to none of them."""
_CACHE_NAME = "squares"
_SLICES_AT_ONCE = 10
_SquaresOfSources = tuple[tuple[int, tuple[int, ...]], ...]


def trace_squares(folder: Folder, progress: Progress = silent) -> pd.DataFrame:
    """Return a row for each `participant`'s key and `square` that their trace comes near, with their `fixes` in it."""
    enrolled = set(participants.enrolled(folder).values())
    versions = {key: version for key, version in recordings.trace_versions(folder).items() if key in enrolled}
    keys = {key: cache_key(code_hash(folder.path), version) for key, version in versions.items()}
    tables = cached_tables.read_current(folder, _CACHE_NAME, keys)
    for key in keys.keys() - tables.keys():
        progress(len(tables) / len(keys), "Finding where the traces lie")
        slices = recordings.slices(folder, key)
        groups = (slices[first : first + _SLICES_AT_ONCE] for first in range(0, len(slices) or 1, _SLICES_AT_ONCE))
        found = pd.concat(squares_near(read_slices(folder.fixes_dir, group)) for group in groups)
        tables[key] = found.groupby("square", as_index=False).sum()
        cached_tables.write(folder, _CACHE_NAME, key, keys[key], {"table": tables[key]})
    nothing = pd.DataFrame(columns=["square", "fixes", "participant"], dtype="int64")
    return pd.concat([nothing, *(table.assign(participant=key) for key, table in tables.items())], ignore_index=True)


def people_by_square(near: pd.DataFrame) -> dict[int, list[int]]:
    """Return the participants of each square in rows of `trace_squares`."""
    people = defaultdict(list)
    for square, participant in zip(near["square"].tolist(), near["participant"].tolist(), strict=True):
        people[square].append(participant)
    return dict(people)


def _kept_for_whom(folder: Folder) -> pd.DataFrame:
    """Return the rows of `kept_squares.read`, and rows for everyone who comes near a common square."""
    kept = kept_squares.read(folder)
    if kept.empty:
        return kept
    near = trace_squares(folder)
    common = near[near.groupby("square")["participant"].transform("size") >= COMMON_FROM]
    joined = kept[["source", "square"]].drop_duplicates().merge(common)
    return pd.concat([kept, joined[kept.columns]]).drop_duplicates()


def keep_common_squares(study: Study) -> None:
    """Store the common squares as kept for all who come near them, so that no withdrawal takes them away."""
    require_owner(study)
    kept_squares.add(study.folder, _kept_for_whom(study.folder).itertuples(index=False, name=None))


def visible_sources(study: Study) -> Mapping[int, frozenset[int]]:
    """Return, for each square, the sources whose streets in it the actor may see."""
    people = None if study.actor.role == "owner" else frozenset(visible_participants(study).values())
    traces = None if people is None else cache_key(recordings.trace_versions(study.folder))
    version = cache_key(stops.fingerprint(study.folder), kept_squares.count(study.folder), traces)
    return _visible_sources(study.folder, people, version)


@lru_cache(maxsize=64)
def _visible_sources(folder: Folder, people: frozenset[int] | None, version: str) -> dict[int, frozenset[int]]:
    kept = kept_squares.read(folder) if people is None else _kept_for_whom(folder)
    if people is not None and len(kept):
        kept = kept[kept["participant"].isin(people)].merge(trace_squares(folder))
    sources = defaultdict(set)
    for source, square in [*kept_squares.read_whole(folder), *zip(kept["source"], kept["square"], strict=True)]:
        sources[int(square)].add(int(source))
    return {square: frozenset(keys) for square, keys in sources.items()}


def visible_squares(study: Study) -> _SquaresOfSources:
    """Return the squares that the actor may see of each source of which they may not see all."""
    if study.actor.role == "owner" or (kept := kept_squares.read(study.folder)).empty:
        return ()
    visible = visible_sources(study)
    seen = kept[[source in visible.get(square, ()) for source, square, _ in kept.to_numpy().tolist()]]
    return tuple(
        (source, tuple(sorted(squares)))
        for source in sorted(set(kept["source"].tolist()))
        if (squares := set(seen["square"][seen["source"] == source])) != set(kept["square"][kept["source"] == source])
    )


def read_visible_network(study: Study) -> Network:
    """Return the stops and lines that may be shown or named to the actor."""
    if squares := visible_squares(study):
        return _cropped_network(study.folder, squares, stops.fingerprint(study.folder))
    return read_network(study)


@lru_cache(maxsize=8)
def _cropped_network(folder: Folder, squares: _SquaresOfSources, version: str) -> Network:
    selections = {source: Selection(frozenset(own)) for source, own in squares}
    files = zip(stops.sources(folder)["key"], stops.read(folder), strict=True)
    return Network.of(kept_squares.crop(file, selections[key]) if key in selections else file for key, file in files)


def area_warning(study: Study) -> str | None:
    """Return a warning if traces leave the area that was kept, or were added to it too lately to be shown it."""
    require_owner(study)
    if not (area := visible_sources(study)):
        return None
    near = trace_squares(study.folder)
    visited = near[near["fixes"] > 0]
    if len(outside := visited[~visited["square"].isin(list(area))]):
        return (
            f"The traces of {counted(outside['participant'].nunique(), 'participant')} leave the area that was kept of "
            "OpenStreetMap, and have none of its stops, lines or streets there. Add the extract again, or one that "
            "reaches there, or download them."
        )
    whole = [square for _, square in kept_squares.read_whole(study.folder)]
    shown = visited[~visited["square"].isin(whole)].merge(_kept_for_whom(study.folder), "left")
    if people := shown["participant"][shown["source"].isna()].nunique():
        return (
            f"My trips shows {counted(people, 'participant')} no streets in places that were kept for others' traces, "
            "since that would tell where those others go. Add the extract again, or download it, to keep them for all."
        )
    return None
