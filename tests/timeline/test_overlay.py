import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modedetect.modes import DEFAULT_MODES, Mode, Modes
from modedetect.timeline.edits import TRUTH, Circumstances, Edit, Entry, Mark, in_force, undo_stacks
from modedetect.timeline.legs import labels_from_sources, travelled_m, trip_numbers
from modedetect.timeline.overlay import overlay


def detected(*rows):
    return pd.DataFrame(rows, columns=["start", "end", "mode"]).assign(confidence=0.6)


DAY = detected((0, 600, "stationary"), (600, 900, "walk"), (900, 2000, "car"), (2000, 3000, "stationary"))


def edit(*marks, source="corrected", role="owner", action="label", target=None, **how):
    return role, Edit("", action, source, tuple(Mark(*mark) for mark in marks), target, Circumstances(**how))


def log(*edits):
    return [Entry(one._replace(id=f"e{seq}"), seq, role, role, 0) for seq, (role, one) in enumerate(edits)]


def timeline(*edits, detections=DAY, modes=None):
    return overlay(detections, in_force(log(*edits)), modes or Modes())


def rows(table, columns=("start", "end", "mode")):
    return list(table[list(columns)].itertuples(index=False, name=None))


def test_a_label_covers_its_seconds_and_leaves_the_rest_detected():
    assert rows(timeline(edit(("label", 1000, 1501, "bus"))), ["start", "end", "mode", "source"])[2:5] == [
        (900, 1000, "car", "detected"),
        (1000, 1501, "bus", "corrected"),
        (1501, 2000, "car", "detected"),
    ]


RANKED = [
    ("walk", {"source": "bulk"}),
    ("bike", {"source": "imported"}),
    ("motorcycle", {"role": "reviewer"}),
    ("bus", {"role": "participant"}),
    ("train", {"ruling": True}),
]


@pytest.mark.parametrize("count", range(1, 6))
def test_a_higher_rank_stands_even_against_newer_labels(count):
    edits = [edit(("label", 900, 2000, mode), **how) for mode, how in reversed(RANKED[:count])]
    assert timeline(*edits)["mode"][2] == RANKED[count - 1][0]


def test_blind_labels_do_not_show():
    assert rows(timeline(edit(("label", 900, 2000, "bus"), blind=True))) == rows(DAY)


def test_a_split_makes_no_label_and_outlives_retraining():
    split = edit(("cut", 1400, 1400), action="split")
    after = timeline(split, detections=detected((0, 800, "stationary"), (800, 2100, "bus")))
    assert rows(after)[1:] == [(800, 1400, "bus"), (1400, 2100, "bus")]
    assert set(after["source"]) == {"detected"}


def test_a_join_takes_the_longest_mode_and_removes_an_earlier_split():
    joined = timeline(edit(("cut", 1400, 1400)), edit(("join", 600, 2000)))
    assert rows(joined, ["start", "end", "mode", "source"])[1] == (600, 2000, "car", "detected")


def test_reviewed_neighbours_of_one_mode_are_one_leg_unless_split():
    labels = edit(("label", 600, 900, "bus")), edit(("label", 900, 2000, "bus"), source="confirmed")
    assert rows(timeline(*labels), ["start", "end", "source"])[1] == (600, 2000, "corrected")
    assert len(timeline(*labels, edit(("cut", 900, 900)))) == 4


@pytest.mark.parametrize("mark", [("label", 900, 2000, "car"), ("join", 900, 2000), ("extend_end", 1400, 1412)])
@pytest.mark.parametrize("splitter", ["participant", "reviewer"])
def test_an_edit_that_loses_to_the_participants_labels_leaves_the_split_between_them(mark, splitter):
    two_buses = (
        edit(("cut", 1400, 1400), role=splitter),
        edit(("label", 900, 1400, "bus"), ("label", 1400, 2000, "bus"), role="participant"),
    )
    assert rows(timeline(*two_buses, edit(mark)))[2:4] == [(900, 1400, "bus"), (1400, 2000, "bus")]
    assert rows(timeline(*two_buses, edit(("label", 900, 2000, "car"), ruling=True)))[2] == (900, 2000, "car")


