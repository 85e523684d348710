import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pandas as pd
import pytest

from modedetect.errors import Refusal
from modedetect.study.access import open_study
from modedetect.study.edits import set_label
from modedetect.study.modelling.detection import refresh_detections
from modedetect.study.running.locking import data_lock
from modedetect.study.timelines import read_log, read_timeline
from modedetect.study.upkeep import backup, check, restore

MORNING = "2025-03-05T08:00+07:00", "2025-03-05T08:10+07:00"


def test_a_restored_backup_and_a_moved_folder_give_the_same_timeline(study, tmp_path):
    before = read_timeline(study, "S03")
    backup(study, tmp_path / "sao lưu.zip")
    restored = restore(tmp_path / "sao lưu.zip", tmp_path / "Nghiên cứu Hà Nội")
    moved = open_study(shutil.move(study.folder.path, tmp_path / "moved here"))
    for other in (restored, moved):
        refresh_detections(other)
        pd.testing.assert_frame_equal(read_timeline(other, "S03"), before)
        assert not check(other)


def test_an_edit_made_during_a_backup_is_saved_and_the_backup_is_whole(study, tmp_path):
    backup(study, tmp_path / "b.zip", progress=lambda share, text: set_label(study, "S01", *MORNING, "bus"))
    restored = restore(tmp_path / "b.zip", tmp_path / "restored")
    assert not check(restored)
    assert len(read_log(study, "S01")) > len(read_log(restored, "S01")) > 0


def test_an_edit_does_not_wait_for_a_job(study):
    with data_lock(study), ThreadPoolExecutor() as other:
        other.submit(set_label, study, "S01", *MORNING, "bus").result(timeout=30)
    assert read_log(study, "S01")[-1].edit.marks[0].value == "bus"


def test_restore_overwrites_nothing_and_takes_only_a_backup(study, tmp_path):
    backup(study, tmp_path / "b.zip")
    with pytest.raises(Refusal, match="not empty"):
        restore(tmp_path / "b.zip", study.folder.path)
    (tmp_path / "cut.zip").write_bytes((tmp_path / "b.zip").read_bytes()[:5000])
    with zipfile.ZipFile(tmp_path / "b.zip", "a") as archive:
        archive.writestr("../outside.txt", "x")
    for name in ("b.zip", "cut.zip"):
        with pytest.raises(Refusal, match="not a backup"):
            restore(tmp_path / name, tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_check_names_a_pack_with_one_changed_byte_and_a_missing_one(study, command):
    damaged, missing, *_ = sorted(study.folder.fixes_dir.iterdir())
    data = bytearray(damaged.read_bytes())
    data[len(data) // 3] ^= 1
    damaged.write_bytes(data)
    missing.unlink()
    done = command("check", study.folder.path)
    assert done.returncode == 1
    assert damaged.name in done.stderr
    assert missing.name in done.stderr


def test_a_newer_study_is_refused_untouched(study):
    with closing(sqlite3.connect(study.folder.path / "study.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")

    def contents():
        return {path: path.read_bytes() for path in study.folder.path.rglob("*") if path.is_file()}

    before = contents()
    with pytest.raises(Refusal, match="format version 99"):
        open_study(study.folder.path)
    assert contents() == before


def test_a_folder_of_other_files_does_not_become_a_study(tmp_path):
    (tmp_path / "walk.gpx").touch()
    with pytest.raises(Refusal, match="holds other files"):
        open_study(tmp_path)


@pytest.mark.skipif(os.name != "posix", reason="Windows has neither these permissions nor a cap on file size")
class TestOnPosix:
    def test_the_folder_is_private(self, empty_study):
        assert empty_study.folder.path.stat().st_mode & 0o777 == 0o700

    def test_running_out_of_room_is_said_in_words_and_loses_nothing(self, study, tmp_path):
        import resource

        before, out = read_timeline(study, "S01"), tmp_path / "fixes.csv"
        out.write_text("the last export")
        times = pd.date_range("2025-04-01", periods=20_000, freq="s", tz="UTC")
        pd.DataFrame({"time": times, "lat": 21.0, "lon": times.second / 1e5}).to_csv(tmp_path / "S01.csv", index=False)
        for line in (["export", study.folder.path, "fixes", out], ["import", study.folder.path, tmp_path / "S01.csv"]):
            done = subprocess.run(
                [sys.executable, "-B", "-m", "modedetect", *line],
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),
                capture_output=True,
                text=True,
            )
            assert done.returncode == 1
            assert "full" in done.stderr
            assert "Traceback" not in done.stderr
        assert out.read_text() == "the last export"
        assert not check(study)
        pd.testing.assert_frame_equal(read_timeline(study, "S01"), before)
