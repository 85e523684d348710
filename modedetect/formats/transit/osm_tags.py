"""Interpret OpenStreetMap's tags of public transport, streets and water."""

from collections.abc import Mapping

from modedetect.formats.transit.network import kind_named

_VEHICLES = ("bus", "trolleybus", "subway", "monorail", "tram", "light_rail", "train", "ferry")
TRANSIT_KEYS = ("highway", "railway", "public_transport", "station", "amenity", *_VEHICLES)
_AMENITIES = {"bus_station": "bus", "ferry_terminal": "ferry"}
_RAILS = {
    "rail": "train", "narrow_gauge": "train", "subway": "subway", "monorail": "subway",
    "tram": "tram", "light_rail": "tram", "funicular": "tram",
}  # fmt: skip
_ROUTES = (*_VEHICLES, "coach", "funicular")
_HIGHWAYS = {
    "motorway": "motorway motorway_link trunk trunk_link",
    "main": "primary primary_link secondary secondary_link tertiary tertiary_link",
    "street": "residential unclassified living_street road busway bus_guideway",
    "service": "service track",
    "cycleway": "cycleway",
    "footway": "footway pedestrian path steps bridleway",
}
_HIGHWAY_KINDS = {value: kind for kind, values in _HIGHWAYS.items() for value in values.split()}
_PLACE_KINDS = dict.fromkeys(("city", "town"), "town") | dict.fromkeys(("village", "suburb", "quarter"), "village")
_WATERWAYS = {"river": "river", "canal": "river", "riverbank": "water"}
_NATURAL = {"water": "water", "coastline": "shore"}

# What is worth reading or downloading: the functions below find nothing in any other element.
NODE_TAGS = {
    "highway": ("bus_stop",),
    "public_transport": ("platform", "station", "stop_position"),
    "railway": ("station", "halt", "tram_stop", "stop"),
    "amenity": tuple(_AMENITIES),
    "place": tuple(_PLACE_KINDS),
}
WAY_KEYS = ("highway", "railway", "public_transport")
WAY_TAGS = {
    "route": ("ferry",),
    "amenity": tuple(_AMENITIES),
    "waterway": tuple(_WATERWAYS),
    "natural": tuple(_NATURAL),
}
RELATION_TAGS = {"route": _ROUTES, "natural": ("water",)}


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
    return kind_named(route) if route in _ROUTES else None


def street_kind(tags: Mapping[str, str]) -> str | None:
    """Return what the street map shows an element as (see `streets.STREET_KINDS`), or None."""
    if kind := _HIGHWAY_KINDS.get(tags.get("highway", "")):
        return "cycleway" if kind == "footway" and tags.get("bicycle") == "designated" else kind
    if kind := _RAILS.get(tags.get("railway", "")):
        return "rail" if kind == "train" else kind
    water = _NATURAL.get(tags.get("natural", "")) or _WATERWAYS.get(tags.get("waterway", ""))
    return water or _PLACE_KINDS.get(tags.get("place", ""))
