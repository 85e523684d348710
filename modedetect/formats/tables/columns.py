"""Infer a column's role (latitude, time, speed...) from its name."""

import re
import unicodedata
from functools import lru_cache

_DEGREES = r"(deg|degrees?|dd|decimal|decimaldegrees|wgs84|e[567]|semicircles|raw)?"
_NESTED = r"(data|properties|coords?)?(double|sensed)?"
"""What JSON's nesting, AWARE and OpenPATH put before a name."""
_OF_FIX = r"(data|gps|gnss|location|loc|position|pos|coords?|coordinates?|geo|stop|station|point|fix|decimal|wgs84)?"
_CLOCK = r"(utc|gmt|local|loc|z)?"
_ID = r"(id|code|no|nr|num|number|name|identifier)?"
_SPEED_UNIT = r"(in)?(ms|mps|kmh|kph|kmph|kmu|kmhr|mph|kn|kts?|knots|cms|mms|mh|met(er|re)s?(per)?s(ec|econd)?)?"
_TIME = r"(date(and)?time|time|timestamp|at|tijd|zeit|ts)?"
_START = r"(start(ed)?|begin|from|depart(ure)?|vertrek|deployon|issued)"
_END = r"(end(ed)?|finish(ed)?|stop|to|until|arriv(e|al)|eind|aankomst|deployoff|returned)"
_LEG = r"(trip|leg|stage|segment|wear|deployment)?"

# For each role, patterns over the name's letters and digits. An earlier pattern is a better match.
_NAMES = {
    "lat": (
        rf"{_OF_FIX}(lat|latitude|lattitude){_DEGREES}(ns|n)?",
        r"latitud(ine)?|breite(ngrad)?|breedte(graad)?|vido|纬度|緯度|위도|широта|ywgs84|wgs84y",
        r"(?!start|end|orig|dest|from|to|min|max|home|delta).*latitude(deg|degrees)?",
    ),
    "lon": (
        rf"{_OF_FIX}(lon|long|lng|longitude|longtitude){_DEGREES}(ew|e)?",
        r"longitud(ine)?|lange(ngrad)?|lengte(graad)?|kinhdo|经度|経度|경도|долгота|xwgs84|wgs84x",
        r"(?!start|end|orig|dest|from|to|min|max|home|delta).*longitude(deg|degrees)?",
    ),
    "x": (r"(point|coord|stop)?x(coord|coordinate)?|easting",),
    "y": (r"(point|coord|stop)?y(coord|coordinate)?|northing",),
    "position": (r"(the)?geom(etry)?|wkt|lat(itude)?(lon|lng|long|longitude)|coord(inate)?s|geopoint",),
    "north_south": (r"ns|nors|lat(itude)?(ns|dir|direction|hemisphere|ref)",),
    "east_west": (r"ew|eorw|(lon|long|longitude)(ew|dir|direction|hemisphere|ref)",),
    "time": (
        r"(location|gps|fix)timestamp(since1970)?|trackedat|fixtime",
        rf"(gps|gnss|fix|iso|phone|device|logging|system|location|position)?{_CLOCK}"
        rf"(date(and)?time(stamp)?|time(stamp)?){_CLOCK}(in)?(iso|iso8601|s|ms|us|ns|sec|seconds|millis|unix|epoch)?",
        r"(unix|epoch|posix|utc)(time|timestamp|epoch)?(s|ms|us|ns|sec|seconds|millis|milliseconds|nanos)?"
        r"|ts|tst|t|dt|when|gmt|(recorded|measured|captured|logged)(at|time)?|timeofday|clock"
        r"|(datum)?(tijd(stip)?|zeit)|uhrzeit|zeitstempel|(date)?heure|horodatage|(fecha|data)?h?ora"
        r"|thoigian|gio|时间|時間|時刻|日時|시간|время",
        r"createdat|(seconds|time)elapsed|elapsed(time|seconds)?|(?!start|end|.*(gps|boot|elapsed)).+(timestamp|datetime)",
    ),
    "date": (
        rf"(gps|fix|travel|trip|diary)?{_CLOCK}date{_CLOCK}(created)?",
        r"datum|fecha|data|ngay|日期|日付|날짜|дата|day|dag|jour",
    ),
    "milliseconds": (r"ms|msec|millis(econds?)?",),
    "zone": (r"timezone|tz|(utc|tz|timezone)offset",),
    "speed": (
        rf"{_NESTED}(gps|gnss|location|ground|logged|enhanced)?(speed|velocity)(overground|2d)?{_SPEED_UNIT}",
        rf"(spd|vel|sog|snelheid|geschwindigkeit|vitesse|velocidade?|velocita|tocdo|速度){_SPEED_UNIT}|kmh|kph|mph",
    ),
    "accuracy": (
        rf"{_NESTED}(gps|gnss|location|position|loc)?(horizontal|horiz|hor|h)?accuracy(in)?(m|meters|metres)?",
        r"hacc|acc|ehpe|eph|(horizontale)?genauigkeit|nauwkeurigheid",
        r"(horizontal|position|location|gps)(error|uncertainty|precision)(m|meters|metres)?|accuracyhorizontal",
    ),
    "hdop": (rf"{_NESTED}(gps|gnss)?(hdop|horizontal(dop|dilution(ofprecision)?))",),
    "provider": (rf"{_NESTED}(location|position|fix|gps)?provider|(location|position|fix)source|src",),
    "valid": (r"valid|validity", r"(gps)?fix(mode|type|status|quality)?|gpsstatus|status"),
    "participant": (
        rf"(participant?|respondent|subject|deelnemer|teilnehmer){_ID}|pid",
        rf"(user|person|persoon|individual(local)?|traveller|traveler){_ID}|uid",
        r"recording",
    ),
    "device": (rf"(device|logger|tracker|taglocal){_ID}|devicetag|imei|(device)?serial(no|number)?|unitid",),
    "id": (r"id|identifier",),
    "mode": (
        r"(transport(ation)?|travel|trip|main|true)mode|modeof(transport(ation)?|travel)",
        r"mode(name|label)?",
        r"label|transport(ation)?|modality|vervoer(middel|wijze)|verkehrsmittel|phuongtien",
    ),
    "purpose": (
        r"(trip|travel|journey|destination)?purpose(of(the)?(trip|travel))?",
        r"(reis)?(motief|doel)|(wege?)?zweck|motif|mucdich(chuyendi)?",
    ),
    "source": (r"(label|mode)?source",),
    "name": (r"(stop|station|halte|busstop)(name|naam)", r"name|naam|nom|nome|nombre|ten|stop|station|halte|title"),
    "kind": (r"kind|(route|vehicle|stop|transport)type", r"type|mode|fclass|category"),
    "start": (rf"{_LEG}{_START}{_TIME}{_CLOCK}|time(of)?{_START}|van|von|beginn|batdau",),
    "end": (rf"{_LEG}{_END}{_TIME}{_CLOCK}|time(of)?{_END}|tot|bis|ende|einde|ketthuc",),
    "start_date": (rf"{_LEG}{_START}(date|day|datum){_CLOCK}|date(of)?{_START}",),
    "end_date": (rf"{_LEG}{_END}(date|day|datum){_CLOCK}|date(of)?{_END}",),
    "duration": (r"(duration|traveltime)(s|sec|seconds|min|mins|minutes)?|minutes",),
    "wave": (rf"(wave|round|phase){_ID}",),
}
_PATTERNS = {role: [re.compile(pattern) for pattern in patterns] for role, patterns in _NAMES.items()}
_BRACKETS = re.compile(r"[(\[{](.*?)[)\]}]")

