import time

import pytest

from modedetect.errors import Refusal
from modedetect.formats.contents import Answers
from modedetect.study.access import Actor, Study, require_participant
from modedetect.study.edits import act
from modedetect.study.importing.imports import import_traces
from modedetect.study.importing.recordings import correct_zone, list_recordings, move_recordings, remove_recordings
from modedetect.study.labels.diaries import import_labels
from modedetect.study.participants import participants
from modedetect.study.people.links import assign, make_link, resume_session, start_session
from modedetect.study.people.withdrawal import withdraw
from modedetect.study.timelines import read_log
from modedetect.timeline.actions import Action, Span
from modedetect.timeline.edits import in_force, undo_stacks
from tests.study.walks import HOUR, at, labels, table, times, walk, write


def label(study, participant, start, end, mode, **more):
    span = Span(start=at(start), end=at(end), mode=mode)
    act(study, participant, [Action(id=f"{start} {end} {mode}", action="label", spans=[span], **more)])


@pytest.fixture
def two_files(empty_study, tmp_path):
    """A walks at 08:00 (recording 1) and at 12:00 (recording 2). The times had no zone, and were read as UTC."""
    paths = [write(tmp_path / f"{hour}.csv", walk(f"{hour}:00"), zone="") for hour in ("08", "12")]
    import_traces(empty_study, paths, "A", Answers("UTC"))
    return empty_study


def test_labels_move_with_their_fixes_and_keep_their_author_rank_and_source(two_files):
    study = two_files
    assign(study, "Ria", ["A"])
    token = make_link(study, "reviewer", "Ria").rpartition("=")[2].rpartition("/")[2]
    label(
        Study(study.folder, Actor("participant", "A", require_participant(study, "A"))), "A", "08:00", "08:04", "bike"
    )
    label(resume_session(study, start_session(study, token)[1]), "A", "08:00", "08:10", "bus")
    label(study, "A", "12:00", "12:10", "walk")
    assert move_recordings(study, [1], "B").moved == 2
    assert labels(study, "B", "author", "source") == [
        (at("08:00"), at("08:04"), "bike", "participant", "corrected"),
        (at("08:04"), at("08:10"), "bus", "Ria", "corrected"),
    ]
    assert labels(study, "A") == [(at("12:00"), at("12:10"), "walk")]
    assert (times(study, "B")[0], times(study, "A")[0]) == (at("08:00"), at("12:00"))
    assert undo_stacks(read_log(study, "A"), "Ria") == ([], [])


def test_a_label_across_two_files_is_cut_and_a_later_correction_still_lies_on_top(two_files):
    label(two_files, "A", "08:00", "12:10", "car")
    label(two_files, "A", "12:02", "12:05", "bus")
    move_recordings(two_files, [1], "B")
    assert labels(two_files, "B") == [(at("08:00"), at("12:00"), "car")]
    assert [mode for *_, mode in labels(two_files, "A")] == ["car", "bus", "car"]


def test_an_undone_label_stays_undone_and_a_blind_one_stays_blind(two_files):
    label(two_files, "A", "08:00", "08:05", "car")
    act(two_files, "A", [Action(id="u", action="undo", target="08:00 08:05 car")])
    label(two_files, "A", "08:05", "08:10", "bus", blind=True)
    move_recordings(two_files, [1], "B")
    assert labels(two_files, "B") == []
    assert [e.edit.marks[0].value for e in in_force(read_log(two_files, "B"), blind=True)] == ["bus"]
    act(two_files, "B", [Action(id="r", action="redo", target=undo_stacks(read_log(two_files, "B"), "owner")[1][0])])
    assert labels(two_files, "B") == [(at("08:00"), at("08:05"), "car")]


def test_someone_whose_fixes_and_labels_all_moved_is_no_participant(two_files):
    label(two_files, "A", "08:00", "08:10", "walk")
    label(two_files, "A", "09:00", "10:00", "train")  # In the gap between the two.
    move_recordings(two_files, [1, 2], "B")
    assert participants(two_files) == ["B"]
    assert len(labels(two_files, "B")) == 2


def test_a_corrected_zone_moves_fixes_and_corrections_but_not_the_diary(two_files, tmp_path):
    label(two_files, "A", "08:00", "08:10", "bike")
    diary = table(tmp_path / "d.csv", "participant,start,end,mode", "A,2024-06-04T08:05Z,2024-06-04T08:20Z,bus")
    import_labels(two_files, diary)
    before = time.time()
    carried = correct_zone(two_files, [1], "Europe/Amsterdam")
    assert (carried.moved, carried.in_diaries) == (1, 1)
    assert times(two_files, "A")[0] == at("06:00")
    assert labels(two_files, "A") == [(at("06:00"), at("06:10"), "bike"), (at("08:05"), at("08:20"), "bus")]
    assert list_recordings(two_files)["zone"].tolist() == ["Europe/Amsterdam", "UTC"]

    then = two_files.as_of(before)
    assert (times(then, "A")[0], labels(then, "A")[0]) == (at("08:00"), (at("08:00"), at("08:10"), "bike"))
    correct_zone(two_files, [1], "+07:00")
    assert labels(two_files, "A")[0] == (at("01:00"), at("01:10"), "bike")
    correct_zone(two_files, [1], "UTC")
    assert (times(two_files, "A")[0], labels(two_files, "A")[0][0]) == (at("08:00"), at("08:00"))


def test_a_diary_goes_along_when_asked(two_files, tmp_path):
    diary = table(tmp_path / "d.csv", "participant,start,end,mode", "A,2024-06-04T08:00Z,2024-06-04T08:10Z,bus")
    import_labels(two_files, diary)
    move_recordings(two_files, [1], "B", with_diaries=True)
    assert import_labels(two_files, diary)[0].status == "unchanged"
    assert (labels(two_files, "A"), labels(two_files, "B", "source")[0][2:]) == ([], ("bus", "imported"))


def test_a_correction_across_a_change_of_the_clocks_gives_each_side_its_own_offset(empty_study, tmp_path):
    days = [walk("2024-03-30T12:00").assign(mode="walk"), walk("2024-03-31T12:00").assign(mode="bus")]
    import_traces(empty_study, [write(tmp_path / "A.csv", *days)])  # The device wrote local time as UTC.
    correct_zone(empty_study, [1], "Europe/Amsterdam")
    expected = [at("2024-03-30T12:00") - HOUR, at("2024-03-31T12:00") - 2 * HOUR]
    assert times(empty_study, "A")[::60] == expected
    assert [start for start, *_ in labels(empty_study, "A")] == expected
    assert list_recordings(empty_study)["fixes"].tolist() == [120]


def test_a_removed_file_leaves_the_trace_and_cannot_be_moved(two_files):
    remove_recordings(two_files, [1])
    assert times(two_files, "A")[0] == at("12:00")
    with pytest.raises(Refusal, match="no recording 1"):
        move_recordings(two_files, [1, 2], "B")
    assert participants(two_files) == ["A"]


def test_withdrawal_also_erases_a_note_from_the_log_that_it_was_moved_from(two_files):
    span = Span(start=at("08:00"), end=at("08:10"))
    act(two_files, "A", [Action(id="n", action="note", spans=[span], text="To the clinic")])
    move_recordings(two_files, [1], "B")
    withdraw(two_files, "B")
    assert not any(b"clinic" in path.read_bytes() for path in two_files.folder.path.rglob("*") if path.is_file())
