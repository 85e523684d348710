from random import Random

import pytest

from modedetect.errors import Refusal
from modedetect.modes import Modes
from modedetect.timeline.actions import Action, Span, action_to_edit
from modedetect.timeline.edits import Entry, in_force
from modedetect.timeline.overlay import overlay
from tests.timeline.random_edits import Editing, random_detections, random_move
from tests.timeline.test_overlay import DAY, detected

WALK, CAR = Span(start=600, end=900, shown="walk"), Span(start=900, end=2000, shown="car")


def after(*actions, detections=DAY):
    edits = [action_to_edit(Action(id=f"e{n}", **action), Modes()) for n, action in enumerate(actions)]
    rows = overlay(detections, in_force([Entry(edit, n, "owner", "owner", 0) for n, edit in enumerate(edits)]), Modes())
    return list(rows[["start", "end", "mode", "source"]].itertuples(index=False, name=None))[1:-1]


def label(span, mode, action="label"):
    return {"action": action, "spans": [span.model_copy(update={"mode": mode})]}


def test_the_mode_that_was_shown_confirms_and_another_corrects():
    assert after(label(WALK, "walk"), label(CAR, "bus")) == [
        (600, 900, "walk", "confirmed"),
        (900, 2000, "bus", "corrected"),
    ]


def test_what_nobody_looked_at_is_bulk_and_never_replaces_a_persons_label():
    assert after(label(WALK, "bike"), label(WALK, "indoor", "route"), label(CAR, "car", "route")) == [
        (600, 900, "bike", "corrected"),
        (900, 2000, "car", "bulk"),
    ]


def test_splitting_and_merging_detections_makes_no_label():
    assert after({"action": "split", "at": 1200})[1:] == [
        (900, 1200, "car", "detected"),
        (1200, 2000, "car", "detected"),
    ]
    assert after({"action": "merge", "spans": [WALK, CAR]}) == [(600, 2000, "car", "detected")]


def test_a_split_and_a_merge_outlast_other_detections():
    again = detected((0, 600, "stationary"), (600, 1500, "bus"), (1500, 2000, "walk"), (2000, 3000, "stationary"))
    assert after({"action": "merge", "spans": [WALK, CAR]}, {"action": "split", "at": 800}, detections=again) == [
        (600, 800, "bus", "detected"),
        (800, 2000, "bus", "detected"),
    ]


def test_merging_with_a_label_extends_the_selected_mode():
    labelled = WALK.model_copy(update={"labelled": True})
    assert after(label(WALK, "walk"), {"action": "merge", "spans": [labelled, CAR]}) == [
        (600, 2000, "walk", "corrected")
    ]


def test_a_moved_boundary_makes_no_label_of_a_detection_or_a_gap():
    assert after({"action": "move", "spans": [WALK], "at": 1000}) == [
        (600, 1000, "walk", "detected"),
        (1000, 2000, "car", "detected"),
    ]
    night = detected((0, 9, "stationary"), (9, 28_809, "gap"), (28_809, 29_400, "walk"), (29_400, 30_000, "stationary"))
    move = {"action": "move", "spans": [Span(start=9, end=28_809, shown="gap")], "at": 28_821}
    assert after(move, detections=night) == [(9, 28_821, "gap", "detected"), (28_821, 29_400, "walk", "detected")]


def test_a_moved_boundary_lengthens_a_label_and_a_later_label_beside_it_leaves_those_seconds_alone():
    move, stretch = {"action": "move", "spans": [CAR], "at": 800}, Span(start=900, end=1200)
    assert after(label(CAR, "car"), move) == [(600, 800, "walk", "detected"), (800, 2000, "car", "confirmed")]
    assert after(move, label(stretch, "bus"))[1:3] == [(800, 900, "car", "detected"), (900, 1200, "bus", "corrected")]


def test_after_any_edits_moving_a_boundary_changes_only_the_seconds_moved():
    def by_second(timeline):
        return {
            t: (row.mode, row.source == "detected") for row in timeline.itertuples() for t in range(row.start, row.end)
        }

    moved = 0
    for seed in range(120):
        random = Random(seed)
        editing = Editing(random_detections(random))
        for _ in range(random.randrange(7)):
            editing.act_at_random(random)
        before, move = editing.timeline, random_move(random, list(editing.timeline.itertuples()))
        if move is None or any(entry.edit.action == "not_carried" for entry in editing.log):
            continue
        editing.act("owner", move | {"ruling": True})
        span, expected = move["spans"][0], by_second(before)
        grown = range(min(span["start"], move["at"]), max(span["end"], move["at"]))
        assert by_second(editing.timeline) == expected | dict.fromkeys(grown, expected[span["start"]]), seed
        assert len(editing.timeline) == len(before), seed
        moved += 1
    assert moved > 80


def test_undo_and_redo_switch_an_edit_off_and_on():
    undo, redo = ({"action": action, "target": "e0"} for action in ("undo", "redo"))
    assert after(label(CAR, "bus"), undo)[1] == (900, 2000, "car", "detected")
    assert after(label(CAR, "bus"), undo, redo)[1] == (900, 2000, "bus", "corrected")


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (label(WALK, "zeppelin"), "not one of this study's modes"),
        (label(Span(start=9, end=9), "walk"), "must end after it starts"),
        ({"action": "split"}, "does not say where"),
        ({"action": "area", "area": {"id": "a", "corners": [(0, 0), (1, 1)]}}, "three corners"),
        ({"action": "undo"}, "nothing to undo"),
    ],
)
def test_an_action_that_means_nothing_is_refused_with_its_cause(action, cause):
    with pytest.raises(Refusal, match=cause):
        after(action)
