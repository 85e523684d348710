import numpy as np
import pandas as pd

from modedetect.figures.coverage import coverage_calendar


def cells(days, participants, aligned=False):
    rows = pd.DataFrame(days, columns=["participant", "date", "recorded_s"])
    return np.nan_to_num(coverage_calendar(rows, participants, aligned).data[1].z, nan=-1).tolist()


DAYS = [("A", "2024-06-03", 7200), ("A", "2024-06-05", 0), ("B", "2024-06-04", 1800), ("C", "2020-01-01", 60)]


def test_a_cell_holds_a_days_hours_and_a_day_of_stray_fixes_is_not_an_empty_one():
    assert cells(DAYS, ["A", "B"]) == [[2, -1, 0, -1, -1, -1, -1], [-1, 0.5, -1, -1, -1, -1, -1]]


def test_years_are_shown_by_month_with_the_days_recorded():
    first, second = cells(DAYS, ["A", "C"])
    assert (len(first), first[-1], second[0], sum(first[:-1])) == (54, 2, 1, -53)


def test_lined_up_everyone_starts_in_the_first_column():
    assert [row[0] for row in cells(DAYS, ["A", "B", "C"], aligned=True)] == [2, 0.5, 1 / 60]
