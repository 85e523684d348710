"""What is particular to each format that devices and apps write."""

import json

import pytest

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, Question
from modedetect.formats.reading import read_trace
from modedetect.formats.sources.finding import find_sources
from tests.formats.trace_writers import gis_layer, journey

T = 1_718_447_405  # 2024-06-15 10:30:05 UTC
POINT = '<trkpt lat="52.1" lon="5.1"><time>2024-06-15T10:30:05</time><speed>1.5</speed></trkpt>'


@pytest.mark.parametrize(
    "content",
    [
        f"\n  <?xml version='1.0'?><gpx><trk><trkseg>{POINT}</trkseg></trk></gpx>",
        f"<gpx><trk><name>Fish & chips</name><trkseg>{POINT}</trkseg></trk></gpx>",
        f"<gpx><trk><name>Café</name><trkseg>{POINT}</trkseg></trk></gpx>".encode("latin-1"),
        f"<?xml version='1.0' encoding='UTF-16'?><gpx><trk>{POINT}</trk></gpx>".encode("utf-16"),
        f"<?xml version='1.0' encoding='UTF-16'?><gpx><trk>{POINT}</trk></gpx>",
        f"<gpx><wpt lat='1' lon='2'><time>2020-01-01T00:00:00Z</time></wpt><trk>{POINT}</trk></gpx>",
        f"<gpx><trk>{POINT.replace('speed', 'undeclared:speed')}</trk></gpx>",
    ],
)
def test_gpx_is_read_as_devices_really_write_it(trace, content):
    assert trace(content, "no extension").fixes.iloc[:, :4].to_numpy().tolist() == [[T, 52.1, 5.1, 1.5]]


def test_a_planned_route_is_refused(trace):
    with pytest.raises(Refusal, match="planned route"):
        trace('<gpx><rte><rtept lat="52" lon="5"/></rte></gpx>', "a.gpx")


def test_an_xml_entity_is_refused_and_never_read(trace, tmp_path):
    (tmp_path / "outside.txt").write_text("2024-06-15T10:30:05Z")
    entity = f'<!DOCTYPE gpx [<!ENTITY x SYSTEM "{(tmp_path / "outside.txt").as_uri()}">]>'
    with pytest.raises(Refusal, match="entities"):
        trace(f'{entity}<gpx><trkpt lat="52" lon="5"><time>&x;</time></trkpt></gpx>', "a.gpx")


def test_kml_placemarks_count_only_without_a_track_and_their_zone_is_not_guessed(trace):
    mark = (
        "<Placemark><TimeStamp><when>2024-06-15T12:30:05</when></TimeStamp>"
        "<Point><coordinates>5.1,52.1,0</coordinates></Point></Placemark>"
    )
    with pytest.raises(Question, match="--timezone"):
        trace(f"<kml>{mark}</kml>", "a.kml")
    assert trace(f"<kml>{mark}</kml>", "a.kml", timezone="+02:00").fixes.iloc[0, :3].tolist() == [T, 52.1, 5.1]
    track = "<Placemark><Track><when>2024-06-15T10:30:05Z</when><coord>6 53 0</coord></Track></Placemark>"
    assert trace(f"<kml>{mark}{track}</kml>", "a.kml").fixes["lat"].tolist() == [53]


def gga(clock, quality=1):
    return f"$GPGGA,{clock},5230.000,S,01315.000,W,{quality},08,1.0,10,M,0,M,,\n"


def rmc(clock, date, status="A"):
    return f"$GNRMC,{clock},{status},5230.000,S,01315.000,W,10.0,0,{date},,\n"


def test_nmea_dates_run_across_midnight_and_across_pauses(trace):
    log = rmc("000001", "060180", "V") + gga("235959") + gga("000000") + rmc("000000", "150624")
    got = trace(log + gga("103005") + rmc("103005", "170624"), "log.txt")
    assert got.fixes["t"].tolist() == [1_718_409_599, 1_718_409_600, T + 2 * 86_400]
    assert got.fixes.iloc[1, 1:4].tolist() == pytest.approx([-52.5, -13.25, 5.1444], abs=1e-4)
    assert got.dropped == {"no fix": 1}


def test_nmea_leaves_out_a_sentence_with_a_wrong_checksum(trace):
    got = trace(rmc("103005", "150624") + rmc("103006", "150624").replace("\n", "*00\n"), "log.nmea")
    assert (len(got.fixes), got.dropped) == (1, {"a wrong checksum": 1})


def test_nmea_without_any_date_is_refused(trace):
    with pytest.raises(Refusal, match="no date"):
        trace(gga("103005"), "log.nmea")


def test_google_records_tell_devices_apart_and_mend_unsigned_degrees(trace):
    place = {"timestampMs": f"{T}000", "latitudeE7": 2**32 - 335_000_000, "longitudeE7": 10**9, "velocity": 3}
    got = trace(json.dumps({"locations": [place | {"deviceTag": tag} for tag in (1, -2)]}), "Records.json")
    assert got.fixes[["t", "lat", "logged_speed", "device"]].to_numpy().tolist() == [
        [T, -33.5, 3, "-2"],
        [T, -33.5, 3, "1"],
    ]


