"""The study's models: choosing, loading, importing and exporting them."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import ClassVar

from modedetect.errors import Refusal
from modedetect.files import atomic_write
from modedetect.methods import registry
from modedetect.methods.model import Model, Origin
from modedetect.methods.renaming import with_current_names
from modedetect.modes import Modes
from modedetect.settings import Section
from modedetect.store import models
from modedetect.store.folder import Folder
from modedetect.store.models import ModelRecord
from modedetect.study.access import Study, require_owner, require_valid_link, visible_participants
from modedetect.study.modelling.method_inputs import read_method_inputs
from modedetect.study.settings import change_settings, read_settings

MAX_MODEL_BYTES = 512 * 2**20


class ModelChoice(Section):
    """The study's own model: a stored one or, if `model` is None, the method's untrained model."""

    key: ClassVar[str] = "model"

    method: str = registry.DEFAULT
    model: int | None = None


class ModelInUse(ModelChoice):
    """The model that detected last, whose detections the timeline shows."""

    key: ClassVar[str] = "model in use"


def model_history(study: Study) -> list[ModelRecord]:
    """Return every model that was trained or imported, oldest first."""
    require_valid_link(study)
    return models.records(study.folder)


def fitted_to(study: Study, model: int) -> list[str]:
    """Return the participants whose labels a model was fitted to."""
    require_owner(study)
    keys = models.fitted_to(study.folder, model)
    return [id for id, key in visible_participants(study).items() if key in keys]


def chosen_model(study: Study, which: type[ModelChoice] = ModelInUse) -> ModelChoice:
    """Return the model in use, or the study's own. If that was retired, return the starter model."""
    choice = read_settings(study, which)
    usable = {None, *(record.key for record in model_history(study) if not record.retired)}
    return ModelChoice(method=choice.method, model=choice.model) if choice.model in usable else ModelChoice()


def choice_for(study: Study, method: str) -> ModelChoice:
    """Return the study's own model if it is of this method, and otherwise the method's newest."""
    own, method = chosen_model(study, ModelChoice), registry.method_name(method)
    if own.method == method:
        return own
    keys = [record.key for record in model_history(study) if record.method == method and not record.retired]
    return ModelChoice(method=method, model=max(keys, default=None))


def stored_model(study: Study, key: int) -> ModelChoice:
    """Return the model with this number in the history."""
    for record in model_history(study):
        if record.key == key:
            return ModelChoice(method=record.method, model=key)
    raise Refusal(f"This study has no model {key}.")


def load_model(study: Study, choice: ModelChoice) -> Model:
    if choice.model is None:
        model = registry.get_method(choice.method).untrained(read_method_inputs(study))
        if model is None:
            raise Refusal(
                f"The {choice.method} needs labels. Train it first.",
                hint=f"Use `modedetect train --method {choice.method}`.",
            )
        return model
    for record in model_history(study):
        if record.key == choice.model and not record.retired:
            then, now = read_settings(study.as_of(record.at), Modes), read_settings(study, Modes)
            return with_current_names(_read_model(study.folder, record.key, record.digest), then, now)
    raise Refusal("That model is not in this study, or was retired because a participant withdrew.")


@lru_cache(maxsize=4)
def _read_model(folder: Folder, key: int, digest: str) -> Model:
    return Model.from_bytes(models.read(folder, key))


def use_model(study: Study, choice: ModelChoice, as_own: bool = True) -> None:
    """Detect with a model from now on, and unless told otherwise make it the study's own."""
    require_owner(study)
    load_model(study, choice)
    for section in (ModelChoice, ModelInUse) if as_own else (ModelInUse,):
        change_settings(study, section, method=choice.method, model=choice.model)


def import_model(study: Study, file: str | Path) -> ModelChoice:
    """Store a model file from another study, without using it yet."""
    require_owner(study)
    with Path(file).open("rb") as stream:
        return import_model_bytes(study, Path(file).name, stream.read(MAX_MODEL_BYTES + 1))


def import_model_bytes(study: Study, name: str, data: bytes) -> ModelChoice:
    require_owner(study)
    try:
        if len(data) > MAX_MODEL_BYTES:
            raise Refusal(f"a model is at most {MAX_MODEL_BYTES >> 20} MB.")
        model = Model.from_bytes(data)
        method = registry.method_name(model.method)
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from refusal
    summary = {"people": model.origin.participants, "legs": model.origin.legs} if model.origin else {}
    return ModelChoice(method=method, model=models.add(study.folder, method, data, "imported", summary, ()))


def model_file(study: Study) -> bytes:
    """Return the study's own model as the bytes of a model file."""
    require_owner(study)
    choice = chosen_model(study, ModelChoice)
    model = load_model(study, choice)
    if choice.model is None:
        model = replace(model, origin=Origin.today(participants=0, legs={}))
    return model.to_bytes()


def export_model(study: Study, out: str | Path) -> None:
    with atomic_write(Path(out)) as draft:
        draft.write_bytes(model_file(study))
