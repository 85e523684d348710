"""Reading and changing settings. Every change is kept with its time."""

from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar

from pydantic import Field, ValidationError

from modedetect.errors import Refusal
from modedetect.settings import Section
from modedetect.store import settings
from modedetect.study.access import Study, require_owner, require_participant, require_valid_link, visible_participants

S = TypeVar("S", bound=Section)


class About(Section):
    """The study's name and address, and whether it is set up or simulated."""

    key: ClassVar[str] = "about"

    name: str = Field("", max_length=80, title="Name of the study")
    address: str = Field(
        "",
        pattern=r"^(https?://[^\s/?#]+/?)?$",
        title="Address for links",
        description="Where others reach the study, such as https://study.example.org.",
    )
    set_up: bool = False
    simulated: bool = False


def read_settings(study: Study, section: type[S], participant: str | None = None) -> S:
    """Return a section of the study's settings, or of one participant's."""
    require_valid_link(study)
    return settings.read(
        study.folder, section, None if participant is None else require_participant(study, participant)
    )


def read_settings_of_each(study: Study, section: type[S]) -> dict[str, S]:
    """Return a section for each participant whom the actor may see."""
    stored, default = settings.read_each(study.folder, section), section()
    return {id: stored.get(key, default) for id, key in visible_participants(study).items()}


def change_settings(study: Study, section: type[S], participant: str | None = None, /, **changes: Any) -> S:
    """Change some fields of a section, for the study or for one participant."""
    require_owner(study)
    if unknown := set(changes) - set(section.model_fields):
        raise Refusal(f"{section.key} has no setting {', '.join(sorted(unknown))}.")
    old = read_settings(study, section, participant)
    try:
        new = section.model_validate({**old.model_dump(), **changes})
    except ValidationError as error:
        raise Refusal(_validation_message(section, error)) from error
    if new != old:
        settings.write(study.folder, {None if participant is None else require_participant(study, participant): new})
    return new


def write_settings_of_each(study: Study, values: Mapping[str, Section]) -> None:
    """Replace a section of several participants, all or nothing."""
    require_owner(study)
    settings.write(study.folder, {require_participant(study, id): value for id, value in values.items()})


def _validation_message(section: type[Section], error: ValidationError) -> str:
    first = error.errors()[0]
    cause = first["msg"].removeprefix("Value error, ")
    if not first["loc"]:
        return cause
    name = str(first["loc"][0])
    return f"{section.model_fields[name].title or name}: {cause}"
