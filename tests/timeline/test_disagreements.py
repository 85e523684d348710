from hypothesis import given
from hypothesis import strategies as st

from modedetect.modes import Modes
from modedetect.timeline.disagreements import open_disagreements
from modedetect.timeline.edits import in_force
from tests.timeline.test_overlay import edit, log


def said(role, start, end, mode, **how):
    return edit(("label", start, end, mode), role=role, **how)


def found(*edits):
    return list(open_disagreements(in_force(log(*edits)), Modes()).itertuples(index=False, name=None))


def test_the_participants_label_stands_against_a_later_one_where_they_overlap():
    assert found(said("participant", 0, 100, "bus"), said("owner", 50, 200, "car")) == [
        (50, 100, "bus", "participant", "car", "owner")
    ]


def test_a_ruling_settles_what_was_said_before_it_but_not_after():
    before = said("participant", 0, 100, "bus"), said("owner", 0, 100, "car", ruling=True)
    assert found(*before) == []
    assert found(*before, said("participant", 0, 100, "train")) == [(0, 100, "car", "owner", "train", "participant")]


def test_changing_ones_mind_undoing_imports_and_blind_labels_are_no_disagreement():
    bus = said("participant", 0, 100, "bus")
    assert found(said("owner", 0, 100, "car"), said("owner", 0, 100, "bus"), bus) == []
    assert found(said("owner", 0, 100, "car"), edit(action="undo", target="e0"), bus) == []
    assert (
        found(said("owner", 0, 100, "car", source="imported"), said("reviewer", 0, 100, "car", blind=True), bus) == []
    )
    assert found(said("participant", 0, 100, "stationary"), said("owner", 0, 100, "indoor")) == []


_LABELS = st.tuples(
    st.sampled_from(["owner", "reviewer"]), st.integers(0, 20), st.integers(1, 10), st.sampled_from(["bus", "car"])
)


@given(st.lists(_LABELS, max_size=8))
def test_two_people_disagree_in_exactly_the_seconds_where_their_last_labels_differ(labels):
    last = {"owner": {}, "reviewer": {}}
    for role, start, seconds, mode in labels:
        last[role].update(dict.fromkeys(range(start, start + seconds), mode))
    expected = sorted(t for t, mode in last["owner"].items() if last["reviewer"].get(t, mode) != mode)
    rows = found(*(said(role, start, start + seconds, mode) for role, start, seconds, mode in labels))
    assert [t for start, end, *_ in rows for t in range(start, end)] == expected
