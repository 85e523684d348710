"""Keeping each participant's detections up to date."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from modedetect.methods import registry
from modedetect.methods.incremental import Detected, updated
from modedetect.methods.interface import Scene
from modedetect.methods.model import Model
from modedetect.progress import Progress, part, silent
from modedetect.store import cached_tables, recordings
from modedetect.store.fix_files import Slice, read_slices
from modedetect.store.folder import Folder
from modedetect.study.access import Study, require_participant, visible
from modedetect.study.caching import DETECTIONS, digest, surroundings
from modedetect.study.fixes import PIECE_FIXES
from modedetect.study.locking import changing
from modedetect.study.method_inputs import method_settings, scene_of
from modedetect.study.models import Choice, choice_for, chosen, import_model, load_model, use_model
from modedetect.study.overview import review_progress
from modedetect.study.parallel import Shared, each
from modedetect.study.participants import Habits
from modedetect.study.settings import read_settings_of_each
from modedetect.traces.cleaning import clean
from modedetect.traces.path import path

_SLICE_KEY = ["block", "first", "last", "shift_s"]


def detect(
    study: Study, method: str | None = None, model: str | Path | None = None, progress: Progress = silent
) -> int:
    """Detect with the study's model, a method's, or a model file, and go on using that one.

    Returns how many participants had to be worked on.
    """
    with changing(study, progress):
        if model is not None:
            choice = import_model(study, model)
        else:
            choice = chosen(study, Choice) if method is None else choice_for(study, method)
        use_model(study, choice, as_own=False)
        return refresh(study, progress=progress)


def _wanted(study: Study) -> dict[str, str]:
    """The inputs of each participant's detections: all but the fixes, a slash, and the fixes."""
    choice, fixes = chosen(study), recordings.stamps(study.folder)
    common = digest(surroundings(study), choice, method_settings(study, choice.method))
    habits = read_settings_of_each(study, Habits)
    return {
        id: f"{digest(common, habits[id].never)}/{fixes.get(key)}" for id, key in visible(study).items() if id in habits
    }


def out_of_date(study: Study) -> dict[str, str]:
    """Return the participants whose detections are missing or stale, with the cache key that they should have."""
    stored, keys = cached_tables.inputs(study.folder, DETECTIONS), visible(study)
    return {id: inputs for id, inputs in _wanted(study).items() if id in keys and stored.get(keys[id]) != inputs}


def has_new_fixes(study: Study, participant: str) -> bool:
    """Return whether a participant's fixes changed since their last detection, by whichever model."""
    key = require_participant(study, participant)
    detected = cached_tables.inputs(study.folder, DETECTIONS).get(key, "/None").partition("/")[2]
    return detected != str(recordings.stamps(study.folder).get(key))


def refresh(study: Study, only: Collection[str] | None = None, progress: Progress = silent) -> int:
    """Bring detections up to date with the model in use. Returns how many participants needed it."""
    if not out_of_date(study):
        return 0
    with changing(study, progress):
        stale = {id: inputs for id, inputs in out_of_date(study).items() if only is None or id in only}
        keys, habits = visible(study), read_settings_of_each(study, Habits)
        shared = Shared((load_model(study, chosen(study)), scene_of(study)))
        slices = {id: recordings.slices(study.folder, keys[id]) for id in stale}
        plans = {id: _plan(study.folder, keys[id], stale[id], slices[id]) for id in stale}
        tasks = {id: (study.folder.packs, slices[id], shared, habits[id].never, *plans[id][:2]) for id in stale}
        sizes = {id: plans[id][2] for id in stale}
        for id, found in each(_detected, tasks, sizes, progress, "Detecting modes", on_arrays=True):
            covered = pd.DataFrame(slices[id], columns=Slice._fields)[_SLICE_KEY]
            cached_tables.write(study.folder, DETECTIONS, keys[id], stale[id], {**found._asdict(), "slices": covered})
    return len(stale)


def refresh_for_pages(study: Study, progress: Progress = silent) -> None:
    """Bring detections up to date, and cache the review progress that every page shows."""
    refresh(study, progress=part(progress, 0, 0.9))
    review_progress(study, part(progress, 0.9, 1))


def _plan(
    folder: Folder, key: int, inputs: str, slices: Sequence[Slice]
) -> tuple[Detected | None, list[tuple[float, float]], int]:
    """Return the stored detections to start from, the intervals whose fixes changed, and about how many fixes."""
    for source in dict.fromkeys([folder, Folder(folder.path)]):  # A look back can start from today's.
        stored, tables = cached_tables.read(source, DETECTIONS, key, ["slices"])
        if stored and stored.partition("/")[0] == inputs.partition("/")[0]:
            now = {(s.block, s.first, s.last, s.shift_s): s.fixes for s in slices}
            changed = set(tables["slices"].itertuples(index=False, name=None)) ^ set(now)
            old = Detected(**cached_tables.read(source, DETECTIONS, key, Detected._fields)[1])
            return old, [one[1:3] for one in changed], sum(now.get(one, 0) for one in changed)
    return None, [], sum(s.fixes for s in slices)


def _detected(
    packs: Path,
    slices: Sequence[Slice],
    shared: Shared[tuple[Model, Scene]],
    never: Sequence[str],
    old: Detected | None = None,
    changed: Sequence[tuple[float, float]] = (),
) -> Detected:
    """Detect one participant's modes. It reads only fix files, so it can run on another machine."""
    model, scene = shared.value[0], replace(shared.value[1], never=frozenset(never))

    def in_fixes(fixes: pd.DataFrame) -> Detected:
        trace = clean(fixes, scene.limits)
        return Detected(registry.method(model.method).detect(model, trace, scene), path(trace))

    full = np.flatnonzero(np.diff(np.cumsum([s.fixes for s in slices]) // PIECE_FIXES))
    return updated(
        old, changed, partial(read_slices, packs, slices), in_fixes, [slices[i + 1].first for i in full.tolist()]
    )


def detect_with(study: Study, participant: str, model: Model, scene: Scene | None = None) -> pd.DataFrame:
    """Return what a model detects for a participant, without storing it."""
    slices = recordings.slices(study.folder, require_participant(study, participant))
    scene = scene or scene_of(study, participant)
    return _detected(study.folder.packs, slices, Shared((model, scene)), tuple(scene.never)).rows
