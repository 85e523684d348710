"""Changing a study's list of modes by their names."""

from modedetect.api import Modes, read_settings, set_modes

NEW_BUS = {"name": "bus", "group": "motorised", "colour": "#000000"}


def rename(study, names, *added, without=()):
    rows = [
        mode.model_dump(include={"name", "group", "colour", "active"}) for mode in read_settings(study, Modes).modes
    ]
    kept = [row | {"name": names.get(row["name"], row["name"])} for row in rows if row["name"] not in without]
    set_modes(study, [*kept, *added], names)
