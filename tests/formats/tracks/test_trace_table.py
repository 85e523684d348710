import datetime as dt
import io

import numpy as np
import openpyxl
import pytest
import xlwt

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, Question
from modedetect.formats.reading import read_trace
from modedetect.formats.sources.finding import find_sources
from modedetect.formats.tables import delimited
from tests.formats.trace_writers import journey

T = 1_718_447_405  # 2024-06-15 10:30:05 UTC


def first(got):
    return got.fixes.iloc[0][["t", "lat", "lon"]].tolist()


@pytest.mark.parametrize(
    "stamp",
    [
        "2024-06-15T10:30:05Z",
        "2024-06-15 12:30:05+0200",
        "2024-06-15T16:00:05+05:30[Asia/Kolkata]",
        "2024-06-15 12:30:05 CEST",
        "2024-06-15 17:30:05.000 UTC+07:00",
        "2024/6/15 10:30:5",
        "15/06/2024 10:30:05",
        "15.06.2024 10.30.05",
        "6/15/2024 10:30:05 AM",
        "15-Jun-24 10:30:05",
        "June 15, 2024 10:30:05",
        "15 juin 2024 10:30:05",
        "Sat Jun 15 10:30:05 UTC 2024",
        "Sat Jun 15 2024 12:30:05 GMT+0200 (Central European Summer Time)",
        "10:30:05 15/06/2024",
        "20240615T103005Z",
        "20240615103005",
        "1718447405",
        "1718447405000",
        "1718447405000000",
        "1718447405000000000",
        "45458.4375578704",
    ],
)
def test_a_time_is_read_in_any_spelling(trace, stamp):
    assert first(trace(f'time,lat,lon\n"{stamp}",52.5,13.4\n', timezone="UTC")) == [T, 52.5, 13.4]


@pytest.mark.parametrize(
    "content",
    [
        "My walk, June\n\nExported: today\nTIME;Latitude;Longitude\n1718447405;-33,5;-70,25\n;;\n",
        "sep=|\ntimestamp|lng|lat\n1718447405|-70.25|-33.5",
        "time   lat  lon\n1718447405 -33.5    -70.25\n",
        'Date, Time, Lat, Long\r2024-06-15, "10:30:05", 33.5S, W70.25\r',
        "time,lat,lon\nUTC,deg,deg\n2024-06-15 10:30:05,33°30'00\"S,70° 15.0' W\n",
        "date,time,lat,N/S,lon,E/W\n20240615,103005,3330.000,S,07015.000,W\n",
        "timestampMs,latitudeE7,longitudeE7\n1718447405000,-335000000,-702500000\n",
        "id,tracked_at,geom\n0,2024-06-15 10:30:05+00:00,POINT (-70.25 -33.5)\n",
        "Zeitstempel\tBreitengrad\tLängengrad\n1718447405\t−33.5\t−70.25\n".encode("utf-16"),
        "Year,Month,Day,Hour,Minute,Second,lat,lon\n2024,6,15,10,30,5,-33.5,-70.25\n",
        "moment of fix,lat,lon\n2024-06-15T10:30:05Z,-33.5,-70.25\n",
        '"time","lat","lon"\n"1","2024-06-15 10:30:05",-33.5,-70.25\n"2","2024-06-15 10:30:06",-33.5,-70.25\n',
        '{"points": [{"timestamp": 1718447405, "coords": {"latitude": -33.5, "longitude": -70.25}}]}',
        "# Raw,utcTimeMillis,Svid\n# Fix,Provider,LatitudeDegrees,LongitudeDegrees,UnixTimeMillis\n"
        "Raw,1718447400000,5\nFix,GPS,-33.5,-70.25,1718447405000\n",
    ],
)
def test_a_table_is_read_in_any_layout(trace, content):
    assert first(trace(content, timezone="UTC")) == [T, -33.5, -70.25]


def test_qstarz_needs_no_question_where_it_names_utc(trace):
    got = trace(
        "INDEX,VALID,UTC DATE,UTC TIME,LOCAL DATE,LOCAL TIME,MS,LATITUDE,N/S,LONGITUDE,E/W,SPEED\n"
        "1,NO FIX,2024/6/15,10:30:4,2024/6/15,18:30:4,0,90,N,0,E,0\n"
        "2,FIXED,2024/6/15,10:30:5,2024/6/15,18:30:5,200,25.1,N,121.5,E,36\n"
    )
    assert got.fixes.iloc[0, :4].tolist() == pytest.approx([T + 0.2, 25.1, 121.5, 10], abs=1e-4)
    assert (got.dropped, got.assumed_zone) == ({"no fix": 1}, None)


def test_columbus_has_its_own_order_of_date_whatever_the_batch_was_told(trace):
    content = "INDEX,TAG,DATE,TIME,LATITUDE N/S,LONGITUDE E/W,SPEED\n1\0\0,T,240615,103005,31.5N,035.25E,18\0\n"
    got = trace(content, timezone="UTC", date_order="dmy")
    assert got.fixes.iloc[0, :4].tolist() == [T, 31.5, 35.25, 5]


