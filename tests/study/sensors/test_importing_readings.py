import time

import pytest

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.study.caching import input_keys
from modedetect.study.importing import uploads
from modedetect.study.importing.deployments import deployments, import_deployments
from modedetect.study.importing.imports import import_traces
from modedetect.study.importing.recordings import (
    list_recordings,
    move_recordings,
    remove_recordings,
    shift_recordings,
    shift_series,
)
from modedetect.study.importing.sensors import import_sensors
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.sensors import change_series, find_series, list_series, read_held
from modedetect.study.upkeep import backup, check, restore
from tests.study.walks import at, fixes_on_disk, table, times, walk, write


def monitor(path, *readings, header="time,pm25"):
    path.parent.mkdir(parents=True, exist_ok=True)
    return table(path, header, *(f"2024-06-04T{reading}" for reading in readings))


def held(study, participant, name="pm25"):
    """Each reading's start and end in seconds after 08:00, and its rate."""
    start, end, rate = read_held(study, participant, find_series(study, name))
    return list(zip(start - at("08:00"), end - at("08:00"), rate, strict=True))


@pytest.fixture
def monitored(empty_study, tmp_path):
    import_traces(
        empty_study, [write(tmp_path / f"{id}.csv", walk("08:00", lon=lon)) for id, lon in (("007", 4), ("B", 5))]
    )
    rows = ("08:00Z,7,10", "08:01Z,7,20", "08:00Z,B,1", "08:01Z,B,2")
    import_sensors(empty_study, [monitor(tmp_path / "all.csv", *rows, header="time,participant,pm25")])
    return empty_study


def test_readings_go_to_the_studys_ids_once_and_leave_the_traces_as_they_are(monitored, tmp_path):
    assert held(monitored, "007") == [(0, 60, 10), (60, 120, 20)]
    before = input_keys(monitored, "timeline"), times(monitored, "B")
    assert import_sensors(monitored, [tmp_path / "all.csv"])[0].status == "unchanged"
    import_sensors(monitored, [monitor(tmp_path / "B.csv", "09:00Z,5")])
    assert (input_keys(monitored, "timeline"), times(monitored, "B")) == before
    assert len(list_recordings(monitored)) == 2
    assert held(monitored, "B")[-1] == (3600, 3660, 5)


def test_where_two_files_overlap_the_newer_counts_so_steps_are_not_doubled(empty_study, tmp_path):
    import_sensors(empty_study, [monitor(tmp_path / "a/A.csv", "08:00Z,60", "08:01Z,60", "08:02Z,60", "08:03Z,60")])
    [outcome] = import_sensors(empty_study, [monitor(tmp_path / "b/A.csv", "08:01Z,60", "08:01:30Z,60")])
    change_series(empty_study, "pm25", kind="count")
    assert held(empty_study, "A") == [(0, 60, 1), (60, 90, 2), (90, 120, 2), (120, 180, 1), (180, 240, 1)]
    assert "other readings of A" in outcome.warnings[-1]


def test_another_unit_makes_another_series_and_another_spelling_does_not(empty_study, tmp_path):
    for id, heading in {"A": "Temp (°C)", "B": "temp [deg C]", "C": "Temp (°F)"}.items():
        import_sensors(empty_study, [monitor(tmp_path / f"{id}.csv", "08:00Z,20", header=f"time,{heading}")])
    assert [(series.name, series.unit) for series in list_series(empty_study)] == [("temp", "°C"), ("temp_f", "°F")]
    with pytest.raises(Refusal, match="already"):
        change_series(empty_study, "temp_f", name="Temp")


@pytest.mark.parametrize(
    "names",
    [
        ["out/ms5.outraw/40_100_400/P1_T5A5.csv", "out/ms5.outraw/40_100_400/P2.gt3x_T5A5.csv"],
        ["out/P1 (2024-06-04)60sec.csv", "out/P2_60sec.csv"],
        ["out/P1/monitor/data.csv", "out/P2/monitor/data.csv"],
    ],
)
def test_folders_as_programs_write_them_do_not_merge_people(empty_study, tmp_path, names):
    for name in names:
        monitor(tmp_path / name, "08:00Z,1")
    table(tmp_path / "out/behavioralcodes2024-06-20.csv", "class_name,class_id", "spt_sleep,0")
    outcomes = import_sensors(empty_study, [tmp_path / "out"])
    assert sorted((o.status, *o.participants) for o in outcomes) == [
        ("imported", "P1"),
        ("imported", "P2"),
        ("skipped",),
    ]


def test_local_time_is_that_of_each_participants_trace(monitored, tmp_path):
    import_sensors(monitored, [monitor(tmp_path / "B.csv", "10:00,3", header="time,no2")], answers=Answers("local"))
    assert held(monitored, "B", "no2") == [(0, 1, 3)]


