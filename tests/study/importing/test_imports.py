import gzip
import shutil

import pandas as pd
import pytest

from modedetect.errors import Cancelled, Forbidden, Refusal
from modedetect.formats.contents import Answers
from modedetect.study.access import Actor, Study
from modedetect.study.importing import parallel_reading
from modedetect.study.importing.imports import import_traces, store_fixes
from modedetect.study.importing.outcomes import summarise
from modedetect.study.importing.questions import Layout, forget, remember
from modedetect.study.importing.recordings import devices, list_recordings, move_recordings, remove_recordings
from modedetect.study.participants import participants
from modedetect.study.people.withdrawal import readmit, withdraw
from tests.study.walks import HOUR, at, fixes_on_disk, hints, labels, table, times, walk, write


def statuses(outcomes):
    return [outcome.status for outcome in outcomes]


def test_the_participant_is_the_option_then_a_column_then_the_folder_then_the_name(empty_study, tmp_path):
    write(tmp_path / "in/007/a.csv", walk("08:00"))
    write(tmp_path / "in/007/b.csv", walk("09:00"), participant="C")
    write(tmp_path / "in/N.csv", walk("10:00"))
    import_traces(empty_study, [tmp_path / "in"])
    import_traces(empty_study, [write(tmp_path / "x.csv", walk("11:00"), participant="C")], "O")
    firsts = {id: times(empty_study, id)[0] for id in participants(empty_study)}
    assert firsts == {"007": at("08:00"), "C": at("09:00"), "N": at("10:00"), "O": at("11:00")}


def test_the_same_fixes_again_change_nothing_though_renamed_zipped_or_gzipped(empty_study, tmp_path):
    first = write(tmp_path / "in/A.csv", walk("08:00"))
    import_traces(empty_study, [first])
    (tmp_path / "A.csv.gz").write_bytes(gzip.compress(first.read_bytes()))
    again = [first, shutil.copy(first, tmp_path / "copy.csv"), shutil.make_archive(tmp_path / "z", "zip", first.parent)]
    for path in [*again, tmp_path / "A.csv.gz"]:
        assert statuses(import_traces(empty_study, [path])) == ["unchanged"]
    assert (participants(empty_study), fixes_on_disk(empty_study)) == (["A"], 60)


def test_a_copy_within_one_import_is_stored_once(empty_study, tmp_path):
    for name in ("a", "b"):
        write(tmp_path / f"in/A/{name}.csv", walk("08:00"))
    assert statuses(import_traces(empty_study, [tmp_path / "in"])) == ["imported", "unchanged"]
    assert fixes_on_disk(empty_study) == 60


def test_the_same_fixes_in_two_peoples_folders_come_in_for_both_and_are_pointed_out(empty_study, tmp_path):
    for name in ("A", "B"):
        write(tmp_path / f"in/{name}/day.csv", walk("08:00"))
    outcomes = import_traces(empty_study, [tmp_path / "in"])
    assert participants(empty_study) == ["A", "B"]
    assert outcomes[1].warnings == ["The same fixes are also filed under A."]


@pytest.mark.parametrize("start", ["08:00", "2024-03-31T01:55"])  # The second runs into the hour that clocks skip.
def test_another_zone_for_the_same_file_points_to_the_correction(empty_study, tmp_path, start):
    path = write(tmp_path / "A.csv", walk(start), zone="")
    import_traces(empty_study, [path], answers=Answers("Europe/Amsterdam"))
    before = times(empty_study, "A")
    [again] = import_traces(empty_study, [path], answers=Answers("UTC"))
    assert (again.status, times(empty_study, "A")) == ("unchanged", before)
    assert "correct that" in again.cause


def test_a_file_saved_anew_is_known_under_another_zone(empty_study, tmp_path):
    import_traces(empty_study, [write(tmp_path / "A.csv", walk("08:00"), zone="")], answers=Answers("Asia/Tokyo"))
    resaved = write(tmp_path / "A.csv", walk("08:00"), zone="", note="x")
    assert statuses(import_traces(empty_study, [resaved], answers=Answers("UTC"))) == ["unchanged"]


def test_a_moved_file_does_not_come_back_but_a_removed_one_does(empty_study, tmp_path):
    path = write(tmp_path / "A.csv", walk("08:00"))
    import_traces(empty_study, [path])
    move_recordings(empty_study, [1], "B")
    assert statuses(import_traces(empty_study, [path])) == ["unchanged"]
    assert participants(empty_study) == ["B"]
    remove_recordings(empty_study, [1])
    assert participants(empty_study) == []
    assert statuses(import_traces(empty_study, [path])) == ["imported"]
    assert len(times(empty_study, "A")) == 60


def test_every_file_and_record_is_accounted_for(empty_study, tmp_path):
    rows = walk("08:00")
    rows.loc[3:4, ["lat", "lon"]] = 0
    write(tmp_path / "in/A.csv", rows, rows[:1])
    write(tmp_path / "in/B.csv", walk("09:00"), zone="")
    table(tmp_path / "in/C.gpx", "<gpx></gpx>")
    table(tmp_path / "in/README.md", "About these files")
    assert summarise(import_traces(empty_study, [tmp_path / "in"])) == [
        "Imported 58 fixes from 1 file, for 1 participant (A).",
        "Left out 3 records: 2 with no valid position and 1 with a repeated time.",
        "Skipped: 1 file.",
        "In need of an answer: 1 file.",
        "Refused: 1 file.",
    ]
    [row] = list_recordings(empty_study).to_dict("records")
    assert (row["fixes"], row["dropped"]) == (58, {"no valid position": 2, "a repeated time": 1})