def test_a_time_without_a_zone_is_asked_about_with_a_preview_and_its_layout(saved):
    with pytest.raises(Question, match="--timezone") as asked:
        read_trace(saved("Time,Breite,Länge\n2024-06-15 17:30:05,21.0,105.8\n"), Answers())
    assert asked.value.topic == "timezone"
    assert asked.value.preview[["lat", "lon"]].to_numpy().tolist() == [[21.0, 105.8]]
    got = read_trace(saved("TIME;breite;länge\n2024-06-15 17:30:05;1;2\n"), Answers(timezone="Asia/Ho_Chi_Minh"))
    assert (got.fixes["t"][0], got.assumed_zone) == (T, "Asia/Ho_Chi_Minh")
    assert got.layout == asked.value.layout


def test_day_or_month_first_is_asked_unless_a_date_shows_it(trace):
    content = "time,lat,lon\n01/02/2024 00:00Z,1,2\n"
    with pytest.raises(Question, match=r"1 February 2024.*2 January 2024.*\n.*--date-order") as asked:
        trace(content)
    assert asked.value.choices == ("dmy", "mdy")
    assert trace(content, date_order="mdy").fixes["t"][0] == 1_704_153_600
    assert trace(content + "13/02/2024 00:00Z,1,2\n").fixes["t"][0] == 1_706_745_600
    with pytest.raises(Question, match="some the month"):
        trace(content + "13/02/2024 00:00Z,1,2\n02/14/2024 00:00Z,1,2\n")


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("time,X,Y\n1718447405,5.1,52.1\n", {"lat": "Y", "lon": "x"}),
        ("1718447405,52.1,5.1\n", {"time": "column 1", "lat": "column 2", "lon": "column 3"}),
        ("time,lat,lon,latitude\n1718447405,3,5.1,52.1\n", {"lat": "latitude"}),
    ],
)
def test_columns_that_are_unclear_are_asked_about(trace, content, columns):
    with pytest.raises(Question, match="--column lat=NAME"):
        trace(content)
    assert first(trace(content, columns=columns)) == [T, 52.1, 5.1]


@pytest.mark.parametrize("direction", [1, -1])
def test_the_hour_that_comes_twice_keeps_both_of_its_passes(trace, direction):
    clocks = ["01:40", "02:00", "02:20", "02:40", "02:00", "02:20", "02:40", "03:00"]
    rows = [f"2024-10-27 {clock},52.{n},5\n" for n, clock in enumerate(clocks)][::direction]
    got = trace("time,lat,lon\n" + "".join(rows), timezone="Europe/Amsterdam")
    assert got.fixes["t"].tolist() == [1_729_986_000 + 1200 * n for n in range(8)]
    assert got.fixes["lat"].is_monotonic_increasing


def test_a_recording_that_starts_in_the_second_pass_runs_on_into_the_next_hour(trace):
    got = trace("time,lat,lon\n2024-10-27 02:59,52,5\n2024-10-27 03:00,52,5\n", timezone="Europe/Amsterdam")
    assert np.diff(got.fixes["t"]).tolist() == [60]


def test_an_unknown_zone_is_refused_with_the_likely_one(trace):
    with pytest.raises(Refusal, match="Did you mean Europe/Amsterdam"):
        trace("time,lat,lon\n2024-06-15 10:30,52,5\n", timezone="Amsterdam")


def ride(heading, factor):
    return f"time,lat,lon,{heading}\n" + "".join(f"{f.t},{f.lat},{f.lon},{f.speed * factor}\n" for f in journey(90))


@pytest.mark.parametrize(
    ("heading", "factor", "warned"),
    [("speed", 1, 0), ("speed", 3.6, 1), ("speed", 1.944, 1), ("speed (mph)", 2.237, 0), ("speed_ms", 3.6, 1)],
)
def test_a_logged_speed_is_checked_against_the_positions(trace, heading, factor, warned):
    got = trace(ride(heading, factor))
    assert got.fixes["logged_speed"].mean() == pytest.approx(5, abs=0.1)
    assert len(got.warnings) == warned


def test_a_speed_that_fits_no_unit_is_asked_about(trace):
    with pytest.raises(Question, match="--speed-unit"):
        trace(ride("speed", 10))
    assert trace(ride("speed", 10), speed_unit="ignore").fixes["logged_speed"].isna().all()


def test_every_record_is_kept_or_counted(trace):
    rows = ["1718447405,52,5", "1718447405,53,5", "1718447406,0,0", "1718447407,95,5", "soon,52,5", "1718447408,52,5,5"]
    got = trace("time,lat,lon\n" + "\n".join(rows) + "\n1718447409,5")
    assert got.fixes["lat"].tolist() == [52]
    assert got.dropped == {
        "a repeated time": 1,
        "no valid position": 2,
        "no readable time": 1,
        "more cells than the header": 1,
        "a line that is cut short": 1,
    }


