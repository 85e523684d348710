import json
from contextlib import suppress

import numpy as np
import osmium
import pyogrio.raw
import pytest
import shapely

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, OtherKind
from modedetect.formats.reading import read_stops
from modedetect.formats.sources.finding import find_sources

FEED = {
    "stops.txt": "stop_id,stop_name,stop_lat,stop_lon,location_type,parent_station\n"
    "S,Central,52.0,5.0,1,\n1,,,,0,S\n01,Spare platform,52.001,5.0,0,S\nb,Market,52.1,5.1,,\nc,Mill,52.2,5.2,,\n",
    "routes.txt": "route_id,route_short_name,route_type\nr,Sprinter,106\nq,12,3\nair,Flight,1100\n",
    "trips.txt": "route_id,trip_id,shape_id\nr,r1,rail\nr,r2,rail\nq,q1,\nair,a1,\n",
    "stop_times.txt": "trip_id,stop_id,stop_sequence\nr1,b,10\nr1,1,9\nr2,1,1\nr2,b,2\n"
    "q1,b,1\nq1,c,2\na1,1,1\na1,c,2\n",
    "shapes.txt": "shape_id,shape_pt_lat,shape_pt_lon,shape_pt_sequence\n"
    "rail,52.1,5.1,10\nrail,52,5,1\nrail,52.04,5.06,2\n",
}
OSM = """<?xml version="1.0"?><osm version="0.6">
<node id="1" lat="52.000" lon="5.0"><tag k="public_transport" v="stop_position"/></node>
<node id="2" lat="52.010" lon="5.0"/><node id="3" lat="52.020" lon="5.0"/>
<node id="4" lat="52.000" lon="5.0001"><tag k="public_transport" v="platform"/><tag k="name" v="Quay"/></node>
<node id="5" lat="52.020" lon="5.0001"><tag k="railway" v="tram_stop"/><tag k="name" v="Park"/></node>
<node id="6" lat="52.5" lon="5.5"><tag k="railway" v="station"/><tag k="station" v="subway"/></node>
<node id="7" lat="52.6" lon="5.6"><tag k="highway" v="bus_stop"/></node>
<way id="10"><nd ref="2"/><nd ref="1"/><tag k="highway" v="primary"/></way>
<way id="11"><nd ref="3"/><nd ref="2"/><tag k="highway" v="primary"/></way>
<way id="12"><nd ref="6"/><nd ref="7"/><nd ref="99"/><tag k="railway" v="rail"/></way>
<way id="13"><nd ref="6"/><nd ref="7"/><tag k="railway" v="abandoned"/></way>
<relation id="20"><member type="node" ref="1" role="stop"/><member type="node" ref="5" role="platform"/>
<member type="way" ref="10" role=""/><member type="way" ref="11" role=""/>
<tag k="route" v="tram"/><tag k="ref" v="4"/></relation></osm>"""


def rows(table, *names):
    return [tuple(row) for row in table[list(names)].to_numpy()]


def write_feed(folder):
    for name, text in FEED.items():
        (folder / name).write_text(text)


def write_town(folder):
    (folder / "town.osm").write_text(OSM)
    with osmium.SimpleWriter(folder / "town.osm.pbf") as writer:
        for element in osmium.FileProcessor(folder / "town.osm"):
            writer.add(element)


def read(path):
    (source,), _ = find_sources([path])
    return read_stops(source, Answers())


def test_gtfs_gives_each_stop_its_kinds_and_each_course_once(tmp_path):
    write_feed(tmp_path)
    got = read(tmp_path)
    assert rows(got.stops, "name", "lat", "kind") == [
        ("Central", 52.0, "train"),
        ("Spare platform", 52.001, "train"),
        ("Market", 52.1, "bus"),
        ("Market", 52.1, "train"),
        ("Mill", 52.2, "bus"),
    ]
    assert got.repeats == 1
    assert rows(got.lines, "line", "name", "kind", "lat") == [
        (0, "Sprinter", "train", 52.0),
        (0, "Sprinter", "train", 52.04),
        (0, "Sprinter", "train", 52.1),
        (1, "12", "bus", 52.1),
        (1, "12", "bus", 52.2),
    ]
    assert rows(got.calls, "line", "stop") == [(0, 0), (0, 3), (1, 2), (1, 4)]


