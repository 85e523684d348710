"""One trace written in each format, by other libraries or straight from the format's spec.

The readers' benchmark and their round-trip tests both use these.
"""

import json
import struct
import zipfile
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np
import pandas as pd


class Fix(NamedTuple):
    t: int
    lat: float
    lon: float
    speed: float

    @property
    def when(self):
        return datetime.fromtimestamp(self.t, UTC)

    @property
    def iso(self):
        return f"{self.when:%Y-%m-%dT%H:%M:%S}Z"


def journey(count, seed=0, start=1_718_000_000, lat=52.09, lon=5.12, spacing=1):
    """A simulated ride at about 5 m/s, whose logged speed agrees with its positions."""
    random = np.random.default_rng(seed)
    speed = random.uniform(4.5, 5.5, count).round(2)
    heading = np.cumsum(random.normal(0, 0.05, count))
    step = speed * spacing / 111_195
    lats = (lat + np.cumsum(step * np.cos(heading))).round(6)
    lons = (lon + np.cumsum(step * np.sin(heading)) / np.cos(np.radians(lat))).round(6)
    times = range(start, start + count * spacing, spacing)
    return list(map(Fix, times, lats.tolist(), lons.tolist(), speed.tolist()))


def _text(path, head, lines, tail="", joint="\n"):
    path.write_text(head + joint.join(lines) + tail + "\n", encoding="utf-8")


def _frame(fixes):
    table = pd.DataFrame(fixes).rename(columns={"speed": "speed_ms"})
    return table.assign(time=pd.to_datetime(table.pop("t"), unit="s", utc=True))


def csv(path, fixes):
    _text(path, "time,lat,lon,speed_ms\n", (f"{f.iso},{f.lat},{f.lon},{f.speed}" for f in fixes))


def logger_csv(path, fixes):
    rows = (
        f"{f.when:%Y/%m/%d;%H:%M:%S};{abs(f.lat):.6f};{'NS'[f.lat < 0]};{abs(f.lon):.6f};{'EW'[f.lon < 0]};"
        f"{f.speed * 3.6:.3f} km/h".replace(".", ",")
        for f in fixes
    )
    _text(path, "Track log\n\nUTC DATE;UTC TIME;LATITUDE;N/S;LONGITUDE;E/W;SPEED\n", rows)


def excel(path, fixes):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["Time (UTC)", "Latitude", "Longitude", "Speed (m/s)"])
    for f in fixes:
        sheet.append([f.when.replace(tzinfo=None), f.lat, f.lon, f.speed])
    book.save(path)


def parquet(path, fixes):
    _frame(fixes).to_parquet(path)


def geolife(path, fixes):
    head = "Geolife trajectory\nWGS 84\nAltitude is in Feet\nReserved 3\n0,2,255,My Track,0,0,2,8421376\n0\n"
    rows = (f"{f.lat},{f.lon},0,0,{f.t / 86400 + 25569:.10f},{f.when:%Y-%m-%d,%H:%M:%S}" for f in fixes)
    _text(path, head, rows)


def gpx(path, fixes):
    head = (
        '<?xml version="1.0" encoding="UTF-8"?>\n<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1" '
        'xmlns:x="http://www.garmin.com/xmlschemas/TrackPointExtension/v2"><trk><trkseg>\n'
    )
    points = (
        f'<trkpt lat="{f.lat}" lon="{f.lon}"><ele>3.5</ele><time>{f.iso}</time><extensions>'
        f"<x:TrackPointExtension><x:speed>{f.speed}</x:speed></x:TrackPointExtension></extensions></trkpt>"
        for f in fixes
    )
    _text(path, head, points, "</trkseg></trk></gpx>")


def tcx(path, fixes):
    head = (
        '<TrainingCenterDatabase xmlns="http://www.garmin.com/xmlschemas/TrainingCenterDatabase/v2">'
        "<Activities><Activity><Lap><Track>\n"
    )
    points = (
        f"<Trackpoint><Time>{f.iso}</Time><Position><LatitudeDegrees>{f.lat}</LatitudeDegrees>"
        f"<LongitudeDegrees>{f.lon}</LongitudeDegrees></Position>"
        f"<Extensions><TPX><Speed>{f.speed}</Speed></TPX></Extensions></Trackpoint>"
        for f in fixes
    )
    _text(path, head, points, "</Track></Lap></Activity></Activities></TrainingCenterDatabase>")


def _kml_document(fixes):
    lines = [
        '<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2">',
        "<Placemark><gx:Track>",
        *(f"<when>{f.iso}</when>" for f in fixes),
        *(f"<gx:coord>{f.lon} {f.lat} 0</gx:coord>" for f in fixes),
        '<ExtendedData><SchemaData><gx:SimpleArrayData name="speed">',
        *(f"<gx:value>{f.speed}</gx:value>" for f in fixes),
        "</gx:SimpleArrayData></SchemaData></ExtendedData></gx:Track></Placemark></kml>",
    ]
    return "\n".join(lines)