def test_participants_keep_their_ids_and_a_mode_column_becomes_labels(trace):
    rows = [("007", 0, "walk"), ("7", 0, "bus"), ("007", 10, "Walk"), ("007", 20, "car"), ("007", 9000, "car")]
    got = trace("user_id,time,lat,lon,mode\n" + "".join(f"{who},{T + s},52,5,{mode}\n" for who, s, mode in rows))
    assert got.fixes["participant"].tolist() == ["007"] * 4 + ["7"]
    spans = [(row.participant, row.start - T, row.end - T, row.wording.lower()) for row in got.labels.itertuples()]
    assert spans == [("007", 0, 20, "walk"), ("007", 20, 21, "car"), ("007", 9000, 9001, "car"), ("7", 0, 1, "bus")]


@pytest.mark.parametrize("tail", ["mode\n1718447405,52,5,3D", "mode,source\n1718447405,52,5,bus,detected"])
def test_only_what_a_person_said_about_travel_becomes_a_label(trace, tail):
    assert trace(f"time,lat,lon,{tail}\n").labels is None


def test_an_id_that_repeats_is_asked_about_so_that_people_do_not_merge(trace):
    content = "id,time,lat,lon\n" + "".join(f"{n % 2},{T + n // 2},5{n % 2},5\n" for n in range(8))
    with pytest.raises(Question, match="--column participant=id"):
        trace(content)
    assert len(trace(content, columns={"participant": "id"}).fixes) == 8


def test_phyphox_takes_its_start_from_its_export_or_from_an_answer(saved, tmp_path):
    alone = saved('"Time (s)","Latitude (°)","Longitude (°)"\n1.5E0,5.2E1,5E0\n1.2E1,5.2E1,5E0\n', "run/Location.csv")
    with pytest.raises(Question, match="--start-time"):
        read_trace(alone, Answers())
    assert read_trace(alone, Answers(start_time="2024-06-15T10:30:05Z")).fixes["t"].tolist() == [T + 1.5, T + 12]
    events = f'"event","experiment time","system time"\n"START",0,{T}\n"PAUSE",10,{T + 10}\n"START",10,{T + 100}\n'
    saved(events, "run/meta/time.csv")
    (whole,), _ = find_sources([tmp_path / "run"])
    assert read_trace(whole, Answers()).fixes["t"].tolist() == [T + 1.5, T + 102]


def test_blocks_join_up_across_notes_that_span_lines(trace, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 64)
    rows = "".join(f'{T + n},52,5,"{"two" + chr(10) + "lines" if n % 7 == 0 else "one"}"\n' for n in range(60))
    assert trace(f"time,lat,lon,note\n{rows}").fixes["t"].tolist() == list(range(T, T + 60))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("time,lat,lon\n", "no rows"),
        ("Dear colleague\nhere are the files\n", "no format"),
        ("time,lat,lon\n1718447405,455000,136000\n", "not degrees"),
        ("time,lat,lon\n1718447405,105.8,21.0\n", "swapped"),
        ("time,lat,lon\n10:30:05,52,5\n", "--column date"),
        ('time,lat,lon,note\n1718447405,52,5,"oops\n1718447406,52,5,a\n', "Line 2 opens a quotation mark"),
    ],
)
def test_a_refusal_names_its_cause(trace, content, cause):
    with pytest.raises(Refusal, match=cause):
        trace(content)


def test_a_workbook_with_a_sheet_for_each_person_is_asked_about(trace):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on this study"])
    for name in ("A", "B"):
        sheet = book.create_sheet(name)
        sheet.append(["Date", "Time", "Lat", "Lon"])
        sheet.append([dt.date(2024, 6, 15), dt.time(10, 30, 5), 52.1, 5.1])
    book.save(data)
    with pytest.raises(Question, match="several sheets"):
        trace(data.getvalue(), "a.xlsx", timezone="UTC")
    got = trace(data.getvalue(), "a.xlsx", timezone="UTC", columns={"participant": "sheet name"})
    assert got.fixes[["participant", "t"]].to_numpy().tolist() == [["A", T], ["B", T]]


def test_an_old_workbook_is_read(trace):
    book, data = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("log")
    for n, (name, value) in enumerate({"lat": 52.1, "lon": 5.1, "time": 45458.4375578704}.items()):
        sheet.write(0, n, name)
        sheet.write(1, n, value, xlwt.easyxf(num_format_str="D/M/YY h:mm" if name == "time" else "0.0"))
    book.save(data)
    assert first(trace(data.getvalue(), "a.xls", timezone="UTC")) == [T, 52.1, 5.1]


@pytest.mark.parametrize(
    ("clocks", "seconds"),
    [
        (["000001", "000020"], [1, 20]),
        (["63821", "63822"], [23_901, 23_902]),
        (["37865", "37899"], [37_865, 37_899]),
        (["0.4375", "0.5"], [37_800, 43_200]),
        (["45458.4375", "45458.4382"], [37_800, 37_860.48]),
        (["12:05 AM", "12:05 PM"], [300, 43_500]),
    ],
)
def test_a_time_of_day_beside_a_date_is_read_in_any_spelling(trace, clocks, seconds):
    got = trace("date,time,lat,lon\n" + "".join(f"2024-06-15,{clock},52,5\n" for clock in clocks), timezone="UTC")
    assert (got.fixes["t"] - 1_718_409_600).tolist() == pytest.approx(seconds, abs=1e-3)