def test_a_fault_in_a_feed_names_its_file(tmp_path):
    write_feed(tmp_path)
    (tmp_path / "trips.txt").write_text("route_id,service_id\nr,all\n")
    with pytest.raises(Refusal, match=r"In trips\.txt: It has no column trip_id"):
        read(tmp_path)


@pytest.mark.parametrize("name", ["town.osm", "town.osm.pbf"])
def test_openstreetmap_gives_stops_routes_and_rails(tmp_path, name):
    write_town(tmp_path)
    got = read(tmp_path / name)
    assert rows(got.stops, "name", "kind") == [("Quay", "tram"), ("Park", "tram"), ("", "subway"), ("", "bus")]
    assert rows(got.lines, "line", "kind", "lat") == [
        (0, "tram", 52.0),
        (0, "tram", 52.01),
        (0, "tram", 52.02),
        (1, "train", 52.5),
        (1, "train", 52.6),
    ]
    assert rows(got.calls, "line", "stop") == [(0, 0), (0, 1)]


def test_overpass_routes_may_carry_their_own_geometry(stops):
    way = {"type": "way", "ref": 1, "role": "", "geometry": [{"lat": 52, "lon": 5}, {"lat": 53, "lon": 5}]}
    route = {"type": "relation", "id": 2, "tags": {"route": "bus", "ref": "9"}, "members": [way]}
    assert rows(stops(json.dumps({"elements": [route]}), "a.json").lines, "name", "lat") == [("9", 52), ("9", 53)]


def test_stops_in_a_table_are_bus_stops_unless_it_says_otherwise(stops):
    got = stops(
        "Name;Y;X;Type\nØstbanen;59,9;10,7;Railway station\nTorg;59,8;10,6;\nLost;;;\n".encode("cp1252"),
        encoding="cp1252",
    )
    assert rows(got.stops, "name", "lat", "kind") == [("Østbanen", 59.9, "train"), ("Torg", 59.8, "bus")]
    assert got.dropped == {"no valid position": 1}


def test_geojson_gives_points_as_stops_and_lines_as_lines(stops):
    features = [
        {"properties": {"halte": "Dam", "railway": "tram_stop"}, "geometry": {"type": "Point", "coordinates": [5, 52]}},
        {"properties": {"railway": "subway"}, "geometry": {"type": "LineString", "coordinates": [[5, 52], [5, 53]]}},
    ]
    got = stops(json.dumps({"type": "FeatureCollection", "features": features}), "a.geojson")
    assert rows(got.stops, "name", "lat", "kind") == [("Dam", 52, "tram")]
    assert rows(got.lines, "kind", "lat") == [("subway", 52), ("subway", 53)]


def test_the_layers_of_a_geopackage_add_up(tmp_path):
    layers = {"bus": "POINT (5 52)", "tram": "MULTIPOINT (6 53)", "train": "LINESTRING (5 52, 6 53)"}
    for kind, text in layers.items():
        shape = shapely.from_wkt(text)
        about = {"layer": kind, "geometry_type": shape.geom_type, "crs": "EPSG:4326"}
        values = [np.array([kind], dtype=object)]
        pyogrio.raw.write(tmp_path / "a.gpkg", shapely.to_wkb([shape]), values, ["kind"], **about)
    got = read(tmp_path / "a.gpkg")
    assert rows(got.stops, "lat", "kind") == [(52, "bus"), (53, "tram")]
    assert rows(got.lines, "lat", "kind") == [(52, "train"), (53, "train")]


def test_a_trace_is_not_taken_for_a_list_of_stops(stops):
    with pytest.raises(OtherKind) as refusal:
        stops("time,lat,lon\n1718447405,52,5\n")
    assert refusal.value.holds == "traces"


@pytest.mark.parametrize("name", [*FEED, "town.osm", "town.osm.pbf"])
def test_a_damaged_network_gives_a_sound_one_or_a_refusal(tmp_path, name, damaged):
    if name in FEED:
        write_feed(tmp_path)
    else:
        write_town(tmp_path)
    for data in damaged((tmp_path / name).read_bytes()):
        (tmp_path / name).write_bytes(data)
        with suppress(Refusal):
            got = read(tmp_path if name in FEED else tmp_path / name)
            assert got.stops["lat"].between(-90, 90).all()
            assert got.calls["stop"].isin(got.stops.index).all()
            assert got.calls["line"].isin(got.lines["line"]).all()
