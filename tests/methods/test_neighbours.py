import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from modedetect.methods.neighbours import Neighbours


def name(points, classes, query, k):
    neighbours = Neighbours(np.array(points, float)[:, None], np.array(classes), np.zeros(len(points), int))
    return neighbours.predict(np.array([[query]], float), np.array([[True]]), k).item()


def test_a_vote_is_divided_by_the_size_of_its_class():
    # Two of class 0's six against one of class 1's two: 1/3 loses to 1/2.
    assert name([1, 2, 50, 51, 52, 53, 3, 60], [0, 0, 0, 0, 0, 0, 1, 1], query=0, k=3) == 1


def test_all_who_tie_at_the_kth_distance_vote():
    # The second and third are both 0.1 away, though not in floating point. With one of them, class 0 wins.
    assert name([0.2, 9, 9, 0.1, 0.3, 9], [0, 0, 0, 1, 1, 1], query=0.2, k=2) == 1


def test_with_fewer_points_than_k_all_vote_and_with_none_nobody_wins():
    neighbours = Neighbours(np.array([[1.0], [2.0]]), np.array([0, 1]), np.array([0, 1]))
    voters = np.array([[False, True, False], [True, False, False]])
    assert neighbours.predict(np.zeros((1, 1)), voters, k=5).tolist() == [[1, 0, -1]]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 3), st.integers(1, 7), st.sampled_from([3, 12, 10**6]))
def test_it_agrees_with_a_plain_loop_however_many_ties_and_however_people_cluster(seed, dimensions, k, levels):
    rng = np.random.default_rng(seed)
    classes, people = rng.integers(0, 3, 300), rng.integers(0, 5, 300)
    points = (rng.integers(0, levels, (300, dimensions)) + people[:, None] * (seed % 2) * levels).astype(float)
    voters = rng.random((5, 6)) < 0.6
    voters[rng.integers(0, 5, 6), range(6)] = True
    named = Neighbours(points, classes, people).predict(points[:25], voters, k)
    for split, voting in enumerate(voters.T):
        known = classes[voting[people]]
        for query, distances in enumerate(cdist(points[:25], points[voting[people]])):
            near = known[distances <= np.sort(distances)[k - 1]]
            votes = [np.sum(near == each) / np.sum(known == each) for each in range(3)]
            assert named[query, split] == np.argmax(votes)
