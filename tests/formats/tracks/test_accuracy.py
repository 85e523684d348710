"""What each format says of a fix's uncertainty, and which positions are no fix at all."""

import json

import numpy as np
import pytest

from modedetect.errors import Refusal

T = 1_718_447_400  # 2024-06-15 10:30:00 UTC


def assert_accuracy(got, expected):
    np.testing.assert_allclose(got.fixes["accuracy"], expected)


def gpx(*children):
    points = (
        f'<trkpt lat="52" lon="5"><time>2024-06-15T10:30:0{n}Z</time>{child}</trkpt>'
        for n, child in enumerate(children)
    )
    return f"<gpx><trk><trkseg>{''.join(points)}</trkseg></trk></gpx>"


def rmc(second, status="A", mode="A"):
    return f"$GPRMC,10300{second},{status},5230.000,N,01315.000,E,0.0,0,150624,,,{mode}\n"


def gga(second, quality=1, hdop=""):
    return f"$GPGGA,10300{second},5230.000,N,01315.000,E,{quality},08,{hdop},10,M,0,M,,\n"


def test_gpx_gives_the_logged_accuracy_then_hdop_then_the_provider(trace):
    logged = "<hdop>2</hdop><extensions><accuracy>3000</accuracy></extensions>"
    sources = ["<src>gps</src>", "<src>network</src><hdop>1</hdop>", "<src>My watch</src>"]
    got = trace(gpx(logged, "<src>gps</src><hdop>3</hdop>", *sources, "<hdop>99.99</hdop>"), "a.gpx")
    assert_accuracy(got, [3000, 15, 10, 500, np.nan, np.nan])


@pytest.mark.parametrize("provider", ["provider", "Source", "location_provider"])
def test_a_table_gives_the_logged_accuracy_then_hdop_then_the_provider(trace, provider):
    rows = ["7,2,cell", "0,2,gps", ",,WIFI", "-1,,CELL", ",,fused"]
    text = f"time,lat,lon,accuracy,HDOP,{provider}\n" + "".join(f"{T + n},52,5,{row}\n" for n, row in enumerate(rows))
    assert_accuracy(trace(text), [7, 10, 50, 1500, np.nan])


def test_accuracy_is_found_one_level_down_in_json_and_in_other_units(trace):
    nested = {"time": T, "coords": {"latitude": 52, "longitude": 5, "speed_accuracy": 1, "accuracy": 900}}
    assert_accuracy(trace(json.dumps([nested]), "a.json"), [900])
    assert_accuracy(trace(f"time,lat,lon,accuracy (cm)\n{T},52,5,250\n"), [2.5])


def test_googles_source_stands_in_for_a_missing_accuracy(trace):
    said = [{"source": "CELL"}, {"source": "CELL", "accuracy": 20}, {"source": "UNKNOWN"}]
    places = [{"timestamp": T + n, "latitudeE7": 1, "longitudeE7": 1} | more for n, more in enumerate(said)]
    assert_accuracy(trace(json.dumps({"locations": places}), "Records.json"), [1500, 20, np.nan])


def test_nmea_takes_accuracy_from_gst_or_else_from_the_hdop_of_gga_or_gsa(trace):
    gsa, gst = f"$GPGSA,A,3{',' * 13}9.0,4.0,8.0\n", "$GPGST,103002,1,1,1,0,3,4,9\n"
    log = rmc(0) + gga(0, hdop=1.2) + rmc(1) + gsa + gga(2, hdop=9) + gst + rmc(3)
    assert_accuracy(trace(log, "a.nmea"), [6, 20, 5, np.nan])


def test_nmea_positions_that_were_not_measured_are_no_fixes(trace):
    unmeasured = rmc(1, mode="E") + gga(1) + rmc(2) + gga(2, 6) + gga(3, 7) + gga(4, 8) + rmc(5, mode="S")
    gll = "$GPGLL,5230.000,N,01315.000,E,103006,A,M\n"
    got = trace(rmc(0) + unmeasured + gll + rmc(7, mode="N") + gga(8, 2), "a.nmea")
    assert (got.fixes["t"].tolist(), got.dropped) == ([T, T + 8], {"no fix": 7})
    with pytest.raises(Refusal, match="1 with no fix"):
        trace(rmc(0, mode="S"), "a.nmea")


def test_gpx_points_marked_none_are_no_fixes_unless_they_come_from_the_network(trace):
    got = trace(gpx("<fix>none</fix>", "<fix>3d</fix>", "<fix>none</fix><src>network</src>"), "a.gpx")
    assert (got.fixes["t"].tolist(), got.dropped) == ([T + 1, T + 2], {"no fix": 1})


@pytest.mark.parametrize(
    ("name", "good", "bad"), [("VALID", "SPS", "Estimated"), ("fix", "3d", "none"), ("fix quality", 1, 6)]
)
def test_rows_of_a_table_that_were_not_measured_are_no_fixes(trace, name, good, bad):
    got = trace(f"time,lat,lon,{name}\n{T},52,5,{good}\n{T + 1},52,5,{bad}\n")
    assert (got.fixes["t"].tolist(), got.dropped) == ([T], {"no fix": 1})