def test_time_in_which_the_logger_was_not_carried_is_a_gap_and_keeps_its_labels():
    edits = edit(("label", 900, 2000, "bus")), edit(("not_carried", 700, 9000), action="not_carried")
    assert rows(timeline(*edits)) == [(0, 600, "stationary"), (600, 700, "walk"), (700, 3000, "gap")]
    assert rows(labels_from_sources(in_force(log(*edits)), Modes(), TRUTH)) == [(900, 2000, "bus")]


def test_what_a_label_leaves_of_a_detection_is_no_leg_when_it_lasts_seconds():
    assert rows(timeline(edit(("label", 900, 1995, "bus"))))[2:] == [(900, 1995, "bus"), (1995, 3000, "stationary")]
    diary = edit(("label", 900, 1400, "bus"), ("label", 1401, 2000, "train"), source="imported")
    assert rows(timeline(diary))[3] == (1400, 1401, "unsure")


def test_an_imported_name_follows_the_studys_list_and_keeps_its_wording():
    diary = edit(("label", 900, 2000, "Tram"), ("label", 600, 900, "skates"), source="imported")
    assert rows(timeline(diary), ["mode", "wording"])[1:3] == [("other", "skates"), ("train", "Tram")]
    tram = Mode(name="tram", group="motorised", colour="#123456")
    modes = Modes(modes=(*DEFAULT_MODES, tram), aliases={"Skates": "bike"})
    assert timeline(diary, modes=modes)["mode"].tolist()[1:3] == ["bike", "tram"]


def test_bulk_labels_are_never_truth():
    entries = in_force(log(edit(("label", 0, 100, "bus"), source="bulk"), edit(("label", 50, 60, "car"))))
    assert rows(labels_from_sources(entries, Modes(), TRUTH)) == [(50, 60, "car")]


def test_undo_and_redo_switch_an_edit_off_and_on():
    edits = [edit(("label", 900, 2000, "bus")), edit(("label", 900, 2000, "train")), edit(action="undo", target="e1")]
    assert timeline(*edits)["mode"][2] == "bus"
    assert undo_stacks(log(*edits), "owner") == (["e0"], ["e1"])
    assert timeline(*edits, edit(action="redo", target="e1"))["mode"][2] == "train"


def test_a_short_wait_is_part_of_the_trip_and_a_stay_ends_it():
    day = detected((0, 9, "walk"), (9, 99, "stationary"), (99, 200, "bus"), (200, 900, "gap"), (900, 999, "walk"))
    assert trip_numbers(day, stay_s=300).tolist() == [0, 0, 0, -1, 1]


def test_distance_is_read_off_the_path():
    path = pd.DataFrame({"t": [0.0, 10, 20], "step_m": [0.0, 100, 20]})
    assert travelled_m(path, [5, 20], [15, 99]).tolist() == [60, 0]


spans = st.tuples(st.integers(0, 3300), st.integers(1, 900), st.sampled_from(["walk", "bus", "indoor"]))


@given(st.lists(st.tuples(st.sampled_from(["label", "label", "cut", "join"]), spans), max_size=12))
def test_rows_fill_the_time_and_each_second_shows_its_newest_label(steps):
    marks = [(kind, start, start + length * (kind != "cut"), mode) for kind, (start, length, mode) in steps]
    table = timeline(*map(edit, marks))
    expected = {t: mode for kind, start, end, mode in marks if kind == "label" for t in range(start, end)}
    labelled = rows(table[table["source"] != "detected"])
    assert {t: mode for start, end, mode in labelled for t in range(start, end)} == expected
    assert table["start"].tolist() == [0, *table["end"].tolist()[:-1]]
    assert (table["end"] > table["start"]).all()