def test_owntracks_counts_only_locations(trace):
    messages = [
        {"_type": kind, "tst": T + n, "lat": 52, "lon": 5, "vel": 18}
        for n, kind in enumerate(["location", "transition"])
    ]
    assert trace(json.dumps({"data": messages}), "a.json").fixes.iloc[:, :4].to_numpy().tolist() == [[T, 52, 5, 5]]


@pytest.mark.parametrize(
    ("properties", "geometry"),
    [
        ({"coordTimes": [T, T + 1]}, {"type": "LineString", "coordinates": [[5, 52], [6, 53]]}),
        (
            {"coordinateProperties": {"times": [[T], [T + 1]]}},
            {"type": "MultiLineString", "coordinates": [[[5, 52]], [[6, 53]]]},
        ),
        ({"climb": float("nan")}, {"type": "LineString", "coordinates": [[5, 52, 0, T], [6, 53, 0, T + 1]]}),
    ],
)
def test_a_geojson_line_with_a_time_for_each_point_is_a_trace(trace, properties, geometry):
    got = trace(json.dumps({"type": "Feature", "properties": properties, "geometry": geometry}), "a.geojson")
    assert got.fixes.iloc[:, :3].to_numpy().tolist() == [[T, 52, 5], [T + 1, 53, 6]]


def test_geojson_in_a_declared_system_is_converted(trace):
    # The Dutch grid's origin is the church tower of Amersfoort.
    point = {"properties": {"time": T}, "geometry": {"type": "Point", "coordinates": [155_000, 463_000]}}
    system = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::28992"}}
    got = trace(json.dumps({"crs": system, "features": [point]}), "a.geojson")
    assert got.fixes.iloc[0, 1:3].tolist() == pytest.approx([52.15517, 5.38720], abs=1e-4)


def test_json_nested_past_the_limit_is_refused(trace):
    with pytest.raises(Refusal, match="nested deeper"):
        trace('{"features": ' + "[" * 100_000, "a.geojson")


@pytest.mark.parametrize(("lost", "cause"), [(".dbf", r"needs its \.dbf"), (".prj", "not degrees")])
def test_a_shapefile_that_has_lost_a_part_says_so(tmp_path, lost, cause):
    gis_layer(tmp_path / "a.shp", journey(3))
    (tmp_path / f"a{lost}").unlink()
    with pytest.raises(Refusal, match=cause):
        read_trace(find_sources([tmp_path / "a.shp"])[0][0], Answers())


def test_an_owntracks_export_of_several_users_keeps_them_apart(trace):
    message = {"_type": "location", "tst": T, "lat": 52, "lon": 5}
    got = trace(json.dumps({"ann": {"phone": [message]}, "bo": {"phone": [message]}}, indent=1), "a.json")
    assert got.fixes["participant"].tolist() == ["ann", "bo"]


def test_googles_timeline_edits_give_their_raw_positions(trace):
    fix = {"point": {"latE7": 521_000_000, "lngE7": 51_000_000}, "accuracyMm": 9000, "timestamp": T}
    edits = [{"rawSignal": {"signal": {"position": fix}}}, {"placeAggregates": {}}]
    got = trace(json.dumps({"timelineEdits": edits}), "Timeline Edits.json")
    assert got.fixes[["t", "lat", "accuracy"]].to_numpy().tolist() == [[T, 52.1, 9]]


@pytest.mark.parametrize("between", ["\t*     \t", " * ", "    *      ", " "])
def test_an_owntracks_log_may_be_parted_by_tabs_or_spaces(trace, between):
    message = json.dumps({"_type": "location", "tst": T, "lat": 52, "lon": 5})
    assert trace(f"2024-06-15T10:30:05Z{between}{message}\n", "a.rec").fixes["t"].tolist() == [T]


@pytest.mark.parametrize("damaged", ["5.06", "5,06", "5", "0506"])
@pytest.mark.parametrize(("header", "joint"), [("date;time", ";"), ("time", " ")])
def test_a_short_number_among_times_with_seconds_is_no_time(trace, damaged, header, joint):
    rows = "".join(f"2024-06-15{joint}{time};52;5\n" for time in ("10:30:05", damaged, "10:30:07"))
    got = trace(f"{header};lat;lon\n{rows}", timezone="UTC")
    assert (got.fixes["t"].tolist(), got.dropped) == ([T, T + 2], {"no readable time": 1})


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("time,note,a,b\n2024-06-15T10:30:05Z,x,52.1,105.2\n", "candidates are 'a'.\n"),
        ("lat,lon,a,b\n52,5,2024-06-15T10:30:05Z,2024-06-15T10:31:05Z\n", "candidates are 'a', 'b'.\n"),
        ("lat,lon,note\n52,5,x\n", "columns are 'lat', 'lon', 'note'.\n"),
    ],
)
def test_a_question_about_a_column_lists_the_candidates(trace, text, listed):
    with pytest.raises(Question, match=listed):
        trace(text)
