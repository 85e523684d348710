"""Changing the study's list of modes."""

from collections.abc import Mapping, Sequence
from typing import Any

from modedetect.modes import Modes
from modedetect.study.access import Study
from modedetect.study.participants import Habits
from modedetect.study.settings import change_settings, read_settings, read_settings_of_each, write_settings_of_each


def set_modes(study: Study, modes: Sequence[Mapping[str, Any]], renamed: Mapping[str, str] | None = None) -> None:
    """Replace the list: each mode has a `name`, `group`, `colour` and `active`.

    No label is changed. Those of a mode that is `renamed` (old name to new) follow it, and those of a mode that
    is dropped count as `other` until it comes back.
    """
    renamed = renamed or {}
    aliases = {word: renamed.get(mode, mode) for word, mode in read_settings(study, Modes).aliases.items()}
    change_settings(study, Modes, modes=modes, aliases={**aliases, **renamed})
    follow = {
        id: habits.model_copy(update={"never": tuple(renamed.get(mode, mode) for mode in habits.never)})
        for id, habits in read_settings_of_each(study, Habits).items()
        if renamed.keys() & set(habits.never)
    }
    write_settings_of_each(study, follow)
