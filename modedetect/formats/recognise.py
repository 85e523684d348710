"""Recognise a file's format from its first bytes, since extensions are often wrong or absent."""

import re

from modedetect.errors import Refusal
from modedetect.formats.sources.decoding import UTF16_START, head_bytes
from modedetect.formats.sources.finding import Source

HEAD_BYTES = 32_768
_SIGNATURES = (
    (rb"PAR1", "Parquet"),
    (rb"\xd0\xcf\x11\xe0", "Excel 97"),
    (rb"SQLite format 3\0", "GeoPackage"),
    (rb"\0\0\x27\x0a", "shapefile"),
    (rb".{8}\.FIT", "FIT"),
    (rb"\0\0.{4}OSMHeader", "OpenStreetMap PBF"),
)
_ROOTS = {"gpx": "GPX", "trainingcenterdatabase": "TCX", "kml": "KML", "osm": "OpenStreetMap XML"}
_OVERLAND = r'(?s)\A(?=.*"coordinates")(?=.*"horizontal_accuracy").*"(battery_state|motion|desired_accuracy)"'
_JSON_MARKS = (
    (r'"_type"\s*:\s*"location"', "OwnTracks"),
    (r'"key"\s*:\s*"(background|statemachine|stats|config|manual|segmentation|analysis)/', "OpenPATH"),
    (r'"sensor"\s*:\s*"lamp\.', "mindLAMP"),
    (_OVERLAND, "Overland"),
    (r'"timelineObjects"', "Google Semantic History"),
    (r'"timelineEdits"', "Google Timeline Edits"),
    (r'"latitudeE7"', "Google Records"),
    (r'"(semanticSegments|rawSignals|timelinePath|topCandidate|timelineMemory)"\s*:', "Google Timeline"),
    (r'"elements"\s*:', "Overpass JSON"),
    (r'"features"\s*:|"type"\s*:\s*"Feature(Collection)?"', "GeoJSON"),
)
UNKNOWN_FORMAT = "It is in no format that can be read. Traces can be GPX, TCX, FIT, KML, NMEA, JSON or a table."


def _decode_ascii(head: bytes) -> str:
    """Decode bytes well enough to search them for ASCII markers, whatever their encoding."""
    return head.replace(b"\0", b"").decode("latin-1").lstrip("\xef\xbb\xbf\xff\xfe \t\r\n")


def head_text(source: Source) -> str:
    return _decode_ascii(head_bytes(source, HEAD_BYTES))


def recognise(source: Source) -> str:
    """Return the name of a source's format, or refuse it."""
    name = source.file_name
    if name == "stops.txt" and source.parts:
        return "GTFS"
    if name.endswith(".plt") and source.size:
        return "GeoLife"
    head = head_bytes(source, HEAD_BYTES)
    for signature, format in _SIGNATURES:
        if re.match(signature, head, re.S):
            return format
    if head.startswith(b"PK"):
        return "KMZ" if name.endswith(".kmz") else "Excel"

    text = _decode_ascii(head)
    if not text:
        raise Refusal("It is empty.")
    if text.startswith("<") and (root := re.search(r"<(?:\w+:)?(\w+)[\s>]", re.sub(r"(?s)<!--.*?-->", "", text))):
        if root[1].lower() not in _ROOTS:
            raise Refusal(f"It is XML of a kind that cannot be read (<{root[1]}>): not GPX, TCX, KML or OSM.")
        return _ROOTS[root[1].lower()]
    if re.match(r"(```\w*|//.*)\s*\n\s*[\[{<]", text):
        raise Refusal("Its first line is a comment or a code fence, which JSON and XML do not allow. Remove it.")
    if re.match(r'\{\s*["}]|\[\s*[{\]]', text):
        return next((format for mark, format in _JSON_MARKS if re.search(mark, text)), "JSON")
    if re.search(r'(?m)^\S+[ \t][^{\n]*\{.*"_type"\s*:', text):
        return "OwnTracks"
    if re.match(r"\d{4}-[^{\n]*\{", text) and re.search(_OVERLAND, text):
        return "Overland"
    if "file created by actigraph" in text[:1000].lower():
        return "ActiGraph"
    if "# Fix,Provider," in text:
        return "GnssLogger"
    if re.search(r"\$[A-Z]{2}(RMC|GGA|GLL|GSV|GSA),", text):
        return "NMEA"
    if text.startswith(("Geolife trajectory", "OziExplorer Track Point")):
        return "GeoLife"
    if len(re.findall(r"[\x01-\x08\x0e-\x1a]", text)) > len(text) / 50 and not UTF16_START.match(head):
        raise Refusal(UNKNOWN_FORMAT)
    return "CSV"
