"""Keeping each participant's detections up to date."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from modedetect.methods import registry
from modedetect.methods.incremental import Detected, update_detections
from modedetect.methods.interface import MethodInputs
from modedetect.methods.model import Model
from modedetect.methods.unseen import infer_silences
from modedetect.modes import Modes
from modedetect.progress import Progress, progress_part, silent
from modedetect.store import cached_tables, recordings
from modedetect.store.deployments import read_deployments
from modedetect.store.fix_files import Slice, read_slices
from modedetect.store.folder import Folder
from modedetect.study.access import Study, require_participant, visible_participants
from modedetect.study.caching import DETECTIONS, cache_key, settings_key
from modedetect.study.devices import trace_slices
from modedetect.study.fixes import PIECE_FIXES
from modedetect.study.modelling.method_inputs import method_settings, read_method_inputs
from modedetect.study.modelling.models import ModelChoice, choice_for, chosen_model, import_model, load_model, use_model
from modedetect.study.overview import review_progress
from modedetect.study.participants import Habits
from modedetect.study.running.locking import data_lock, is_busy
from modedetect.study.running.parallel import Shared, run_tasks
from modedetect.study.settings import read_settings, read_settings_of_each
from modedetect.traces.cleaning import clean
from modedetect.traces.path import build_path

_SLICE_KEY = ["block", "first", "last", "shift_s", "device"]
_METHOD_ROWS = "method rows"
"""The detections before silences are settled, from which an update starts."""


class DetectionInputs(NamedTuple):
    """What a participant's detections depend on. It is stored with them."""

    setup: str
    """The cache key of all but the fixes. While it stays the same, only changed days are detected again."""
    trace: str
    """The version of the fixes, which is empty if there are none."""


def detect(
    study: Study, method: str | None = None, model: str | Path | None = None, progress: Progress = silent
) -> int:
    """Detect with the study's model, a method's, or a model file, and go on using that one.

    Returns how many participants had to be worked on.
    """
    with data_lock(study, progress):
        if model is not None:
            choice = import_model(study, model)
        else:
            choice = chosen_model(study, ModelChoice) if method is None else choice_for(study, method)
        use_model(study, choice, as_own=False)
        return refresh_detections(study, progress=progress)


def _current_inputs(study: Study) -> dict[str, DetectionInputs]:
    choice, traces = chosen_model(study), recordings.trace_versions(study.folder)
    common = cache_key(settings_key(study), choice, method_settings(study, choice.method))
    habits, edges = read_settings_of_each(study, Habits), _deployment_edges(study)
    return {
        id: DetectionInputs(cache_key(common, habits[id].never, edges[id]), traces.get(key, ""))
        for id, key in visible_participants(study).items()
        if id in habits
    }


def _deployment_edges(study: Study) -> defaultdict[str, list[int]]:
    """Return the times at which each participant got or gave back a device."""
    edges: defaultdict[str, list[int]] = defaultdict(list)
    for one in read_deployments(study.folder):
        edges[one.participant] += [one.start, one.end]
    return edges


def _stored_inputs(folder: Folder, key: int) -> DetectionInputs:
    tables = cached_tables.read(folder, DETECTIONS, key, ["inputs"])[1]
    return DetectionInputs(*tables["inputs"].iloc[0]) if tables else DetectionInputs("", "")


def stale_detections(study: Study) -> dict[str, DetectionInputs]:
    """Return the participants whose detections are missing or stale, with the inputs that they should have."""
    stored, keys = cached_tables.read_keys(study.folder, DETECTIONS), visible_participants(study)
    current = _current_inputs(study)
    return {id: inputs for id, inputs in current.items() if id in keys and stored.get(keys[id]) != cache_key(inputs)}


def has_new_fixes(study: Study, participant: str) -> bool:
    """Return whether a participant's fixes changed since their last detection, by whichever model."""
    key = require_participant(study, participant)
    return _stored_inputs(study.folder, key).trace != recordings.trace_versions(study.folder).get(key, "")