ROLES = (
    "lat", "lon", "time", "date", "speed", "accuracy", "participant", "device", "mode",
    "name", "kind", "start", "end", "wave",
)  # fmt: skip
"""The roles that the user can assign with --column."""


def key_of(name: str) -> str:
    """Return the name without its unit, case, accents, spaces and punctuation."""
    bare = _BRACKETS.sub("", unicodedata.normalize("NFKD", name)).casefold().replace("đ", "d")
    return unicodedata.normalize("NFC", re.sub(r"[\u0300-\u036f]|[^\w]|_", "", bare))


def unit_of(name: str) -> str:
    """Return the unit in a column's name: the text in brackets, or else the text after the word for speed."""
    found = _BRACKETS.search(unicodedata.normalize("NFKC", name))
    return found[1] if found else re.sub(r"^.*(speed|velocity|spd|vel|sog)(overground)?(in)?", "", key_of(name))


@lru_cache(maxsize=4096)
def roles_of(name: str) -> dict[str, int]:
    """Return the roles that the name could stand for, each with its rank. A lower rank is a better match."""
    if len(name) > 80 or not (key := key_of(name)) or key[0].isdigit():
        return {}
    ranks = ((role, next((n for n, p in enumerate(ps) if p.fullmatch(key)), None)) for role, ps in _PATTERNS.items())
    return {role: rank for role, rank in ranks if rank is not None}


def header_score(row: list[str]) -> int:
    """Return how many different roles the row's cells name. The header is the row that scores highest."""
    names = (cell for cell in row if not cell[:1].isdigit())
    return len({next(iter(roles)) for name in names if (roles := roles_of(name))})
