from modedetect.analysis.scoring.raters import pair_ratings
from modedetect.modes import Modes
from modedetect.timeline.edits import Circumstances, Edit, Entry, Mark


def said(author, *labels, blind=False, source="corrected"):
    marks = tuple(Mark("label", *label) for label in labels)
    return author, Edit(f"{author} {labels} {blind}", "label", source, marks, None, Circumstances(blind=blind))


def pairs(*edits):
    log = [Entry(edit, seq, author, "reviewer", seq) for seq, (author, edit) in enumerate(edits)]
    return pair_ratings(log, Modes())[["rater", "other", "blind", "mode"]].to_numpy().tolist()


def test_a_blind_leg_meets_the_mode_that_the_other_gave_most_of_it():
    blind = said("A", (0, 100, "bus"), (200, 300, "walk"), blind=True)
    assert pairs(blind, said("B", (0, 30, "bus"), (30, 100, "car"), (280, 400, "walk"))) == [["A", "B", "bus", "car"]]


def test_nobody_is_set_against_themselves_or_against_bulk_labels():
    blind = said("A", (0, 100, "bus"), blind=True)
    assert pairs(blind, said("A", (0, 100, "bus")), said("B", (0, 100, "bus"), source="bulk")) == []


def test_a_diary_is_a_rater_whoever_imported_it_and_even_where_it_was_overruled():
    edits = (
        said("A", (0, 100, "taxi"), source="imported"),
        said("B", (0, 100, "bus")),
        said("A", (0, 100, "bus"), blind=True),
    )
    assert pairs(*edits) == [["A", "imported labels", "bus", "car"], ["A", "B", "bus", "bus"]]


def test_two_blind_raters_are_one_pair():
    assert pairs(said("A", (0, 9, "bus"), blind=True), said("B", (0, 9, "car"), blind=True)) == [
        ["A", "B", "bus", "car"]
    ]


def test_undone_and_unsure_labels_and_shared_stays_are_left_out():
    undone = said("A", (400, 500, "bus"), blind=True)
    undo = "A", Edit("undo", "undo", "corrected", (), undone[1].id, Circumstances(blind=True))
    blind = said("A", (0, 100, "unsure"), (100, 200, "indoor"), (200, 300, "walk"), blind=True)
    other = said("B", (0, 100, "bus"), (100, 300, "stationary"), (400, 500, "bus"))
    assert pairs(undone, undo, blind, other) == [["A", "B", "walk", "stationary"]]
