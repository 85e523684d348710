import pytest

from modedetect.errors import Refusal
from modedetect.modes import Modes
from modedetect.timeline.actions import Action, Span, action_to_edit
from modedetect.timeline.edits import Entry, in_force
from modedetect.timeline.overlay import overlay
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


@pytest.mark.parametrize("action", ["area", "route"])
def test_what_nobody_looked_at_is_bulk_and_never_replaces_a_persons_label(action):
    assert after(label(WALK, "bike"), label(WALK, "indoor", action), label(CAR, "car", action)) == [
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


def test_a_moved_boundary_labels_the_leg_that_grew():
    assert after({"action": "move", "spans": [WALK], "at": 1000}) == [
        (600, 1000, "walk", "corrected"),
        (1000, 2000, "car", "detected"),
    ]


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
        ({"action": "undo"}, "nothing to undo"),
    ],
)
def test_an_action_that_means_nothing_is_refused_with_its_cause(action, cause):
    with pytest.raises(Refusal, match=cause):
        after(action)
