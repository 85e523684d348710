"""The k-nearest-neighbour discriminant, as Stata's `discrim knn` has it.

Distance is Euclidean, every neighbour tied at the k-th distance votes, and a vote is divided by the
size of its class, which makes the priors equal. A point's neighbours are found once, and then serve
every split of the people.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from modedetect.arrays import Bools, Floats, Ints
from modedetect.compiling import compiled

_TIE = 1e-9
"""Distances this close differ only by rounding: 0.3 - 0.2 is not 0.2 - 0.1 in floating point."""
_MOST_CELLS = 1_000_000
"""Bounds the neighbours held in memory at one time."""


class Neighbours:
    """A classifier over training points, each with a class and a person. Both are numbered from 0."""

    def __init__(self, points: Floats, classes: Ints, people: Ints) -> None:
        # Loggers round their speeds, so thousands of points may coincide. The tree holds each place once,
        # and a ballot stands for all the points at a place that share a person and a class.
        order = np.lexsort((classes, people, *points.T))
        points, classes, people = points[order], classes[order], people[order]
        new_place = np.r_[True, (points[1:] != points[:-1]).any(axis=1)]
        first = np.flatnonzero(new_place | np.r_[True, (np.diff(people) != 0) | (np.diff(classes) != 0)])
        self._ballots = np.column_stack([people[first], classes[first], np.diff(first, append=len(points))])
        self._first_ballot = np.r_[np.flatnonzero(new_place[first]), len(first)]
        self._tree = KDTree(points[new_place], leafsize=32, balanced_tree=False)
        self._sizes = np.zeros((classes.max() + 1, people.max() + 1))
        np.add.at(self._sizes, (classes, people), 1)

    def predict(self, queries: Floats, voters: Bools, k: int) -> NDArray[np.int8]:
        """Return the predicted class of each query (rows) in each split (columns), or -1 without training points.

        `voters[person, split]` says whose points are training data. Of classes with equal votes, the first wins.
        """
        voting = np.ascontiguousarray(voters[: self._sizes.shape[1]], dtype=np.int32)
        sizes = np.maximum(self._sizes @ voting, 1)
        winners = np.empty((len(queries), voters.shape[1]), dtype=np.int8)
        # The more splits there are, the further the unluckiest must look for its voters.
        unsettled, width = np.arange(len(queries)), int(k * (2 + 1.8 * np.log(max(voters.shape[1], 1))))
        while len(unsettled):
            width = min(width, self._tree.n)
            again = []
            for rows in np.array_split(unsettled, 1 + len(unsettled) * width // _MOST_CELLS):
                distances, places = (found.reshape(-1, width) for found in self._tree.query(queries[rows], width))
                winners[rows], settled = _vote(distances, places, self._first_ballot, self._ballots, voting, sizes, k)
                again.append(rows[~settled])
            if width == self._tree.n:
                break
            unsettled, width = np.concatenate(again), 3 * width
        return winners


@compiled(error_model="numpy")
def _vote(
    distances: Floats, places: Ints, first_ballot: Ints, ballots: Ints, voting: NDArray[np.int32], sizes: Floats, k: int
) -> tuple[NDArray[np.int8], Bools]:
    """Count each query's neighbours, nearest first, until every split has k votes.

    Return the winning classes, and for each query whether enough neighbours were given.
    """
    classes, splits = sizes.shape
    winners = np.full((len(places), splits), -1, dtype=np.int8)
    settled = np.zeros(len(places), dtype=np.bool_)
    votes = np.empty((classes, splits), dtype=np.int32)
    cast, short = np.empty(splits, dtype=np.int32), np.empty(splits, dtype=np.int32)
    best = np.empty(splits)
    for query in range(len(places)):
        votes[:], cast[:], best[:] = 0, 0, 0
        reached = -1.0
        for rank, place in enumerate(places[query]):
            if distances[query, rank] > reached + _TIE:
                reached = distances[query, rank]
                still_open = 0
                for split in range(splits):
                    short[split] = cast[split] < k
                    still_open |= short[split]
                if not still_open:
                    settled[query] = True
                    break
            for row in range(first_ballot[place], first_ballot[place + 1]):
                counts, tally, size = (voting[ballots[row, 0]], votes[ballots[row, 1]], np.int32(ballots[row, 2]))
                for split in range(splits):
                    added = size * (short[split] & counts[split])
                    tally[split] += added
                    cast[split] += added
        for candidate in range(classes):
            if not votes[candidate].any():
                continue
            for split in range(splits):
                weight = votes[candidate, split] / sizes[candidate, split]
                winners[query, split] = candidate if weight > best[split] else winners[query, split]
                best[split] = max(best[split], weight)
    return winners, settled
