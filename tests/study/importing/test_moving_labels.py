"""Labels follow the fixes that they were made on, through moves, shifts, removals and new imports."""

import tempfile
import time
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modedetect.api import (
    Answers,
    Refusal,
    correct_zone,
    import_labels,
    import_traces,
    list_recordings,
    move_recordings,
    open_study,
    participants,
    remove_recordings,
    set_label,
    shift_recordings,
)
from modedetect.api import table as exported
from modedetect.store.recordings import set_ownerships
from modedetect.study.importing.imports import store_fixes
from modedetect.study.labels.imported import label_imports, remove_labels
from modedetect.study.modelling.training import true_legs
from tests.study.walks import HOUR, at, labels, table, times, walk, write

MORNING = at("08:00"), at("08:09")


def label(study, participant, start, mode):
    start = pd.Timestamp(at(start), unit="s", tz="UTC")
    set_label(study, participant, start, start + pd.Timedelta(minutes=9), mode)


def misfile(study, participant, fixes, name="stray"):
    store_fixes(study, participant, name, fixes.assign(logged_speed=float("nan"), accuracy=float("nan")))


def modes(study, participant):
    return [mode for *_, mode in labels(study, participant)]


@pytest.fixture
def labelled(empty_study, tmp_path):
    """A walks at 08:00 (recording 1), which is labelled bike, and the next day (recording 2)."""
    paths = [write(tmp_path / "1.csv", walk("08:00"), zone=""), write(tmp_path / "2.csv", walk("2024-06-05T08:00"))]
    import_traces(empty_study, paths, "A", Answers("UTC"))
    label(empty_study, "A", "08:00", "bike")
    return empty_study


@pytest.mark.parametrize(("stray_step", "expected"), [(1, (["bike"], ["bus"])), (60, (["bus"], []))])
def test_a_label_follows_the_fixes_that_were_shown_when_it_was_made(labelled, stray_step, expected):
    misfile(labelled, "A", walk("08:00", lon=5, step=stray_step))  # The fuller recording is shown.
    label(labelled, "A", "08:00", "bus")
    move_recordings(labelled, [3], "B")
    assert (modes(labelled, "A"), modes(labelled, "B")) == expected


def test_a_label_stays_with_its_file_when_the_right_file_arrives_and_through_a_second_move(labelled):
    misfile(labelled, "A", walk("08:00", lon=5, step=1))
    misfile(labelled, "B", walk("08:00", lon=6, step=1))
    move_recordings(labelled, [1], "B")
    move_recordings(labelled, [1], "C")
    assert [modes(labelled, id) for id in "ABC"] == [[], [], ["bike"]]


def test_a_label_that_format_1_left_behind_follows_the_file_that_took_its_place(labelled, tmp_path):
    with labelled.folder.writing() as db:
        set_ownerships(db, 1, [], time.time())
    import_traces(labelled, [tmp_path / "1.csv"], "A", Answers("UTC"))
    assert move_recordings(labelled, [3], "B").moved == 1


def test_a_moved_label_keeps_its_time_and_stays_under_a_newer_one(labelled):
    [(*_, made)] = labels(labelled, "A", "at")
    misfile(labelled, "B", walk("08:05", lon=5))
    label(labelled, "B", "08:05", "bus")
    move_recordings(labelled, [1], "B")
    assert labels(labelled, "B", "at")[0] == (at("08:00"), at("08:05"), "bike", made)


def test_earlier_labels_lie_on_todays_clock_while_a_look_back_shows_the_old_one(labelled, tmp_path):
    diary = table(tmp_path / "d.csv", "participant,start,end,mode", "A,2024-06-04T08:09Z,2024-06-04T08:10Z,car")
    import_labels(labelled, diary)
    trained = time.time()
    label(labelled, "A", "08:00", "walk")
    remove_labels(labelled, label_imports(labelled))
    correct_zone(labelled, [1], "Europe/Amsterdam", with_diaries=True)
    then = true_legs(labelled, "A", trained)[["start", "mode"]].to_numpy().tolist()
    assert then == [[at("06:00"), "bike"], [at("06:09"), "car"]]
    assert labels(labelled, "A") == [(at("06:00"), at("06:09"), "walk")]
    assert labels(labelled.as_of(trained), "A")[0] == (*MORNING, "bike")


