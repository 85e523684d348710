"""Suppressing the cells of a table that rest on few people, so that its totals do not give them back."""

import numpy as np

from modedetect.arrays import Bools, Ints

FEWEST_PEOPLE = 5


def cells_to_show(person: Ints, row: Ints, column: Ints, fewest: int = FEWEST_PEOPLE) -> tuple[Bools, Bools]:
    """Return which cells of a table may be shown, and which totals of its rows. Each record names a person and a cell.

    The columns' totals are taken to be known from elsewhere. Whatever a total leaves, once the shown figures are
    taken from it, is nothing or is of `fewest` people too. To that end further cells are suppressed, smallest first.
    """
    rows, columns = row.max(initial=-1) + 1, column.max(initial=-1) + 1

    def people(group: Ints, size: int, chosen: Bools | slice = slice(None)) -> Ints:
        return np.bincount(np.unique(person[chosen] * size + group[chosen]) % max(size, 1), minlength=size)

    def are_few(counts: Ints) -> Bools:
        return (counts > 0) & (counts < fewest)

    in_cell, in_row = people(row * columns + column, rows * columns).reshape(rows, columns), people(row, rows)
    shown, totals = in_cell >= fewest, in_row >= fewest
    while totals.any():
        hidden, sizes = ~shown[row, column], np.where(shown, in_cell, np.inf)
        if len(short := np.flatnonzero(are_few(people(row, rows, hidden)) & totals)):
            shown[short, sizes[short].argmin(axis=1)] = False
        elif len(short := np.flatnonzero(are_few(people(column, columns, hidden)) & shown.any(axis=0))):
            shown[sizes[:, short].argmin(axis=0), short] = False
        elif are_few(people(row * 0, 1, ~totals[row]))[0]:
            totals[np.where(totals, in_row, np.inf).argmin()] = False
        elif pinned := _pinned_cell(unshown := ~shown & (in_cell > 0), are_few(in_cell), totals):
            # The fourth corner of a rectangle of hidden cells frees it. Without one, its row must go.
            corners = np.where(np.outer(unshown[:, pinned[1]], unshown[pinned[0]]), sizes, np.inf)
            if np.isfinite(corners.min()):
                shown.flat[corners.argmin()] = False
            else:
                totals[pinned[0]] = False
        else:
            break
        shown &= totals[:, None]
    return shown, totals


def _pinned_cell(hidden: Bools, small: Bools, totals: Bools) -> tuple[int, int] | None:
    """Return a small cell that the totals of several rows and columns together would give back, if there is one.

    Take rows and columns as nodes, and hidden cells as the edges between them, with the rows that have no total as
    one node. A cell can be worked out just when it lies on no cycle.
    """
    edges = np.vstack([hidden[totals], hidden[~totals].any(axis=0)]).astype(int)
    linked, size = edges.T @ edges, hidden.shape[1]
    for row in np.flatnonzero(totals & small.any(axis=1)):
        for column in np.flatnonzero(small[row]):
            others = hidden[row] & (np.arange(size) != column)
            without = linked - np.outer(hidden[row], hidden[row]) + np.outer(others, others)
            reached = np.linalg.matrix_power((without > 0) | np.eye(size, dtype=bool), size)[column]
            if not (reached & others).any():
                return int(row), int(column)
    return None