def kml(path, fixes):
    path.write_text(_kml_document(fixes), encoding="utf-8")


def kmz(path, fixes):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("doc.kml", _kml_document(fixes))


def fit(path, fixes):
    from fitdecode.utils import compute_crc

    # A definition of message 20 (record): timestamp, latitude, longitude and speed, each as number, size, type.
    definition = struct.pack("<BBBHB", 0x40, 0, 0, 20, 4) + bytes([253, 4, 134, 0, 4, 133, 1, 4, 133, 6, 2, 132])
    turn = 2**31 / 180
    body = definition + b"".join(
        struct.pack("<BIiiH", 0, f.t - 631_065_600, round(f.lat * turn), round(f.lon * turn), round(f.speed * 1000))
        for f in fixes
    )
    data = struct.pack("<BBHI4s", 12, 16, 2100, len(body), b".FIT") + body
    path.write_bytes(data + struct.pack("<H", compute_crc(data)))


def nmea(path, fixes):
    from pynmeagps import GET, NMEAMessage

    with path.open("wb") as file:
        for f in fixes:
            common = {"time": f.when.time(), "lat": f.lat, "lon": f.lon}
            knots = round(f.speed * 3600 / 1852, 3)
            file.write(NMEAMessage("GP", "GGA", GET, quality=1, **common).serialize())
            file.write(NMEAMessage("GP", "RMC", GET, status="A", spd=knots, date=f.when.date(), **common).serialize())


def geojson(path, fixes):
    features = (
        {
            "type": "Feature",
            "properties": {"time": f.iso, "speed_ms": f.speed},
            "geometry": {"type": "Point", "coordinates": [f.lon, f.lat]},
        }
        for f in fixes
    )
    _text(path, '{"type": "FeatureCollection", "features": [\n', map(json.dumps, features), "]}", ",\n")


def google_records(path, fixes):
    places = ({"latitudeE7": round(f.lat * 1e7), "longitudeE7": round(f.lon * 1e7), "timestamp": f.iso} for f in fixes)
    _text(path, '{"locations": [\n', map(json.dumps, places), "]}", ",\n")


def google_android(path, fixes):
    signals = (
        {"position": {"LatLng": f"{f.lat}°, {f.lon}°", "timestamp": f.iso, "speedMetersPerSecond": f.speed}}
        for f in fixes
    )
    _text(path, '{"semanticSegments": [], "rawSignals": [\n', map(json.dumps, signals), "]}", ",\n")


def google_ios(path, fixes):
    segments = (
        {
            "startTime": f._replace(t=f.t - 120).iso,
            "timelinePath": [{"point": f"geo:{f.lat},{f.lon}", "durationMinutesOffsetFromStartTime": "2"}],
        }
        for f in fixes
    )
    _text(path, "[\n", map(json.dumps, segments), "]", ",\n")


def owntracks(path, fixes):
    messages = ({"_type": "location", "tst": f.t, "lat": f.lat, "lon": f.lon, "vel": f.speed * 3.6} for f in fixes)
    _text(path, "", (f"{f.iso}\t*    \t{json.dumps(m)}" for f, m in zip(fixes, messages, strict=True)))


def gis_layer(path, fixes):
    """In web Mercator, so that reading it has to convert."""
    import pyogrio.raw
    import pyproj
    import shapely

    table = pd.DataFrame(fixes)
    x, y = pyproj.Transformer.from_crs(4326, 3857, always_xy=True).transform(table["lon"], table["lat"])
    fields = [np.array([f.iso for f in fixes], dtype=object), table["speed"].to_numpy()]
    points = shapely.to_wkb(shapely.points(np.atleast_1d(x), np.atleast_1d(y)))
    pyogrio.raw.write(path, points, fields, ["time", "speed_ms"], geometry_type="Point", crs="EPSG:3857")


WRITERS = {
    "plain.csv": csv,
    "logger.csv": logger_csv,
    "book.xlsx": excel,
    "table.parquet": parquet,
    "geolife.plt": geolife,
    "track.gpx": gpx,
    "track.tcx": tcx,
    "track.kml": kml,
    "track.kmz": kmz,
    "ride.fit": fit,
    "log.nmea": nmea,
    "points.geojson": geojson,
    "Records.json": google_records,
    "Timeline.json": google_android,
    "location-history.json": google_ios,
    "month.rec": owntracks,
    "layer.gpkg": gis_layer,
    "layer.shp": gis_layer,
}
WITHOUT_SPEED = {"geolife.plt", "Records.json", "location-history.json"}
