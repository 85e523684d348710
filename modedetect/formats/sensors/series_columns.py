"""Find the columns of a table that hold a sensor's readings, and read a series' name and unit from a heading."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.columns import key_of, roles_of
from modedetect.formats.tables.table import Table

_LABELLING_ROLES = {"time", "date", "milliseconds", "zone", "participant", "device", "id", "wave", "start", "end"}
_POSITION_ROLES = ("lat", "lon", "position")
_ROW_LABELS = re.compile(
    r"index|idx|row|no|nr|(record|row|sample|seq|sequence|point)(no|nr|num|number|id)?|unnamed\d*|(study|device|data)id"
    r"|year|yyyy|month|hours?|minutes?|min|seconds?|sec|weekday"
)
_OF_RECEIVER = re.compile(
    r".*(altitude|elevation|height|bearing|heading|course|direction|speed|accuracy|dop|satellite|distance|odometer"
    r"|batter|timestamp|elapsed|geoid|dgps|latitude|longitude|easting|northing|utm).*|alt|ele|z|cog|vac|dist|batt|bs"
    r"|azimuth|n?sats?(used|view|info|inview)?|numsats?|essential|vox|rcr|tag|column\d+|fid|objectid|gid"
    r"|(track|trip|leg|seg|segment|stage|trackseg|tracksegpoint|label)(no|nr|number|f?id)?"
)
"""What a GPS file says of its own fixes, beside the columns that have a role."""
_UNIT = re.compile(r"[(\[{](.*?)[)\]}]")
_DEGREE_SPREAD = 1


class Heading(NamedTuple):
    """What a file says of one series."""

    name: str
    unit: str = ""
    is_count: bool = False
    missing: tuple[float, ...] = ()
    """The values that mean that there was no reading."""


def series_name(text: str) -> str:
    """Return a heading as a name for columns: pm25 for "PM2.5 (µg/m³)", and pm1, not pm10, for "PM1.0"."""
    bare = re.sub(r"(?<=\d)[._,]0(?!\d)", "", _UNIT.sub("", text))
    name = "_".join(filter(None, map(key_of, re.split(r"[\s_/-]+|\.(?!\d)", bare))))
    return name if name[:1].isalpha() else f"series_{name}".rstrip("_")


def parse_heading(text: str) -> Heading:
    """Return the name in a column's heading, and the unit in its brackets."""
    units = [unit.strip() for unit in _UNIT.findall(text) if not unit.strip().isdigit()]
    return Heading(series_name(text), units[-1] if units else "")


def unit_key(unit: str) -> str:
    """Return a text that is equal for the spellings of one unit, such as µg/m³ and ug/m3."""
    return re.sub(r"[\W_]|deg", "", unicodedata.normalize("NFKC", unit).casefold().replace("μ", "u"))


def has_positions(table: Table) -> bool:
    return any(table.find(role) is not None for role in _POSITION_ROLES) or (
        table.find("x") is not None and table.find("y") is not None and "z" not in table.keys
    )


def may_have_positions(table: Table) -> bool:
    """Return whether a table has columns that are named as positions, or two whose first values look like degrees."""
    return has_positions(table) or sum(map(_looks_like_degrees, table.keys, table.head)) > 1


def _looks_like_degrees(key: str, head: Column) -> bool:
    """Return whether values hardly change and have many decimals, or any decimals under a name that says nothing."""
    decimals = r"[.,]\d" if re.fullmatch(r".|column\d+", key) else r"[.,]\d{3}"
    values = cells.degrees(head)
    values = values[np.isfinite(values) & (values != 0)]
    is_steady = len(values) > 0 and np.abs(values).max() <= 360 and np.ptp(values) < _DEGREE_SPREAD
    return bool(is_steady and cells.matches(head, decimals).any())


def is_blank(column: Column) -> bool:
    return not any(cells.mode_names(column))


def is_numeric(column: Column) -> bool:
    """Return whether a column has numbers, and more of them than other texts with digits, such as codes or dates."""
    numbers = int(np.isfinite(cells.numbers(column)).sum())
    return numbers > 0 and 2 * numbers >= cells.matches(column, r"\d").sum()


def series_columns(table: Table) -> list[int]:
    """Return the columns that may hold readings: those that start with numbers or are empty at first.

    Times, IDs and the numbers of rows are left out, and in a GPS file all that describes the fixes.
    """
    is_trace, chosen = has_positions(table), {table.named(role) for role in table.chosen}

    def is_other(name: str, key: str) -> bool:
        roles = set() if key == "t" else set(roles_of(name))  # Beside a time, it is a temperature.
        if is_trace and (roles or _OF_RECEIVER.fullmatch(key)):
            return False
        return not (roles & _LABELLING_ROLES or _ROW_LABELS.fullmatch(key) or name == "column 1")

    return [
        n
        for n, (name, key, head) in enumerate(zip(table.names, table.keys, table.head, strict=True))
        if n not in chosen and is_other(name, key) and (is_numeric(head) or is_blank(head))
    ]