def test_a_removed_files_labels_make_no_legs_or_days_and_return_with_it(labelled, tmp_path):
    before = time.time()
    assert remove_recordings(labelled, [1]).set_aside == 1
    assert exported(labelled, "days")["date"].astype(str).tolist() == ["2024-06-05"]
    assert "corrected" not in set(exported(labelled, "legs")["source"])
    assert modes(labelled.as_of(before), "A") == ["bike"]
    import_traces(labelled, [tmp_path / "1.csv"], "B", Answers("Europe/Amsterdam"))
    assert (labels(labelled, "A"), labels(labelled, "B")) == ([], [(at("06:00"), at("06:09"), "bike")])


@pytest.mark.parametrize(("lon", "expected"), [(4.9002, [(*MORNING, "bike")]), (4.91, [])])
def test_labels_return_to_a_new_export_of_the_same_journey_only(labelled, tmp_path, lon, expected):
    remove_recordings(labelled, [1])
    import_traces(labelled, [write(tmp_path / "new.csv", walk("08:00", lon=lon, step=5))], "A")
    assert labels(labelled, "A") == expected


def test_labels_stay_when_a_second_device_has_the_same_journey(labelled):
    misfile(labelled, "A", walk("08:00", lon=4.9002, step=20))
    assert (remove_recordings(labelled, [1]).set_aside, modes(labelled, "A")) == (0, ["bike"])


def test_a_mode_column_leaves_with_its_file_and_comes_back_once(empty_study, tmp_path):
    path = write(tmp_path / "A.csv", walk("08:00"), mode="bus")
    import_traces(empty_study, [path])
    remove_recordings(empty_study, [1])
    assert participants(empty_study) == []
    import_traces(empty_study, [path])
    assert label_imports(empty_study)["labels"].tolist() == [1]


def test_a_diary_outlasts_a_removed_file_unless_it_is_taken_along(labelled, tmp_path):
    rows = ["A,2024-06-04T08:09Z,2024-06-04T08:10Z,car", "A,2024-06-05T08:00Z,2024-06-05T08:10Z,bus"]
    import_labels(labelled, table(tmp_path / "d.csv", "participant,start,end,mode", *rows))
    assert remove_recordings(labelled, [1]).in_diaries == 1
    remove_recordings(labelled, [2], with_diaries=True)
    assert modes(labelled, "A") == ["car"]
    import_traces(labelled, [tmp_path / "2.csv"], "A")
    assert (modes(labelled, "A"), label_imports(labelled)["labels"].tolist()) == (["car", "bus"], [2])


def test_shifts_add_up_and_a_zone_is_corrected_on_the_shifted_date(labelled):
    shift_recordings(labelled, [1], 200 * 24 * HOUR)
    shift_recordings(labelled, [1], -18)
    correct_zone(labelled, [1], "Europe/Amsterdam")
    move_recordings(labelled, [1], "B")
    assert times(labelled, "B")[0] == labels(labelled, "B")[0][0] == at("2024-12-21T06:59:42")
    for seconds in (-2e9, 1e30, float("nan")):
        with pytest.raises(Refusal, match="outside the years"):
            shift_recordings(labelled, [1], seconds)


def test_the_command_shifts_by_weeks_and_says_what_went_along(labelled, command):
    done = command("recordings", labelled.folder.path, "1", "--shift", "-2w1h30m")
    assert done.stdout.strip() == "Shifted 1 recording. 1 label went along."
    assert times(labelled, "A")[0] == at("2024-05-21T06:30")


CHANGES = st.sampled_from(["A", "B", "C", -HOUR, HOUR, "+01:00", "UTC", "remove and import"])


@settings(max_examples=10)
@given(st.lists(st.tuples(st.sampled_from(["bike", "bus"]), CHANGES), max_size=5))
def test_after_any_changes_each_label_lies_on_its_own_fixes(changes):
    with tempfile.TemporaryDirectory() as folder:
        study = open_study(Path(folder, "study"))
        for id, mode, start in (("A", "bike", "08:00"), ("B", "bus", "08:30")):
            import_traces(study, [write(Path(folder, mode + ".csv"), walk(start))], id)
            label(study, id, start, mode)
        for mode, change in changes:
            key = list_recordings(study).set_index("name")["recording"][f"{mode}.csv"]
            if change == "remove and import":
                remove_recordings(study, [key])
                import_traces(study, [Path(folder, f"{mode}.csv")], "D")
            elif isinstance(change, int):
                shift_recordings(study, [key], change)
            else:
                (move_recordings if len(change) == 1 else correct_zone)(study, [key], change)
        files = {(row.participant, row.first, row.name[:-4]) for row in list_recordings(study).itertuples()}
        assert {(id, start, mode) for id in participants(study) for start, _, mode in labels(study, id)} == files
