"""Runs of consecutive rows, without a loop over them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from modedetect.arrays import Bools, Floats, Ints


def runs(*columns: NDArray[Any]) -> tuple[Ints, Ints]:
    """Return the first row of each run in which no column changes, and the row after its last."""
    size = len(columns[0])
    begins = np.zeros(size, bool)
    begins[:1] = True
    for column in columns:
        begins[1:] |= column[1:] != column[:-1]
    edges = np.append(np.flatnonzero(begins), size)
    return edges[:-1], edges[1:]


def true_runs(flags: Bools) -> tuple[Ints, Ints]:
    """Return the first row of each run of true flags, and the row after its last."""
    first, after = runs(flags)
    return first[flags[first]], after[flags[first]]


def expand_ranges(first: Ints, after: Ints) -> tuple[Ints, Ints]:
    """Return every row of some ranges, and the number of the range that each is in."""
    sizes = np.maximum(after - first, 0)
    owner = np.repeat(np.arange(len(first)), sizes)
    return np.arange(len(owner)) + (first - np.cumsum(sizes) + sizes)[owner], owner


def mask_ranges(first: Ints, after: Ints, size: int) -> Bools:
    """Return a mask of the rows that lie in any of some ranges, which may overlap."""
    change = np.bincount(first, minlength=size + 1) - np.bincount(after, minlength=size + 1)
    return np.cumsum(change[:size]) > 0


def reduce_ranges(how: np.ufunc, values: NDArray[Any], first: Ints, after: Ints) -> NDArray[Any]:
    """Return the sum, maximum or the like of each range. The ranges are in order, and none is empty."""
    edges = np.column_stack([first, after]).ravel()
    return how.reduceat(np.concatenate([values, values[-1:]]), edges)[::2]


def group_means(values: Floats, owner: Ints, count: int) -> Floats:
    """The mean of the values of each owner; 0 where it has none."""
    return np.bincount(owner, values, count) / np.maximum(np.bincount(owner, minlength=count), 1)
