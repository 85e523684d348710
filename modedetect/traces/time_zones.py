"""The time zone of a place."""


def zone_at(lat: float, lon: float) -> str:
    from tzfpy import get_tz

    return str(get_tz(lon, lat) or "UTC")
