"""A simulated study in which format 1 had imported, moved, shifted and removed labels. Never rebuild the file.

A's morning.csv, with a mode column, a correction and a note, was moved to B and on to C. A's noon.csv, with a
correction, had its zone corrected. Of A's diaries, diary.csv was shifted, draft.csv removed, and again.csv removed
and imported again. L1.csv, with a mode column, was first deployed to D alone, and then to D and E.
"""

import zipfile
from pathlib import Path

import pytest

from modedetect.api import check, import_labels, move_recordings, open_study, participants, withdraw
from modedetect.study.importing.deployments import deployments, remove_deployments
from modedetect.study.labels.imported import label_imports
from modedetect.study.timelines import read_log
from tests.study.walks import at, labels, table


@pytest.fixture
def old(tmp_path):
    with zipfile.ZipFile(Path(__file__).parent / "study-1-moved.zip") as archive:
        archive.extractall(tmp_path / "study")
    return open_study(tmp_path / "study")


def starts(study):
    return {id: [(start, mode) for start, _, mode in labels(study, id)] for id in participants(study)}


def test_every_label_is_where_it_was_and_knows_its_file(old):
    assert not check(old)
    assert starts(old) == {
        "A": [(at("10:00"), "bus"), (at("16:00"), "car"), (at("20:00"), "walk")],
        "C": [(at("08:00"), "walk"), (at("08:01"), "bike")],
        "D": [(at("06:00"), "walk")],
        "E": [(at("2024-06-05T06:00"), "walk")],
    }
    assert sorted(label_imports(old)[["participant", "name", "origin"]].to_numpy().tolist()) == [
        ["A", "again.csv", "diary"],
        ["A", "diary.csv", "diary"],
        ["C", "morning.csv", "mode_column"],
        ["D", "L1.csv", "mode_column"],
        ["E", "L1.csv", "mode_column"],
    ]


def test_a_moved_label_has_its_first_time_and_a_look_back_finds_it_where_it_was(old):
    made = {mode: made for id in "AC" for *_, mode, made in labels(old, id, "at")}
    assert made["bike"] < made["bus"] < made["car"] < label_imports(old).set_index("name")["at"]["again.csv"] - 1
    assert starts(old.as_of(made["car"])) == {
        "A": [(at("08:00"), "walk"), (at("08:01"), "bike"), (at("12:00"), "bus"), (at("15:00"), "car")]
    }


def test_labels_go_on_moving_and_a_shifted_diary_is_still_recognised(old, tmp_path):
    diary = table(tmp_path / "diary.csv", "participant,start,end,mode", "A,2024-06-04T15:00Z,2024-06-04T15:10Z,car")
    assert import_labels(old, diary)[0].status == "unchanged"
    assert move_recordings(old, [1], "B").moved == 2
    assert deployments(old)[["participant", "wave", "fixes"]].to_numpy().tolist() == [["D", "1", 12], ["E", "2", 12]]
    assert remove_deployments(old).moved == 2
    assert participants(old) == ["A", "B", "L1"]


def test_withdrawal_erases_a_note_from_both_logs_that_it_passed_through(old):
    assert "To the clinic" in [mark.value for entry in read_log(old, "C") for mark in entry.edit.marks]
    withdraw(old, "C")
    assert not any(b"clinic" in path.read_bytes() for path in old.folder.path.rglob("*") if path.is_file())
    assert len(labels(old, "A")) == 3
