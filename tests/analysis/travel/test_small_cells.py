import numpy as np
import pytest
from scipy.linalg import null_space

from modedetect.analysis.travel.small_cells import cells_to_show


def records(people):
    """Return the person, row and column of records, for a table of how many different people each cell has."""
    row, column = (index.ravel().repeat(np.ravel(people)) for index in np.indices(np.shape(people)))
    return np.arange(len(row)), row, column


def test_a_table_of_large_cells_is_shown_whole():
    shown, totals = cells_to_show(*records([[5, 9], [7, 0]]))
    assert (shown.tolist(), totals.all()) == ([[True, True], [True, False]], True)


def test_one_small_cell_takes_the_smallest_of_its_row_and_column_with_it():
    shown, totals = cells_to_show(*records([[2, 6, 30], [7, 8, 30], [30, 30, 30]]))
    assert (np.argwhere(~shown).tolist(), totals.all()) == ([[0, 0], [0, 1], [1, 0], [1, 1]], True)


def test_many_trips_by_four_people_are_too_few():
    shown, totals = cells_to_show(np.arange(400) % 4, np.zeros(400, int), np.zeros(400, int))
    assert not shown.any()
    assert not totals.any()


@pytest.mark.parametrize("seed", range(40))
def test_no_small_cell_can_be_worked_out_from_the_shown_cells_and_the_totals(seed):
    random = np.random.default_rng(seed)
    people = random.choice([0, 0, 1, 3, 5, 8, 20, 40], (random.integers(2, 9), 5))
    people[-1, -1] = 9
    shown, totals = cells_to_show(*records(people))
    assert (people[shown] >= 5).all()
    row, column = np.nonzero(~shown & (people > 0))
    left = people * ~shown
    for remainder in (*left.sum(axis=1)[totals], *left.sum(axis=0)[shown.any(axis=0)]):
        assert remainder == 0 or remainder >= 5
    sums = np.vstack([row == np.flatnonzero(totals)[:, None], column == np.arange(5)[:, None]])
    can_vary = np.abs(null_space(sums.astype(float))).sum(axis=1) > 1e-9
    assert can_vary[(people[row, column] < 5) & totals[row]].all()
