"""Modes get an `id` apart from their name, and labels record the ID of the mode that they named."""

import json
import math
import re
import sqlite3
from collections import Counter
from itertools import pairwise
from typing import Any

_DEFAULTS = (
    ("walk", "walk", "#009E73"),
    ("bike", "bike", "#56B4E9"),
    ("motorcycle", "motorised", "#D55E00"),
    ("car", "motorised", "#0072B2"),
    ("bus", "motorised", "#E6B800"),
    ("train", "motorised", "#CC79A7"),
)
Json = dict[str, Any]


def _normalise(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _renames(old: Json, new: Json) -> dict[str, str]:
    """Return the renames between two saved lists. Version 1 stored each as an alias from the old name to the new."""
    before, after = ([mode["name"] for mode in one["modes"]] for one in (old, new))
    if before == after:
        return {}
    renames = {}
    for name in before:
        target, earlier = new["aliases"].get(name, name), old["aliases"].get(name, name)
        # An alias that was there already either stayed, or only followed the mode that it points at.
        followed = earlier != name and earlier in before and target in (earlier, new["aliases"].get(earlier))
        if target != name and target in after and not (followed and (name in after or target in before)):
            renames[name] = target
    return renames


def _with_ids(old: Json, new: Json, bearers: Counter[str]) -> Json:
    """Return a saved list with the IDs that its modes had in the list before. `bearers` counts IDs by first name."""
    renames, free = _renames(old, new), [*old["modes"], *old["removed"]]
    by_name = {mode["name"]: mode for mode in reversed(free) if mode["name"] not in renames}
    by_name |= {renames[mode["name"]]: mode for mode in old["modes"] if mode["name"] in renames}
    modes = []
    for mode in new["modes"]:
        name = mode["name"]
        if earlier := by_name.get(name):
            free.remove(earlier)
            former = [one for one in (*earlier["former_names"], earlier["name"]) if one != name]
            modes.append(mode | {"id": earlier["id"], "former_names": former})
        else:
            bearers[name] += 1
            modes.append(mode | {"id": name if bearers[name] == 1 else f"{name}#{bearers[name]}", "former_names": []})
    return new | {"modes": modes, "removed": free}


def _identify_modes(db: sqlite3.Connection) -> None:
    """Give IDs to each list that was ever saved, and to the labels that were made while it was in force."""
    defaults = [
        {"name": name, "group": group, "colour": colour, "id": name, "former_names": []}
        for name, group, colour in _DEFAULTS
    ]
    lists: list[tuple[float, Json]] = [(-math.inf, {"modes": defaults, "removed": [], "aliases": {}})]
    bearers = Counter(name for name, _, _ in _DEFAULTS)
    for seq, value, at in db.execute("SELECT seq, value, at FROM settings WHERE key = 'modes' ORDER BY seq").fetchall():
        lists.append((at, _with_ids(lists[-1][1], json.loads(value), bearers)))
        db.execute("UPDATE settings SET value = ? WHERE seq = ?", (json.dumps(lists[-1][1]), seq))
    for (since, saved), (until, _) in pairwise([*lists, (math.inf, {})]):
        ids = {_normalise(mode["name"]): mode["id"] for mode in saved["modes"]}
        db.create_function("mode_id_of", 1, lambda name, ids=ids: ids.get(_normalise(name)))
        db.execute(
            """UPDATE marks SET mode_id = mode_id_of(value), shown = coalesce(mode_id_of(shown), shown)
               WHERE kind = 'label' AND edit IN (SELECT seq FROM edits WHERE at >= ? AND at < ?)""",
            (since, until),
        )


# `mode_id` is null where the wording was not a listed mode's name. `shown` holds an ID too.
CHANGES = ["ALTER TABLE marks ADD COLUMN mode_id TEXT", _identify_modes]
