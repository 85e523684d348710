from hypothesis import given
from hypothesis import strategies as st

from modedetect.timeline.edits import Edit, Entry, Mark
from modedetect.timeline.move_labels import Move, MoveMap, plan_moves

SPANS = st.tuples(st.integers(0, 40), st.integers(1, 15)).map(lambda pair: (pair[0], sum(pair)))
AWAY = Move("B", 100)


def newest(marks, second):
    return next((mark.value for mark in reversed(marks) if mark.start <= second < mark.end), None)


@given(st.lists(st.tuples(SPANS, st.booleans()), max_size=5), st.lists(SPANS, max_size=8))
def test_every_fix_keeps_its_label_whether_it_stays_or_goes(stretches, spans):
    routes = MoveMap([(*span, AWAY if goes else None) for span, goes in stretches])
    marks = [Mark("label", *span, str(number)) for number, span in enumerate(spans)]
    log = [Entry(Edit(mark.value, "label", "corrected", (mark,)), 0, "owner", "owner", 0) for mark in marks]
    plan = plan_moves(log, lambda entry, mark: routes.place(mark))
    here = [entry.edit.marks[0] for entry in log if entry not in [old for old, _ in plan]]
    here += [mark for _, placed in plan for move, mark in placed if move is None]
    there = [mark for _, placed in plan for move, mark in placed if move]
    for second, goes in {second: goes for span, goes in stretches for second in range(*span)}.items():
        after = newest(here, second), newest(there, second + 100)
        assert after == ((None, newest(marks, second)) if goes else (newest(marks, second), None))