def test_a_file_that_names_someone_who_withdrew_leaves_no_fix_on_disk(empty_study, tmp_path):
    import_traces(empty_study, [write(tmp_path / "W.csv", walk("07:00"))])
    withdraw(empty_study, "W")
    write(tmp_path / "in/both.csv", walk("08:00").assign(user="A"), walk("09:00").assign(user="W"))
    write(tmp_path / "in/other.csv", walk("10:00", minutes=1))
    refused, _ = import_traces(empty_study, [tmp_path / "in"])
    assert (refused.status, refused.question.subject, fixes_on_disk(empty_study)) == ("refused", "W", 6)
    assert "--readmit W" in hints(refused)
    readmit(empty_study, "W")
    assert statuses(import_traces(empty_study, [tmp_path / "in"])) == ["imported", "unchanged"]


def test_a_cancelled_import_keeps_whole_files_and_a_rerun_completes_it(empty_study, tmp_path, monkeypatch):
    monkeypatch.setattr(parallel_reading, "_BATCH_FILES", 1)
    for number in range(4):
        write(tmp_path / f"in/P{number}.csv", walk(f"0{number}:00"))
    (empty_study.folder.fixes_dir / f".draft-0123abcd-{'0' * 32}.parquet").write_bytes(b"PAR1")

    def cancel(share, text):
        if share > 0.4:
            raise Cancelled

    with pytest.raises(Cancelled):
        import_traces(empty_study, [tmp_path / "in"], progress=cancel)
    assert (participants(empty_study), fixes_on_disk(empty_study)) == (["P0", "P1"], 120)
    assert statuses(import_traces(empty_study, [tmp_path / "in"])) == ["unchanged"] * 2 + ["imported"] * 2


@pytest.mark.parametrize("threshold", ["_WORTH_PROCESSES_BYTES", "_LARGE_BYTES"])
def test_files_come_in_the_same_when_read_by_other_processes_or_alone(empty_study, tmp_path, monkeypatch, threshold):
    monkeypatch.setattr(parallel_reading, "_BATCH_FILES", 1)
    monkeypatch.setattr(parallel_reading, threshold, 0)
    write(tmp_path / "in/A.csv", walk("08:00"))
    write(tmp_path / "in/B.csv", walk("09:00"), zone="")
    outcomes = import_traces(empty_study, [tmp_path / "in"])
    assert times(empty_study, "A") == walk("08:00")["t"].tolist()
    assert outcomes[1].question.zone == "Europe/Amsterdam"


def test_a_script_takes_remembered_columns_and_says_so_but_never_a_remembered_zone(empty_study, tmp_path):
    path = write(tmp_path / "A.csv", walk("08:00").rename(columns={"lat": "up"}), zone="")
    layout = import_traces(empty_study, [path])[0].question.subject
    remember(empty_study, layout, Layout(answers=Answers("UTC", columns={"lat": "up"})))
    assert "--timezone" in hints(import_traces(empty_study, [path])[0])
    [outcome] = import_traces(empty_study, [path], answers=Answers("+02:00"))
    assert outcome.warnings == ["A remembered answer was used: the column for lat is 'up'."]
    assert times(empty_study, "A")[0] == at("08:00") - 2 * HOUR
    forget(empty_study, layout)
    assert "--column lat=" in hints(import_traces(empty_study, [path])[0])


def test_ids_that_look_wrong_are_pointed_out(empty_study, tmp_path):
    for hour, name in enumerate(["2024-06-04", "P01", "p1"]):
        write(tmp_path / f"in/{name}.csv", walk(f"0{hour}:00"))
    dated, first, second = import_traces(empty_study, [tmp_path / "in"])
    assert ("--participant" in hints(dated), first.warnings) == (True, [])
    assert second.warnings == ["p1 and P01 are two participants. If they are one, move the files."]


def test_naming_the_participant_settles_what_an_id_column_means(empty_study, tmp_path):
    path = write(tmp_path / "trips.csv", walk("08:00").assign(id=1), walk("09:00").assign(id=2))
    assert "--column participant=" in hints(import_traces(empty_study, [path])[0])
    assert import_traces(empty_study, [path], "A")[0].fixes == 120


def test_a_mode_column_becomes_labels_once(empty_study, tmp_path):
    path = write(tmp_path / "A.csv", walk("08:00").assign(mode="walk"), walk("08:10").assign(mode="taxi"))
    assert [import_traces(empty_study, [path])[0].labels for _ in range(2)] == [2, 0]
    assert labels(empty_study, "A") == [(at("08:00"), at("08:10"), "walk"), (at("08:10"), at("08:19:51"), "car")]


def test_each_stretch_has_its_device_and_the_fuller_of_two_leads(empty_study, tmp_path):
    paths = [write(tmp_path / "a.csv", walk("08:00", 120, step=60), device="phone")]
    paths += [
        write(tmp_path / "b.csv", walk("08:00", 60)[60:], device="logger"),
        write(tmp_path / "c.csv", walk("12:00")),
    ]
    import_traces(empty_study, paths, "A")
    assert list(devices(empty_study, "A").itertuples(index=False, name=None)) == [
        (at("08:00"), at("08:10"), "phone"),
        (at("08:10"), at("08:59:50"), "logger"),
        (at("08:59:50"), at("09:59:01"), "phone"),
        (at("12:00"), at("12:09:51"), "CSV"),
    ]


def test_only_the_owner_imports_and_an_empty_table_is_refused(empty_study, tmp_path):
    with pytest.raises(Forbidden):
        import_traces(Study(empty_study.folder, Actor("reviewer", "R", 1)), [tmp_path])
    with pytest.raises(Refusal, match="no fixes"):
        store_fixes(empty_study, "A", "nothing", pd.DataFrame())
