"""Read OpenStreetMap's stops, routes and streets from XML or Overpass JSON. The PBF reader shares this code."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from modedetect.errors import Refusal
from modedetect.formats.contents import ReadReport, StopFile
from modedetect.formats.sources.decoding import text_lines
from modedetect.formats.sources.finding import Source
from modedetect.formats.sources.json_stream import items
from modedetect.formats.sources.xml_stream import elements
from modedetect.formats.transit.map_grid import NothingSelected, Selection
from modedetect.formats.transit.network import Line, build_network, kinds_mask
from modedetect.formats.transit.osm_elements import Coordinates, Element, Elements, Stop
from modedetect.formats.transit.osm_routes import StopMatcher, route_lines
from modedetect.formats.transit.osm_streets import build_streets
from modedetect.formats.transit.osm_tags import is_station

_INCOMPLETE = (
    "It is incomplete: Overpass says that the query timed out or failed. "
    "Download it again, with a longer timeout or a smaller area."
)
_REPORT_EVERY = 50_000


def _add_stations(found: Elements, places: Coordinates, report: ReadReport) -> None:
    """Add the centre of each station that is drawn as an area, and count the other areas."""
    for (kind, number), area in found.areas.items():
        outline = next((points for _, points in places.of_ways([number] * (kind == "way"))), np.empty((0, 2)))
        if centre := area["center"]:
            outline = np.array([[centre["lat"], centre["lon"]]], dtype=float)
        if len(outline) and is_station(area["tags"]):
            found.stops[kind, number] = Stop.of(area["tags"], *(outline.min(axis=0) + outline.max(axis=0)) / 2)
        else:
            report.drop("a platform drawn as an area, or an area without coordinates")


def build_stop_file(format: str, found: Elements, report: ReadReport, selection: Selection) -> StopFile:
    """Return the stops, lines and streets of the elements that touch the selection."""
    selection.progress(0.9, "Joining lines and streets")
    report.drop("a station of a lift", len(found.lifts))
    places = Coordinates(found, selection)
    _add_stations(found, places, report)
    selected = selection.holds([stop.lat for stop in found.stops.values()], [stop.lon for stop in found.stops.values()])
    stops = dict(compress(found.stops.items(), selected))
    near, rails = StopMatcher(stops), list(found.rails.values())
    lines = [line for route in found.routes.values() for line in route_lines(route, places, near)]
    lines += [Line(*rails[row], *points.T) for row, points in places.of_ways(list(found.rails))]
    streets = build_streets(found, places, selection)
    if selection.squares is not None and not (stops or len(streets) or any(len(line.lat) for line in lines)):
        raise NothingSelected("It holds no stops, lines or streets near the traces.")
    table = pd.DataFrame(stops.values(), columns=list(Stop._fields))
    return build_network(format, table, kinds_mask(near.kinds), lines, report, streets if len(streets) else None)


def _read_elements(format: str, osm_elements: Iterable[Element], report: ReadReport, selection: Selection) -> StopFile:
    found = Elements()
    for number, element in enumerate(osm_elements):
        if number % _REPORT_EVERY == 0:
            selection.progress(0.9 * number / (number + 20 * _REPORT_EVERY), f"Reading the map ({number:,} elements)")
        try:
            found.add(element)
        except (ValueError, TypeError, KeyError, OverflowError):
            report.drop("a damaged element")
    return build_stop_file(format, found, report, selection)


def _from_xml(xml: Any) -> Element:
    if xml.tag == "remark" and "runtime" in (xml.text or ""):
        raise Refusal(_INCOMPLETE)
    element: Element = {**xml.attrib, "type": xml.get("type", xml.tag) if xml.tag == "member" else xml.tag}
    if len(xml):
        points = [dict(point.attrib) for point in xml.iterfind("nd")]
        element["tags"] = {tag.get("k"): tag.get("v", "") for tag in xml.iterfind("tag")}
        element["nodes"] = [point["ref"] for point in points if "ref" in point]
        element["geometry"] = [point for point in points if "lat" in point]
        element["center"] = next((dict(centre.attrib) for centre in xml.iterfind("center")), None)
        element["members"] = [_from_xml(member) for member in xml.iterfind("member")]
    return element


def read_osm_xml(source: Source, report: ReadReport, selection: Selection) -> StopFile:
    found = elements(source, "osm", ("node", "way", "relation", "remark"), report)
    kept = (xml for xml in found if xml.get("action") != "delete" and xml.get("visible") != "false")
    return _read_elements("OpenStreetMap XML", map(_from_xml, kept), report, selection)


def read_overpass(source: Source, report: ReadReport, selection: Selection) -> StopFile:
    if any(re.search(r'"remark"\s*:\s*"runtime ', line) for line in text_lines(source) if "remark" in line):
        raise Refusal(_INCOMPLETE)
    return read_overpass_answers([source], report, selection)


def read_overpass_answers(sources: Sequence[Source], report: ReadReport, selection: Selection) -> StopFile:
    """Read several answers as one file, so that a line which runs through them is one line."""
    found = (element for source in sources for element in items(source, "elements.item", report))
    return _read_elements("Overpass JSON", found, report, selection)
