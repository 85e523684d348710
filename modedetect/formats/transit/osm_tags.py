"""Interpret OpenStreetMap's public transport tags."""

from collections.abc import Mapping

from modedetect.formats.transit.network import kind_named

_VEHICLES = ("bus", "trolleybus", "subway", "monorail", "tram", "light_rail", "train", "ferry")
TRANSIT_KEYS = ("highway", "railway", "public_transport", "station", "amenity", *_VEHICLES)
_RAILS = {
    "rail": "train", "narrow_gauge": "train", "subway": "subway", "monorail": "subway",
    "tram": "tram", "light_rail": "tram", "funicular": "tram",
}  # fmt: skip


def is_stop(tags: Mapping[str, str]) -> bool:
    """Return whether the tags mark a stop. A bare stop_position does not: it duplicates the platform beside it."""
    return (
        tags.get("highway") == "bus_stop"
        or tags.get("public_transport") == "platform"
        or tags.get("railway") in ("station", "halt", "tram_stop")
    )


def stop_kind(tags: Mapping[str, str]) -> str | None:
    if tags.get("highway") == "bus_stop":
        return "bus"
    if tags.get("railway") == "tram_stop":
        return "tram"
    if kind := _RAILS.get(tags.get("station", "")):
        return kind
    if vehicle := next((vehicle for vehicle in _VEHICLES if tags.get(vehicle) == "yes"), None):
        return kind_named(vehicle)
    if tags.get("amenity") == "ferry_terminal":
        return "ferry"
    return "train" if tags.get("railway") in ("station", "halt", "platform", "stop") else None


def way_kind(tags: Mapping[str, str]) -> str | None:
    """Return the kind of a passenger railway or a ferry crossing, or None for any other way."""
    if tags.get("service") in ("yard", "spur") or tags.get("usage") in ("industrial", "military"):
        return None
    return "ferry" if tags.get("route") == "ferry" else _RAILS.get(tags.get("railway", ""))


def route_kind(tags: Mapping[str, str]) -> str | None:
    """Return the kind of a public transport route, or None for any other relation."""
    route = tags.get("route", "")
    return kind_named(route) if route in (*_VEHICLES, "coach", "funicular") else None
