"""Changing the study's list of modes."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any

from modedetect.analysis.travel.counting import Counting
from modedetect.errors import Refusal
from modedetect.modes import Mode, Modes
from modedetect.study.access import Study
from modedetect.study.participants import Habits
from modedetect.study.settings import change_settings, read_settings, read_settings_of_each, write_settings_of_each


def set_modes(study: Study, modes: Sequence[Mapping[str, Any]], renamed: Mapping[str, str] | None = None) -> None:
    """Replace the list: each mode has a `name`, `group`, `colour` and `active`.

    A mode is renamed if `renamed` (old name to new) says so, or if it has a listed mode's `id`. Its labels, its place
    in the rules and what models learnt of it all follow. Labels of a mode that is left out count as `other` until it
    comes back.
    """
    old = read_settings(study, Modes)
    earlier = _earlier_modes(old, modes, renamed or {})
    listed = [{**row, **_identity(str(row.get("name")), was, old)} for row, was in zip(modes, earlier, strict=True)]
    new_names = {was.name: row["name"] for row, was in zip(modes, earlier, strict=True) if was and was in old.modes}

    def follow(names: Sequence[str]) -> tuple[str, ...]:
        """Return a setting's names after the change, without one that has passed to another mode."""
        return tuple(new_names.get(name, name) for name in names if name in new_names or name not in new_names.values())

    change_settings(
        study,
        Modes,
        modes=listed,
        removed=[mode for mode in (*old.modes, *old.removed) if mode not in earlier],
        aliases={word: name for word, mode in old.aliases.items() for name in follow([mode])},
    )
    change_settings(study, Counting, ranking=follow(read_settings(study, Counting).ranking))
    habits = read_settings_of_each(study, Habits)
    changed = {id: one for id, one in habits.items() if follow(one.never) != one.never}
    write_settings_of_each(
        study, {id: one.model_copy(update={"never": follow(one.never)}) for id, one in changed.items()}
    )


def _earlier_modes(old: Modes, rows: Sequence[Mapping[str, Any]], renamed: Mapping[str, str]) -> list[Mode | None]:
    """Return for each row of a new list the listed or removed mode that it is, or None for a new mode."""
    names = [str(row.get("name")) for row in rows]
    if unknown := [f"{was} to {name}" for was, name in renamed.items() if was not in old.names or name not in names]:
        raise Refusal(f"Cannot rename {unknown[0]}: the first must be a mode now, and the second one in the new list.")
    free = [*old.modes, *old.removed]
    found: list[Mode | None] = [None] * len(rows)
    tests: list[Callable[[Mode, int], bool]] = [
        lambda mode, place: mode in old.modes and renamed.get(mode.name) == names[place],
        lambda mode, place: mode.id == rows[place].get("id") and mode.is_named(names[place]),
        lambda mode, place: mode.id == rows[place].get("id"),
        lambda mode, place: mode.is_named(names[place]),
    ]
    for matches in tests:
        for place in range(len(rows)):
            if found[place] is None and (mode := next((one for one in free if matches(one, place)), None)):
                found[place] = mode
                free.remove(mode)
    return found


def _identity(name: str, was: Mode | None, old: Modes) -> dict[str, Any]:
    """Return the `id` and `former_names` of the mode that `was` becomes under a name, or of a new mode."""
    if was:
        return {"id": was.id, "former_names": [one for one in (*was.former_names, was.name) if one != name]}
    taken = {mode.id for mode in (*old.modes, *old.removed)}
    ids = (name if number == 1 else f"{name}#{number}" for number in count(1))
    return {"id": next(id for id in ids if id not in taken), "former_names": []}
