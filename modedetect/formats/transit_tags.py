"""What OpenStreetMap's tags say about public transport."""

from collections.abc import Mapping

from modedetect.formats.network import kind_named

_VEHICLES = ("bus", "trolleybus", "subway", "monorail", "tram", "light_rail", "train", "ferry")
TRANSIT_KEYS = ("highway", "railway", "public_transport", "station", "amenity", *_VEHICLES)
_RAILS = {
    "rail": "train", "narrow_gauge": "train", "subway": "subway", "monorail": "subway",
    "tram": "tram", "light_rail": "tram", "funicular": "tram",
}  # fmt: skip


def is_stop(tags: Mapping[str, str]) -> bool:
    """A bare stop_position is left out: it repeats, on the road, the platform beside it."""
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
    """Of a track that carries passengers, or a ferry's crossing."""
    if tags.get("service") in ("yard", "spur") or tags.get("usage") in ("industrial", "military"):
        return None
    return "ferry" if tags.get("route") == "ferry" else _RAILS.get(tags.get("railway", ""))


def route_kind(tags: Mapping[str, str]) -> str | None:
    route = tags.get("route", "")
    return kind_named(route) if route in (*_VEHICLES, "coach", "funicular") else None
