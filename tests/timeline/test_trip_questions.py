import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from modedetect.modes import Modes
from modedetect.timeline.edits import Edit, Entry, Mark
from modedetect.timeline.trip_questions import answered_days, build_questions

DAY = 86_400
DAYS = pd.DataFrame({"start": [0, DAY], "end": [DAY, 2 * DAY]})


def asked(rows, *labels):
    """`rows` are the start and mode of each detection. A label is a start, an end, a role and when it was given."""
    starts, modes = zip(*rows, strict=True)
    found = pd.DataFrame({"start": starts, "end": [*starts[1:], 2 * DAY], "mode": modes, "confidence": 0.5})
    entries = [
        Entry(Edit(str(seq), "label", "corrected", (Mark("label", start, end, "car"),)), seq, role, role, at)
        for seq, (start, end, role, at) in enumerate(labels)
    ]
    return build_questions(found, entries, Modes(), DAYS, 300)


RIDE = [(0, "stationary"), (1000, "walk"), (1200, "stationary"), (1300, "bus"), (2000, "stationary")]


def test_a_short_wait_is_within_the_trip_and_a_day_without_trips_is_asked_about():
    assert asked(RIDE)[["start", "mode", "day", "trip"]].to_numpy().tolist() == [
        [1000, "walk", 0, 0],
        [1300, "bus", 0, 0],
        [DAY, "stationary", 1, -1],
    ]


def test_a_trip_through_the_night_belongs_to_the_day_on_which_it_starts():
    rows = asked([(0, "gap"), (DAY - 100, "walk"), (DAY + 100, "unsure"), (DAY + 900, "gap")])
    assert rows[["mode", "day"]].to_numpy().tolist() == [["walk", 0], ["unsure", 0]]


def test_a_researchers_label_is_shown_but_is_no_answer():
    rows = asked(RIDE, (1300, 2000, "owner", 0))
    assert rows.loc[1, ["mode", "labelled", "open"]].tolist() == ["car", True, True]


def test_an_edge_that_a_new_model_moved_a_little_is_not_asked_again():
    assert asked(RIDE, (1359, 2000, "participant", 0))["open"].tolist() == [True, False, True]
    assert asked(RIDE, (1360, 2000, "participant", 0))["open"].tolist() == [True, True, True]


def test_the_delay_runs_from_the_end_of_the_trip_to_its_first_answer():
    days = answered_days(asked(RIDE, (1000, 2000, "participant", 5600), (1000, 2000, "participant", 9000)))
    assert days.loc[0].to_dict() == {"trips": 1, "open": 0, "delay_s": 3600, "answered": True}
    assert not days.loc[1, "answered"]


def test_a_missing_trip_answers_a_day_without_trips():
    assert answered_days(asked(RIDE, (DAY + 50, DAY + 500, "participant", 0)))["answered"].tolist() == [False, True]


@given(st.dictionaries(st.integers(0, 2 * DAY - 1), st.sampled_from(["walk", "bus", "stationary", "gap"]), min_size=1))
def test_answering_all_that_is_asked_leaves_nothing_open_and_changes_no_question(detected):
    rows = sorted(detected.items())
    before = asked(rows)
    after = asked(rows, *[(row.start, row.end, "participant", 0) for row in before.itertuples()])
    assert before["open"].all()
    assert answered_days(after)["answered"].all()
    assert after[["start", "end", "mode"]].equals(before[["start", "end", "mode"]])