def refresh_detections(study: Study, only: Collection[str] | None = None, progress: Progress = silent) -> int:
    """Bring detections up to date with the model in use. Returns how many participants needed it."""
    if is_busy(study) and not stale_detections(study):  # With nothing to do, do not wait for another job.
        return 0
    with data_lock(study, progress):
        stale = {id: inputs for id, inputs in stale_detections(study).items() if only is None or id in only}
        if not stale:
            return 0
        keys, habits = visible_participants(study), read_settings_of_each(study, Habits)
        mode_ids = pd.DataFrame(read_settings(study, Modes).ids.items(), columns=["name", "id"])
        shared = Shared((load_model(study, chosen_model(study)), read_method_inputs(study)))
        method = pd.DataFrame({"name": [chosen_model(study).method]})
        slices = {id: trace_slices(study.folder, keys[id]) for id in stale}
        plans = {id: _plan_update(study.folder, keys[id], stale[id], slices[id]) for id in stale}
        edges = _deployment_edges(study)
        tasks = {
            id: (study.folder.fixes_dir, slices[id], shared, habits[id].never, edges[id], *plans[id][:2])
            for id in stale
        }
        sizes = {id: plans[id][2] for id in stale}
        for id, (found, rows) in run_tasks(
            _detect_participant, tasks, sizes, progress, "Detecting modes", on_arrays=True
        ):
            covered = pd.DataFrame(slices[id], columns=Slice._fields)[_SLICE_KEY]
            tables = {"rows": rows, "path": found.path, _METHOD_ROWS: found.rows, "slices": covered}
            tables |= {"modes": mode_ids, "method": method, "inputs": pd.DataFrame([stale[id]])}
            cached_tables.write(study.folder, DETECTIONS, keys[id], cache_key(stale[id]), tables)
    return len(stale)


def refresh_for_pages(study: Study, progress: Progress = silent) -> None:
    """Bring detections up to date, and cache the review progress that every page shows."""
    refresh_detections(study, progress=progress_part(progress, 0, 0.9))
    review_progress(study, progress_part(progress, 0.9, 1))


def _plan_update(
    folder: Folder, key: int, inputs: DetectionInputs, slices: Sequence[Slice]
) -> tuple[Detected | None, list[tuple[float, float]], int]:
    """Return the stored detections to start from, the intervals whose fixes changed, and about how many fixes."""
    for source in dict.fromkeys([folder, Folder(folder.path)]):  # A look back can start from today's.
        if _stored_inputs(source, key).setup == inputs.setup:
            now = {(s.block, s.first, s.last, s.shift_s, s.device): s.fixes for s in slices}
            tables = cached_tables.read(source, DETECTIONS, key, ["slices", _METHOD_ROWS, "path"])[1]
            changed = set(tables["slices"].itertuples(index=False, name=None)) ^ set(now)
            old = Detected(tables[_METHOD_ROWS], tables["path"])
            return old, [one[1:3] for one in changed], sum(now.get(one, 0) for one in changed)
    return None, [], sum(s.fixes for s in slices)


def _detect_participant(
    fixes_dir: Path,
    slices: Sequence[Slice],
    shared: Shared[tuple[Model, MethodInputs]],
    never: Sequence[str],
    edges: Sequence[int],
    old: Detected | None = None,
    changed: Sequence[tuple[float, float]] = (),
) -> tuple[Detected, pd.DataFrame]:
    """Return what the method detects for one participant, and those detections with the silences settled.

    It reads only fix files, so it can run on another machine.
    """
    model, inputs = shared.value[0], replace(shared.value[1], never=frozenset(never))

    def in_fixes(fixes: pd.DataFrame) -> Detected:
        trace = clean(fixes, inputs.limits)
        return Detected(registry.get_method(model.method).detect(model, trace, inputs), build_path(trace))

    full = np.flatnonzero(np.diff(np.cumsum([s.fixes for s in slices]) // PIECE_FIXES))
    found = update_detections(
        old, changed, partial(read_slices, fixes_dir, slices), in_fixes, [slices[i + 1].first for i in full.tolist()]
    )
    return found, infer_silences(*found, model, inputs, np.sort(edges))


def detect_with(study: Study, participant: str, model: Model, inputs: MethodInputs | None = None) -> pd.DataFrame:
    """Return what a model detects for a participant, without storing it."""
    slices = trace_slices(study.folder, require_participant(study, participant))
    inputs = inputs or read_method_inputs(study, participant)
    edges = _deployment_edges(study)[participant]
    return _detect_participant(study.folder.fixes_dir, slices, Shared((model, inputs)), tuple(inputs.never), edges)[1]
