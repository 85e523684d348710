"""Which stops a feed or a map gives, and of which kinds."""

import json

import osmium
import pytest

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.formats.reading import read_stops
from modedetect.formats.sources.finding import find_sources


def kinds(got):
    return got.stops[["name", "kind"]].to_numpy().tolist()


@pytest.mark.parametrize(("route", "service", "headsign"), [("M", "WD", "x"), ("M", "S", "m"), ("T", "WD", "Station")])
def test_gtfs_keeps_its_first_trip_and_leaves_out_the_stops_that_only_planes_serve(tmp_path, route, service, headsign):
    files = {
        "stops": "stop_id,stop_name,stop_lat,stop_lon\na,Town,52,5\nb,Airport,52.1,5\nc,Abroad,55,5\n",
        "routes": f"route_id,route_type\n{route},1\nair,1100\n",
        "trips": f"route_id,service_id,trip_id,trip_headsign\n{route},{service},one,{headsign}\nair,WD,two,Away\n",
        "stop_times": "trip_id,stop_id,stop_sequence\none,a,1\none,b,2\ntwo,b,1\ntwo,c,2\n",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.txt").write_text(text)
    got = read_stops(find_sources([tmp_path])[0][0], Answers())
    assert kinds(got) == [["Town", "subway"], ["Airport", "subway"]]
    assert (got.calls["stop"].tolist(), got.dropped) == ([0, 1], {"only routes that were left out": 1})


def tags(**values):
    return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in values.items())


MAP = f"""<osm version="0.6">
<node id="1" lat="52.0" lon="5">{tags(name="Quay", amenity="ferry_terminal")}</node>
<node id="2" lat="52.1" lon="5">{tags(name="Square", highway="bus_stop", railway="tram_stop")}</node>
<node id="3" lat="52.2" lon="5">{tags(name="Deep", public_transport="station", station="subway")}</node>
<node id="4" lat="52.3" lon="5">{tags(name="Top", public_transport="station", aerialway="station")}</node>
<node id="5" lat="53.0" lon="5"/><node id="6" lat="53.2" lon="5.2"/>
<way id="1"><nd ref="5"/><nd ref="6"/>{tags(name="Depot", amenity="bus_station", building="yes")}</way>
<way id="2"><nd ref="5"/><nd ref="6"/>{tags(public_transport="platform")}</way>
</osm>"""


@pytest.mark.parametrize("as_pbf", [False, True])
def test_openstreetmap_gives_terminals_and_stations_and_every_kind_of_a_stop(stops, tmp_path, as_pbf):
    got = stops(MAP, "map.osm")
    if as_pbf:
        with osmium.SimpleWriter(tmp_path / "made.pbf") as writer:
            for element in osmium.FileProcessor(tmp_path / "map.osm"):
                writer.add(element)
        got = stops((tmp_path / "made.pbf").read_bytes(), "map.pbf")
    assert kinds(got) == [
        ["Quay", "ferry"],
        ["Square", "bus"],
        ["Square", "tram"],
        ["Deep", "subway"],
        ["Depot", "bus"],
    ]
    assert got.stops.iloc[-1][["lat", "lon"]].tolist() == pytest.approx([53.1, 5.1])
    assert (got.repeats, sum(got.dropped.values())) == (1, 2)


def test_a_table_may_give_a_stop_several_kinds(stops):
    assert kinds(stops('name,lat,lon,kind\nSquare,52,5,"tram, bus"\n')) == [["Square", "bus"], ["Square", "tram"]]


@pytest.mark.parametrize("remark", ['runtime error: Query timed out in "query"', "runtime error: out of memory"])
def test_an_overpass_answer_that_says_it_failed_is_refused(stops, remark):
    stop = {"type": "node", "id": 1, "lat": 52, "lon": 5, "tags": {"highway": "bus_stop", "remark": "shelter"}}
    assert len(stops(json.dumps({"elements": [stop]}), "a.json").stops) == 1
    for text in (
        json.dumps({"elements": [stop], "remark": remark}),
        MAP.replace("</osm>", f"<remark>{remark}</remark></osm>"),
    ):
        with pytest.raises(Refusal, match="incomplete"):
            stops(text, "answer")
