"""Interpret OpenStreetMap's public transport tags."""

from collections.abc import Mapping

from modedetect.formats.transit.network import kind_named

_VEHICLES = ("bus", "trolleybus", "subway", "monorail", "tram", "light_rail", "train", "ferry")
TRANSIT_KEYS = ("highway", "railway", "public_transport", "station", "amenity", *_VEHICLES)
_AMENITIES = {"bus_station": "bus", "ferry_terminal": "ferry"}
_RAILS = {
    "rail": "train", "narrow_gauge": "train", "subway": "subway", "monorail": "subway",
    "tram": "tram", "light_rail": "tram", "funicular": "tram",
}  # fmt: skip


def is_station(tags: Mapping[str, str]) -> bool:
    """Return whether the tags mark a railway or bus station, or a ferry terminal."""
    return (
        tags.get("railway") in ("station", "halt")
        or tags.get("amenity") in _AMENITIES
        or tags.get("public_transport") == "station"
    )


def is_stop(tags: Mapping[str, str]) -> bool:
    """Return whether the tags mark a stop. A bare stop_position does not: it duplicates the platform beside it."""
    return (
        tags.get("highway") == "bus_stop"
        or tags.get("public_transport") == "platform"
        or tags.get("railway") == "tram_stop"
        or is_station(tags)
    )


def stop_kinds(tags: Mapping[str, str]) -> set[str]:
    """Return every kind of vehicle that a stop's tags name."""
    named = [
        "bus" if tags.get("highway") == "bus_stop" else None,
        "tram" if tags.get("railway") == "tram_stop" else None,
        _RAILS.get(tags.get("station", "")),
        _AMENITIES.get(tags.get("amenity", "")),
        *(kind_named(vehicle) for vehicle in _VEHICLES if tags.get(vehicle) == "yes"),
    ]
    kinds = set(filter(None, named))
    on_rails = tags.get("railway") in ("station", "halt", "platform", "stop")
    return kinds | {"train"} if on_rails and kinds.isdisjoint(_RAILS.values()) else kinds


def way_kind(tags: Mapping[str, str]) -> str | None:
    """Return the kind of a passenger railway or a ferry crossing, or None for any other way."""
    if tags.get("service") in ("yard", "spur") or tags.get("usage") in ("industrial", "military"):
        return None
    return "ferry" if tags.get("route") == "ferry" else _RAILS.get(tags.get("railway", ""))


def route_kind(tags: Mapping[str, str]) -> str | None:
    """Return the kind of a public transport route, or None for any other relation."""
    route = tags.get("route", "")
    return kind_named(route) if route in (*_VEHICLES, "coach", "funicular") else None
