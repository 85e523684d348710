"""A good backup is never replaced by a bad one, and a study that cannot be written can still be backed up."""

import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from modedetect.api import Refusal, backup, check, open_study, participants, restore, set_label
from modedetect.study.timelines import read_log


def flip_a_byte(study):
    path = next(study.folder.fixes_dir.iterdir())
    data = bytearray(path.read_bytes())
    data[len(data) // 3] ^= 1
    path.write_bytes(data)


def lose_a_file(study):
    next(study.folder.fixes_dir.iterdir()).unlink()


def empty_the_database(study):
    (study.folder.path / "study.sqlite").write_bytes(b"")


def wipe_the_labels_page(study):
    with study.folder.reading() as db:
        page = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'marks'").fetchone()[0]
    with (study.folder.path / "study.sqlite").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))


@pytest.mark.parametrize("damage", [flip_a_byte, lose_a_file, empty_the_database, wipe_the_labels_page])
def test_a_damaged_study_does_not_replace_its_good_backup(study, tmp_path, damage):
    out = tmp_path / "b.zip"
    backup(study, out)
    good = out.read_bytes()
    damage(study)
    with pytest.raises(Refusal, match="was not written"):
        backup(study, out)
    assert out.read_bytes() == good
    assert not list(tmp_path.glob(".*"))


def test_a_backup_replaces_only_an_earlier_one_of_the_same_study(study, empty_study, tmp_path):
    backup(study, tmp_path / "b.zip")
    assert backup(study, tmp_path / "b.zip") == []
    with zipfile.ZipFile(tmp_path / "traces.zip", "w") as archive:
        archive.writestr("P1.csv", "mine")
    causes = {"b.zip": "another study", "traces.zip": "not a backup", "study/study.sqlite": "belongs to the study"}
    for name, cause in causes.items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(Refusal, match=cause):
            backup(empty_study, tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def back_up_read_only(folder, out):
    """Run the command with no right to write to the study. For root, that takes giving up its capabilities."""
    paths = [folder, *folder.rglob("*")]
    for path in paths:
        path.chmod(0o500 if path.is_dir() else 0o400)
    as_plain_user = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    line = [*as_plain_user, sys.executable, "-m", "modedetect", "backup", folder, out]
    try:
        return subprocess.run(line, capture_output=True, text=True, check=False)
    finally:
        for path in paths:
            path.chmod(0o700)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions")
class TestOnAReadOnlyDisk:
    def test_the_backup_holds_the_edits_that_a_crash_left_in_the_write_ahead_log(self, study, tmp_path):
        with closing(sqlite3.connect(study.folder.path / "study.sqlite")) as open_elsewhere:
            open_elsewhere.execute("SELECT * FROM study").fetchall()
            set_label(study, "S01", "2025-03-05T08:00+07:00", "2025-03-05T08:10+07:00", "train")
            crashed = shutil.copytree(study.folder.path, tmp_path / "crashed", ignore=shutil.ignore_patterns("*-shm"))
        assert (crashed / "study.sqlite-wal").stat().st_size

        done = back_up_read_only(crashed, tmp_path / "b.zip")

        assert done.returncode == 0, done.stderr
        assert "A withdrawal will not list it" in done.stderr
        restored = restore(tmp_path / "b.zip", tmp_path / "restored")
        assert not check(restored)
        assert read_log(restored, "S01") == read_log(study, "S01")

    def test_a_study_of_an_earlier_format_is_backed_up_although_it_cannot_be_migrated(self, tmp_path):
        with zipfile.ZipFile(Path(__file__).parents[1] / "stored" / "study-1.zip") as archive:
            archive.extractall(tmp_path / "old")
        done = back_up_read_only(tmp_path / "old", tmp_path / "b.zip")
        assert done.returncode == 0, done.stderr
        assert participants(restore(tmp_path / "b.zip", tmp_path / "new")) == participants(open_study(tmp_path / "old"))
