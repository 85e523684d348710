from hypothesis import given
from hypothesis import strategies as st

from modedetect.timeline.move_labels import Destination, MoveMap

SPANS = st.tuples(st.integers(0, 40), st.integers(1, 15)).map(lambda pair: (pair[0], sum(pair)))
STAY, AWAY, ASIDE = Destination("A", 0, 1), Destination("B", 100, 2), Destination(None, 0, 3)


@given(st.lists(st.tuples(SPANS, st.sampled_from([STAY, AWAY, ASIDE, None])), max_size=6), SPANS)
def test_the_parts_of_a_label_fill_it_and_each_second_goes_with_its_fix(intervals, label):
    parts = MoveMap([(*span, to) for span, to in intervals]).place(*label)
    assert [second for start, end, _ in parts for second in range(start, end)] == list(range(*label))
    of_fix = {second: to for span, to in intervals for second in range(*span)}
    assert all(of_fix.get(second) in (None, to) for start, end, to in parts for second in range(start, end))


def test_a_label_on_two_files_that_go_the_same_way_stays_whole():
    second = AWAY._replace(recording=7)
    assert MoveMap([(0, 10, AWAY), (20, 50, second)]).place(5, 60) == [(5, 60, second)]


def test_a_label_in_a_gap_goes_along_only_if_both_sides_do():
    moves = MoveMap([(0, 10, AWAY), (20, 30, AWAY), (40, 50, STAY)])
    assert (moves.place(12, 18), moves.place(32, 38)) == ([(12, 18, AWAY)], [(32, 38, None)])