@pytest.mark.parametrize("table_first", [True, False])
def test_deployments_divide_a_monitor_and_a_withdrawal_erases_only_that_wearers_part(
    empty_study, tmp_path, table_first
):
    rows = ["M1,A,2024-06-04T07:00Z,2024-06-04T08:02Z", "M1,B,2024-06-04T08:02Z,2024-06-04T09:00Z"]
    steps = [
        lambda: import_sensors(empty_study, [monitor(tmp_path / "M1.csv", *(f"08:0{n}Z,{n}" for n in range(5)))]),
        lambda: import_deployments(empty_study, table(tmp_path / "d.csv", "device,participant,from,to", *rows)),
    ]
    for step in steps[:: -1 if table_first else 1]:
        step()
    assert deployments(empty_study)["readings"].tolist() == [2, 3]
    withdraw(empty_study, "A")
    assert held(empty_study, "B") == [(120, 180, 2), (180, 240, 3), (240, 300, 4)]
    assert (fixes_on_disk(empty_study), check(empty_study)) == (3, [])


def test_an_earlier_time_has_the_readings_clock_and_missing_values_of_then(monitored):
    then = monitored.as_of(time.time())
    shift_series(monitored, "pm25", -30)
    change_series(monitored, "pm25", missing=[20])
    assert (held(monitored, "007"), held(then, "007")) == ([(-30, 30, 10)], [(0, 60, 10), (60, 120, 20)])
    remove_recordings(monitored, set(list_recordings(monitored, readings=True)["recording"]))
    assert (len(list_series(monitored)), len(list_series(then))) == (0, 1)


def test_a_backup_holds_the_readings_and_the_check_finds_them_damaged(monitored, tmp_path):
    backup(monitored, tmp_path / "copy.zip")
    assert held(restore(tmp_path / "copy.zip", tmp_path / "restored"), "B") == [(0, 60, 1), (60, 120, 2)]
    newest = max(monitored.folder.fixes_dir.iterdir(), key=lambda path: path.stat().st_mtime_ns)
    newest.write_bytes(newest.read_bytes()[:-20])
    assert newest.name in check(monitored)[0]


def test_a_gps_files_readings_are_named_and_then_follow_its_fixes(empty_study, tmp_path):
    path = write(tmp_path / "A.csv", walk("08:00", minutes=1, step=30), pm25=[4, 6])
    assert "not imported: pm25" in import_traces(empty_study, [path])[0].warnings[0]
    fixes = set(list_recordings(empty_study)["recording"])
    shift_recordings(empty_study, fixes, 100)
    import_sensors(empty_study, [path])
    move_recordings(empty_study, fixes, "B")
    assert (held(empty_study, "A"), held(empty_study, "B")) == ([], [(100, 130, 4), (130, 160, 6)])


@pytest.mark.parametrize(("chosen", "names"), [("no2", ["pm25", "no2"]), ("none", ["pm25"]), (None, ["pm25"])])
def test_one_drop_takes_a_monitors_file_and_offers_a_gps_files_columns(
    empty_study, tmp_path, monkeypatch, chosen, names
):
    monkeypatch.setattr(uploads, "start_job", lambda study, kind, title, work, *args: work(study, *args))
    monkeypatch.setattr(uploads, "bring_up_to_date", lambda *args: None)

    def gps(start):
        return "A.csv", write(tmp_path / "A.csv", walk(start), no2=3, co=1).read_bytes()

    uploads.start_upload(empty_study, [gps("08:00"), ("B.csv", b"time,pm25\n2024-06-04T08:00Z,5\n")])
    [(name, upload)] = uploads.open_uploads(empty_study).items()
    [(question, _)] = upload.questions
    assert question.choices == ["no2", "co"]
    outcomes = uploads.answer(empty_study, name, [(question, chosen)])
    assert [(o.status, o.fixes, o.readings) for o in outcomes] == [
        ("imported", 60, 60 * (chosen == "no2")),
        ("imported", 0, 1),
    ]
    assert [series.name for series in list_series(empty_study)] == names
    uploads.start_upload(empty_study, [gps("09:00")])
    assert bool(uploads.open_uploads(empty_study)) == (chosen is None)


def test_the_command_stores_describes_and_lists_series(command, tmp_path):
    path = monitor(tmp_path / "A.csv", "08:00Z,-999,3", "08:01Z,8,4", header="time,pm25,steps")
    done = command("sensors", tmp_path / "s", path, "--count", "steps", "--unit", "pm25=ppm", "--missing", "pm25=-999")
    assert done.returncode == 0, done.stderr
    assert [line.split() for line in done.stdout.splitlines()[-2:]] == [
        ["pm25", "ppm", "level", "-999", "1", "2"],
        ["steps", "count", "1", "2"],
    ]
