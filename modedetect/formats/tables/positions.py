"""Find and parse the positions in a table of fixes or of stops."""

import re

import numpy as np
import pyarrow.compute as pc

from modedetect.arrays import Bools, Floats
from modedetect.errors import Refusal
from modedetect.formats.tables import cells
from modedetect.formats.tables.cells import Column
from modedetect.formats.tables.table import Table

_PAIR = r"(?i)^\W*?(?P<wkt>(?:SRID=4326;)?POINT\s*Z?\s*\()?\s*(?P<a>-?\d+\.?\d*)[,;\s]+(?P<b>-?\d+\.?\d*)"


def position_roles(table: Table, trust_xy: bool = False) -> dict[str, int | None]:
    """Return the numbers of the columns that hold positions, by role.

    X and Y may be an accelerometer's, so they are used only with `trust_xy`, or if X is too large for that.
    """
    if table.find("lat") is None and table.find("lon") is None:
        if (pair := table.find("position")) is not None:
            return {"position": pair}
        x, y = table.find("x"), table.find("y")
        if x is not None and y is not None and (trust_xy or (np.abs(cells.numbers(table.head[x])) > 90).all()):
            return {"lat": y, "lon": x}
    sides = {role: table.find(role) for role in ("north_south", "east_west")}
    return {"lat": table.required("lat"), "lon": table.required("lon"), **sides}


def parse_positions(columns: dict[str, Column]) -> tuple[Floats, Floats]:
    """Return latitude and longitude as numbers, still in the file's unit."""
    if "position" in columns:
        found = pc.extract_regex(cells.tidy_cells(columns["position"]), _PAIR)
        a, b = cells.field_numbers(found, "a"), cells.field_numbers(found, "b")
        lon_first = cells.matches(pc.struct_field(found, "wkt"), ".")
        return np.where(lon_first, b, a), np.where(lon_first, a, b)
    lat = cells.degrees(columns["lat"], columns.get("north_south"))
    return lat, cells.degrees(columns["lon"], columns.get("east_west"))


def _usual_size(values: Floats, known: Bools) -> float:
    sizes = values[known]
    return float(np.median(np.abs(sizes, out=sizes), overwrite_input=True))


def positions_in_degrees(table: Table, roles: dict[str, int | None], lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
    """Convert a whole table's positions to degrees, inferring their unit from their size and the column's name."""
    head = {role: table.head[n] for role, n in roles.items() if n is not None}
    known = np.isfinite(lat) & np.isfinite(lon) & (lat != 0)
    if not known.any():
        examples = [text for role in ("lat", "lon", "position") if role in head for text in cells.texts(head[role][:1])]
        if len(lat) and not (lat == 0).any():
            shown = " and ".join(f"'{text[:30]}'" for text in examples)
            raise Refusal(f"None of its positions can be read as degrees. The first is {shown}.")
        return lat, lon
    north, east = _usual_size(lat, known), _usual_size(lon, known)
    if north <= 90 and east <= 360:
        return lat, np.where((lon > 180) & (lon <= 360), lon - 360, lon) if east > 180 else lon

    name = table.names[roles.get("lat") or roles.get("position") or 0].lower()
    if scale := re.search(r"e([567])\b", name):
        return lat / 10 ** int(scale[1]), lon / 10 ** int(scale[1])
    if "semicircles" in name or name == "position_lat":
        return lat * 180 / 2**31, lon * 180 / 2**31
    has_hemisphere = "north_south" in head or cells.matches(head.get("lat", table.head[0])[:50], "[NS]").any()
    if has_hemisphere and north <= 9000 and (np.abs(lat[known]) % 100 < 60).all():
        return from_minutes(lat), from_minutes(lon)
    if north <= 180 and east <= 90:
        raise table.question("lat", f"Latitudes near {north:.0f} are impossible: latitude and longitude seem swapped")
    raise Refusal(
        f"Its positions, such as {lat[known][0]:.10g}, {lon[known][0]:.10g}, are not degrees of latitude and "
        "longitude. Save it in WGS84, or as a GeoPackage, which states its coordinate system."
    )


def from_minutes(values: Floats) -> Floats:
    """Convert NMEA's degrees and minutes to degrees: 5230.5 is 52 degrees and 30.5 minutes."""
    whole = np.trunc(values / 100)
    return np.asarray(whole + (values - whole * 100) / 60)
