"""modedetect deletes and replaces only what it made."""

import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing

import pandas as pd
import pytest

from modedetect.api import Refusal, backup, check, export, import_traces, open_study, participants, restore, withdraw
from modedetect.store import scratch
from modedetect.store.upkeep import withdrawal
from modedetect.store.upkeep.mentions import redact_file_name
from modedetect.study.access import require_participant
from modedetect.study.imagery import upload_imagery
from modedetect.study.people.withdrawal import run_withdrawal
from tests.pictures import write_quadrants
from tests.study.walks import walk, write


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"}


def test_an_import_and_a_withdrawal_leave_the_users_files_in_the_study(study):
    root = study.folder.path
    trace = write(root / "fixes" / "P9.csv", walk("08:00"))
    table = root / "fixes" / f"{uuid.uuid4().hex}.parquet"
    pd.DataFrame({"note": ["mine"]}).to_parquet(table)
    own = [root / "scratch" / ".DS_Store", root / "scratch" / "notes" / "a.txt", root / "fixes" / "old" / "b.txt"]
    for path in own:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    left_by_a_kill = scratch.make_folder(study.folder)

    assert [outcome.status for outcome in import_traces(study, [trace])] == ["imported"]
    withdraw(study, "S02")

    assert all(path.is_file() for path in [trace, table, *own])
    assert not left_by_a_kill.exists()
    assert not check(open_study(root))


def test_a_study_or_backup_inside_an_imported_folder_does_not_become_a_participant(tmp_path):
    write(tmp_path / "P1.csv", walk("08:00"))
    study = open_study(tmp_path / "study")
    import_traces(study, [tmp_path / "P1.csv"])
    backup(study, tmp_path / "b.zip")
    outcomes = import_traces(study, [tmp_path, study.folder.fixes_dir])
    assert sorted(outcome.status for outcome in outcomes) == ["skipped", "skipped", "unchanged"]
    assert participants(study) == ["P1"]


def test_an_imagery_upload_replaces_only_the_last_upload(empty_study, tmp_path):
    folder = empty_study.folder.path / "imagery"
    folder.mkdir()
    own = write_quadrants(folder / "2024.tif", 21, 105.8)
    for _ in range(2):
        with own.open("rb") as file:
            upload_imagery(empty_study, "town.tif", file)
    assert own.is_file()
    assert len(list(folder.iterdir())) == 2


@pytest.mark.parametrize("damage", ["emptied", "zeroed", "replaced"])
def test_a_ruined_database_never_passes_for_a_new_study(study, damage):
    path = study.folder.path / "study.sqlite"
    path.write_bytes(bytes(8192 if damage == "zeroed" else 0))
    if damage == "replaced":
        with closing(sqlite3.connect(path)) as db:
            db.execute("CREATE TABLE other (x)")
    before = contents(study.folder.path)
    with pytest.raises(Refusal, match=r"damaged.*Restore a backup"):
        open_study(study.folder.path)
    assert contents(study.folder.path) == before


def test_a_database_that_vanishes_under_a_running_app_is_not_made_anew(study):
    (study.folder.path / "study.sqlite").unlink()
    with pytest.raises(Refusal, match="missing"):
        participants(study)
    assert not (study.folder.path / "study.sqlite").exists()


@pytest.mark.parametrize("name", ["desktop.ini", "Thumbs.db", ".DS_Store"])
def test_a_folder_with_only_a_system_file_can_become_a_study(empty_study, tmp_path, name):
    backup(empty_study, tmp_path / "b.zip")
    for make in (open_study, lambda path: restore(tmp_path / "b.zip", path)):
        folder = tmp_path / uuid.uuid4().hex
        folder.mkdir()
        (folder / name).write_text("x")
        assert not check(make(folder))
        assert (folder / name).read_text() == "x"


def test_an_export_replaces_no_part_of_any_study_and_no_backup(study, empty_study, tmp_path):
    backup(study, tmp_path / "b.zip")
    root, before = study.folder.path, contents(tmp_path)
    databases = [root / "study.sqlite", root / "fixes" / ".." / "derived.sqlite", root / "study.sqlite-wal"]
    for path in [*databases, empty_study.folder.path / "study.sqlite", tmp_path / "b.zip"]:
        with pytest.raises(Refusal, match="Name another file"):
            export(study, "model", path)
    with pytest.raises(Refusal, match="belongs to the study"):
        export(study, "fixes", next(study.folder.fixes_dir.iterdir()))
    assert contents(tmp_path) == before
    assert export(study, "labels", root / "labels.csv").files[0].is_file()


@pytest.mark.parametrize(
    ("killed", "afterwards"),
    [
        ("export(study, 'fixes', out / 'fixes.gpkg')", "export(study, 'labels', out / 'labels.xlsx')"),
        ("backup(study, out / 'b.zip')", "withdraw(study, 'S01')"),
    ],
)
def test_what_a_killed_export_or_backup_leaves_is_deleted_by_the_next_job(study, tmp_path, killed, afterwards):
    out = tmp_path / "out"
    out.mkdir()
    script = f"""import os, sys, pathlib
from modedetect.api import *
study, out = open_study(sys.argv[1]), pathlib.Path(sys.argv[2])
os.fsync = lambda file: os._exit(9)
{killed}"""
    assert subprocess.run([sys.executable, "-c", script, study.folder.path, out], check=False).returncode == 9
    assert list(out.glob(".*"))
    eval(afterwards, {"export": export, "withdraw": withdraw, "study": study, "out": out})
    assert not list(out.glob(".*"))


def test_a_rerun_deletes_the_drafts_of_its_own_file_only(empty_study, tmp_path):
    own, other = tmp_path / ".draft-0123abcd-b.zip", tmp_path / ".draft-0123abcd-b.zip.txt"
    own.touch()
    other.touch()
    backup(empty_study, tmp_path / "b.zip")
    assert list(tmp_path.glob(".*")) == [other]


def test_a_backup_named_after_a_participant_does_not_outlast_them_in_the_study(study, tmp_path):
    import_traces(study, [write(tmp_path / "Nguyễn.csv", walk("08:00"))])
    backup(study, tmp_path / "beforeNGUYỄNleft.zip")
    [(listed, _)] = run_withdrawal(study, "Nguyễn")
    assert listed.endswith("before…left.zip")
    assert not [path for path, data in contents(study.folder.path).items() if "NGUYỄN".encode() in data]
    assert [path for path, _ in withdraw(study, "S01")] == [listed]


def test_only_mentions_of_the_id_itself_are_taken_out_of_a_files_name():
    assert redact_file_name("/b/S021/beforeS02_s02.zip", "S02") == "/b/S021/before…_….zip"
    assert redact_file_name("/2017/7/v7.zip", "7") == "/2017/…/v7.zip"


def test_a_withdrawal_that_cannot_finish_is_reported_and_stops_nothing_else(empty_study, tmp_path, caplog):
    import_traces(empty_study, [write(tmp_path / f"{id}.csv", walk(at)) for id, at in [("A", "08:00"), ("B", "09:00")]])
    [shared] = empty_study.folder.fixes_dir.iterdir()
    intact = shared.read_bytes()
    shared.write_bytes(intact[:100])
    withdrawal.begin(empty_study.folder, require_participant(empty_study, "A"), "A")

    study = open_study(empty_study.folder.path)
    assert participants(study) == ["B"]
    assert "withdrawal is not finished" in caplog.text
    assert "withdrawal is not finished" in check(study)[-1]

    shared.write_bytes(intact)
    assert not check(open_study(study.folder.path))
