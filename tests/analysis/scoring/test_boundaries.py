import numpy as np
import pandas as pd
import pytest

from modedetect.analysis.scoring.boundaries import align_with_labels, leg_scores


def intervals(*rows):
    return pd.DataFrame(rows, columns=["start", "end", "mode"])


LABELS = intervals((0, 300, "walk"), (300, 1300, "bus"), (1300, 1500, "walk"), (1500, 2500, "stationary"))
EVERY_SECOND = np.arange(0.0, 2501)


def cut(detected, t=EVERY_SECOND):
    return align_with_labels(LABELS.assign(participant="a"), {"m": detected}, t, 300)


def test_a_late_boundary_and_a_split_ride_cost_what_was_worked_out_by_hand():
    detected = intervals(
        (0, 340, "walk"),
        (340, 700, "bus"),
        (700, 900, "car"),
        (900, 1400, "bus"),
        (1400, 1600, "walk"),
        (1600, 2500, "stationary"),
    )
    rows = cut(detected)
    assert rows.loc[rows["mode"] == rows["m"], "seconds"].sum() == 300 + 360 + 400 + 100 + 900
    # Only the first walk shares over half. Of the changes at 300, 1300 and 1500 only the first has one within 60 s.
    assert leg_scores(rows, "m") == pytest.approx(
        {"labelled_legs": 3, "detected_legs": 5, "leg_f1": 2 / 8, "changes_found": 1 / 3, "stay_called_travel": 0.1}
    )


def test_the_labels_themselves_score_perfectly():
    assert list(leg_scores(cut(LABELS), "m").values()) == [3, 3, 1, 1, 0]


def test_time_without_fixes_is_not_scored_and_splits_no_leg():
    detected = intervals((0, 300, "walk"), (300, 400, "bus"), (400, 1200, "gap"), (1200, 1300, "bus"))
    rows = cut(detected, np.r_[0.0:401, 1200:1301])
    assert rows.groupby("mode")["seconds"].sum().to_dict() == {"bus": 200, "walk": 300}
    assert leg_scores(rows, "m")["leg_f1"] == 1


def test_detections_outside_the_labels_are_not_judged():
    rows = cut(pd.concat([LABELS, intervals((2500, 4000, "car"))]), np.arange(0.0, 4001))
    assert leg_scores(rows, "m")["detected_legs"] == 3
