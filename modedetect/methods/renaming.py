"""Bringing the names in a stored model, or in stored detections, up to date with renamed modes."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from modedetect.methods.model import Model
from modedetect.modes import OTHER, Modes

_BY_MODE = ("groups", "legs")
"""The details of a model that may be tables by the name of a mode."""


def with_current_names(model: Model, then: Modes, now: Modes) -> Model:
    """Return a model under the names that its modes have `now`. `then` is the study's list when it was stored.

    `details["mode_ids"]` gets the ID of each renamed mode, by which another study can recognise it.
    """
    recorded = model.details.get("mode_ids")
    foreign = {name: str(id) for name, id in recorded.items()} if isinstance(recorded, dict) else {}
    ids = {name: id for name, id in foreign.items() if id in then.ids.values()} | then.ids
    new_names = now.current_names(ids)

    def rename(name: str) -> str:
        return new_names.get(name, name)

    details = {
        key: {rename(name): one for name, one in value.items()}
        if key in _BY_MODE and isinstance(value, dict)
        else value
        for key, value in model.details.items()
    }
    if renamed := {rename(name): ids[name] for name in model.modes if ids.get(name, rename(name)) != rename(name)}:
        details["mode_ids"] = renamed
    return replace(model, modes=tuple(map(rename, model.modes)), details=details)


def rename_detections(detections: pd.DataFrame, new_names: Mapping[str, str]) -> pd.DataFrame:
    """Return detections with other names in `mode` and in the columns of probabilities."""
    if not new_names:
        return detections
    lost = [f"p_{old}" for old, new in new_names.items() if new == OTHER]
    columns = {f"p_{old}": f"p_{new}" for old, new in new_names.items()}
    kept = detections.drop(columns=lost, errors="ignore").rename(columns=columns)
    return kept.loc[:, ~kept.columns.duplicated()].replace({"mode": dict(new_names)})
