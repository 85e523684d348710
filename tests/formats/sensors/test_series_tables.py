import numpy as np
import pytest

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, OtherKind, Question
from modedetect.formats.reading import read_series, read_trace
from modedetect.formats.sources.finding import find_sources
from tests.study.walks import at

AMSTERDAM = Answers(timezone="Europe/Amsterdam")


@pytest.fixture
def source(tmp_path):
    def write(*lines):
        (tmp_path / "P1.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return find_sources([tmp_path / "P1.csv"])[0][0]

    return write


def by_name(file):
    return {part.heading.name: part for part in file.parts}


def actigraph_header(mode, epoch="00:01:00", date="04/06/2024", time="10:00:00", date_format="dd/MM/yyyy"):
    return [
        f"---- Data File Created By ActiGraph wGT3XBT ActiLife v6.13.4 date format {date_format} Filter Normal ----",
        "Serial Number: MOS2E1",
        f"Start Time {time}",
        f"Start Date {date}",
        f"Epoch Period (hh:mm:ss) {epoch}",
        "Download Time 09:00:00",
        "Download Date 11/11/2024",
        "Current Memory Address: 0",
        f"Current Battery Voltage: 4.1     Mode = {mode}",
        "----------",
    ]


def test_each_column_of_numbers_is_a_series_with_the_name_and_unit_of_its_heading(source):
    file = source(
        "Index;Time;PM1.0 (µg/m³);PM2.5 (µg/m³);PM10;Heart rate;Note",
        "1;2024-06-04T08:00:10Z;1,5;2,5;;71;ok",
        "2;2024-06-04T08:00:00Z;1,25;NA;9;70;ok",
    )
    found = by_name(read_series(file, Answers()))
    assert {name: (part.heading.unit, part.values.tolist()) for name, part in found.items()} == {
        "pm1": ("µg/m³", [1.25, 1.5]),
        "pm25": ("µg/m³", [2.5]),
        "pm10": ("", [9]),
        "heart_rate": ("", [70, 71]),
    }
    assert found["pm25"].t.tolist() == [at("08:00:10")]


def test_marks_between_thousands_are_no_decimals(source):
    file = source("time,co2", '2024-06-04T08:00Z,"1,250"', "2024-06-04T08:01Z,980")
    assert read_series(file, Answers()).parts[0].values.tolist() == [1250, 980]
    file = source("time;co2;pm", "2024-06-04T08:00Z;1.250;2,5", "2024-06-04T08:01Z;980;1,125")
    assert [part.values.tolist() for part in read_series(file, Answers()).parts] == [[1250, 980], [2.5, 1.125]]


def test_two_series_in_one_column_are_refused_but_on_alternate_rows_they_are_read(source):
    times = [f"2024-06-04T08:0{minute}Z" for minute in range(3)]
    with pytest.raises(Refusal, match="share a time"):
        read_series(source("time,what,value", *(f"{t},{row}" for t in times for row in ("pm,1", "no,2"))), Answers())
    found = read_series(source("time,pm,no2", *(f"{t},{row}" for t in times for row in ("1,", ",2"))), Answers())
    assert [part.values.tolist() for part in found.parts] == [[1, 1, 1], [2, 2, 2]]


def test_local_times_are_asked_about_and_the_hour_that_comes_twice_is_told_apart(source):
    file = source(
        "time,pm25", *(f"2024-10-27 {clock},1" for clock in ("01:30", "02:00", "02:30", "02:00", "02:30", "03:00"))
    )
    with pytest.raises(Question, match="time zone"):
        read_series(file, Answers())
    assert read_series(file, AMSTERDAM).parts[0].t.tolist() == [at("2024-10-26T23:30") + 1800 * n for n in range(6)]


def test_readings_are_no_trace_but_unnamed_positions_are_still_asked_about(source):
    with pytest.raises(OtherKind, match="readings"):
        read_trace(source("participant,time,pm25,rh", "A,2024-06-04T08:00Z,12.5,40.1"), Answers())
    with pytest.raises(Question, match="latitude"):
        read_trace(source("time,a,b", "2024-06-04T08:00Z,52.30011,4.90012"), Answers())


def test_a_gps_table_names_its_other_numbers_also_those_that_begin_late(source):
    rows = [f"{at('08:00') + n},52.3,{4.9 + n / 1e5},3,7,{n % 9},{'' if n < 250 else 5}," for n in range(300)]
    file = source("time,lat,lon,altitude,satellites,pm25,no2,remark", *rows)
    assert read_trace(file, Answers()).other_columns == ["pm25", "no2"]
    assert {name: len(part.t) for name, part in by_name(read_series(file, Answers())).items()} == {
        "pm25": 300,
        "no2": 50,
    }
    assert list(by_name(read_series(file, Answers(series="Altitude")))) == ["altitude"]


@pytest.mark.parametrize(
    "text",
    [
        '<gpx><trk><trkseg><trkpt lat="52" lon="5"><time>2024-06-04T08:00:00Z</time>'
        "<extensions><hr>131</hr></extensions></trkpt></trkseg></trk></gpx>",
        "<TrainingCenterDatabase><Trackpoint><Time>2024-06-04T08:00:00Z</Time><Position><LatitudeDegrees>52"
        "</LatitudeDegrees><LongitudeDegrees>5</LongitudeDegrees></Position>"
        "<HeartRateBpm><Value>131</Value></HeartRateBpm></Trackpoint></TrainingCenterDatabase>",
    ],
)
def test_a_watchs_heart_rate_is_offered_and_read(source, text):
    assert read_trace(source(text), Answers()).other_columns == ["heart_rate (bpm)"]
    [part] = read_series(source(text), Answers()).parts
    assert (part.heading[:2], *part.t, *part.values) == (("heart_rate", "bpm"), at("08:00"), 131)


def test_ggirs_invalid_epochs_are_missing_and_its_codes_are_no_series(source):
    rows = [
        f"{at('08:00') + 5 * n},{acc},0,{invalid},2,1,7,0.4,{n}" for n, (acc, invalid) in enumerate([(30, 0), (9, 1)])
    ]
    header = "timenum,ACC,SleepPeriodTime,invalidepoch,guider,window,class_id,invalid_fullwindow,step_count"
    found = by_name(read_series(source(header, *rows), Answers()))
    assert [part.heading[:3] for part in found.values()] == [("acc", "mg", False), ("step_count", "steps", True)]
    assert found["acc"].t.tolist() == [at("08:00"), at("08:00:05")]
    np.testing.assert_array_equal(found["acc"].values, [30, np.nan])


@pytest.mark.parametrize(
    "rows",
    [
        ["10,20,30,4,100,0,60,0,0", "11,21,31,5,101,0,0,60,0"],
        ["04/06/2024 10:00:00,10,20,30,4,100,0,60,0,0,37", "04/06/2024 10:01:00,11,21,31,5,101,0,0,60,0,39"],
        ["Axis1,Steps,Lux", "10,4,100", "11,5,101"],
        ["Axis1;Steps;Lux", "10;4;100", "11;5;101"],
        ["Date, Time, Axis1,Steps,Lux", "04/06/2024,10:00:00,10,4,100", "04/06/2024,10:01:00,11,5,101"],
    ],
)
def test_actigraphs_epochs_read_the_same_with_or_without_headings_and_times(source, rows):
    found = by_name(read_series(source(*actigraph_header(61), *rows), AMSTERDAM))
    assert {
        name: (found[name].values.tolist(), found[name].heading.is_count) for name in ("axis1", "steps", "lux")
    } == {"axis1": ([10, 11], True), "steps": ([4, 5], True), "lux": ([100, 101], False)}
    assert (found["steps"].t.tolist(), found["steps"].device) == ([at("08:00"), at("08:01")], "MOS2E1")


def test_an_actigraphs_clock_runs_on_when_the_clocks_change(source):
    header = actigraph_header(0, "01:00:00", "3/31/2024", "01:00:00", "M/d/yyyy")
    [part] = read_series(source(*header, "1", "2", "3"), AMSTERDAM).parts
    assert part.t.tolist() == [at("2024-03-31T00:00") + 3600 * n for n in range(3)]


def test_raw_accelerations_and_columns_that_do_not_fit_the_mode_are_refused(source):
    with pytest.raises(Refusal, match="raw accelerations"):
        read_series(source(*actigraph_header(12, "00:00:00"), "0.1,0.2,0.9"), AMSTERDAM)
    with pytest.raises(Refusal, match="do not fit its mode"):
        read_series(source(*actigraph_header(13), "1,2"), AMSTERDAM)
