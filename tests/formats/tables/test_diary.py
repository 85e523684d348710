import datetime as dt
import io
from contextlib import suppress

import openpyxl
import pytest

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers, Question
from modedetect.formats.reading import read_deployments, read_labels, read_participants

DAY = 1_718_409_600  # 2024-06-15 00:00 UTC
HOUR = 3600


def hours(table):
    return ((table[["start", "end"]] - DAY) / HOUR).to_numpy().tolist()


@pytest.mark.parametrize(
    "content",
    [
        "start,end,mode\n2024-06-15T23:30:00.9Z,2024-06-16T07:15:00+07:00,bus",
        "Travel diary\n\nDate;Departure time;Arrival time;Mode of transport\n15/06/2024;23:30;0:15;bus\n",
        "date,from,to,mode\n15 June 2024,11:30 pm,12:15 am,bus\n",
        "date,start,end,mode\n15.06.2024,23.30,00.15,bus\n",
        "date,start,end,mode\n2024-06-15,2330,0015,bus\n",
        "start,end,mode\n2024-06-15 23:30,00:15,bus\n",
        "start date,start time,end date,end time,mode\n15/6/2024,23:30,16/6/2024,00:15,bus\n",
        "started_at,duration (min),mode\n2024-06-15 23:30,45,bus\n",
    ],
)
def test_a_diary_is_read_as_people_keep_it(labels, content):
    assert hours(labels(content, timezone="UTC").labels) == [[23.5, 24.25]]


def test_local_times_are_in_each_participants_zone_unless_one_is_given(saved):
    diary = saved(
        "participant,start,end,mode\n007,2024-06-15 08:00,2024-06-15 09:00,walk\nB,2024-06-15 08:00,09:00,bus\n"
    )
    zones = {"007": "Asia/Ho_Chi_Minh", "B": "Europe/Amsterdam"}
    assert hours(read_labels(diary, Answers(), zone_of=zones.get).labels) == [[1, 2], [6, 7]]
    assert hours(read_labels(diary, Answers(timezone="UTC"), zone_of=zones.get).labels) == [[8, 9], [8, 9]]
    with pytest.raises(Question, match="--timezone"):
        read_labels(diary, Answers(), zone_of={"B": "UTC"}.get)


def test_geolifes_labels_are_in_utc_whatever_zone_is_given(labels):
    content = "Start Time\tEnd Time\tTransportation Mode\n2024/06/15 08:00:00\t2024/06/15 09:00:00\ttaxi\n"
    got = labels(content, "labels.txt", timezone="Asia/Shanghai").labels
    assert (hours(got), got["wording"][0]) == ([[8, 9]], "taxi")


def test_a_leg_across_the_change_of_clocks_runs_forwards(labels):
    got = labels("date,start,end,mode\n2024-10-27,02:50,02:10,bus\n", timezone="Europe/Amsterdam").labels
    assert (got["start"][0], got["end"][0]) == (1_729_990_200, 1_729_991_400)


def test_rows_that_run_backwards_or_overlap_are_named_by_line(labels):
    rows = ["08:00,09:00,walk", "08:30,09:30,bus", "11:00,10:00,car", "later,12:00,car", "13:00,14:00,"]
    got = labels("Diary\n\ndate,start,end,mode\n" + "".join(f"2024-06-15,{row}\n" for row in rows), timezone="UTC")
    assert got.labels["line"].tolist() == [4, 5]
    assert got.warnings == [
        "Line 7: left out, with no readable start or end.",
        "Line 6: left out, with an end before the start.",
        "Line 8: left out, with no mode.",
        "Lines 4 and 5 overlap in time.",
    ]


def test_exported_labels_read_back_and_detections_do_not(labels):
    span = "2024-06-15T10:00:00+02:00,2024-06-15T11:00:00+02:00"
    got = labels(f"participant,start,end,mode,source,author\n'=1+1,{span},bus,bulk,owner\nNA,{span},car,detected,\n")
    assert got.labels[["participant", "wording", "source"]].to_numpy().tolist() == [["=1+1", "bus", "bulk"]]
    assert sum(got.dropped.values()) == 1


def test_a_deployment_by_date_includes_its_last_day_and_may_be_open(saved):
    table = saved("Logger,Participant,Wave,From,To\n07,007,1,2024-06-15,2024-06-16\n07,008,2,2024-06-17,\n")
    got = read_deployments(table, Answers(timezone="+02:00"))
    assert got[["device", "participant", "wave"]].to_numpy().tolist() == [["07", "007", "1"], ["07", "008", "2"]]
    assert hours(got)[0] == [-2, 46]
    assert got["end"][1] > 4e9


@pytest.mark.parametrize(
    ("columns", "timed", "dated"),
    [
        ("from,to", "2024-06-15 09:00,2024-06-16 00:00", "2024-06-17,2024-06-18"),
        ("from,to", "15/06/2024 09:00,16/06/2024 00:00", "17/06/2024,18/06/2024"),
        ("from,to", "2024-06-15T09:00Z,2024-06-16T00:00Z", "2024-06-17,2024-06-18"),
        ("start date,start time,end date,end time", "2024-06-15,09:00,2024-06-16,00:00", "2024-06-17,,2024-06-18,"),
    ],
)
def test_an_end_that_is_only_a_date_includes_its_day_beside_rows_with_times(saved, columns, timed, dated):
    table = saved(f"device,participant,{columns}\nL,A,{timed}\nL,B,{dated}\n")
    assert hours(read_deployments(table, Answers(timezone="UTC"))) == [[9, 24], [48, 96]]


def test_a_workbooks_date_includes_its_day_beside_rows_with_times(saved):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["device", "participant", "from", "to"])
    book.active.append(["L", "A", dt.datetime.combine(dt.date(2024, 6, 15), dt.time(9)), dt.date(2024, 6, 16)])
    book.save(file)
    assert hours(read_deployments(saved(file.getvalue(), "t.xlsx"), Answers(timezone="UTC"))) == [[9, 48]]


def test_one_device_with_two_wearers_at_once_is_refused(saved):
    table = saved("device,participant,from,to\nA,1,2024-06-15,2024-06-17\nA,2,2024-06-17,2024-06-19\n")
    with pytest.raises(Refusal, match="Lines 2 and 3: one device is with two wearers"):
        read_deployments(table, Answers(timezone="UTC"))


def test_a_table_of_participants_keeps_its_columns_as_text(saved):
    got = read_participants(saved("Our panel\nage;Participant ID;group\n34;007;A\n;008;B\n"))
    assert got.to_dict("list") == {"participant": ["007", "008"], "age": ["34", ""], "group": ["A", "B"]}
    with pytest.raises(Refusal, match="Lines 2 and 3 name a participant more than once"):
        read_participants(saved("participant,age\n1,30\n1,31\n"))


def test_a_damaged_diary_gives_labels_that_run_forwards_or_a_refusal(labels, damaged):
    rows = "".join(f"P1,2024-06-15,{hour}:00,{hour}:30,walk\n" for hour in range(8, 20))
    for data in damaged(f"participant,date,start,end,mode\n{rows}".encode()):
        with suppress(Refusal):
            got = labels(data, timezone="UTC").labels
            assert (got["end"] > got["start"]).all()
